package page

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Setting is what a link's surroundings say of it, in any language.
type Setting struct {
	// Navigation is set in tabs, a menu or a pager, and Tool on a button or in a bar of actions.
	Navigation, Tool bool
	// Tabs is set in a row of links of which one is the present page.
	Tabs bool
	// Value is set in a sentence, in a heading, or beside a label.
	Value    bool
	NoFollow bool
	// Beside counts the other links of its row or list.
	Beside int
	// Icon has the words of its icon's classes and file name.
	Icon []string
	// Image is the address of the picture in it.
	Image string
}

var (
	navigationWords = newSet("nav navbar navigation menu menubar sidebar tab tabs tabbar pills pagination pager paginator filter filters")
	toolWords       = newSet("action actions toolbar tools buttons btn controls operations dropdown contextual")
	currentWords    = newSet("active selected current")
)

// Settings gives the setting of each link.
func (p *Page) Settings() map[*Link]Setting {
	rows := map[*html.Node][]*Link{}
	for _, link := range p.Links() {
		rows[p.rowOf(link.node)] = append(rows[p.rowOf(link.node)], link)
	}
	settings := map[*Link]Setting{}
	for row, links := range rows {
		// Commands have no member that is the page itself.
		tabs := len(links) > 1 && slices.ContainsFunc(links, func(link *Link) bool {
			return link.URL.RequestURI() == p.URL.RequestURI() || has(link.node, "aria-current") || currentWords.any(classes(link.node)) || link.node.Parent != row && currentWords.any(classes(link.node.Parent))
		})
		navigation, tools := purpose(row)
		prose := len(Words(ownText(row))) > 2*len(links) || is(row, "dd") || is(row, "td") && len(links) == 1 && (p.facts[row.Parent].children == 2 || is(row.PrevSibling, "th"))
		for _, link := range links {
			s := Setting{
				Navigation: tabs || link.Zone == Trail || navigation && !link.Button || is(link.node, "frame", "iframe") || sorts(link.node),
				Tool:       link.Button || tools, Beside: len(links) - 1, Tabs: tabs,
				Value:    prose || labelled(link.node) || closest(link.node, isHeading) != nil || first(link.node, isHeading) != nil,
				NoFollow: strings.Contains(attr(link.node, "rel"), "nofollow"),
			}
			s.Icon, s.Image = iconOf(link.node)
			settings[link] = s
		}
	}
	return settings
}

// sorts reports whether a link is in a table's row of headers.
func sorts(link *html.Node) bool {
	cell := closest(link, tag("th", "td"))
	return is(cell, "th") && (is(cell.Parent.Parent, "thead") || first(cell.Parent, tag("td")) == nil)
}

// rowOf finds the element that holds a link and those beside it.
func (p *Page) rowOf(link *html.Node) *html.Node {
	row := link.Parent
	for row.Parent != nil && !is(row, "ul", "nav", "td", "dd", "p", "main", "body") && !hasWord(ownText(row)) &&
		(is(row, "li", "span") || p.facts[row].children == 1) {
		row = row.Parent
	}
	return row
}

// purpose goes by the nearest element, from n up, that says what it holds.
func purpose(n *html.Node) (navigation, tools bool) {
	for depth := 0; depth < 4 && n != nil && !is(n, "main", "body"); n, depth = n.Parent, depth+1 {
		words := append(hints(n), attr(n, "role"))
		if toolWords.any(words) {
			return false, true
		}
		if is(n, "nav", "aside") || navigationWords.any(words) || attr(n, "role") == "tablist" {
			return true, false
		}
	}
	return false, false
}

// ownText gives the start of the text that is right inside an element.
func ownText(n *html.Node) string {
	var text strings.Builder
	for child, count := n.FirstChild, 0; child != nil && count < 40; child, count = child.NextSibling, count+1 {
		if child.Type == html.TextNode {
			text.WriteString(child.Data[:min(len(child.Data), 200)] + " ")
		}
	}
	return text.String()
}

// labelled reports whether what stands before a link ends in a colon.
func labelled(link *html.Node) bool {
	before := link.PrevSibling
	if before != nil && before.Type == html.TextNode && strings.TrimSpace(before.Data) == "" {
		before = before.PrevSibling
	}
	if is(before, "b", "strong", "span", "label") {
		before = before.LastChild
	}
	return before != nil && before.Type == html.TextNode && strings.HasSuffix(strings.TrimSpace(before.Data), ":")
}

func iconOf(link *html.Node) (words []string, image string) {
	walk(link, func(n *html.Node) bool {
		if is(n, "img") {
			image = attr(n, "src")
			words = append(words, Words(path.Base(image))...)
		}
		if is(n, "i", "span", "svg", "use", "img", "a") {
			words = append(words, Words(attr(n, "class"))...)
		}
		return true
	})
	return words, image
}
