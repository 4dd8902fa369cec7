package docs

import (
	"slices"
	"strings"
)

// group counts what speaks for the sections under one heading being commands.
type group struct{ members, shown, described int }

// believed leaves out the sections that only look like commands, such as
// settings, hooks and operators. Sections under one heading are all of a kind,
// so they stand or fall together.
func believed(made []*mention, route *mention, all []*mention) []*mention {
	prefix := "/" + strings.Join(route.segments[:len(route.segments)-1], "/")
	spelled := map[string]bool{}
	for _, m := range all {
		if n := len(route.segments); len(m.segments) >= n && !m.hasSlot() && strings.HasPrefix(m.path(), prefix) {
			spelled[m.path()], spelled["/"+strings.Join(m.segments[:n], "/")] = true, true
		}
	}
	groups, shown := map[*section]*group{}, 0
	for _, m := range made {
		s := m.page.under[m.at]
		if groups[s.parent] == nil {
			groups[s.parent] = &group{}
		}
		g := groups[s.parent]
		if g.members++; spelled[m.path()] || m.page.commandExample(s, m.segments) != nil {
			g.shown, shown = g.shown+1, shown+1
		}
		if !strings.HasPrefix(s.title, m.id) || m.fields != nil || m.page.describesCall(s) {
			g.described++
		}
	}
	// Docs that spell out their endpoints, and title none of them by name, have no commands.
	if len(spelled) >= 5 && 5*shown < len(spelled) {
		return nil
	}
	firm := func(g *group) bool { return 4*g.shown >= g.members || 3*g.described >= g.members }
	standard := false
	for _, g := range groups {
		standard = standard || g.members > 2 && firm(g)
	}
	return slices.DeleteFunc(made, func(m *mention) bool {
		g := groups[m.page.under[m.at].parent]
		return standard && g.shown == 0 && !firm(g)
	})
}

// describesCall reports whether a section labels inputs or a reply.
func (p *page) describesCall(s *section) bool {
	for at := s.start; at < s.end; at++ {
		if p.roles[at].input() || p.roles[at] == ofResponse || p.Blocks[at].Header != nil && paramsColumn.MatchString(p.Blocks[at].Header[0]) {
			return true
		}
	}
	return false
}
