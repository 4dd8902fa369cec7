package page

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"mcpgen/templates/adapter/markdown"
)

var blankLines = regexp.MustCompile(`\n\s*\n\s*\n`)

// markdown gives the content that is not in used.
func (p *Page) markdown(used map[*html.Node]bool) string {
	root := element("div")
	p.copyContent(root, p.main, used)
	text, err := markdown.FromNode(root, "")
	if err != nil {
		return p.Text()
	}
	if !strings.Contains(text, "```") {
		text = blankLines.ReplaceAllString(text, "\n\n")
	}
	if strings.Trim(text, "|\\·•/ \n") == "" {
		return "" // only what stood between links
	}
	return strings.TrimSpace(text)
}

func element(name string, attributes ...html.Attribute) *html.Node {
	return &html.Node{Type: html.ElementNode, Data: name, DataAtom: atom.Lookup([]byte(name)), Attr: attributes}
}

func (p *Page) copyContent(into, from *html.Node, used map[*html.Node]bool) {
	for n := range from.ChildNodes() {
		switch {
		case used[n]:
		case n.Type == html.TextNode:
			into.AppendChild(&html.Node{Type: html.TextNode, Data: n.Data})
		case n.Type != html.ElementNode || !p.isContent(n) || p.isFurniture(n):
		case p.listing(n) != "":
			block := element("pre")
			block.AppendChild(&html.Node{Type: html.TextNode, Data: p.listing(n)})
			into.AppendChild(block)
		default:
			copied := p.copyElement(n)
			p.copyContent(copied, n, used)
			if is(n, "img", "br", "td", "th") || hasWord(raw(copied)) || first(copied, tag("img")) != nil || closest(n, tag("pre", "code", "p", "td")) != nil {
				into.AppendChild(copied)
			}
		}
	}
}

var command = regexp.MustCompile(`(?i)^\W*(edit|change|add|new|back|return|print|share|history)\b.{0,20}$`)

// isFurniture reports whether an element is for operating the page, not for reading.
func (p *Page) isFurniture(n *html.Node) bool {
	if n.Data == "img" {
		return !hasWord(attr(n, "alt")) || closest(n, tag("p", "figure")) == nil
	}
	if n.Data == "a" && closest(n, tag("p")) == nil {
		link := p.link(n)
		return attr(n, "role") == "button" || newSet("button btn").any(hints(n)) || link != nil && (link.Acts && Acts(link.URL) ||
			closest(n, tag("li", "td", "dd", "h1", "h2", "h3", "pre")) == nil && command.MatchString(link.Text))
	}
	return isControl(n) || is(n, "button", "svg", "label", "noscript", "hr", "legend") || newSet("button btn").any(classes(n))
}

func (p *Page) copyElement(n *html.Node) *html.Node {
	switch {
	case n.Data == "a":
		// Outside running text, an address costs more than it tells.
		if link := p.link(n); link != nil && !link.Acts && closest(n, tag("p", "li", "td", "dd")) != nil && closest(n, tag("pre", "code")) == nil {
			return element("a", html.Attribute{Key: "href", Val: p.short(link.URL)})
		}
		return element("span")
	case n.Data == "img":
		return element("img", html.Attribute{Key: "alt", Val: attr(n, "alt")}, html.Attribute{Key: "src", Val: attr(n, "src")})
	case is(n, "table", "thead", "tbody", "tfoot", "tr", "td", "th", "caption"):
		if table := closest(n, tag("table")); table == nil || p.holder(table) == nil || p.holder(table).Columns == nil || !slices.Contains(p.holder(table).nodes, table) {
			return element("div") // a table for layout
		}
	case isMoment(n), is(n, "bdi", "bdo"):
		return element("span")
	}
	return element(n.Data, slices.DeleteFunc(slices.Clone(n.Attr), func(a html.Attribute) bool {
		return !slices.Contains([]string{"class", "colspan", "rowspan", "start"}, a.Key)
	})...)
}

// listing gives the text of a table that only sets line numbers beside lines of code.
func (p *Page) listing(n *html.Node) string {
	if n.Data != "table" {
		return ""
	}
	var out strings.Builder
	for _, row := range rows(n) {
		own := cells(row)
		if len(own) < 2 || slices.ContainsFunc(own[:len(own)-1], func(cell *html.Node) bool {
			return strings.Trim(raw(cell), "0123456789 \n\t") != ""
		}) {
			return ""
		}
		code := first(own[len(own)-1], tag("code", "pre"))
		if code == nil {
			return ""
		}
		out.WriteString(strings.TrimSuffix(raw(code), "\n") + "\n")
	}
	return strings.TrimSuffix(out.String(), "\n")
}
