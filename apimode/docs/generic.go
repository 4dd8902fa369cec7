package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

// expandGeneric replaces a route such as /{resource}/ with one for each resource.
func expandGeneric(endpoints []*endpoint) []*endpoint {
	exists := map[string]*endpoint{}
	for _, e := range endpoints {
		exists[e.method+shape(e.path())] = e
	}
	var out []*endpoint
	for _, e := range endpoints {
		at := slices.IndexFunc(e.segments, func(segment string) bool { return genericSlot.FindString(segment) == segment })
		var names []string
		if at >= 0 && !slices.ContainsFunc(e.segments[:at], variable) {
			names = resourceNames(e, at, endpoints)
		}
		if len(names) < 2 {
			if m := e.mentions[0]; m.form != prose || !m.guessed || !genericSlot.MatchString(e.path()) {
				out = append(out, e)
			}
			continue
		}
		for _, name := range names {
			each := *e
			each.segments = slices.Clone(e.segments)
			each.segments[at] = name
			if same := exists[each.method+shape(each.path())]; same != nil {
				same.fields = merge(same.fields, e.fields)
			} else {
				exists[each.method+shape(each.path())] = &each
				out = append(out, &each)
			}
		}
	}
	return out
}

var resourceLabel = lazily(`(?i)\b(resources|endpoints|entities|collections|resource types)\b`)

// resourceNames lists what may fill a generic slot: its stated choices, a list
// of resources on its page, or else what other paths have in that place.
func resourceNames(generic *endpoint, at int, endpoints []*endpoint) []string {
	for _, f := range generic.fields {
		if "{"+f.name+"}" == generic.segments[at] && len(f.choices) > 0 {
			return f.choices
		}
	}
	var names tally[string]
	p := generic.mentions[0].page
	listing := false
	for _, block := range p.Blocks {
		var cells []string
		switch block.Kind {
		case document.Item:
			cells = []string{block.Text}
		case document.Table:
			listing = listing || len(block.Header) > 0 && genericSlot.MatchString("{"+block.Header[0]+"}")
			for _, row := range block.Rows {
				cells = append(cells, row[0])
			}
		default:
			listing = len(block.Text) < 200 && resourceLabel.MatchString(block.Text)
			if _, list, found := strings.Cut(block.Text, ":"); found && listing {
				cells = codeSpans(list)
			}
		}
		for _, cell := range cells {
			if name, _, _ := strings.Cut(plain(cell), " "); listing && commandName.MatchString(strings.TrimRight(name, ":")) {
				names.add(strings.Trim(name, ":/"), 1)
			}
		}
	}
	for _, e := range endpoints {
		if at < len(e.segments) && slices.Equal(e.segments[:at], generic.segments[:at]) && !variable(e.segments[at]) && (len(e.segments) == at+1 && e.mentions[0].form >= bare && e.mentions[0].form != prose || len(e.segments) > at+1 && variable(e.segments[at+1])) {
			names.add(e.segments[at], 1)
		}
	}
	return names.order
}
