// Package document lowers HTML and Markdown to one neutral model: a flat list
// of headings, paragraphs, list items, terms, code and tables. Rules written
// against it hold for every documentation generator.
package document

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// Kind is what a block is.
type Kind int

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	// Item is the first paragraph of a list item.
	Item
	// Term is what a definition list defines. Its definition follows, one deeper.
	Term
	Code
	Table
)

// Block is one piece of a page. In all text but a Code block's, inline code is
// between backticks.
type Block struct {
	Kind Kind
	// Level is a heading's level, from 1.
	Level int
	// Depth counts the list items and definitions around the block.
	Depth int
	Text  string
	// Lead is the bold, italic or code text that the block opens with.
	Lead string
	// Anchors are the fragments that lead to the block.
	Anchors []string
	Links   []Link
	// Header is empty for a table that has none.
	Header []string
	Rows   [][]string
}

// Link is a link with its absolute address.
type Link struct {
	Text string
	URL  string
}

// Document is one page.
type Document struct {
	URL    string
	Title  string
	Blocks []Block
	// Links includes those of the navigation, which has no blocks.
	Links []Link
	// Redirect is where a page that only forwards its reader leads.
	Redirect string
	// Frames are the addresses of the pages that it shows inside itself.
	Frames []string
	// Scripted is set if the page runs scripts.
	Scripted bool
	// SignIn is set if the page asks for a password.
	SignIn bool
}

var htmlStart = regexp.MustCompile(`(?is)^\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype|html|head|body)\b`)

// maxTags bounds memory, which goes by a page's elements and not by its bytes.
const maxTags = 2_000_000

var errDense = errors.New("it has more than 2,000,000 tags or 1,000,000 lines; split it into several pages")

// otherMarkups would be misread as Markdown, with wrong paths and no sign of it.
var otherMarkups = []struct {
	name, converter string
	file            *regexp.Regexp
}{
	{"reStructuredText", "sphinx-build", regexp.MustCompile(`(?i)\.rst(\.txt)?$`)},
	{"AsciiDoc", "asciidoctor", regexp.MustCompile(`(?i)\.(adoc|asciidoc)$`)},
}

// Parse reads a page, which is HTML if its media type or its start says so and
// Markdown otherwise.
func Parse(text, media string, address *url.URL) (*Document, error) {
	if !strings.Contains(media, "html") && !htmlStart.MatchString(text[:min(len(text), 2048)]) {
		for _, markup := range otherMarkups {
			if markup.file.MatchString(address.Path) {
				return nil, fmt.Errorf("it is %s source, and only HTML and Markdown are read; give the published page, or convert it with `%s`", markup.name, markup.converter)
			}
		}
		if 2*strings.Count(text, "\n") > maxTags {
			return nil, errDense
		}
		text = markdownToHTML(text)
	}
	if strings.Count(text, "<") > maxTags {
		return nil, errDense
	}
	root, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	l := lowering{doc: &Document{URL: address.String()}, base: address}
	l.survey(root)
	l.children(root)
	l.flush()
	return l.doc, nil
}

// Text gives all that the page says.
func (d *Document) Text() string {
	var out strings.Builder
	for _, block := range d.Blocks {
		if block.Kind == Heading {
			out.WriteString(strings.Repeat("#", block.Level) + " ")
		}
		out.WriteString(block.Text + strings.Join(block.Header, " | ") + "\n")
		for _, row := range block.Rows {
			out.WriteString(strings.Join(row, " | ") + "\n")
		}
	}
	return out.String()
}

// Shell reports whether the page says next to nothing until its scripts run.
func (d *Document) Shell() bool {
	size := 0
	for _, block := range d.Blocks {
		if size += len(block.Text); size > 200 || block.Kind == Code || block.Kind == Table {
			return false
		}
	}
	return d.Scripted
}
