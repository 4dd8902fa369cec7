package docs

import (
	"net/url"
	"slices"
	"strings"

	"mcpgen/crawl/document"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// library finds what one endpoint's text refers to in another's.
type library struct {
	pages map[string]*page
	// owners gives the endpoints that each block describes.
	owners map[*page][][]*endpoint
	titled map[string]*endpoint
	// byPath gives each endpoint by its method and its path, with the root and without.
	byPath map[string]*endpoint
	// previous gives the endpoint before each on its page.
	previous map[*endpoint]*endpoint
	// records holds the sections that list a resource's fields, by the resource.
	records map[string][]span
	// read remembers the fields of the sections that are referred to.
	read map[reading][]field
}

type reading struct {
	span
	method string
}

var (
	sameAs      = lazily(`(?i)\b(same|identical|similar|all( of)?( the)?|any( of)?( the)?)\b[^.]*\b(param\w*|arguments|options|fields|filters|attributes|body|format)\b[^.]*\b(as|to|of|from|in|for|by)\b|\b(param\w*|arguments|options|fields|body)\b[^.]*\b(same|identical)\b|\b(see|refer to|described in|listed in|supports?|accepts?)\b[^.]*\b(param\w*|arguments|query strings?|filters|pagination|available fields)\b|\b(param\w*|arguments)\b[^.]*\b(see|refer to)\b|\b(identical|equivalent) to\b`)
	asAbove     = lazily(`(?i)\bas (for |in )?(the )?(above|previous|preceding)\b`)
	bodyIs      = lazily(`(?i)\b(request body|payload|in the body|body (is|must|should|contains)|^body:)`)
	returned    = lazily(`(?i)respon|return`)
	recordTitle = lazily(`(?i)^(?:the |an? )?(.+?)(?: resource)? (?:properties|attributes|fields|object|model|schema)$`)
	forAll      = lazily(`(?i)\b(all|every) (api |list |collection )?(methods?|endpoints?|requests?|calls?|commands?) (takes?|accepts?|supports?|requires?)\b`)
	sharedTitle = lazily(`(?i)^(common|global|general|shared|standard|universal) (query |request )?(param|arg|option)`)
)

func pageAddress(address string) (key, fragment string) {
	key, fragment, _ = strings.Cut(address, "#")
	if plain, err := url.PathUnescape(fragment); err == nil {
		fragment = plain
	}
	return strings.TrimSuffix(strings.TrimSuffix(key, "index.html"), "/"), fragment
}

func singular(words string) string {
	return plan.Singular(strings.NewReplacer("_", " ", "-", " ").Replace(words))
}

// borrow gives endpoints the parameters that their text states by reference.
func borrow(pages []*page, endpoints []*endpoint) {
	l := library{pages: map[string]*page{}, owners: map[*page][][]*endpoint{}, titled: map[string]*endpoint{}, byPath: map[string]*endpoint{}, previous: map[*endpoint]*endpoint{}, records: map[string][]span{}, read: map[reading][]field{}}
	for _, p := range pages {
		key, _ := pageAddress(p.URL)
		l.pages[key], l.owners[p] = p, make([][]*endpoint, len(p.Blocks))
	}
	for i, e := range endpoints {
		if i > 0 && endpoints[i-1].main.page == e.main.page {
			l.previous[e] = endpoints[i-1]
		}
		for _, s := range e.spans {
			for at := s.start; at < s.end; at++ {
				l.owners[s.page][at] = append(l.owners[s.page][at], e)
			}
		}
		for _, skip := range []int{len(rootOf(e.segments)), 0} {
			l.byPath[e.method+shape("/"+strings.Join(e.segments[skip:], "/"))] = e
		}
		m := e.main
		l.titled[strings.ToLower(m.page.under[m.at].title)] = e
	}
	// shared parameters are for every read, paging ones for every list, and universal ones for all.
	var shared, paging, universal []field
	for _, p := range pages {
		for _, s := range p.sections[1:] {
			if l.owners[p][s.start] != nil {
				continue
			}
			if name := recordTitle.FindStringSubmatch(s.title); name != nil {
				l.records[singular(name[1])] = append(l.records[singular(name[1])], span{p, s.start, p.ownEnd(s)})
			}
			if sharedTitle.MatchString(s.title) {
				shared = append(shared, l.fieldsOf(span{p, s.start, p.ownEnd(s)}, "GET")...)
			}
			for at := s.start; at+1 < p.ownEnd(s); at++ {
				if p.Blocks[at].Kind != document.Paragraph || !p.roles[at+1].input() {
					continue
				}
				if all := forAll.FindStringSubmatch(p.Blocks[at].Text); all != nil {
					fields := l.fieldsOf(span{p, at + 1, listEnd(p, at+1)}, "GET")
					if all[2] == "" || strings.EqualFold(all[2], "api ") {
						universal = append(universal, fields...)
					} else {
						paging = append(paging, fields...)
					}
				}
			}
		}
	}
	// Twice, for a reference to an endpoint that itself refers to another.
	referred := make([][]*endpoint, len(endpoints))
	for i, e := range endpoints {
		referred[i] = l.references(e)
		if hasBody(e.method) && e.lacksBody() {
			e.fields = merge(l.recordFields(e), e.fields)
		}
	}
	for range 2 {
		for i, e := range endpoints {
			for _, other := range referred[i] {
				e.fields = merge(e.fields, lent(other, e))
			}
		}
	}
	for _, e := range endpoints {
		if e.fields = merge(e.fields, universal); e.method == "GET" {
			if e.fields = merge(e.fields, shared); len(e.segments) > 0 && !variable(e.segments[len(e.segments)-1]) {
				e.fields = merge(e.fields, paging)
			}
		}
	}
}

// lacksBody reports whether a write's text leaves its body's fields unsaid. One
// that describes a query, and shows no body, has none.
func (e *endpoint) lacksBody() bool {
	has := func(in domain.Place, shown bool) bool {
		return slices.ContainsFunc(e.fields, func(f field) bool {
			return f.in == in && f.shown == shown && !strings.Contains(e.path(), "{"+f.name+"}")
		})
	}
	return !has("", false) && !has(domain.InField, false) && (!has(domain.InQuery, false) || has(domain.InField, true))
}

// listEnd is the block after the table or the list that starts at another.
func listEnd(p *page, start int) int {
	end := start + 1
	for end < len(p.Blocks) && (p.Blocks[end].Depth > 0 || p.Blocks[end].Kind == document.Term) {
		end++
	}
	return end
}

// ownEnd is where a section's first subsection starts.
func (p *page) ownEnd(s *section) int {
	end := s.start
	for end < s.end && p.under[end] == s {
		end++
	}
	return end
}

func (l library) fieldsOf(s span, method string) []field {
	key := reading{s, method}
	if _, done := l.read[key]; !done {
		l.read[key], _ = s.fields(method, false)
	}
	return l.read[key]
}

// lent is the parameters of one endpoint as another takes them.
func lent(from, to *endpoint) []field {
	var fields []field
	for _, f := range from.fields {
		if f.in == domain.InPath || f.in == domain.InHeader || strings.Contains(from.path(), "{"+f.name+"}") || f.in == domain.InField && !hasBody(to.method) {
			continue
		}
		if from.method != to.method {
			f.required = false
		}
		fields = append(fields, f)
	}
	return fields
}

// recordFields gives a write the fields listed once for its resource.
func (l library) recordFields(e *endpoint) []field {
	words := slices.DeleteFunc(slices.Clone(e.segments), variable)
	if len(words) == 0 {
		return nil
	}
	last := singular(words[len(words)-1])
	names := []string{last}
	if len(words) > 1 {
		parent := singular(words[len(words)-2])
		names = []string{parent + " " + last, last}
	}
	m := e.main
	var best *span
	for _, name := range names {
		for _, s := range l.records[name] {
			if best == nil || s.page == m.page && s.start < m.at && (best.page != m.page || s.start > best.start) {
				best = &s
			}
		}
	}
	// The list may be named for the heading that groups the endpoints.
	for s := m.page.under[m.at].parent; best == nil && s != nil && s.parent != nil; s = s.parent {
		if name := singular(s.title); l.records[name] != nil && strings.Contains(name, last) {
			best = &l.records[name][0]
		}
	}
	if best == nil {
		return nil
	}
	var fields []field
	for _, f := range l.fieldsOf(*best, e.method) {
		if f.name != "id" {
			f.in, f.required = domain.InField, f.required && e.method == "POST" && !variable(e.segments[len(e.segments)-1])
			fields = append(fields, f)
		}
	}
	return fields
}
