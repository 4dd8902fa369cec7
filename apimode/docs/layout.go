package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

// restructured gives a document's blocks the structure that their author only
// drew, so that the rules for headings and lists hold for them too. It makes a
// copy, since others share the original.
func restructured(doc *document.Document) *document.Document {
	own := *doc
	own.Blocks = make([]document.Block, 0, len(doc.Blocks))
	for _, block := range doc.Blocks {
		switch {
		case block.Kind == document.Code && requestStart.MatchString(block.Text) && manualLabel.MatchString(block.Text):
			own.Blocks = append(own.Blocks, splitManual(block)...)
		case block.Kind == document.Paragraph && len(block.Text) > maxParagraph:
			own.Blocks = append(own.Blocks, splitParagraph(block)...)
		case block.Kind == document.Paragraph && labelsLines(block):
			own.Blocks = append(own.Blocks, splitLabel(block)...)
		default:
			own.Blocks = append(own.Blocks, block)
		}
	}
	promoteTitles(own.Blocks)
	return &own
}

var (
	// entryLine is a line of a list that has no bullets: "name: what it is".
	entryLine   = lazily("^`?[a-z_][\\w.\\[\\]-]*`? ?(:|=|\\(| [-–—] )")
	manualLabel = lazily(`(?m)^[ \t]*(\w+ )?([Pp]aram(eter)?s|[Aa]rguments):\s*\n\s*(- )?\w`)
)

// maxParagraph keeps time linear: each endpoint in a paragraph reads all of it.
const maxParagraph = 4000

// splitParagraph makes a paragraph of each line, or of each sentence in a long line.
func splitParagraph(block document.Block) []document.Block {
	var parts []document.Block
	for line := range strings.SplitSeq(block.Text, "\n") {
		texts := []string{line}
		if len(line) > maxParagraph {
			texts = sentences(line)
		}
		for _, block.Text = range texts {
			parts = append(parts, block)
			block = document.Block{Depth: block.Depth}
		}
	}
	return slices.DeleteFunc(parts, func(part document.Block) bool { return part.Text == "" })
}

// labelsLines reports whether a paragraph is a label with parameters on the lines under it.
func labelsLines(block document.Block) bool {
	var rest string
	block.Text, rest, _ = strings.Cut(block.Text, "\n")
	return rest != "" && entryLine.MatchString(rest) && isLabel(block) && labelRole(block.Text).input()
}

func splitLabel(block document.Block) []document.Block {
	var rest string
	block.Text, rest, _ = strings.Cut(block.Text, "\n")
	parts := []document.Block{block}
	for line := range strings.SplitSeq(rest, "\n") {
		if entryLine.MatchString(line) {
			parts = append(parts, document.Block{Kind: document.Item, Depth: block.Depth + 1, Text: line})
		} else if last := &parts[len(parts)-1]; len(last.Text) < maxDescription {
			last.Text += "\n" + line
		}
	}
	return parts
}

// splitManual reads a reference that is set as one listing, with labelled
// parameters under each request line.
func splitManual(block document.Block) []document.Block {
	var parts []document.Block
	for line := range strings.Lines(block.Text) {
		part := document.Block{Text: strings.TrimLeft(strings.Join(strings.Fields(line), " "), "-* "), Depth: block.Depth + 1}
		if requestStart.MatchString(part.Text) {
			part.Kind, part.Depth = document.Term, block.Depth
		} else if entryLine.MatchString(part.Text) {
			part.Kind, part.Depth = document.Item, block.Depth+2
		}
		if part.Text != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// declares reports whether a block opens with an endpoint, or is the badge before one.
func declares(blocks []document.Block, at int) bool {
	text := blocks[at].Text
	if at+1 < len(blocks) && methodsOnly(text) != nil {
		return strings.HasPrefix(plain(blocks[at+1].Text), "/") || strings.HasPrefix(plain(blocks[at+1].Text), "http")
	}
	return requestStart.MatchString(plain(text[:min(len(text), 120)]))
}

// promoteTitles makes headings of the bold lines that title endpoints, where one
// heading has several such under it.
func promoteTitles(blocks []document.Block) {
	var titles []int
	level := 0
	promote := func() {
		if len(titles) > 1 {
			for _, at := range titles {
				blocks[at].Kind, blocks[at].Level = document.Heading, min(level+1, termLevel-1)
			}
		}
		titles = nil
	}
	for at, block := range blocks {
		if block.Kind == document.Heading {
			promote()
			level = block.Level
		}
		if block.Kind != document.Paragraph || block.Depth > 0 || block.Lead != block.Text || !action.MatchString(block.Text) {
			continue
		}
		if slices.ContainsFunc([]int{at + 1, at + 2}, func(next int) bool { return next < len(blocks) && declares(blocks, next) }) {
			titles = append(titles, at)
		}
	}
	promote()
}
