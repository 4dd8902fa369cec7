// Package docs finds the operations of an HTTP API in documentation that was
// written for people. It is pure: pages go in, and operations come out.
//
// Each page is searched for mentions of endpoints (mention.go). The mentions
// show where the API lives (stated.go, base.go), and are folded into endpoints (fold.go).
// Each endpoint then gets the text that is about it (span.go), and from that its
// parameters (gather.go, borrow.go).
package docs

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"mcpgen/apimode"
	"mcpgen/crawl/document"
	"mcpgen/templates/domain"
)

// Reference gathers the pages of one API's documentation. It is a crawl.Reader.
type Reference struct {
	pages []*page
	// firm counts the mentions that are more than a passing word.
	firm int
	// local holds the endpoints that may be on the docs' own host.
	local trie
}

// Read takes one page.
func (r *Reference) Read(doc *document.Document) {
	p := newPage(doc)
	p.findMentions()
	r.pages = append(r.pages, p)
	home, _ := parseTarget(doc.URL, true)
	for _, m := range p.mentions {
		if m.form != prose && (!m.guessed || m.form == bare && m.origin != "") {
			r.firm++
		}
		if len(m.segments) > 0 && !variable(m.segments[0]) && (m.origin == home.origin && !m.guessed || m.origin == "" && slices.ContainsFunc(m.segments, rootWord.MatchString)) {
			r.local.node(m.segments).endpoints = []*endpoint{{}}
		}
	}
}

// Enough reports whether the pages so far name several endpoints.
func (r *Reference) Enough() bool { return r.firm >= 3 }

// Calls reports whether a link on the docs' own host is to one of the endpoints.
func (r *Reference) Calls(link *url.URL) bool {
	e, _ := r.local.match("", split(link.Path))
	return e != nil && !slices.Contains([]string{".html", ".md"}, path.Ext(link.Path))
}

// API is what a reference says.
type API struct {
	Title string
	// BaseURL is only a path, or empty, if the docs name no real host.
	BaseURL string
	Auth    domain.Auth
	// Operations have a parameter's example only where the first example of
	// the operation has it, or the parameter is required.
	Operations []apimode.Operation
}

// API works out the operations. It may be called once. baseURL is the user's
// own, or empty; the paths are made to fit it.
func (r *Reference) API(baseURL string) API {
	var all []*mention
	for _, p := range r.pages {
		all = append(all, p.mentions...)
	}
	if len(all) == 0 {
		return API{}
	}
	r.markForeign()
	home, all := locate(r.pages, all)
	all = commands(r.pages, all)
	endpoints := fold(r.pages, all)
	if len(endpoints) == 0 {
		return API{}
	}
	for _, p := range r.pages {
		p.assignSpans()
	}
	for _, e := range endpoints {
		e.gather()
	}
	borrow(r.pages, endpoints)
	endpoints = expandGeneric(endpoints)

	if len(endpoints) == 0 {
		return API{}
	}
	placeByExample(endpoints)

	base := basePath(home, endpoints)
	if given, ok := parseTarget(baseURL, true); ok && !slices.ContainsFunc(endpoints, func(e *endpoint) bool {
		return len(e.segments) < len(given.segments) || !slices.Equal(e.segments[:len(given.segments)], given.segments)
	}) {
		base = given.segments
	}
	api := API{Title: r.product(), BaseURL: home.origin + strings.TrimSuffix("/"+strings.Join(base, "/"), "/"), Auth: findAuth(r.pages, all)}
	media := usualMedia(r.pages, endpoints)
	for _, e := range endpoints {
		api.Operations = append(api.Operations, e.operation(len(base), api.Auth, media))
	}
	return api
}

var (
	referenceName = lazily(`(?i)(^|[^a-z])(apis?|rest|endpoints?|reference|rpc)([^a-z]|$)`)
	prefaceName   = lazily(`(?i)index|readme|overview|intro|start|basics|auth|general|conventions|/$`)
)

// markForeign marks the guides around a reference. Their examples still show
// how its endpoints are called, but a path that only they mention, or a base
// URL, is usually something else's.
func (r *Reference) markForeign() {
	declares, total := make([]int, len(r.pages)), 0
	for i, p := range r.pages {
		for _, m := range p.mentions {
			if m.form <= listed && !m.guessed {
				declares[i]++
			}
		}
		total += declares[i]
	}
	// Where the first page is the whole reference, what a guide declares is another API's.
	whole, root := false, r.pages[0].sharedRoot()
	for i, p := range r.pages {
		address, _ := url.Parse(p.URL)
		named := referenceName.MatchString(address.Path) || len(p.sections) > 1 && referenceName.MatchString(p.sections[1].title)
		whole = whole || i == 0 && named && declares[0] >= 15 && 3*declares[0] > 2*total
		strange := total >= 5 && (declares[i] == 0 || whole) || declares[i] == 0 && root != "" && !slices.ContainsFunc(p.mentions, func(m *mention) bool { return m.first() == root })
		p.foreign = i > 0 && strange && !named && !prefaceName.MatchString(path.Base(address.Path))
	}
}

func (t target) first() string {
	if len(t.segments) == 0 {
		return ""
	}
	return t.segments[0]
}

// sharedRoot is the segment that nearly all of a page's many paths start with, if any.
func (p *page) sharedRoot() string {
	var roots tally[string]
	seen := map[string]bool{}
	for _, m := range p.mentions {
		if !seen[m.path()] && (m.origin != "" || !m.guessed) {
			seen[m.path()] = true
			roots.add(m.first(), 1)
		}
	}
	if root, votes := roots.winner(); votes >= manyBranches && 3*votes > 2*len(seen) {
		return root
	}
	return ""
}
