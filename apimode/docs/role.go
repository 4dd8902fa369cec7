package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

// held is a label that is in force.
type held struct {
	rank int
	role role
	// stock is set for a heading such as "Response", which is part of one endpoint.
	stock bool
}

// labels are those in force, the innermost last.
type labels []held

func (l labels) top() role {
	if len(l) == 0 {
		return unlabelled
	}
	return l[len(l)-1].role
}

// drop ends the labels of a rank, and those inside them.
func (l *labels) drop(rank int) {
	for len(*l) > 0 && (*l)[len(*l)-1].rank >= rank {
		*l = (*l)[:len(*l)-1]
	}
}

func (l *labels) set(rank int, r role) {
	l.drop(rank)
	*l = append(*l, held{rank: rank, role: r})
}

func (l *labels) heading(block document.Block) {
	name := title(block.Text)
	replying := l.top() == ofResponse && partOfEither.MatchString(name)
	l.drop(block.Level)
	r, stock := labelRole(block.Text), stockHeading.MatchString(name)
	switch {
	case replying:
		r = ofResponse
	case !stock && (block.Level == 1 || strings.Contains(block.Text, "/") || action.MatchString(name)):
		r = unlabelled // "List responses" is an endpoint's title
	case r == unlabelled || l.top() == ofResponse && len(*l) > 1 && r != ofRequest && !strings.Contains(strings.ToLower(block.Text), "request"):
		r = l.top()
	}
	*l = append(*l, held{block.Level, r, stock})
}

// label takes a label that is no heading. Inside a response, most are the response's own.
func (l *labels) label(text string, rank int) {
	r := labelRole(text)
	if l.top() != ofResponse || r == ofRequest || r.input() && r != ofHeaders && !eitherWay.MatchString(title(text)) || (*l)[len(*l)-1].rank >= rank && r == ofExample {
		l.set(rank, r)
	}
}

// intro takes a sentence that leads into a list, unless a label says more.
func (l *labels) intro(text string, rank int) {
	r, top := introRole(text), l.top()
	if vague := r == ofFields || r == ofRequest || r == ofExample && top == ofResponse || r == ofParams && top.input(); r != unlabelled && (!vague || top == unlabelled) {
		l.set(rank, r)
	}
}

// roles gives each block the role of the nearest label above it. A label holds
// until the next label or heading, or the end of the list that it is in.
func roles(blocks []document.Block) []role {
	var stack labels
	out, level := make([]role, len(blocks)), false
	for i, block := range blocks {
		// Each depth has two ranks: its labels', and below that its sentences'.
		rank := termLevel + 2*block.Depth
		// A label's own list may be set level with it, and not under it.
		if i > 0 && block.Kind == document.Item && blocks[i-1].Depth == block.Depth {
			before := blocks[i-1]
			level = startsLower(plain(block.Text)) && (level || before.Kind == document.Item && strings.HasSuffix(before.Text, ":") && isLabel(before))
		} else {
			level = false
		}
		if stack.drop(rank + 2); block.Kind == document.Item && !level {
			stack.drop(rank)
		}
		switch {
		case block.Kind == document.Heading:
			stack.heading(block)
		case block.Kind == document.Paragraph && block.Depth == 0 && (stack.top() == ofResponse || isMethod(block.Text)) && declares(blocks, i):
			// The next endpoint has no heading, and ends all that was said of the last.
			stack = slices.DeleteFunc(stack, func(h held) bool { return h.stock })
			stack.set(rank, unlabelled)
		case block.Kind != document.Code && requestStart.MatchString(plain(block.Text)) && (!stack.top().input() || block.Kind == document.Item):
			stack.set(rank, unlabelled)
			if block.Kind == document.Item && i+1 < len(blocks) && blocks[i+1].Depth > block.Depth {
				stack.set(rank+1, introRole(block.Text))
			}
		case isLabel(block) && labelRole(block.Text) != unlabelled && !taking.MatchString(block.Text) && (block.Kind != document.Item || !startsLower(block.Text) || block.Lead == ""):
			stack.label(block.Text, rank)
		case block.Kind == document.Paragraph:
			if i > 0 && (blocks[i-1].Depth > block.Depth || blocks[i-1].Kind >= document.Code) {
				stack.drop(rank + 1)
			}
			if i+1 < len(blocks) && blocks[i+1].Kind > document.Heading {
				stack.intro(block.Text, rank+1)
			}
		}
		out[i] = stack.top()
		// A table or listing that is not indented falls out of the list whose last item labels it.
		if block.Kind >= document.Code && i > 0 && blocks[i-1].Kind == document.Item && isLabel(blocks[i-1]) {
			out[i] = out[i-1]
		}
	}
	return out
}
