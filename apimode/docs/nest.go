package docs

import (
	"slices"

	"mcpgen/crawl/document"
)

// nestPaths completes the paths that are written relative to a group's: the
// items of a list under an item that is a path, and "/" or "/:id" under a
// heading that is one. The group's own path is then no endpoint.
func (p *page) nestPaths() {
	var groups []*mention
	used := map[*mention]bool{}
	reach := map[*mention]int{}
	for _, m := range p.mentions {
		groups = slices.DeleteFunc(groups, func(group *mention) bool { return m.at >= reach[group] })
		if n := len(groups); n > 0 && m.at > groups[n-1].at && m.origin == "" && m.form != example {
			group := groups[n-1]
			hangs := len(m.segments) == 0 || variable(m.segments[0])
			listed := p.Blocks[group.at].Kind == document.Item && p.Blocks[m.at].Kind == document.Item
			if (hangs || listed) && (len(m.segments) == 0 || !slices.ContainsFunc(group.segments, func(s string) bool { return shape(s) == shape(m.segments[0]) })) {
				m.segments, used[group] = slices.Concat(group.segments, m.segments), true
			}
		}
		if !m.guessed || len(m.segments) == 0 || m.form > bare || len(groups) >= maxNesting {
			continue
		}
		switch block := p.Blocks[m.at]; block.Kind {
		case document.Heading:
			reach[m] = p.under[m.at].end
		case document.Item:
			for reach[m] = m.at + 1; reach[m] < len(p.Blocks) && p.Blocks[reach[m]].Depth > block.Depth; {
				reach[m]++
			}
		default:
			continue
		}
		groups = append(groups, m)
	}
	p.mentions = slices.DeleteFunc(p.mentions, func(m *mention) bool { return used[m] })
}
