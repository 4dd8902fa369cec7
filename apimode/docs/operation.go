package docs

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcpgen/apimode"
	"mcpgen/crawl/document"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

const (
	jsonMedia = "application/json"
	// maxDescription is where gathering more text for a description stops.
	maxDescription = 400
)

var (
	// ownHeader is a header that the server sets itself, or that no caller needs.
	ownHeader  = regexp.MustCompile(`(?i)^(accept.*|content-.*|authorization|cookie|host|user-agent|transfer-encoding|connection|date|origin)$`)
	deprecated = regexp.MustCompile(`(?i)[(\[]deprecated|^deprecated\b|\bdeprecated$|^this (api|endpoint|method|call) (is|has been) deprecated`)
)

// operation lowers an endpoint. base counts the segments that the base URL holds.
func (e *endpoint) operation(base int, auth domain.Auth, usualMedia string) apimode.Operation {
	m := e.mentions[0]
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
	markRequired(rest, e.mentions)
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
		param := f.param(f.in != domain.InField || domain.IsForm(op.Media) || domain.IsMultipart(op.Media))
		if param.File {
			op.Media = multipartMedia
		}
		sends = sends || f.in == domain.InField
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
				return letters(other.name) == letters(f.name) && (other.in != domain.InField || !other.shown) && other.in != domain.InHeader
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

func letters(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", ".", "").Replace(name))
}

// markRequired takes a parameter to be required where its fellows are marked
// optional, it is not, and every example sends it.
func markRequired(fields []field, mentions []*mention) {
	if !slices.ContainsFunc(fields, func(f field) bool { return f.optional }) || slices.ContainsFunc(fields, func(f field) bool { return f.required }) {
		return
	}
	sent, examples := map[string]int{}, 0
	for _, m := range mentions {
		if m.form == example {
			examples++
			for _, f := range merge(nil, slices.Concat(pairFields(m.query, ""), pairFields(m.parts, ""), bodyFields(m.body))) {
				sent[f.name]++
			}
		}
	}
	for i, f := range fields {
		fields[i].required = examples > 0 && sent[f.name] == examples && !f.optional && !f.shown && f.fallback == ""
	}
}

var mediaWords = regexp.MustCompile(`(?i)(x-www-form-urlencoded|form[- ](?:url-?)?encoded|\bform (?:param|field))|(multipart/form-data)|(content-type\W+application/json|\bjson[- ](?:encoded )?(?:request )?(?:body|payload)|request json)`)

func statedMedia(text string) string {
	if lower := strings.ToLower(text); !strings.Contains(lower, "form") && !strings.Contains(lower, "json") {
		return ""
	}
	switch m := mediaWords.FindStringSubmatch(text); {
	case m == nil:
		return ""
	case m[1] != "":
		return formMedia
	case m[2] != "":
		return multipartMedia
	}
	return jsonMedia
}

// media is the body's encoding, as the examples show it or else as the text says.
func (e *endpoint) media() string {
	for _, m := range e.mentions {
		switch {
		case m.parts != nil && m.media == multipartMedia:
			return multipartMedia
		case m.parts != nil:
			return formMedia
		case m.body != "" && m.media != "" && m.media != formMedia:
			return m.media
		case strings.HasPrefix(m.body, "{") || strings.HasPrefix(m.body, "["):
			return jsonMedia
		}
	}
	for _, s := range e.spans {
		for at := s.start; at < s.end; at++ {
			block := s.page.Blocks[at]
			if s.page.roles[at] == ofResponse {
				continue
			}
			if block.Kind == document.Code && s.page.roles[at] == ofBody && strings.HasPrefix(block.Text, "{") {
				return jsonMedia
			}
			if media := statedMedia(block.Text); media != "" && !strings.HasPrefix(block.Text, "HTTP/") {
				return media
			}
		}
	}
	return ""
}

// usualMedia is the encoding of the bodies whose own the docs do not give.
func usualMedia(pages []*page, endpoints []*endpoint) string {
	var votes tally[string]
	for _, e := range endpoints {
		if hasBody(e.method) {
			if media := e.media(); media == jsonMedia || media == formMedia {
				votes.add(media, 1)
			}
		}
	}
	for _, p := range pages {
		for at, block := range p.Blocks {
			if block.Kind <= document.Item && (len(p.mentions) == 0 && p == pages[0] || len(p.mentions) > 0 && at < p.mentions[0].at) {
				if media := statedMedia(block.Text); media == jsonMedia || media == formMedia {
					votes.add(media, 1)
				}
			}
		}
	}
	media, _ := votes.winner()
	return media
}

// wholeBody is the one argument of a body that has no known fields.
func (e *endpoint) wholeBody(media string) (apimode.Param, bool) {
	body := apimode.Param{Name: "body", In: domain.InBody, Schema: &plan.Schema{Description: "The request body."}}
	if !hasBody(e.method) || domain.IsForm(media) || domain.IsMultipart(media) {
		return body, false
	}
	for _, m := range e.mentions {
		if strings.HasPrefix(m.body, "[") {
			body.Schema = jsonSample(m.body).schema(false)
		} else if m.body != "" && media != "" && !domain.IsJSON(media) {
			body.Schema.Type = plan.Types{"string"}
		}
		if m.body != "" {
			return body, true
		}
	}
	for _, s := range e.spans {
		if slices.Contains(s.page.roles[s.start:s.end], ofBody) {
			return body, true
		}
	}
	return body, e.media() == jsonMedia
}

// text gives the title of an endpoint's section, and the prose that opens it.
func (e *endpoint) text() (summary, description string) {
	m := e.mentions[0]
	for _, other := range e.mentions {
		summary = cmp.Or(summary, other.note)
		if other.form >= listed {
			break
		}
	}
	if m.form == prose {
		summary = ""
	}
	if len(e.spans) == 0 {
		return summary, ""
	}
	s := e.spans[0]
	own := m.page.under[m.at]
	if m.page != s.page || m.at < s.start || m.at >= s.end {
		own = s.page.under[s.start]
	}
	for ; own.parent != nil && own.start >= s.start; own = own.parent {
		name := own.title
		if at := requestInside.FindStringIndex(name); at != nil {
			name = strings.TrimRight(name[:at[0]], " :([–—-")
		}
		if name != "" && !strings.HasPrefix(name, "/") && methodsOnly(name) == nil && name != m.id {
			summary = name
			break
		}
	}
	for at := s.start; at < s.end && len(description) < maxDescription/2; at++ {
		block := s.page.Blocks[at]
		if r := s.page.roles[at]; r != unlabelled && r != ofRequest && description != "" {
			break
		} else if r != unlabelled && r != ofRequest && r != ofExample || block.Kind != document.Paragraph || isLabel(block) || strings.Count(block.Text, " ") < 2 || requestStart.MatchString(plain(block.Text)) {
			continue
		}
		for _, sentence := range sentences(block.Text) {
			if len(description) < maxDescription && (!strings.HasSuffix(sentence, ":") || description == "" && summary == "") {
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
