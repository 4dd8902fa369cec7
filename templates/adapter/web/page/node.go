package page

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// set is a vocabulary.
type set map[string]bool

func newSet(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

func (s set) any(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

func lookup(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func attr(n *html.Node, name string) string {
	value, _ := lookup(n, name)
	return value
}

func has(n *html.Node, name string) bool {
	_, found := lookup(n, name)
	return found
}

func is(n *html.Node, tags ...string) bool {
	return n != nil && n.Type == html.ElementNode && slices.Contains(tags, n.Data)
}

func isHeading(n *html.Node) bool { return is(n, "h1", "h2", "h3", "h4", "h5", "h6") }

func isControl(n *html.Node) bool { return is(n, "input", "select", "textarea") }

func classes(n *html.Node) []string { return strings.Fields(attr(n, "class")) }

// hints are the words of an element's classes and id.
func hints(n *html.Node) []string {
	if len(n.Attr) == 0 {
		return nil
	}
	return append(Words(attr(n, "class")), Words(attr(n, "id"))...)
}

// walk visits the elements from n down, and skips the inside of any for which
// visit returns false.
func walk(n *html.Node, visit func(*html.Node) bool) {
	if n.Type == html.ElementNode && !visit(n) {
		return
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.ElementNode {
			walk(child, visit)
		}
	}
}

func first(n *html.Node, match func(*html.Node) bool) *html.Node {
	if n.Type == html.ElementNode && match(n) {
		return n
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if found := first(child, match); found != nil {
			return found
		}
	}
	return nil
}

func tag(tags ...string) func(*html.Node) bool {
	return func(n *html.Node) bool { return is(n, tags...) }
}

// closest finds the nearest element that matches, from n up.
func closest(n *html.Node, match func(*html.Node) bool) *html.Node {
	for ; n != nil && n.Type == html.ElementNode; n = n.Parent {
		if match(n) {
			return n
		}
	}
	return nil
}

func within(n, ancestor *html.Node) bool {
	return closest(n, func(n *html.Node) bool { return n == ancestor }) != nil
}

func children(n *html.Node) []*html.Node {
	var elements []*html.Node
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			elements = append(elements, child)
		}
	}
	return elements
}

// Words splits text, or an identifier in any style, into lower-case words.
func Words(text string) []string {
	var words []string
	start, lower := -1, false
	for i, r := range text {
		letter := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if start >= 0 && (!letter || lower && unicode.IsUpper(r)) {
			words, start = append(words, strings.ToLower(text[start:i])), -1
		}
		if letter && start < 0 {
			start = i
		}
		lower = unicode.IsLower(r)
	}
	if start >= 0 {
		words = append(words, strings.ToLower(text[start:]))
	}
	return words
}

// Key turns a label into the name of a field.
func Key(label string) string {
	if strings.TrimSpace(label) == "#" {
		return "number"
	}
	words := Words(strings.ToLower(label))
	return strings.Join(words[:min(len(words), 8)], "_")
}

func tidy(text string) string {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "  ") && !strings.ContainsFunc(text, func(r rune) bool { return r != ' ' && unicode.IsSpace(r) }) {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

func hasWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
