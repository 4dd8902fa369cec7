package docs

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

var (
	jsonToken      = lazily(`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|//[^\n]*|[{}\[\]:,]|<[^<>\n]*>|[^\s{}\[\]:,"']+`)
	leadingComment = lazily(`^((//|#).*\n\s*)+`)
	madeUp         = lazily(`^[{<\[$:]|\.\.\.|YYYY|^[A-Z]+(_[A-Z]+)+$|(?i)^(your|x{3})|[>}\]]$`)
)

// maxSample bounds the tokens read of one example body.
const maxSample = 4000

// exampleValue gives a value that docs show as JSON, or nothing for a stand-in.
func exampleValue(text string) domain.JSON {
	if text == "" || len(text) > 200 || madeUp.MatchString(text) && !strings.Contains(text, `="`) {
		return ""
	}
	return domain.Quote(text)
}

// jsonSample reads the shape of JSON as docs write it, with comments, ellipses
// and stand-ins that a JSON parser would refuse.
func jsonSample(text string) field {
	r := sampleReader{jsonToken.FindAllString(text[:min(len(text), 16*maxSample)], maxSample)}
	return r.value(0)
}

type sampleReader struct{ tokens []string }

func (r *sampleReader) next() string {
	for len(r.tokens) > 0 {
		token := r.tokens[0]
		if r.tokens = r.tokens[1:]; !strings.HasPrefix(token, "//") && token != "," {
			return token
		}
	}
	return ""
}

func (r *sampleReader) value(depth int) field { return r.valueFrom(r.next(), depth) }

func (r *sampleReader) valueFrom(token string, depth int) field {
	f := field{shown: true}
	switch {
	case token == "{":
		f.kind = "object"
		for key := r.next(); key != "" && key != "}"; key = r.next() {
			if len(r.tokens) == 0 || r.tokens[0] != ":" {
				continue
			}
			r.next()
			child := r.value(depth + 1)
			if child.name = unquote(strings.TrimSuffix(key, "?")); fieldName.MatchString(child.name) && depth < 2 {
				f.children = append(f.children, child)
			}
		}
		f.children = merge(nil, f.children)
	case token == "[":
		f.kind = "array"
		for item := r.next(); item != "" && item != "]"; item = r.next() {
			if value := r.valueFrom(item, depth); f.item == "" {
				f.item, f.children = value.kind, value.children
			}
		}
	case token == "true" || token == "false":
		f.kind, f.example = "boolean", domain.JSON(token)
	case strings.HasPrefix(token, `"`) || strings.HasPrefix(token, "'"):
		if f.kind, f.example = "string", exampleValue(domain.JSON(token).Text()); token[0] == '\'' {
			f.example = exampleValue(unquote(token))
		}
	case token != "null" && json.Valid([]byte(token)):
		f.kind, f.example = "number", domain.JSON(token)
	}
	return f
}

// pairFields makes fields of an example's query or form.
func pairFields(pairs []pair, in domain.Place) []field {
	var fields []field
	for _, p := range pairs {
		f := field{name: p.name, in: in, shown: true, example: exampleValue(p.value)}
		if in == domain.InField && strings.HasPrefix(p.value, "@") {
			f.kind, f.example = "file", ""
		}
		fields = append(fields, f)
	}
	return fields
}

// bodyFields makes fields of an example's JSON body.
func bodyFields(body string) []field {
	if body = strings.TrimPrefix(body, leadingComment.FindString(body)); !strings.HasPrefix(body, "{") {
		return nil
	}
	fields := schemaFields(body)
	if fields == nil {
		fields = jsonSample(body).children
	}
	for i := range fields {
		fields[i].in = domain.InField
	}
	return fields
}

// sent lists the parameters that a mention shows in its query and its body.
func (m *mention) sent() []field {
	return slices.Concat(pairFields(m.query, domain.InQuery), pairFields(m.parts, domain.InField), bodyFields(m.body))
}

// examples lists the example requests of an endpoint, or else those of its twin.
func (e *endpoint) examples() []*mention {
	for _, each := range []*endpoint{e, e.twin} {
		if each != nil {
			if at := slices.IndexFunc(each.mentions, func(m *mention) bool { return m.form == example || m.form == bare }); at >= 0 {
				return slices.DeleteFunc(slices.Clone(each.mentions[at:]), func(m *mention) bool { return m.form == prose })
			}
		}
	}
	return nil
}

// printedSchema is a JSON Schema that docs show in the place of an example.
type printedSchema struct {
	Type        string
	Description string
	Properties  map[string]printedSchema
}

// schemaFields reads a body that is shown as its schema. It must name itself
// as one, since an example too may have fields called "type" and "properties".
func schemaFields(body string) []field {
	var schema printedSchema
	if !strings.Contains(body, "jsonschema") && !strings.Contains(body, `"$schema"`) || json.Unmarshal([]byte(body), &schema) != nil || schema.Type != "object" {
		return nil
	}
	fields := []field{}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if f, ok := newField(name); ok {
			f.setType(schema.Properties[name].Type)
			f.describe(schema.Properties[name].Description)
			fields = append(fields, f)
		}
	}
	return fields
}

// listingLine is a parameter on a line of a listing, as in YAML, a type's
// declaration, a query or a manual page.
var listingLine = lazily(`^(\s*)[?&]?([A-Za-z_][\w.\[\]-]*\??)(?:=|:(?:\s|$)|\s+[-–—]\s|\s*\()(.*)`)

// listingFields reads a listing that is labelled as parameters and is no JSON.
// Only the least indented lines count, and they must be most of their kind.
func listingFields(text string) []field {
	if formText.MatchString(strings.TrimPrefix(text, "?")) && strings.Contains(text, "&") {
		return pairFields(parsePairs(strings.TrimPrefix(text, "?")), "")
	}
	if head, body, typed := strings.Cut(text, "{\n"); typed && !strings.ContainsAny(head, "\n(=") {
		text, _, _ = strings.Cut(body, "\n}")
	}
	var fields []field
	indent, others := -1, 0
	for line := range strings.Lines(text) {
		parts := listingLine.FindStringSubmatch(line)
		if indent < 0 && parts != nil {
			indent = len(parts[1])
		}
		if parts == nil || len(parts[1]) != indent {
			if indent < 0 || len(line)-len(strings.TrimLeft(line, " \t\n")) <= indent && len(strings.TrimSpace(line)) > 2 {
				others++
			}
		} else if f, ok := newField(parts[2]); ok && !ownHeader.MatchString(f.name) {
			kind, remark, _ := strings.Cut(parts[3], "//")
			if kind = strings.Trim(kind, " ;,"); typeWords.FindString(kind) == kind {
				f.setType(kind)
				f.describe(remark)
			} else {
				f.describe(parts[3])
			}
			fields = append(fields, f)
		}
	}
	if 2*others > len(fields) {
		return nil
	}
	return fields
}
