package docs

import (
	"regexp"
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

var (
	// genericSlot stands for the name of a resource or a command, not for a record.
	genericSlot = regexp.MustCompile(`(?i)\{(api[_-]?)?(endpoint|resource|method|command|cmd|action|function|operation|call|entity)([_-]?(name|type))?\}`)
	commandName = regexp.MustCompile(`^/?([a-z][a-zA-Z\d]*(?:[./_-][a-zA-Z][a-zA-Z\d]*)*|[A-Z][a-z\d]+(?:\.?[A-Z][a-z\d]+)+)(?:\(.*\))?$`)
	readName    = regexp.MustCompile(`(?i)(^|[./_])(get|list|search|find|info|status|show|query)`)
)

// commands makes a mention of each heading that names an RPC command, where the
// docs give the route for all commands once, or show it in examples.
func commands(pages []*page, all []*mention) []*mention {
	route, slotAt := commandRoute(all)
	if route == nil {
		return all
	}
	var made []*mention
	for _, p := range pages {
		for _, s := range p.sections[1:] {
			name := commandName.FindStringSubmatch(s.title)
			if name == nil || s.level >= termLevel || p.roles[s.start] != unlabelled || !p.callable(s, name[1]) {
				continue
			}
			m := &mention{target: route.target, method: route.method, guessed: route.guessed, page: p, at: s.start, id: name[1]}
			m.segments = slices.Concat(route.segments[:slotAt], split(genericSlot.ReplaceAllLiteralString(route.segments[slotAt], name[1])), route.segments[slotAt+1:])
			if methods := p.labelledMethod(s, s.start); methods != nil {
				m.method, m.guessed = methods[0], false
			} else if m.guessed && !readName.MatchString(name[1]) {
				m.method = "POST"
			}
			made = append(made, m)
		}
	}
	if len(made) < 2 {
		return all
	}
	for _, m := range made {
		m.page.mentions = append(m.page.mentions, m)
	}
	rank := map[*page]int{}
	for i, p := range pages {
		rank[p] = i
		slices.SortStableFunc(p.mentions, func(a, b *mention) int { return a.at - b.at })
	}
	all = append(made, slices.DeleteFunc(all, func(m *mention) bool {
		return shape(m.path()) == shape(route.path()) && genericSlot.MatchString(m.path())
	})...)
	slices.SortStableFunc(all, func(a, b *mention) int {
		if a.page != b.page {
			return rank[a.page] - rank[b.page]
		}
		return a.at - b.at
	})
	return all
}

// callable tells a command's section from one about a type or a field.
func (p *page) callable(s *section, name string) bool {
	first, _ := slices.BinarySearchFunc(p.mentions, s.start, func(m *mention, at int) int { return m.at - at })
	if first < len(p.mentions) && p.mentions[first].at < s.end && p.mentions[first].form == declared {
		return false
	}
	if name[0] >= 'a' {
		return s.end > s.start+1
	}
	return slices.ContainsFunc(p.roles[s.start:s.end], func(r role) bool { return r.input() || r == ofResponse })
}

// commandRoute finds the route that has a slot for a command's name.
func commandRoute(all []*mention) (route *mention, slotAt int) {
	var shown tally[string]
	byPrefix := map[string]*mention{}
	for _, m := range all {
		last := len(m.segments) - 1
		if last < 0 {
			continue
		}
		if genericSlot.MatchString(m.segments[last]) {
			return m, last
		}
		name := strings.TrimPrefix(m.page.under[m.at].title, "/")
		if before, found := strings.CutSuffix(m.path(), "/"+name); found && m.form != declared && commandName.MatchString(name) {
			shown.add(before, 1)
			if byPrefix[before] == nil {
				byPrefix[before] = m
			}
		}
	}
	prefix, votes := shown.winner()
	if votes < 2 {
		return nil, 0
	}
	segments := append(split(prefix), "{method}")
	return &mention{target: target{segments: segments}, method: byPrefix[prefix].method, guessed: byPrefix[prefix].guessed}, len(segments) - 1
}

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
			out = append(out, e)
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

var resourceLabel = regexp.MustCompile(`(?i)\b(resources|endpoints|entities|collections|resource types)\b`)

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
		if at < len(e.segments) && slices.Equal(e.segments[:at], generic.segments[:at]) && !variable(e.segments[at]) && (len(e.segments) == at+1 && e.mentions[0].form == example || len(e.segments) > at+1 && variable(e.segments[at+1])) {
			names.add(e.segments[at], 1)
		}
	}
	return names.order
}
