package docs

import (
	"slices"
	"strings"

	"mcpgen/apimode"
	"mcpgen/crawl/document"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

var mediaWords = lazily(`(?i)(x-www-form-urlencoded|form[- ](?:url-?)?encoded|\bform(?: data)? (?:param|field))|(multipart/form-data)|(content-type\W+application/json|\bjson[- ](?:encoded )?(?:request )?(?:body|payload)|request json)`)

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

// openBody is the one argument of a body that holds whatever the caller likes:
// the docs describe no field, and their examples have none in common.
func (e *endpoint) openBody(fields []field, media string) (field, bool) {
	body := field{name: "body", in: domain.InBody, kind: "object", description: "The request body. The listed fields are examples."}
	for _, f := range fields {
		if f.in == domain.InField && f.shown {
			body.children = append(body.children, f)
		} else if f.in == domain.InField || f.in == "" {
			return body, false
		}
	}
	seen, examples := map[string]int{}, 0
	for _, m := range e.mentions {
		if shown := bodyFields(m.body); shown != nil {
			examples++
			for _, f := range shown {
				seen[f.name]++
			}
		}
	}
	shared := slices.ContainsFunc(body.children, func(f field) bool { return seen[f.name] == examples })
	return body, examples > 2 && !shared && (media == "" || domain.IsJSON(media))
}
