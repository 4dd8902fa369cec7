package docs

import (
	"cmp"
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
	identifier = lazily(`^(\d+(?:,\d+)*|(?i:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,})|[a-z]{2,5}_[A-Za-z]*\d[A-Za-z\d]{5,}|[A-Za-z]*(\d+[A-Za-z]+){3,}\d*|[^@]+@[^@]+\.\w+|[a-z]+-?\d{3,}|[A-Z]{1,4}\d{4,}[A-Z\d]*|\d+(?:\.\d+){3}|(?:my|example|sample|some|your)[-_.][\w.!-]+?|foo|bar|foobar)(\.(json|xml))?$`)
)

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
