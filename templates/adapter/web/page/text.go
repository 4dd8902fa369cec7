package page

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

var inlineTags = newSet("a abbr b bdi cite code del em font i ins kbd mark q s samp small span strong sub sup time u var")

// text gives what a person reads in an element, on one line. It leaves out
// controls, and whatever is hidden or is a menu inside the element.
func (p *Page) text(n *html.Node) string {
	if n == nil {
		return ""
	}
	if only := n.FirstChild; only != nil && only == n.LastChild && only.Type == html.TextNode {
		return tidy(only.Data)
	}
	var out strings.Builder
	p.write(&out, n, func(child *html.Node) bool {
		return p.facts[child].concealed || p.facts[child].zone != p.facts[n].zone || is(child, "button")
	})
	return tidy(out.String())
}

func (p *Page) write(out *strings.Builder, n *html.Node, skip func(*html.Node) bool) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			out.WriteString(child.Data)
		case child.Type != html.ElementNode:
		case isControl(child) || is(child, "svg", "noscript") || unseenTags[child.Data] || skip(child):
			out.WriteByte(' ')
		case inlineTags[child.Data]:
			// Two elements with nothing between them are laid out apart, as badges are.
			if child.PrevSibling != nil && is(child.PrevSibling, "a", "span") && closest(child, tag("code", "pre")) == nil {
				out.WriteByte(' ')
			}
			p.write(out, child, skip)
		default:
			out.WriteByte(' ')
			p.write(out, child, skip)
			out.WriteByte(' ')
		}
	}
}

// allText is text with what is hidden too, as a screen reader would say it.
func (p *Page) allText(n *html.Node) string {
	var out strings.Builder
	p.write(&out, n, func(*html.Node) bool { return false })
	return tidy(out.String())
}

var tooltips = []string{"aria-label", "title", "alt", "data-tooltip", "data-tooltip-content", "data-bs-title", "data-original-title"}

// name gives an element's text or, failing that, what its icon or tooltip says.
func (p *Page) name(n *html.Node) string {
	var out strings.Builder
	p.write(&out, n, func(child *html.Node) bool { return p.facts[child].concealed })
	if text := tidy(out.String()); hasWord(text) {
		return text
	}
	var said string
	first(n, func(n *html.Node) bool {
		for _, key := range tooltips {
			if said = tidy(attr(n, key)); said != "" {
				return true
			}
		}
		return false
	})
	if said != "" {
		return said
	}
	return p.allText(n)
}

var needMark = regexp.MustCompile(`(?i) ?\((required|optional)\).*`)

// label tidies the text that names a value.
func label(text string) string {
	return strings.Trim(needMark.ReplaceAllString(text, ""), " :：*…▲▼↑↓")
}

func raw(n *html.Node) string {
	var out strings.Builder
	for child := range n.Descendants() {
		if child.Type == html.TextNode {
			out.WriteString(child.Data)
		}
	}
	return out.String()
}
