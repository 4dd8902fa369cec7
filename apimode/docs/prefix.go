package docs

import (
	"slices"
	"strings"
)

// exampleLeads gives the full path of each short one whose own example has more
// before it than a plain prefix: a parent record, or the folder of its group.
func exampleLeads(all []*mention, short *trie) map[*mention][]string {
	leads := map[*mention][]string{}
	for i, m := range all {
		if !m.short() || m.form != declared {
			continue
		}
		tail := m.segments
		var own trie
		own.node(tail).endpoints = []*endpoint{{}}
		for _, next := range all[i+1 : min(len(all), i+4)] {
			if next.page != m.page || next.form != example || next.at >= m.page.under[m.at].end || len(next.segments) < len(tail) || next.method != m.method && !m.guessed {
				break
			}
			lead := next.segments[:len(next.segments)-len(tail)]
			if _, literals := own.match("", next.segments[len(lead):]); literals == 0 {
				continue
			}
			if _, whole := short.match("", next.segments); whole == 0 && len(lead) > 0 && !rootWord.MatchString(lead[len(lead)-1]) {
				leads[m] = slices.Concat(withoutRecords(lead), tail)
			}
			break
		}
	}
	return leads
}

var parentAddress = lazily(`(?i)^\{(\w+?)[_-]?(ref|href|url|uri|link|location)\}$`)

// complete spells out the paths that the docs shorten in some places and not in
// others, and those that start with the address of a record, as in {order_url}/items.
func complete(all []*mention) {
	var roots tally[string]
	var full trie
	records := map[string][]string{}
	for _, m := range all {
		n := len(m.segments)
		if root := rootOf(m.segments); len(root) > 0 && m.form != prose {
			roots.add(strings.Join(root, "/"), 1)
			full.node(m.segments).endpoints = []*endpoint{{}}
		}
		if n > 1 && m.form == declared && variable(m.segments[n-1]) && records[singular(m.segments[n-2])] == nil {
			records[singular(m.segments[n-2])] = m.segments
		}
	}
	root, votes := roots.winner()
	for i, m := range all {
		// A title may leave off the format that the address under it has.
		if next := all[min(i+1, len(all)-1)]; next.form == declared && next.page == m.page && m.page.under[next.at].start == m.at && next.path() == m.path()+".json" {
			m.segments = next.segments
		}
		first := len(rootOf(m.segments))
		if first == len(m.segments) {
			continue
		}
		if name := parentAddress.FindStringSubmatch(m.segments[first]); name != nil && records[singular(name[1])] != nil {
			m.segments = slices.Concat(records[singular(name[1])], m.segments[first+1:])
		} else if first == 0 && 3*votes > len(all) {
			long := join(split(root), m.segments)
			if _, literals := full.match("", long); literals > len(split(root)) {
				m.segments = long
			}
		}
	}
}

// rootOf is a path up to its last word such as "api" or "v2", if it has one early on.
func rootOf(segments []string) []string {
	root := segments[:min(len(segments), 3)]
	for len(root) > 0 && (!rootWord.MatchString(root[len(root)-1]) || len(root[len(root)-1]) == 1) {
		root = root[:len(root)-1]
	}
	return root
}

// short reports whether a mention's path may be relative to a base URL.
func (m *mention) short() bool { return m.origin == "" || m.origin == anyHost }

func split(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// impliedPrefix finds what a full path has before the short one that it fits.
func impliedPrefix(short *trie, segments []string) (prefix string, ok bool) {
	most := 0
	for skip := range min(len(segments), 7) {
		if _, literals := short.match("", segments[skip:]); literals > most {
			most, prefix = literals, strings.TrimSuffix("/"+strings.Join(segments[:skip], "/"), "/")
		}
	}
	return prefix, most > 0
}

// spelledOut reports whether the docs write a prefix in nearly every path that
// they declare. The few without it, such as /health, are then outside it.
func spelledOut(prefix []string, all []*mention) bool {
	with, without := 0, 0
	for _, m := range all {
		if !m.short() || m.form > listed {
			continue
		}
		if len(m.segments) >= len(prefix) && slices.Equal(m.segments[:len(prefix)], prefix) {
			with++
		} else {
			without++
		}
	}
	return with > 3*without
}

var versionWord = lazily(`^v\d+$`)

// join puts a prefix before a path, less whatever of it the path has already.
func join(prefix, path []string) []string {
	for overlap := min(len(prefix), len(path)); overlap > 0; overlap-- {
		if slices.Equal(prefix[len(prefix)-overlap:], path[:overlap]) {
			return slices.Concat(prefix, path[overlap:])
		}
	}
	if len(prefix) > 0 && len(path) > 0 && path[0] == prefix[0] {
		return path // another version under the same root
	}
	if slices.ContainsFunc(prefix, versionWord.MatchString) && slices.ContainsFunc(rootOf(path), versionWord.MatchString) {
		return path // no address has two versions
	}
	return slices.Concat(prefix, path)
}
