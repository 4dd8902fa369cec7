package page

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// labelRules each know one way in which a control gets its name, surest first.
var labelRules = []func(p *Page, n *html.Node, ids index) string{
	func(p *Page, n *html.Node, ids index) string { return p.nameOf(ids.labels[attr(n, "id")]) },
	func(p *Page, n *html.Node, _ index) string { return p.nameOf(closest(n, tag("label"))) },
	func(p *Page, n *html.Node, ids index) string {
		id, _, _ := strings.Cut(attr(n, "aria-labelledby"), " ")
		return p.nameOf(ids.nodes[id])
	},
	func(_ *Page, n *html.Node, _ index) string { return attr(n, "aria-label") },
	func(p *Page, n *html.Node, _ index) string { // the words after a box
		if kind := attr(n, "type"); kind != "checkbox" && kind != "radio" {
			return ""
		}
		for next := n.NextSibling; next != nil && !isControl(next) && !is(next, "br"); next = next.NextSibling {
			if next.Type == html.TextNode && hasWord(next.Data) {
				return tidy(next.Data)
			} else if is(next, "label", "span") {
				return p.name(next)
			}
		}
		return ""
	},
	func(p *Page, n *html.Node, _ index) string { return p.labelBefore(n, true) },
	func(_ *Page, n *html.Node, _ index) string {
		return prompt.ReplaceAllString(attr(n, "placeholder"), "")
	},
	func(p *Page, n *html.Node, _ index) string { return p.labelBefore(n, false) },
	func(_ *Page, n *html.Node, _ index) string { return attr(n, "title") },
}

// prompt matches the words with which a placeholder asks for what it names.
var prompt = regexp.MustCompile(`(?i)^(please )?enter (the |an? |your )?`)

// index finds elements by id, and labels by the id that they are for.
type index struct{ nodes, labels map[string]*html.Node }

func (p *Page) index() index {
	ids := index{map[string]*html.Node{}, map[string]*html.Node{}}
	walk(p.document.Nodes[0], func(n *html.Node) bool {
		if id := attr(n, "id"); id != "" && ids.nodes[id] == nil {
			ids.nodes[id] = n
		}
		if id := attr(n, "for"); id != "" && ids.labels[id] == nil {
			ids.labels[id] = n
		}
		return true
	})
	return ids
}

func (p *Page) nameOf(n *html.Node) string {
	if n == nil {
		return ""
	}
	return p.name(n)
}

func (p *Page) labelOf(n *html.Node, ids index) string {
	for _, rule := range labelRules {
		if text := label(rule(p, n, ids)); hasWord(text) {
			return text
		}
	}
	return ""
}

// labelBefore finds the short text that comes just before a control, with no other
// control between them. If strict, that must be marked as a label or a header.
func (p *Page) labelBefore(n *html.Node, strict bool) string {
	for depth := 0; depth < 4 && n != nil && !is(n, "form", "tr", "body"); n, depth = n.Parent, depth+1 {
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			text := ""
			switch {
			case before.Type == html.TextNode:
				text = tidy(before.Data)
			case before.Type != html.ElementNode || p.facts[before].concealed:
			case first(before, p.holdsValue) != nil:
				return ""
			case !is(before, "a", "button") && p.facts[before].zone == p.facts[n].zone:
				text = p.text(before)
			}
			if !hasWord(text) {
				continue
			}
			if box := before.PrevSibling; is(box, "input") && (attr(box, "type") == "checkbox" || attr(box, "type") == "radio") {
				return "" // the words are that box's
			}
			if len(text) > longestLabel || isHeading(before) || strict && !is(before, "label", "legend", "th", "td", "dt") && first(before, isLabelled) == nil {
				return ""
			}
			return text
		}
	}
	return ""
}

var labelClass = regexp.MustCompile(`(?i)label|field[-_]?(name|title)`)

// isLabelled reports whether an element's class says that it is a label.
func isLabelled(n *html.Node) bool { return labelClass.MatchString(attr(n, "class")) }

var helpWords = newSet("help helptext hint description")

func (p *Page) helpOf(n *html.Node, ids index) string {
	id, _, _ := strings.Cut(attr(n, "aria-describedby"), " ")
	if help := ids.nodes[id]; help != nil && !isComplaint(help) {
		return p.text(help)
	}
	for next := n.NextSibling; next != nil && !isControl(next); next = next.NextSibling {
		if next.Type == html.ElementNode && !p.facts[next].concealed && slices.ContainsFunc(hints(next), func(word string) bool { return helpWords[word] }) {
			return p.text(next)
		}
	}
	return ""
}
