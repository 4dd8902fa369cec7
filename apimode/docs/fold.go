package docs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

// endpoint is one method on one path, with everything that mentions it.
type endpoint struct {
	target
	method   string
	mentions []*mention
	// main is the mention in the text that is about the endpoint.
	main *mention
	// spans are the stretches of text that describe it.
	spans []span
	// inferred is set if the docs show the path with records, and not with placeholders.
	inferred bool
	// twin is another method on the same path that shares the text.
	twin *endpoint
	// besideWrite is set where the text is also about a method that has a body.
	besideWrite bool
	fields      []field
}

// folder gathers mentions into endpoints, the firmest first, so that each
// example finds the template that it is an instance of.
type folder struct {
	known     trie
	endpoints []*endpoint
	// roots counts endpoints by their first segment.
	roots map[string]int
	// subject holds each section's firmest mention that became or joined an endpoint.
	subject map[*section]*mention
	// declares counts each page's declarations.
	declares map[*page]int
	// levels holds the ranks of heading under which each page declares endpoints.
	levels map[place]bool
	// titled holds the first segments of the paths in each page's titles, where it has many such.
	titled map[*page]map[string]bool
	// spoken is the method that the docs give once for all endpoints.
	spoken string
}

type place struct {
	page  *page
	level int
}

func fold(pages []*page, all []*mention) []*endpoint {
	f := folder{roots: map[string]int{}, subject: map[*section]*mention{}, declares: map[*page]int{}, levels: map[place]bool{}, titled: titledRoots(all), spoken: spokenMethod(pages)}
	borrowMethods(all)
	ordered := slices.Clone(all)
	slices.SortStableFunc(ordered, func(a, b *mention) int { return a.turn() - b.turn() })
	for _, m := range ordered {
		f.place(m)
	}
	position := map[*mention]int{}
	for i, m := range all {
		position[m] = i
	}
	for _, e := range f.endpoints {
		slices.SortStableFunc(e.mentions, func(a, b *mention) int { return cmp.Or(int(a.form-b.form), position[a]-position[b]) })
		// A row of an overview gives way to a section of the endpoint's own.
		e.main = e.mentions[max(0, slices.IndexFunc(e.mentions, func(m *mention) bool {
			return m.form != listed && (e.mentions[0].form != listed || m.page.under[m.at] != e.mentions[0].page.under[e.mentions[0].at])
		}))]
	}
	slices.SortStableFunc(f.endpoints, func(a, b *endpoint) int { return position[a.mentions[0]] - position[b.mentions[0]] })
	return f.endpoints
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

func (m *mention) turn() int {
	turn := 4 * int(m.form)
	if m.guessed {
		turn = max(turn, 4*int(bare)) + 2
	}
	if !m.templated() {
		turn++
	}
	return turn
}

var allMethod = lazily(`\b(?:[Aa]ll|[Ee]very|[Ee]ach)(?: (?:the|of|these|following|api|[A-Z]\S*))* (?i:requests?|calls?|methods?|endpoints?|commands?)\b[^.]{0,60}?\b(GET|POST)\b([^.]*)`)

// hedged makes a word on all endpoints one on some, or on what is merely allowed.
var hedged = lazily(`\b(that|which|can|may|also|except|unless)\b`)

func spokenMethod(pages []*page) string {
	for _, p := range pages {
		for _, block := range p.Blocks {
			if block.Kind <= document.Item && strings.Contains(block.Text, "POST") {
				if m := allMethod.FindStringSubmatch(block.Text); m != nil && !methodWord.MatchString(m[2]) && !hedged.MatchString(strings.TrimSuffix(m[0], m[2])) {
					return m[1]
				}
			}
		}
	}
	return ""
}

// borrowMethods gives an address with no method that of the example beside it.
func borrowMethods(all []*mention) {
	for i, m := range all {
		if !m.guessed || m.form > bare {
			continue
		}
		var own trie
		own.node(m.segments).endpoints = []*endpoint{{}}
		for _, next := range all[i+1 : min(len(all), i+12)] {
			if next.page != m.page || next.at >= m.page.under[m.at].end {
				break
			}
			if e, _ := own.match("", next.segments); e != nil && !next.guessed {
				m.method, m.guessed = next.method, false
				break
			}
		}
	}
}

func (f *folder) place(m *mention) {
	method := m.method
	if m.guessed {
		if method = ""; f.spoken != "" {
			m.method = f.spoken
		}
	}
	if subject := f.subject[m.page.under[m.at]]; subject != nil && m.shortens(subject) {
		m.segments, m.form = subject.segments, example
	}
	e, _ := f.known.match(m.method, m.segments)
	if other, _ := f.known.match(method, m.segments); other != nil && (e == nil || shape(other.path()) == shape(m.path()) && shape(e.path()) != shape(m.path())) {
		e = other
	}
	if e == nil || !f.instance(m, e) {
		if !f.credible(m) {
			return
		}
		e = f.create(m)
	} else if shape(m.path()) != shape(e.path()) {
		m.form = example
	}
	if m.guessed && e.method != m.method {
		if m.form != declared || len(e.mentions) > 0 && e.mentions[0].form <= listed {
			return // the heading above a path's endpoints
		}
		m.method = e.method
	}
	m.endpoint, e.mentions = e, append(e.mentions, m)
	crossReference := m.form == prose && len(e.mentions) > 1
	if s := m.page.under[m.at]; f.subject[s] == nil && m.form != example && !crossReference {
		f.subject[s] = m
	}
	if m.form == declared {
		f.declares[m.page]++
		f.levels[place{m.page, m.page.under[m.at].level}] = true
	}
}

// shortens reports whether a listing shows a query with only the end of its subject's path.
func (m *mention) shortens(subject *mention) bool {
	lead := len(subject.segments) - len(m.segments)
	return lead > 0 && len(m.segments) > 0 && len(m.query) > 0 && m.method == subject.method && m.at > subject.at &&
		m.page.Blocks[m.at].Kind == document.Code && slices.Equal(subject.segments[lead:], m.segments)
}

// instance reports whether a mention that fits an endpoint's template means that
// endpoint. "/users/42" does mean "/users/{id}"; "/users/me" may not.
func (f *folder) instance(m *mention, e *endpoint) bool {
	if m.apartFrom(e) {
		return false
	}
	words := false
	for i, segment := range m.segments {
		words = words || shape(segment) != shape(e.segments[i]) && (variable(segment) || !valueLike.MatchString(segment))
	}
	if !words || m.form == example && !genericSlot.MatchString(e.path()) {
		return true
	}
	subject := f.subjectOf(m)
	if m.form >= prose {
		s := m.page.under[m.at]
		return !genericSlot.MatchString(e.path()) && (subject != nil || s.end-s.start > 8 || f.declares[m.page] > len(m.page.mentions)/2)
	}
	// A listing under a heading that declares the template shows it in use.
	return subject != nil && subject.endpoint == e && subject.at < m.at && m.page.Blocks[m.at].Kind == document.Code &&
		(m.page.Blocks[subject.at].Kind != document.Code || len(m.query) > 0 || m.body != "" || len(m.headers) > 0)
}

// subjectOf gives the mention that the section around another is about.
func (f *folder) subjectOf(m *mention) *mention {
	s := m.page.under[m.at]
	if f.subject[s] == nil && s.parent != nil && f.subject[s.parent] != nil && f.subject[s.parent].form == declared && !f.subject[s.parent].guessed && (m.form == example || m.form == declared && !m.templated()) {
		return f.subject[s.parent]
	}
	return f.subject[s]
}

var (
	valueLike = lazily(`\d.*\d|^\d|[@%:,+]|^(?i:my|some|example|test|sample|foo|bar|your)|^[a-z]+[-_]?\d$|\.(com|org|net)$`)
	// identifier is a segment that can only be some record's.
	identifier = lazily(`^(\d+(?:,\d+)*|(?i:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,})|[a-z]{2,5}_[A-Za-z]*\d[A-Za-z\d]{5,}|[A-Za-z]*(\d+[A-Za-z]+){3,}\d*|[^@]+@[^@]+\.\w+|[a-z]+-?\d{3,}|\d+(?:\.\d+){3}|(?:my|example|sample|some|your)[-_.][\w.!-]+?|foo|bar|foobar)(\.(json|xml))?$`)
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

func (f *folder) create(m *mention) *endpoint {
	t := m.target
	t.segments = slices.Clone(t.segments)
	if m.form > listed || !m.templated() {
		t.segments = m.template()
	}
	inferred := !slices.Equal(t.segments, m.segments)
	if m.form == example {
		// An example of another method on a known path shares its template.
		if sibling, literals := f.known.match("", m.segments); sibling != nil && literals > 0 && !genericSlot.MatchString(sibling.path()) && !m.apartFrom(sibling) {
			t.segments, inferred = withoutRecords(sibling.segments), sibling.inferred
		}
	}
	node := f.known.node(t.segments)
	for _, e := range node.endpoints {
		if e.method == m.method {
			return e
		}
	}
	e := &endpoint{target: t, method: m.method, inferred: inferred}
	node.endpoints, f.endpoints = append(node.endpoints, e), append(f.endpoints, e)
	if len(t.segments) > 0 {
		f.roots[t.segments[0]]++
	}
	return e
}
