package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

// layoutRules give blocks the structure that their author only drew, so that the
// rules for headings and lists hold for them too.
var layoutRules = []func([]document.Block) []document.Block{splitManual, splitLabels, promoteTitles}

// restructured is a copy of a document, since others share the original.
func restructured(doc *document.Document) *document.Document {
	own := *doc
	for _, rule := range layoutRules {
		own.Blocks = rule(own.Blocks)
	}
	return &own
}

// entryLine is a line of a list that has no bullets: "name: what it is".
var entryLine = lazily("^`?[a-z_][\\w.\\[\\]-]*`? ?(:|=|\\(| [-–—] )")

// splitLabels parts a label from the parameters on the lines under it.
func splitLabels(blocks []document.Block) []document.Block {
	out := make([]document.Block, 0, len(blocks))
	for _, block := range blocks {
		first, rest, _ := strings.Cut(block.Text, "\n")
		label := block
		label.Text = first
		if block.Kind != document.Paragraph || rest == "" || !entryLine.MatchString(rest) || !isLabel(label) || !labelRole(first).input() {
			out = append(out, block)
			continue
		}
		out = append(out, label)
		for line := range strings.SplitSeq(rest, "\n") {
			if entryLine.MatchString(line) {
				out = append(out, document.Block{Kind: document.Item, Depth: block.Depth + 1, Text: line, Links: block.Links})
			} else if last := &out[len(out)-1]; len(last.Text) < maxDescription {
				last.Text += "\n" + line
			}
		}
	}
	return out
}

// splitManual reads a reference that is set as one listing, with labelled
// parameters under each request line.
func splitManual(blocks []document.Block) []document.Block {
	out := make([]document.Block, 0, len(blocks))
	for _, block := range blocks {
		if block.Kind != document.Code || !manualLabel.MatchString(block.Text) || !requestStart.MatchString(block.Text) {
			out = append(out, block)
			continue
		}
		for line := range strings.Lines(block.Text) {
			part := document.Block{Text: strings.TrimLeft(strings.Join(strings.Fields(line), " "), "-* "), Depth: block.Depth + 1}
			if requestStart.MatchString(part.Text) {
				part.Kind, part.Depth = document.Term, block.Depth
			} else if entryLine.MatchString(part.Text) {
				part.Kind, part.Depth = document.Item, block.Depth+2
			}
			if part.Text != "" {
				out = append(out, part)
			}
		}
	}
	return out
}

var manualLabel = lazily(`(?m)^[ \t]*(\w+ )?([Pp]aram(eter)?s|[Aa]rguments):\s*\n\s*(- )?\w`)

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
func promoteTitles(blocks []document.Block) []document.Block {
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
	return blocks
}
