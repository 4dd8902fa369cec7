package httpapi

import (
	"strconv"
	"strings"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// pair is a name and a value, both escaped for the place where they go.
type pair struct{ name, value string }

// escaper makes text safe for one part of a request.
type escaper func(string) string

func verbatim(text string) string { return text }

// escapeAll leaves only the characters that mean nothing anywhere in a URL.
func escapeAll(text string) string { return percentEncode(text, "") }

// escapeQuery is for allowReserved. It still escapes what would end the value.
func escapeQuery(text string) string { return percentEncode(text, ":/?@!$'()*,;%") }

// escapeSegments is for a path value that may span segments.
func escapeSegments(text string) string { return percentEncode(text, ":/@!$&'()*+,=") }

// escapeCookie leaves all that RFC 6265 allows in a value, so that a server which
// does not decode cookies still gets its own tokens back.
func escapeCookie(text string) string { return percentEncode(text, "!#$%&'()*+/:<=>?@[]^`{|}") }

// percentEncode escapes all but unreserved characters and those in keep. A "%"
// in keep stands for escapes that the text already has.
func percentEncode(text, keep string) string {
	const hex = "0123456789ABCDEF"
	var out strings.Builder
	for i := range len(text) {
		c := text[i]
		plain := 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
		if plain || strings.IndexByte(keep, c) >= 0 && (c != '%' || startsEscape(text[i:])) {
			out.WriteByte(c)
		} else {
			out.Write([]byte{'%', hex[c>>4], hex[c&15]})
		}
	}
	return out.String()
}

func startsEscape(text string) bool {
	if len(text) < 3 {
		return false
	}
	_, err := strconv.ParseUint(text[1:3], 16, 8)
	return err == nil
}

// joined writes a value's items, or its names and values, as one text.
func joined(value domain.JSON, separator, assign string, escape escaper) string {
	if !value.IsObject() && !value.IsList() {
		return escape(text(value))
	}
	var parts []string
	for _, m := range rawjson.Members(value) {
		switch {
		case isAbsent(m.Value):
		case value.IsObject():
			parts = append(parts, escape(m.Name)+assign+escape(text(m.Value)))
		default:
			parts = append(parts, escape(text(m.Value)))
		}
	}
	return strings.Join(parts, separator)
}

// single writes a parameter for a path or a header, which hold one text.
func single(param domain.Param, value domain.JSON, escape escaper) string {
	if param.Media != "" {
		return escape(inMedia(value, param.Media))
	}
	switch param.Style {
	case domain.StyleExploded:
		return joined(value, ",", "=", escape)
	case domain.StyleLabel:
		return "." + joined(value, ",", ",", escape)
	case domain.StyleLabelExploded:
		return "." + joined(value, ".", "=", escape)
	case domain.StyleMatrix:
		param.Style = domain.StyleComma
		return matrix(pairs(param, value, escape))
	case domain.StyleMatrixExploded:
		param.Style = domain.StyleExploded
		return matrix(pairs(param, value, escape))
	default:
		separator := separator(param.Style, escape)
		return joined(value, separator, separator, escape)
	}
}

func separator(style domain.Style, escape escaper) string {
	switch style {
	case domain.StyleSpace:
		return escape(" ")
	case domain.StylePipe:
		return escape("|")
	case domain.StyleTab:
		return escape("\t")
	default:
		return ","
	}
}

func matrix(all []pair) string {
	var out strings.Builder
	for _, p := range all {
		out.WriteString(";" + p.name)
		if p.value != "" {
			out.WriteString("=" + p.value)
		}
	}
	return out.String()
}

// pairs writes a parameter for a query, a form or a cookie. These have no way to
// say null or an empty list, so such a value is left out.
func pairs(param domain.Param, value domain.JSON, escape escaper) []pair {
	name := param.WireName()
	if isAbsent(value) {
		return nil
	}
	if param.Media != "" {
		return []pair{{escape(name), escape(inMedia(value, param.Media))}}
	}
	if !value.IsObject() && !value.IsList() {
		return []pair{{escape(name), escape(text(value))}}
	}
	parts := rawjson.Members(value)
	switch {
	case len(parts) == 0:
		return nil
	case param.Style == domain.StyleDeep:
		return deep(nil, name, value, escape)
	case param.Style == "" || param.Style == domain.StyleExploded:
		return exploded(name, value, escape)
	default:
		return []pair{{escape(name), single(param, value, escape)}}
	}
}

func exploded(name string, value domain.JSON, escape escaper) []pair {
	var all []pair
	for _, m := range rawjson.Members(value) {
		switch {
		case isAbsent(m.Value):
		case value.IsList():
			all = append(all, pair{escape(name), escape(text(m.Value))})
		case m.Value.IsList():
			all = append(all, exploded(m.Name, m.Value, escape)...)
		default:
			all = deep(all, m.Name, m.Value, escape)
		}
	}
	return all
}

// deep spells nesting with brackets. OpenAPI defines one level of objects; the
// rest follows the web frameworks that read this style.
func deep(all []pair, name string, value domain.JSON, escape escaper) []pair {
	if !value.IsObject() && !value.IsList() {
		if isAbsent(value) {
			return all
		}
		return append(all, pair{escape(name), escape(text(value))})
	}
	if value.IsList() {
		name = strings.TrimSuffix(name, "[]")
	}
	for i, m := range rawjson.Members(value) {
		if value.IsList() && (m.Value.IsObject() || m.Value.IsList()) {
			m.Name = strconv.Itoa(i)
		}
		all = deep(all, name+"["+m.Name+"]", m.Value, escape)
	}
	return all
}

func joinPairs(all []pair, separator string) string {
	parts := make([]string, len(all))
	for i, p := range all {
		parts[i] = p.name + "=" + p.value
	}
	return strings.Join(parts, separator)
}
