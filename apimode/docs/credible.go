package docs

import (
	"maps"
	"slices"

	"mcpgen/crawl/document"
)

var (
	// pastTitle heads a list of what the API once was.
	pastTitle = lazily(`(?i)^(breaking changes|changes (from|since|in)|change ?log|migrating from|upgrading from|removed )`)
	// topicTitle heads what holds for all endpoints, and is shown with any or none of them.
	topicTitle = lazily(`(?i)^(error (handling|responses)|pagination|paging|rate limit\w*|versioning|conventions|cors|sorting|filtering|(request|response) formats?)$`)
	notAnAPI   = lazily(`(?i)\.(html?|md|png|jpe?g|gif|svg|css|js|zip|gz|sh|pdf|conf|ya?ml|git|deb|rpm|pem|sock|log|py)$|^(?-i:/(etc|usr|var|opt|home|tmp|bin|dev|mnt|proc|Users|Library)/)|/(callback|redirect)$|/your/`)
)

// credible reports whether a mention that fits no endpoint is one itself.
func (f *folder) credible(m *mention) bool {
	if m.page.foreign && (m.guessed || m.form == prose || len(rootOf(m.segments)) == 0 || f.roots[m.segments[0]] == 0) {
		return false
	}
	if pastTitle.MatchString(m.page.under[m.at].title) && m.page.Blocks[m.at].Kind == document.Item && len(f.endpoints) > 0 {
		return false
	}
	if m.form == example && len(f.declares) > 0 && topicTitle.MatchString(m.page.under[m.at].title) {
		return false
	}
	if f.titled[m.page] != nil && !m.inTitle() && !f.titled[m.page][m.first()] {
		return false
	}
	if m.form <= listed && !m.guessed {
		return true
	}
	if len(m.segments) == 0 || notAnAPI.MatchString(m.path()) || m.guessed && rootWord.MatchString(withoutRecords(m.segments)[len(m.segments)-1]) {
		return false
	}
	if node := f.known.node(m.segments); m.guessed && len(node.next) > 0 && (m.form == prose || m.form != bare && m.page.under[m.at].start == m.at && f.declaresBelow(m)) {
		return false // the name of a group of endpoints
	}
	// Where the docs share a root, such as /api, a stranger is another service's.
	familiar := f.roots[m.segments[0]] > 0 || len(f.endpoints) < 4 || len(f.roots) > 2 || len(f.declares) == 0 && (m.hosted || len(rootOf(f.endpoints[0].segments)) == 0)
	subject := f.subjectOf(m)
	// A titled section that only shows its endpoint, among others that declare theirs.
	s := m.page.under[m.at]
	titled := f.roots[m.segments[0]] > 0 && f.levels[place{m.page, s.level}] && (s.end-s.start < 20 || m.at-s.start < 6)
	switch m.form {
	case declared, listed:
		return familiar
	case bare:
		return familiar && (subject == nil || subject.form == bare || subject.guessed) && (titled || f.declares[m.page] <= len(m.page.mentions)/3)
	case prose:
		if m.guessed {
			return genericSlot.MatchString(m.path()) || familiar && (subject == nil || subject.form == prose && m.page.Blocks[m.at].Kind == document.Item) && f.declares[m.page] == 0 && len(f.declares) < 2
		}
		return familiar && (subject == nil || subject.form >= bare)
	default:
		return familiar && subject == nil && (!m.guessed || len(f.declares) == 0 || titled) && (titled || f.declares[m.page] <= max(2, len(m.page.mentions)/4))
	}
}

func (f *folder) declaresBelow(m *mention) bool {
	first, _ := slices.BinarySearchFunc(m.page.mentions, m.at+1, func(other *mention, at int) int { return other.at - at })
	return first < len(m.page.mentions) && m.page.mentions[first].at < m.page.under[m.at].end && m.page.mentions[first].form == declared
}

func (m *mention) inTitle() bool {
	return m.page.under[m.at].start == m.at && m.page.under[m.at].parent != nil
}

// titledRoots finds the pages whose habit is to put each endpoint in a title.
// What their prose and listings show elsewhere, under another root, is another service's.
func titledRoots(all []*mention) map[*page]map[string]bool {
	roots, titles, others := map[*page]map[string]bool{}, map[*page]int{}, map[*page]int{}
	for _, m := range all {
		if m.inTitle() {
			if roots[m.page] == nil {
				roots[m.page] = map[string]bool{}
			}
			roots[m.page][m.first()] = true
			titles[m.page]++
		}
	}
	for _, m := range all {
		if m.form <= listed && !roots[m.page][m.first()] {
			others[m.page]++
		}
	}
	maps.DeleteFunc(roots, func(p *page, _ map[string]bool) bool { return titles[p] < manyBranches || others[p] > titles[p] })
	return roots
}
