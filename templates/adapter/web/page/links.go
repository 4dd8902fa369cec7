package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Link is one link of a page.
type Link struct {
	URL  *url.URL
	Text string
	Zone Zone
	// Button is set on a link that is dressed as a button or is only an icon.
	Button bool
	// Prose is set on a link in a paragraph.
	Prose bool
	// Method is the HTTP method that a script would send in place of GET.
	Method string
	// Scripted is set if a script sends more than the address says.
	Scripted bool
	// Acts is set if following the link may change something.
	Acts bool
	// Doubted is set by the explorer on a link that shows no sign of being navigation.
	Doubted bool

	node *html.Node
}

// Links lists the links to web addresses, those in closed menus included.
func (p *Page) Links() []*Link { return p.links() }

// OwnLinks lists the content's links that belong to no item of a collection.
func (p *Page) OwnLinks() []*Link {
	inItem := map[*Link]bool{}
	for _, c := range p.Collections() {
		for _, item := range c.Items {
			for _, link := range item.Links {
				inItem[link] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Links()), func(link *Link) bool { return inItem[link] || !p.isContent(link.node) })
}

func (p *Page) findLinks() []*Link {
	var links []*Link
	p.linkAt = map[*html.Node]*Link{}
	known := verdicts{}
	walk(p.document.Nodes[0], func(n *html.Node) bool {
		href := strings.TrimSpace(attr(n, "href"))
		switch {
		case is(n, "frame", "iframe"):
			href = attr(n, "src")
		case n.Data == "script":
			for _, link := range p.menuLinks(n) {
				known.judge(link)
				links = append(links, link)
			}
			return false
		case n.Data != "a" && destination(n) != "":
			href = destination(n)
		case n.Data != "a" || has(n, "download"):
			return n.Data != "template"
		}
		if href == "" || href[0] == '#' {
			return true
		}
		if target := p.Resolve(href); target != nil {
			words := hints(n)
			link := &Link{
				URL: target, Text: p.name(n), Zone: p.facts[n].zone, node: n, Prose: closest(n, tag("p")) != nil,
				Button: attr(n, "role") == "button" || slices.Contains(words, "button") || slices.Contains(words, "btn") || !hasWord(p.text(n)),
				Method: strings.ToUpper(cmp.Or(attr(n, "data-method"), attr(n, "data-turbo-method"))),
			}
			link.Scripted = slices.ContainsFunc([]string{"hx-post", "hx-put", "hx-patch", "hx-delete", "data-post"}, func(key string) bool { return has(n, key) })
			known.judge(link)
			link.Acts = link.Acts || p.answersConsent(link)
			links, p.linkAt[n] = append(links, link), link
		}
		return true
	})
	return links
}

func (p *Page) link(n *html.Node) *Link {
	p.links()
	return p.linkAt[n]
}

// Local reports whether an address is on the page's own host.
func (p *Page) Local(target *url.URL) bool {
	return strings.EqualFold(target.Host, p.URL.Host) && target.Scheme == p.URL.Scheme
}

// verdicts holds whether links act, since the rows of a long table have links that
// differ in nothing but their numbers.
type verdicts map[linkForm]bool

type linkForm struct {
	table  *html.Node
	markup string
}

func (known verdicts) judge(link *Link) {
	n := link.node
	form := linkForm{table: closest(n, tag("table"))}
	plain := form.table != nil && n.Data == "a" && n.FirstChild != nil && n.FirstChild == n.LastChild && n.FirstChild.Type == html.TextNode
	if plain {
		markup := []byte(n.FirstChild.Data)
		for _, a := range n.Attr {
			markup = append(append(append(append(markup, 0), a.Key...), 0), a.Val...)
		}
		for i, b := range markup {
			if escaped := i > 0 && markup[i-1] == '%' || i > 1 && markup[i-2] == '%'; b > '1' && b <= '9' && !escaped {
				markup[i] = '1'
			}
		}
		form.markup = string(markup)
	}
	var found bool
	if link.Acts, found = known[form]; !found {
		link.Acts = slices.ContainsFunc(actRules, func(rule func(*Link) bool) bool { return rule(link) })
	}
	if plain {
		known[form] = link.Acts
	}
}
