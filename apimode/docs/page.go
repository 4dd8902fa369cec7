package docs

import (
	"strings"

	"mcpgen/crawl/document"
)

// page is a document with its outline, and the endpoints that it mentions.
type page struct {
	*document.Document
	// under gives, for each block, the section that it is directly in.
	under    []*section
	sections []*section
	// roles says what each block is about.
	roles    []role
	mentions []*mention
	// foreign is set for a page that is near the reference and no part of it.
	foreign bool
	// anchors gives the block that a fragment leads to.
	anchors map[string]int
}

// section is the blocks from a title to the next title of its rank. Headings
// such as "Parameters" are not titles: they stay in the section that they
// belong to, at whatever level the author put them.
type section struct {
	title      string
	level      int
	start, end int
	parent     *section
}

var (
	numbering = lazily(`^(\d+(\.\d+)*\.?|[IVX]+\.)\s+|^[\p{So}\x{fe0f}]+\s*|\s*[#§🔗]+$|^#+\s*`)
	// stockHeading is made only of the words that every endpoint's parts share.
	stockHeading = lazily(`(?i)^((https?|api|json|xml|curl|url|uri|urls|path|route|query|string|body|form|data|post|request|requests|response|responses|example|examples|sample|samples|endpoint|method|methods|verbs|resource|param|params|parameter|parameters|argument|arguments|header|headers|field|fields|attributes|required|optional|available|supported|additional|success|successful|error|errors|status|code|codes|return|returns|value|values|result|results|output|input|payload|schema|structure|format|details|definition|description|syntax|usage|note|notes|options|permissions|operations supported|[45]xx|and|the|of|\d\d\d|ok)\b[\s:/&,()-]*)+$`)
)

func plain(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "`", "")) }

func title(text string) string {
	return strings.TrimRight(numbering.ReplaceAllString(strings.Join(strings.Fields(plain(text)), " "), ""), ": ")
}

// Terms that declare an endpoint rank below every heading.
const termLevel = 7

func newPage(doc *document.Document) *page {
	doc = restructured(doc)
	p := &page{Document: doc, under: make([]*section, len(doc.Blocks)), anchors: map[string]int{}}
	current := &section{title: doc.Title, end: len(doc.Blocks)}
	p.sections = []*section{current}
	leave := func(at int) {
		current.end = at
		current = current.parent
	}
	for i, block := range doc.Blocks {
		for _, anchor := range block.Anchors {
			p.anchors[anchor] = i
		}
		for current.level >= termLevel && block.Depth <= current.level-termLevel && p.Blocks[i-1].Kind != document.Term {
			leave(i)
		}
		if level := p.rank(i, current); level > 0 {
			for current.level >= level {
				leave(i)
			}
			current = &section{title: title(block.Text), level: level, start: i, end: len(doc.Blocks), parent: current}
			p.sections = append(p.sections, current)
		}
		p.under[i] = current
	}
	p.roles = roles(doc.Blocks)
	return p
}

// rank is the level of the section that a block opens, or 0.
func (p *page) rank(i int, current *section) int {
	block := p.Blocks[i]
	switch {
	case block.Kind == document.Term && requestStart.MatchString(plain(block.Text)) && (i == 0 || p.Blocks[i-1].Kind != document.Term):
		return termLevel + block.Depth
	case block.Kind != document.Heading:
		return 0
	case stockHeading.MatchString(title(block.Text)) && (current.parent != nil && block.Level >= current.level || block.Level > 2):
		return 0
	case i > 0 && methodsOnly(p.Blocks[i-1].Text) != nil && p.Blocks[i-1].Kind != document.Heading:
		return 0 // the path beside a badge, set as a heading
	}
	return block.Level
}

// from names a block's page and heading.
func (p *page) from(at int) string {
	s := p.under[at]
	if s.parent == nil {
		return p.URL
	}
	address := p.URL
	if anchors := p.Blocks[s.start].Anchors; len(anchors) > 0 && !strings.Contains(address, "#") {
		address += "#" + anchors[0]
	}
	return address + " (" + s.title + ")"
}
