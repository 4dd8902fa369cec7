package document

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// lowering turns a tree into blocks.
type lowering struct {
	doc  *Document
	base *url.URL
	// open is the block whose text is being gathered in line.
	open  Block
	line  line
	depth int
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hasClass(n *html.Node, classes ...string) bool {
	for class := range strings.FieldsSeq(attribute(n, "class")) {
		if slices.Contains(classes, class) {
			return true
		}
	}
	return false
}

func (l *lowering) resolve(reference string) string {
	target, err := l.base.Parse(strings.TrimSpace(reference))
	if err != nil || reference == "" {
		return ""
	}
	return target.String()
}

// survey notes what concerns the whole page, navigation included.
func (l *lowering) survey(root *html.Node) {
	language := "en"
	for n := range root.Descendants() {
		switch n.DataAtom {
		case atom.Div:
			n.DataAtom = cmp.Or(tableRoles[attribute(n, "role")], atom.Div)
		case atom.Html:
			language = cmp.Or(attribute(n, "lang"), language)
		case atom.Base:
			if base, err := l.base.Parse(attribute(n, "href")); err == nil {
				l.base = base
			}
		case atom.Title:
			if l.doc.Title == "" {
				l.doc.Title = squeeze(verbatim(n))
			}
		case atom.Script:
			l.doc.Scripted = true
		case atom.Input:
			l.doc.SignIn = l.doc.SignIn || strings.EqualFold(attribute(n, "type"), "password")
		case atom.Meta:
			if _, target, found := strings.Cut(attribute(n, "content"), "="); found && strings.EqualFold(attribute(n, "http-equiv"), "refresh") {
				l.doc.Redirect = l.resolve(strings.Trim(target, `'"`))
			}
		case atom.A, atom.Frame, atom.Iframe:
			if target := l.resolve(attribute(n, "href") + attribute(n, "src")); target != "" && !translated(n, language) {
				if l.doc.Links = append(l.doc.Links, Link{squeeze(verbatim(n)), target}); n.DataAtom != atom.A {
					l.doc.Frames = append(l.doc.Frames, target)
				}
			}
		}
	}
}

// translated reports whether a link says that it leads to another language.
func translated(link *html.Node, language string) bool {
	other, _, _ := strings.Cut(attribute(link, "hreflang"), "-")
	own, _, _ := strings.Cut(language, "-")
	return other != "" && !strings.EqualFold(other, own)
}

var furnitureClasses = []string{"toc", "toc-wrapper", "tocify-wrapper", "table-of-contents", "sphinxsidebar", "breadcrumb", "breadcrumbs", "headerlink", "hash-link", "linenos", "lineno", "gutter", "sr-only"}

// furniture is what surrounds the content, or is no text at all.
func furniture(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Nav, atom.Footer, atom.Select:
		return true
	case atom.Html, atom.Body, atom.Main:
		return false
	case atom.A:
		if n.PrevSibling != nil && n.NextSibling == nil && hasClass(n, "anchor", "header-anchor", "permalink") && attribute(n, "id") == "" {
			return true // the link after a heading's words
		}
	case atom.Button:
		return !strings.Contains(verbatim(n), "/")
	}
	return hasClass(n, furnitureClasses...) || attribute(n, "role") == "navigation" || attribute(n, "id") == "toc"
}

func (l *lowering) children(n *html.Node) {
	for child := range n.ChildNodes() {
		l.node(child)
	}
}

func (l *lowering) node(n *html.Node) {
	if n.Type == html.TextNode {
		l.line.write(n.Data)
	}
	if n.Type != html.ElementNode || furniture(n) {
		return
	}
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		l.whole(n, Heading, int(n.Data[1]-'0'))
	case atom.Dt:
		l.whole(n, Term, 0)
	case atom.Li, atom.Dd:
		l.nested(n)
	case atom.Pre, atom.Textarea:
		l.code(n)
	case atom.Table:
		l.table(n)
	case atom.Code:
		if strings.Contains(strings.TrimSpace(verbatim(n)), "\n") && l.line.empty() && n.NextSibling == nil {
			l.code(n)
			return
		}
		l.inline(n, l.children)
	default:
		if !breaks(n) {
			l.inline(n, l.children)
			return
		}
		l.begin(n)
		l.line.write(styledMethod(n))
		l.children(n)
		l.flush()
	}
}

// nested lowers a list item or a definition, one deeper.
func (l *lowering) nested(n *html.Node) {
	l.begin(n)
	if n.DataAtom == atom.Li {
		l.open.Kind = Item
	}
	l.depth++
	l.children(n)
	l.flush()
	l.open.Kind = Paragraph
	l.depth--
}

func breaks(n *html.Node) bool {
	switch n.DataAtom {
	case atom.P, atom.Div, atom.Section, atom.Article, atom.Main, atom.Aside, atom.Header, atom.Blockquote, atom.Ul, atom.Ol, atom.Li,
		atom.Dl, atom.Dt, atom.Dd, atom.Details, atom.Summary, atom.Figure, atom.Figcaption, atom.Caption, atom.Hr, atom.Tr, atom.Td, atom.Th, atom.Pre, atom.Form:
		return true
	}
	return false
}

func (l *lowering) begin(n *html.Node) {
	l.flush()
	l.anchor(n)
}

func (l *lowering) anchor(n *html.Node) {
	if id := attribute(n, "id"); id != "" {
		l.open.Anchors = append(l.open.Anchors, id)
	} else if name := attribute(n, "name"); name != "" && n.DataAtom == atom.A {
		l.open.Anchors = append(l.open.Anchors, name)
	}
}

// whole makes one block of an element, whatever is inside it.
func (l *lowering) whole(n *html.Node, kind Kind, level int) {
	l.begin(n)
	l.flat(n)
	if !l.line.empty() {
		l.open.Kind, l.open.Level = kind, level
	}
	l.flush()
}

// flat gathers an element's text with no new blocks.
func (l *lowering) flat(n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			l.line.write(child.Data)
		case child.Type != html.ElementNode || furniture(child):
		case breaks(child):
			l.line.newline()
			l.flat(child)
			l.line.newline()
		default:
			l.inline(child, l.flat)
		}
	}
}

// flush ends the open block. One with no text stays open, so that its kind and
// anchors go to the text that follows.
func (l *lowering) flush() {
	if text := l.line.take(); text != "" {
		l.open.Text = text
		l.emit()
	}
}

func (l *lowering) emit() {
	l.open.Depth = l.depth
	l.doc.Blocks = append(l.doc.Blocks, l.open)
	l.open = Block{}
}

// indentedList is a list that its author indented so far that it became a listing.
var indentedList = regexp.MustCompile(`^(\* +[^\s*].*(\n\s*|$))+$`)

func (l *lowering) code(n *html.Node) {
	l.begin(n)
	text := strings.TrimSpace(verbatim(n))
	if indentedList.MatchString(text) {
		for line := range strings.Lines(text) {
			if item := squeeze(strings.TrimLeft(line, " \t*")); item != "" {
				l.open.Kind, l.open.Text = Item, item
				l.emit()
			}
		}
	} else if text != "" {
		l.open.Kind, l.open.Text = Code, styledMethod(n)+text
		l.emit()
	}
}
