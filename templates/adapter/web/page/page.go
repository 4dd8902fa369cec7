// Package page reads a web page as a person would: its collections, its record,
// its forms and its links. It is pure, so that a page fetched over HTTP, a
// browser's snapshot and the explorer's sample are all read by the same code.
// It goes by meaning (headers, labels, repetition, where links lead), and takes
// class names only as hints.
package page

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
)

// Page is one parsed page. Its methods may be called from several goroutines.
type Page struct {
	URL *url.URL
	// Status is the HTTP status that came with the page, where that is known.
	Status int
	// Charset is the one that came with the page over HTTP, if any did.
	Charset string

	source   string
	document *goquery.Document
	base     *url.URL
	main     *html.Node
	facts    map[*html.Node]*facts

	content func() string
	links   func() []*Link
	linkAt  map[*html.Node]*Link
	// holders are the elements that are, or hold, a collection.
	holders     map[*html.Node]*Collection
	consentBox  func() *html.Node
	forms       func() []*Form
	collections func() []*Collection
}

// Parse reads a page. styles may be nil, as for a browser's snapshot.
func Parse(source string, location *url.URL, styles *Styles) (*Page, error) {
	// Without scripts, a person sees what is in noscript elements.
	root, err := html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, err
	}
	p := &Page{URL: location, source: source, base: location, document: goquery.NewDocumentFromNode(root), facts: make(map[*html.Node]*facts, min(strings.Count(source, "<"), 1<<17))}
	if href, found := p.document.Find("head base[href]").Attr("href"); found {
		if base, err := location.Parse(href); err == nil {
			p.base = base
		}
	}
	p.measure(root, styles, false)
	p.main = p.findMain()
	p.zone(root, Content, false)
	p.content = sync.OnceValue(func() string { return p.text(p.main) })
	p.links = sync.OnceValue(p.findLinks)
	p.consentBox = sync.OnceValue(p.findConsentBox)
	p.forms = sync.OnceValue(p.findForms)
	p.collections = sync.OnceValue(p.findCollections)
	return p, nil
}

// Restyled reads the same page under other styles.
func (p *Page) Restyled(styles *Styles) *Page {
	again, _ := Parse(p.source, p.URL, styles) // it parsed before
	again.Status, again.Charset = p.Status, p.Charset
	return again
}

// Build describes how the content is laid out and what it asks for. Pages that
// come from one template have the same build.
func (p *Page) Build() string {
	parts := set{}
	p.build(p.main, "", 1, parts)
	for _, form := range p.Forms() {
		for _, c := range form.Fields() {
			parts[c.Name] = parts[c.Name] || form.Zone == Content && !c.InRow
		}
	}
	for _, c := range p.Collections() {
		parts[strings.Join(c.Columns, " ")] = c.Columns != nil && c.Size()*2 > p.Size()
	}
	if c := p.Main(); c != nil && c.Columns == nil && !c.Bare() && c.Size()*2 > p.Size() {
		parts[c.Selector] = true
	}
	maps.DeleteFunc(parts, func(_ string, kept bool) bool { return !kept })
	return strings.Join(slices.Sorted(maps.Keys(parts)), " ")
}

// Document gives the page's tree, which must not be changed.
func (p *Page) Document() *goquery.Document { return p.document }

// Title gives the text of the page's title element.
func (p *Page) Title() string { return tidy(p.document.Find("head title").First().Text()) }

// Heading gives the first of the content's most important headings.
func (p *Page) Heading() string { return p.text(p.heading()) }

func (p *Page) heading() *html.Node {
	var best *html.Node
	p.walkContent(p.main, func(n *html.Node) bool {
		if isHeading(n) && (best == nil || n.Data < best.Data) && p.text(n) != "" {
			best = n
		}
		return true
	})
	return best
}

// Elements counts the page's elements.
func (p *Page) Elements() int { return len(p.facts) }

// Size counts the letters of the content, without navigation and controls.
func (p *Page) Size() int { return len(p.content()) }

// Text gives the content as one line.
func (p *Page) Text() string { return p.content() }

var semicolons = regexp.MustCompile(`^[\w.-]+=[^&;]*(;[\w.-]+(=[^&;]*)?)+$`)

// Resolve makes a reference absolute, or returns nil if it is not a web address.
func (p *Page) Resolve(reference string) *url.URL {
	target, err := p.base.Parse(strings.TrimSpace(reference))
	if err != nil || target.Scheme != "http" && target.Scheme != "https" {
		return nil
	}
	target.Fragment, target.RawFragment, target.User = "", "", nil
	target.ForceQuery = false
	target.RawQuery = strings.ReplaceAll(target.RawQuery, " ", "%20")
	// A site that parts its parameters with semicolons takes ampersands too, since its forms send those.
	if semicolons.MatchString(target.RawQuery) {
		target.RawQuery = strings.ReplaceAll(target.RawQuery, ";", "&")
	} else {
		target.RawQuery = strings.ReplaceAll(target.RawQuery, ";", "%3B")
	}
	return target
}

// AwaitsScript reports whether the page looks like a shell that a script fills:
// it has scripts, and little to read or to fill in without them.
func (p *Page) AwaitsScript() bool {
	if p.document.Find("script:not([type*=json])").Length() == 0 || p.SaysEmpty() {
		return false
	}
	for _, c := range p.Collections() {
		if !c.Bare() && !c.Editable {
			return len(c.Items) == 0 // a table of headers alone
		}
	}
	if p.Size() > 400 {
		return false
	}
	for _, form := range p.Forms() {
		if form.Method == "POST" && form.Zone == Content && len(form.Fields()) > 0 {
			return false
		}
	}
	socket := false
	p.walkContent(p.main, func(n *html.Node) bool {
		waiting := p.facts[n].letters == 0 || p.facts[n].letters < 20 && strings.HasPrefix(strings.ToLower(p.text(n)), "loading")
		socket = socket || waiting && (is(n, "tbody", "ul", "main", "body") || strings.Contains(n.Data, "-") || is(n, "div", "section", "table") && has(n, "id"))
		return !socket
	})
	return socket
}
