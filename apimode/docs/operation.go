package docs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcpgen/apimode"
	"mcpgen/crawl/document"
	"mcpgen/templates/domain"
)

const (
	jsonMedia = "application/json"
	// maxDescription is where gathering more text for a description stops.
	maxDescription = 400
)

var (
	// ownHeader is a header that the server sets itself, or that no caller needs.
	ownHeader  = lazily(`(?i)^(accept.*|content-.*|authorization|cookie|host|user-agent|transfer-encoding|connection|date|origin)$`)
	pointing   = lazily(`^The following (\w+)`)
	history    = lazily(`^(?i:(changed|new|added|available) (in|since) (version|v?\d)|since v?\d|!!! )`)
	asShown    = lazily(`,? as (shown|follows)\b.*:$`)
	deprecated = lazily(`(?i)[(\[]deprecated|^deprecated\b|\bdeprecated$|^this (api|endpoint|method|call) (is|has been) deprecated`)
)

// operation lowers an endpoint. base counts the segments that the base URL holds.
func (e *endpoint) operation(base int, auth domain.Auth, usualMedia string) apimode.Operation {
	m := e.main
	op := apimode.Operation{Method: e.method, ID: m.id, From: m.page.from(m.at)}
	op.Summary, op.Description = e.text()
	op.Deprecated = deprecated.MatchString(m.page.under[m.at].title) || deprecated.MatchString(op.Description)
	if tag := e.tag(base); tag != "" {
		op.Tags = []string{tag}
	}
	if e.origin != "" {
		op.Server = e.origin + strings.TrimSuffix("/"+strings.Join(e.segments[:base], "/"), "/")
	}
	var rest []field
	op.Path, op.Params, rest = e.pathParams(base)
	if hasBody(e.method) {
		op.Media = cmp.Or(e.media(), usualMedia)
	}
	if op.Media == "" || domain.IsJSON(op.Media) {
		rest = nest(rest, hasBody(e.method))
	}
	examples := e.examples()
	markRequired(rest, examples)
	first := map[string]bool{}
	if len(examples) > 0 {
		for _, f := range examples[0].sent() {
			first[f.name] = true
		}
	}
	if open, ok := e.openBody(rest, op.Media); ok {
		rest = append(slices.DeleteFunc(rest, func(f field) bool { return f.in == domain.InField }), open)
	}
	sends := false
	for _, f := range rest {
		if f.in == "" || f.in == domain.InField && (e.method == "GET" || e.method == "HEAD") {
			if f.in = domain.InQuery; hasBody(e.method) {
				f.in = domain.InField
			}
		}
		if supplied(auth, f.name) || f.in == domain.InHeader && (ownHeader.MatchString(f.name) || keyHeader.MatchString(f.name)) {
			continue
		}
		param := f.param(f.in != domain.InField && f.in != domain.InBody || domain.IsForm(op.Media) || domain.IsMultipart(op.Media))
		if !param.Required && len(examples) > 0 && !first[f.name] {
			param.Example = ""
		}
		if param.File {
			op.Media = multipartMedia
		}
		sends = sends || f.in == domain.InField || f.in == domain.InBody
		op.Params = append(op.Params, param)
	}
	if !sends {
		if body, ok := e.wholeBody(op.Media); ok {
			op.Params = append(op.Params, body)
		} else {
			op.Media = ""
		}
	}
	return op
}

// pathParams names each placeholder once, and returns the fields that are left.
func (e *endpoint) pathParams(base int) (path string, params []apimode.Param, rest []field) {
	rest = slices.Clone(e.fields)
	used := map[string]int{}
	for i := base; i < len(e.segments); i++ {
		path += "/" + slot.ReplaceAllStringFunc(e.segments[i], func(written string) string {
			f := field{name: strings.Trim(written, "{}")}
			name := f.name
			if used[name]++; used[name] > 1 {
				name += "_" + strconv.Itoa(used[name])
			}
			if at := slices.IndexFunc(rest, func(other field) bool {
				return sameName(other, f.name, i == len(e.segments)-1) && (other.in != domain.InField || !other.shown) && other.in != domain.InHeader
			}); at >= 0 {
				f, rest = rest[at], slices.Delete(rest, at, at+1)
			}
			if f.kind != "integer" || strings.Contains(name, "_or_") {
				f.kind = "string"
			}
			for _, m := range e.mentions {
				if written == e.segments[i] && len(m.segments) == len(e.segments) && !variable(m.segments[i]) {
					f.example = cmp.Or(f.example, exampleValue(unescape(m.segments[i])))
				}
			}
			f.name, f.in, f.required, f.optional, f.fallback, f.children = name, domain.InPath, true, false, "", nil
			params = append(params, f.param(true))
			return "{" + name + "}"
		})
	}
	if e.slash || path == "" && base == 0 {
		path += "/"
	}
	return cmp.Or(path, "/"), params, slices.DeleteFunc(rest, func(f field) bool { return f.in == domain.InPath })
}

// sameName reports whether a field describes a placeholder. A table may call the
// last one "id" where the path says "order_id".
func sameName(f field, placeholder string, last bool) bool {
	name := letters(f.name)
	return name == letters(placeholder) || last && name == "id" && f.required && f.in != domain.InField && strings.HasSuffix(letters(placeholder), name)
}

func letters(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", ".", "").Replace(name))
}

// markRequired checks what the docs say is required against their examples. A
// parameter that an example leaves out is not. Where the docs mark only what is
// optional, one that every example sends is.
func markRequired(fields []field, mentions []*mention) {
	marksOptional := slices.ContainsFunc(fields, func(f field) bool { return f.optional }) && !slices.ContainsFunc(fields, func(f field) bool { return f.required })
	sent, examples := map[string]int{}, 0
	for _, m := range mentions {
		shown := merge(nil, m.sent())
		if len(shown) > 0 && !strings.Contains(m.body, "...") && (m.body == "" || strings.HasPrefix(m.body, "{")) {
			examples++
			for _, f := range shown {
				name, _, _ := strings.Cut(f.name, "[")
				sent[name]++
			}
		}
	}
	for i, f := range fields {
		name, _, _ := strings.Cut(f.name, "[")
		always := sent[name] >= examples || f.in == domain.InHeader
		fields[i].required = always && (f.required || marksOptional && examples > 0 && !f.optional && !f.shown && f.fallback == "" && f.in != domain.InHeader)
	}
}

// text gives the title of an endpoint's section, and the prose that opens it.
func (e *endpoint) text() (summary, description string) {
	m := e.main
	for _, other := range e.mentions {
		summary = cmp.Or(summary, other.note)
		if other.form >= listed {
			break
		}
	}
	if e.mentions[0].form == prose {
		summary = ""
	}
	if parts := sentences(strings.Join(strings.Fields(summary), " ")); len(e.spans) == 0 && len(parts) > 0 {
		return parts[0], strings.Join(parts[1:], " ")
	} else if len(e.spans) == 0 {
		return "", ""
	}
	s := e.spans[0]
	own := m.page.under[m.at]
	if m.page != s.page || m.at < s.start || m.at >= s.end {
		own = s.page.under[s.start]
	}
	// A title over several endpoints is not the first one's, if it has words of its own.
	shared := s.end < own.end && s.page.under[s.end] == own && (summary != "" || m.page.badge(m.at) != nil)
	for ; own.parent != nil && own.start >= s.start && !shared; own = own.parent {
		name := own.title
		if at := methodTitle.FindStringIndex(name); at != nil && at[0] > 0 {
			name = strings.TrimSpace(name[:at[0]])
		}
		if at := requestInside.FindStringIndex(name); at != nil {
			name = strings.TrimRight(name[:at[0]], " :([–—%|-")
		}
		if name != "" && (summary == "" || strings.Contains(name, " ")) && !strings.HasPrefix(name, "/") && !requestStart.MatchString(name) && (summary == "" || m.form != listed) && methodsOnly(name) == nil && (m.id == "" || !strings.HasPrefix(name, m.id)) {
			summary = name
			break
		}
	}
	for at := s.start; at < s.end && len(description) < maxDescription/2; at++ {
		block := s.page.Blocks[at]
		if r := s.page.roles[at]; r != unlabelled && r != ofRequest && description != "" {
			break
		} else if r != unlabelled && r != ofRequest && r != ofExample || block.Kind != document.Paragraph || isLabel(block) || strings.Count(block.Text, " ") < 2 || requestStart.MatchString(plain(block.Text)) || history.MatchString(block.Text) {
			continue
		}
		for _, sentence := range sentences(block.Text) {
			if lead, leads := strings.CutSuffix(asShown.ReplaceAllString(sentence, ":"), ":"); leads {
				if sentence = pointing.ReplaceAllString(lead, "This $1") + "."; description != "" || illustration.MatchString(lead) || strings.Contains(sentence, "follow") {
					continue
				}
			}
			if len(description) < maxDescription {
				description += " " + sentence
			}
		}
	}
	return summary, strings.Join(strings.Fields(description), " ")
}

// tag is the resource that an endpoint belongs to.
func (e *endpoint) tag(base int) string {
	for _, segment := range e.segments[base:] {
		if !variable(segment) && !rootWord.MatchString(segment) {
			name, _, _ := strings.Cut(segment, ".")
			return strings.Trim(name, "_")
		}
	}
	return ""
}
