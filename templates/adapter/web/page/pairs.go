package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

// pair is a value with the label that a person reads beside it.
type pair struct {
	label string
	value domain.JSON
	nodes []*html.Node
}

const longestLabel = 48

// pairRules each know one way to write a label and its value, starting at n.
var pairRules = []func(p *Page, n *html.Node) *pair{
	termAndDefinition, headerAndCell, labelThenValue, labelInText,
}

// pairs finds the labelled values from n down. It skips the nodes in used, and
// adds to it those that it takes.
func (p *Page) pairs(n *html.Node, used map[*html.Node]bool) []pair {
	if used == nil {
		used = map[*html.Node]bool{}
	}
	var found []pair
	p.walkContent(n, func(n *html.Node) bool {
		if used[n] || is(n, "pre", "code", "a", "button", "svg") || isHeading(n) {
			return false
		}
		for _, rule := range pairRules {
			pair := rule(p, n)
			if pair == nil || !hasWord(pair.label) || len(pair.label) > longestLabel || slices.ContainsFunc(pair.nodes, func(n *html.Node) bool {
				return n.Type == html.ElementNode && first(n, func(n *html.Node) bool { return used[n] || p.holdsValue(n) || isTable(n) || n.Data == "pre" }) != nil
			}) {
				continue
			}
			for _, n := range pair.nodes {
				used[n] = true
			}
			found = append(found, *pair)
			return false
		}
		return true
	})
	return found
}

func (p *Page) joined(name string, nodes []*html.Node) *pair {
	found := &pair{label: label(name), nodes: nodes}
	var values []string
	for _, n := range nodes[1:] {
		var value domain.JSON
		if n.Type == html.TextNode {
			value = reading(strings.TrimLeft(tidy(n.Data), ":,|· "))
		} else if n.Type == html.ElementNode && p.isContent(n) {
			value = p.value(n)
		}
		if value == "" {
			continue
		}
		found.value = value
		values = append(values, found.value.Text())
	}
	if len(values) > 1 {
		found.value = quote(strings.Join(values, " "))
	}
	return found
}

func termAndDefinition(p *Page, n *html.Node) *pair {
	if nodes := withDefinitions(n); len(nodes) > 1 && first(n, tag("a")) == nil {
		return p.joined(p.text(n), nodes)
	}
	return nil
}

func headerAndCell(p *Page, n *html.Node) *pair {
	if !is(n, "th", "td") {
		return nil
	}
	row := children(n.Parent)
	at := slices.Index(row, n)
	if at%2 != 0 || len(row)%2 != 0 || !is(row[at+1], "td") {
		return nil
	}
	if text := p.text(n); n.Data == "th" || marked(p, n, text) {
		return p.joined(text, row[at:at+2])
	}
	return nil
}

var labelClasses = newSet("label key term")

// marked reports whether an element's looks or words make it a label.
func marked(p *Page, n *html.Node, text string) bool {
	if strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：") {
		return len(Words(text)) <= 4
	}
	if n.Data == "td" {
		return text != "" && p.text(first(n, tag("b", "strong", "label"))) == text || labelClasses.any(hints(n))
	}
	if p.facts[n.Parent].children != 2 || children(n.Parent)[0] != n {
		return false
	}
	value := children(n.Parent)[1]
	return n.Data == "label" && !has(n, "for") || labelClasses.any(hints(n)) && !labelClasses.any(hints(value)) && newSet("value data content").any(hints(value))
}

func labelThenValue(p *Page, n *html.Node) *pair {
	if !is(n, "b", "strong", "span", "label", "div", "em") || p.facts[n].letters > longestLabel || n.Parent == nil {
		return nil
	}
	text := p.text(n)
	colonAfter := n.NextSibling != nil && n.NextSibling.Type == html.TextNode && strings.HasPrefix(n.NextSibling.Data, ":") && is(n, "b", "strong")
	if !colonAfter && !marked(p, n, text) {
		return nil
	}
	nodes := []*html.Node{n}
	for next := n.NextSibling; next != nil && !is(next, "br", "b", "strong", "label"); next = next.NextSibling {
		if next.Type == html.ElementNode && strings.HasSuffix(p.text(next), ":") {
			break
		}
		if nodes = append(nodes, next); next.Type == html.ElementNode && !inlineTags[next.Data] {
			break
		}
	}
	found := p.joined(text, nodes)
	if found.value == "" {
		return nil
	}
	return found
}

// labelInText reads "Colour: red", where that is all that a block says.
func labelInText(p *Page, n *html.Node) *pair {
	if !is(n, "li", "p", "div", "span") || n.FirstChild == nil || n.FirstChild.Type != html.TextNode || p.facts[n].letters > 100 || first(n, tag("br", "div", "p")) != nil && first(n, tag("br", "div", "p")) != n {
		return nil
	}
	name, _, found := strings.Cut(tidy(n.FirstChild.Data)+" ", ": ")
	value := strings.TrimPrefix(p.text(n), name+": ")
	if !found || len(Words(name)) > 3 || strings.ContainsAny(name, ".,·") || strings.Contains(value, ": ") || strings.HasSuffix(value, ".") || strings.HasSuffix(value, ":") || first(n, tag("br")) != nil {
		return nil
	}
	return &pair{label: name, value: reading(value), nodes: []*html.Node{n}}
}
