package document

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// line gathers inline text, with white space collapsed as a browser does.
type line struct {
	text []byte
	// apart is set between two elements, whose words a style sheet would part.
	apart  bool
	inCode bool
}

func (l *line) empty() bool { return len(l.text) == 0 }

func (l *line) last() rune {
	r, _ := utf8.DecodeLastRune(l.text)
	return r
}

func wordy(r rune) bool { return r == '`' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (l *line) write(text string) {
	for _, r := range text {
		switch {
		case r == '\u200b' || r == '\u00ad' || r == '¶' || unicode.Is(unicode.Co, r):
			continue
		case unicode.IsSpace(r):
			if !l.empty() && !unicode.IsSpace(l.last()) {
				l.text = append(l.text, ' ')
			}
		case l.apart && wordy(r) && wordy(l.last()):
			l.text = utf8.AppendRune(append(l.text, ' '), r)
		default:
			l.text = utf8.AppendRune(l.text, r)
		}
		l.apart = false
	}
}

func (l *line) newline() {
	if !l.empty() && l.last() != '\n' {
		l.text = append(l.text, '\n')
	}
}

// since gives the text from an offset on. A block that ended meanwhile took it.
func (l *line) since(start int) string {
	return string(bytes.TrimSpace(l.text[min(start, len(l.text)):]))
}

func (l *line) take() string {
	text := l.since(0)
	l.text, l.apart = l.text[:0], false
	return text
}

// inline gathers an element that does not start a block, reading what is inside
// it with content.
func (l *lowering) inline(n *html.Node, content func(*html.Node)) {
	l.anchor(n)
	if previous := n.PrevSibling; !l.line.inCode && previous != nil && previous.Type == html.ElementNode && previous.DataAtom != atom.Wbr && n.DataAtom != atom.Wbr {
		l.line.apart = true
	}
	if !l.line.inCode && isBadge(n) {
		l.line.apart = true
	}
	start, marked := len(l.line.text), true
	switch n.DataAtom {
	case atom.Br:
		l.line.newline()
		return
	case atom.Img:
		if alt := attribute(n, "alt"); methodMark.MatchString(alt) {
			l.line.write(" " + strings.ToUpper(methodMark.FindStringSubmatch(alt)[1]) + " ")
		}
		return
	case atom.Var, atom.Em, atom.I:
		if name := verbatim(n); l.line.last() == '/' && isWord(name) {
			l.line.write("{" + name + "}")
		} else if n.DataAtom == atom.Var || namesParameter(n) {
			l.backticks(n)
		} else {
			content(n)
		}
	case atom.Code, atom.Tt, atom.Kbd, atom.Samp:
		l.backticks(n)
	case atom.Strong, atom.B:
		if namesParameter(n) {
			l.backticks(n)
		} else {
			content(n)
		}
	default:
		content(n)
		marked = false
	}
	if marked && start == 0 {
		l.open.Lead = strings.Trim(l.line.since(0), "`")
	}
	if target := attribute(n, "href"); n.DataAtom == atom.A && target != "" {
		l.open.Links = append(l.open.Links, Link{l.line.since(start), l.resolve(target)})
	}
}

func (l *lowering) backticks(n *html.Node) {
	if l.line.inCode {
		l.flat(n)
		return
	}
	l.line.write("`")
	l.line.inCode = true
	l.flat(n)
	l.line.inCode = false
	l.line.text = append(bytes.TrimRight(l.line.text, " "), '`')
}

// namesParameter reports whether an element is the name in "the <em>page</em> parameter".
func namesParameter(n *html.Node) bool {
	next := n.NextSibling
	if n.PrevSibling == nil || next == nil || next.Type != html.TextNode {
		return false
	}
	after := strings.TrimPrefix(strings.TrimSpace(next.Data), "query ")
	if !strings.HasPrefix(after, "parameter") && !strings.HasPrefix(after, "argument") {
		return false
	}
	name := verbatim(n)
	return isWord(name) && !slices.Contains([]string{"optional", "required", "mandatory", "query", "path", "one", "no", "all", "any"}, strings.ToLower(name))
}

func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !wordy(r) && r != '_' && r != '-' })
}

// verbatim gives an element's text with its white space.
func verbatim(n *html.Node) string {
	var out []byte
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		for child := range n.ChildNodes() {
			switch {
			case child.Type == html.TextNode:
				out = append(out, child.Data...)
			case child.Type != html.ElementNode || child.DataAtom == atom.Button || furniture(child):
			case child.DataAtom == atom.Br:
				out = append(out, '\n')
			case (child.DataAtom == atom.Var || child.DataAtom == atom.Em || child.DataAtom == atom.I) && bytes.HasSuffix(out, []byte("/")) && isWord(verbatim(child)):
				out = append(out, "{"+verbatim(child)+"}"...)
			default:
				walk(child)
				if (breaks(child) || drawnLine(child)) && !bytes.HasSuffix(out, []byte("\n")) {
					out = append(out, '\n')
				}
			}
		}
	}
	walk(n)
	return strings.ReplaceAll(string(out), "\u00a0", " ")
}

// drawnLine reports whether only a style sheet parts a line of a listing from the next.
func drawnLine(n *html.Node) bool {
	return n.NextSibling != nil && n.NextSibling.Type == html.ElementNode && hasClass(n, "line", "token-line", "code-line")
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// isBadge reports whether an element is a tag that a style sheet sets apart from the word before it.
func isBadge(n *html.Node) bool {
	class := attribute(n, "class")
	return n.DataAtom == atom.Sup || n.DataAtom == atom.Small || slices.ContainsFunc([]string{"label", "badge", "optional", "required"}, func(word string) bool { return strings.Contains(class, word) })
}
