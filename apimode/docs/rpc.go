package docs

import (
	"slices"
	"strings"
)

var (
	// genericSlot stands for the name of a resource or a command, not for a record.
	genericSlot  = lazily(`(?i)\{(api[_-]?)?(endpoint|resource|method|command|cmd|action|function|operation|call|entity)([_-]?(name|type))?\}`)
	commandName  = lazily(`^/?([a-z][a-zA-Z\d]*(?:[./_-][a-zA-Z][a-zA-Z\d]*)*|[A-Z][a-z\d]+(?:\.?[A-Z][a-z\d]+)+) ?(?:\((.*)\)|: .*)?$`)
	commandLabel = lazily(`(?i)^(?:name|command|method|function|action|call): *(\S+)$`)
	// genericName is such a slot in an address that has not been parsed yet.
	genericName = lazily(`(?i)/([{<\[:$]+(api_?)?(endpoint|resource|method|command|action|function)(_?name)?[}>\]]*|(method|function|command|action)_?name)/?($|\?)`)
	readName    = lazily(`(?i)(^\S*[./_]|^|^\S+ )(get|list|search|find|info|status|show|query|version)`)
)

// commands makes a mention of each section that names an RPC command, where the
// docs give the route for all commands once, or show it in examples.
func commands(pages []*page, all []*mention) []*mention {
	route := commandRoute(pages, all)
	if route == nil {
		return all
	}
	var made []*mention
	for _, p := range pages {
		routes := slices.DeleteFunc(slices.Clone(p.mentions), func(m *mention) bool { return !m.hasSlot() || !m.short() })
		for _, s := range p.sections[1:] {
			// A group of commands may have a route of its own.
			for ; len(routes) > 0 && routes[0].at < s.start; routes = routes[1:] {
				route = routes[0]
			}
			if m := p.command(s, route); m != nil {
				made = append(made, m)
			}
		}
	}
	made = believed(made, route, all)
	plainly := 0
	for _, m := range all {
		if m.form == declared && !m.guessed && !m.hasSlot() {
			plainly++
		}
	}
	// Among many ordinary endpoints, a slot is one endpoint's argument.
	if len(made) < 2 || plainly > 10+2*len(made) {
		return all
	}
	// A command may have several sections, of which only some show its record.
	longest := map[string][]string{}
	for _, m := range made {
		if n := len(m.segments); variable(m.segments[n-1]) {
			longest[strings.Join(m.segments[:n-1], "/")] = m.segments
		}
	}
	for _, m := range made {
		if long := longest[strings.Join(m.segments, "/")]; long != nil && m.page.commandExample(m.page.under[m.at], m.segments) == nil {
			m.segments = long
		}
	}
	own := map[*mention]bool{}
	for _, m := range all {
		own[m] = !m.hasSlot()
	}
	for _, m := range made {
		m.page.mentions, own[m] = append(m.page.mentions, m), true
	}
	all = nil
	for _, p := range pages {
		p.mentions = slices.DeleteFunc(p.mentions, func(m *mention) bool { return !own[m] })
		slices.SortStableFunc(p.mentions, func(a, b *mention) int { return a.at - b.at })
		all = append(all, p.mentions...)
	}
	return all
}

func (m *mention) hasSlot() bool {
	return len(m.segments) > 0 && genericSlot.MatchString(m.segments[len(m.segments)-1])
}

// command gives the mention of the command that a section is about, or nil. Its
// name is the section's title, or is on a line such as "Name: info".
func (p *page) command(s *section, route *mention) *mention {
	name := commandName.FindStringSubmatch(s.title)
	for at := s.start + 1; at < min(s.end, s.start+5) && p.under[at] == s; at++ {
		if line := commandLabel.FindStringSubmatch(plain(p.Blocks[at].Text)); line != nil && (methodsOnly(line[1]) == nil || !methodLabel.MatchString(line[0])) {
			name = commandName.FindStringSubmatch(line[1])
		}
	}
	if name == nil || s.level >= termLevel || p.foreign || p.roles[s.start].input() || p.roles[s.start] == ofResponse || !p.callable(s, name[1]) {
		return nil
	}
	last := len(route.segments) - 1
	m := &mention{method: route.commandMethod(name[1] + " " + s.title), page: p, at: s.start, id: name[1], target: target{slash: route.slash}}
	m.segments = slices.Concat(route.segments[:last], split(genericSlot.ReplaceAllLiteralString(route.segments[last], name[1])))
	if shown := p.commandExample(s, m.segments); shown != nil {
		if !shown.guessed {
			m.method = shown.method
		}
		if len(shown.segments) == len(m.segments)+1 {
			m.segments = append(m.segments, "{id}")
		}
	}
	if methods := p.labelledMethod(s, s.start); methods != nil {
		m.method = methods[0]
	}
	if _, gloss, found := strings.Cut(s.title, ": "); found && name[2] == "" {
		m.note = gloss
	}
	optional := false
	for argument := range strings.SplitSeq(name[2], ",") {
		optional = optional || strings.HasPrefix(strings.TrimSpace(argument), "[")
		written, _, defaulted := strings.Cut(strings.Trim(argument, " []"), "=")
		if f, ok := newField(written); ok {
			f.required = !optional && !defaulted
			m.fields = append(m.fields, f)
		}
		optional = optional || strings.HasSuffix(strings.TrimSpace(argument), "[")
	}
	return m
}

// commandExample finds where a command's section shows it in use. Its address
// may go on with the record that the command is for.
func (p *page) commandExample(s *section, command []string) *mention {
	for _, m := range (span{p, s.start, s.end}).mentions() {
		if len(m.segments) >= len(command) && slices.Equal(m.segments[:len(command)], command) {
			return m
		}
	}
	return nil
}

// commandMethod goes by the methods that the text around a route allows. If it
// allows both, reads use GET.
func (m *mention) commandMethod(name string) string {
	if !m.guessed {
		return m.method
	}
	if m.allowed == nil {
		m.allowed = []string{}
		for _, s := range m.page.sections {
			if s == m.page.under[m.at] || s.start < m.at && len(m.allowed) == 0 {
				for _, block := range m.page.Blocks[s.start:m.page.ownEnd(s)] {
					m.allowed = append(m.allowed, methodsIn(block.Text)...)
				}
			}
		}
	}
	if slices.Contains(m.allowed, "POST") && (!slices.Contains(m.allowed, "GET") || !readName.MatchString(name)) {
		return "POST"
	}
	return "GET"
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
	return p.describesCall(s)
}

// commandRoute finds the route that has a slot for a command's name.
func commandRoute(pages []*page, all []*mention) *mention {
	// A title such as "files.list" or "listFiles" can only be a command's.
	titles := map[string]bool{}
	for _, p := range pages {
		for _, s := range p.sections[1:] {
			if name := commandName.FindStringSubmatch(s.title); name != nil && startsLower(s.title) && (strings.ContainsAny(name[1], "./") || name[1] != strings.ToLower(name[1])) {
				titles[name[1]] = true
			}
		}
	}
	var shown tally[string]
	byPrefix := map[string]*mention{}
	for _, m := range all {
		if m.hasSlot() {
			return m
		}
		for cut := range m.segments {
			name, before := strings.Join(m.segments[cut:], "/"), strings.Join(m.segments[:cut], "/")
			if own := m.page.under[m.at].title; cut == len(m.segments)-2 && m.segments[cut] == own && titles[own] {
				name = own // the rest is the record that the command is for
			}
			if m.form != declared && (titles[name] || name == m.page.under[m.at].title && commandName.MatchString(name)) {
				if shown.add(before, 1); byPrefix[before] == nil {
					byPrefix[before] = m
				}
				break
			}
		}
	}
	prefix, votes := shown.winner()
	if votes == 0 || votes == 1 && len(titles) < 5 {
		return nil
	}
	route := *byPrefix[prefix]
	route.segments = append(split(prefix), "{method}")
	return &route
}
