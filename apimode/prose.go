package apimode

import (
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// htmlTag matches real tags only: <id> and List<Pet> in prose are content.
var htmlTag = regexp.MustCompile(`^</?(?i:(p|br|div|ul|ol|li|h[1-6]|table|t[rdh]|thead|tbody|d[dlt]|pre|hr|note|important|img)|a|b|i|u|em|strong|code|span|tt|sup|small|font)(?:\s[^<>]*)?/?>`)

// Prose gives a source's text as one plain line of at most limit bytes: without
// tags, link targets and control characters, and cut after a sentence if it can be.
func Prose(text string, limit int) string {
	if len(text) <= limit && isPlain(text) {
		return text
	}
	out := make([]byte, 0, min(len(text), limit+utf8.UTFMax))
	space := func() {
		if len(out) > 0 && out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	for text != "" && len(out) <= limit {
		r, size := utf8.DecodeRuneInString(text)
		if markup, breaks := markupAt(text); markup > 0 {
			if size = markup; breaks {
				space()
			}
		} else if unicode.IsSpace(r) || unicode.IsControl(r) {
			space()
		} else if r < utf8.RuneSelf || !unicode.Is(unicode.Cf, r) || r == '\u200c' || r == '\u200d' {
			out = utf8.AppendRune(out, r) // invisible characters could hide text from a reviewer
		}
		text = text[size:]
	}
	line := strings.TrimSpace(string(out))
	if len(out) > limit {
		line = cut(line, limit)
	}
	if strings.Contains(line, ";") {
		line = entity.ReplaceAllStringFunc(line, html.UnescapeString)
	}
	return line
}

var (
	entity = regexp.MustCompile(`&(?:amp|lt|gt|quot|apos|#39|#x27);`)
	colour = regexp.MustCompile(`^\x1b\[[0-9;]*m`)
)

func isPlain(text string) bool {
	for i := range len(text) {
		switch c := text[i]; {
		case c < ' ' || c > '~' || c == '<' || c == '[' || c == '&':
			return false
		case c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' '):
			return false
		}
	}
	return true
}

// markupAt gives the length of the markup that text starts with, and whether it
// separates words.
func markupAt(text string) (length int, breaks bool) {
	const longest = 400
	switch near := text[:min(len(text), longest)]; text[0] {
	case '<':
		if match := htmlTag.FindStringSubmatchIndex(near); match != nil {
			return match[1], match[2] >= 0
		}
	case '\n':
		if strings.HasPrefix(text, "\n>") || strings.HasPrefix(text, "\n#") {
			return len(near) - len(strings.TrimLeft(near[1:], ">#")), true
		}
	case '&':
		if strings.HasPrefix(text, "&nbsp;") {
			return len("&nbsp;"), true
		}
	case '\x1b':
		return len(colour.FindString(near)), false
	case '[':
		if end := strings.IndexByte(near, ']'); strings.HasPrefix(text, "[!") && end > 0 && end < len("[!IMPORTANT]") {
			return end + 1, true
		}
		if end := strings.IndexByte(near, ']'); end > 0 && linkTarget(text[end:min(len(text), end+longest)]) > 0 {
			return 1, false
		}
	case ']':
		return linkTarget(near), false
	}
	return 0, false
}

// linkTarget gives the length of the "](url)" that text starts with. It leaves
// "[a-z](x|y)" alone.
func linkTarget(text string) int {
	target, isLink := strings.CutPrefix(text, "](")
	if !isLink || target == "" || !strings.HasPrefix(target, "http") && !strings.ContainsRune("/#.", rune(target[0])) {
		return 0
	}
	return strings.IndexByte(text, ')') + 1
}

func cut(line string, limit int) string {
	line = strings.ToValidUTF8(line[:min(len(line), limit-len("…"))], "")
	if end := strings.LastIndex(line, ". "); end > limit/3 {
		return line[:end+1]
	}
	if end := strings.LastIndexByte(line, ' '); end > limit/2 {
		line = line[:end]
	}
	return line + "…"
}
