package page

import (
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
)

// facts are what is known of one element.
type facts struct {
	// concealed is set on the element that hides, and hidden on all inside it too.
	concealed, hidden bool
	zone              Zone
	// letters counts visible text, and linked the part of it in links and buttons.
	letters, linked int
	// children counts the elements right inside it.
	children int
	// headed is set if the element holds the main landmark or a top heading.
	headed bool
}

// Zone is the part of a page that an element is in.
type Zone int

// The zones.
const (
	Content Zone = iota
	// Menu is a menu, toolbar, pager or dialog among the content.
	Menu
	// Trail is a row of breadcrumbs.
	Trail
	// Frame is what surrounds the content on every page.
	Frame
)

var (
	unseenTags    = newSet("head script style template datalist iframe object canvas map")
	unseenClasses = newSet("hidden d-none is-hidden invisible sr-only visually-hidden visuallyhidden screen-reader-text")
	unseenStyle   = regexp.MustCompile(`(?i)(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)`)
	// A person opens these with one click, and the server sent what is in them.
	panelClasses = newSet("tab-pane tab-panel tabpanel tab-content collapse accordion-collapse accordion-content")
)

func conceals(n *html.Node, styles *Styles) bool {
	names := classes(n)
	switch {
	case unseenTags[n.Data], n.Data == "dialog" && !has(n, "open"):
		return true
	case is(n, "html", "body", "main"), attr(n, "role") == "tabpanel", panelClasses.any(names):
		return false
	case has(n, "hidden"), unseenStyle.MatchString(attr(n, "style")):
		return true
	}
	if hide, show := styles.Decide(n); hide >= 0 || show >= 0 {
		return hide > show
	}
	// As in "hidden md:block", a class for wide screens undoes the first.
	widens := func(name string) bool {
		return strings.Contains(name, "d-md-") || strings.Contains(name, "d-lg-") || strings.Contains(name, "d-sm-") ||
			strings.HasPrefix(name, "md:") || strings.HasPrefix(name, "lg:") || strings.HasPrefix(name, "sm:")
	}
	return unseenClasses.any(names) && !slices.ContainsFunc(names, widens)
}

func (p *Page) measure(n *html.Node, styles *Styles, hidden bool) *facts {
	f := &facts{concealed: n.Type == html.ElementNode && conceals(n, styles)}
	f.hidden = hidden || f.concealed
	p.facts[n] = f
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.ElementNode:
			inner := p.measure(child, styles, f.hidden)
			f.children++
			f.letters, f.linked, f.headed = f.letters+inner.letters, f.linked+inner.linked, f.headed || inner.headed
		case child.Type == html.TextNode && !f.hidden:
			f.letters += len(strings.TrimSpace(child.Data))
		}
	}
	if is(n, "a", "button", "select", "label", "summary") {
		f.linked = f.letters
	}
	f.headed = f.headed || !f.hidden && (is(n, "main", "h1") && f.linked < f.letters || attr(n, "role") == "main")
	return f
}

// mainRules find the content, surest first.
var mainRules = []goquery.Matcher{
	goquery.Single("main:not([hidden]), [role=main]:not([hidden])"),
	goquery.Single("#main-content, #maincontent, #page-content, #page_content"),
	goquery.Single("#content"),
	goquery.Single("#main"),
	goquery.Single("body > .content"),
	goquery.Single("body"),
}

func (p *Page) findMain() *html.Node {
	for _, rule := range mainRules {
		for _, n := range p.document.FindMatcher(rule).Nodes {
			// An empty one is the target of a skip link, or waits for a script.
			if f := p.facts[n]; !f.hidden && (f.letters > 0 || n.Data == "body") {
				return n
			}
		}
	}
	return p.document.Nodes[0]
}

var (
	menuRoles   = newSet("navigation banner contentinfo menu menubar tablist toolbar search")
	menuWords   = newSet("nav navbar navigation menu menubar sidebar toolbar tools tabs pagination pager paginator pagenav tablenav footer dropdown actions actionlink actionlinks actionbar contextual buttons toc skip")
	trailWords  = newSet("breadcrumb breadcrumbs crumbs")
	dialogWords = newSet("modal consent gdpr cookiebanner cookiebar")
)

func isMenuWord(word string) bool {
	return menuWords[word] || strings.HasSuffix(word, "menu") || strings.HasSuffix(word, "nav")
}

// asides say that an element is not content.
var asides = []func(n *html.Node, f *facts) bool{
	func(n *html.Node, _ *facts) bool { return n.Data == "nav" || menuRoles[attr(n, "role")] },
	func(n *html.Node, _ *facts) bool { // the site's own header and footer
		return is(n, "header", "footer") && closest(n, tag("article", "section", "li", "main", "td", "blockquote")) == nil
	},
	func(n *html.Node, f *facts) bool { // a block of links that calls itself a menu
		return (n.Data == "aside" || slices.ContainsFunc(hints(n), isMenuWord)) && f.linked*2 >= f.letters && !is(n, "a", "tr", "td", "th")
	},
	func(n *html.Node, f *facts) bool { // a closed menu, of which only the handle shows
		return f.letters < 40 && slices.Contains(classes(n), "dropdown") && first(n, tag("a")) != nil
	},
	func(n *html.Node, _ *facts) bool { return attr(n, "id") == "footer" || attr(n, "class") == "footer" },
	func(n *html.Node, _ *facts) bool { // a closed dialog, or a banner that asks for consent
		return dialogWords.any(hints(n)) && !has(n, "open") && attr(n, "role") != "dialog" && closest(n, func(n *html.Node) bool { return attr(n, "role") == "dialog" }) == nil ||
			asksConsent(n)
	},
}

var consentBanner = regexp.MustCompile(`(?i)(cookies?|consent|gdpr)[ _-]*(banner|notice|bar|law|popup|consent)`)

// asksConsent reports whether an element is a consent banner. The classes of the
// whole page only say that it has one.
func asksConsent(n *html.Node) bool {
	return !is(n, "html", "body", "main") && (consentBanner.MatchString(attr(n, "class")) || consentBanner.MatchString(attr(n, "id")))
}

func (p *Page) zone(n *html.Node, zone Zone, inside bool) {
	f := p.facts[n]
	inside = inside || n == p.main
	switch {
	case n == p.main:
		zone = Content
	case n.Type != html.ElementNode || zone == Trail:
	case !f.headed && trailWords.any(append(hints(n), Words(attr(n, "aria-label"))...)):
		zone = Trail
	case !inside:
		zone = Frame
	case zone == Content && !f.headed && slices.ContainsFunc(asides, func(rule func(*html.Node, *facts) bool) bool { return rule(n, f) }):
		zone = Menu
		if p.main.Data == "body" && !pagerWords.any(hints(n)) {
			zone = Frame
		}
	}
	f.zone = zone
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			p.zone(child, zone, inside)
		}
	}
}

func (p *Page) isContent(n *html.Node) bool {
	f := p.facts[n]
	return !f.hidden && f.zone == Content
}

// walkContent is walk over what a person would see as the content.
func (p *Page) walkContent(n *html.Node, visit func(*html.Node) bool) {
	walk(n, func(n *html.Node) bool { return p.isContent(n) && visit(n) })
}
