// Package compact makes JSON values small enough for a model to read, and free
// of secrets. It works on their tidy text (see rawjson.Tidy), and it marks
// whatever it leaves out.
package compact

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// Redacted stands where a secret was.
const Redacted = "[redacted secret]"

var anyMark = regexp.MustCompile(`…\[cut: \d+ more (characters|items|fields)\]|` + regexp.QuoteMeta(Redacted))

func mark(count int, unit string) string {
	return "…[cut: " + strconv.Itoa(count) + " more " + unit + "]"
}

// FindMark gives the first mark of a cut or a redaction in a value, if there is one.
func FindMark(value domain.JSON) string {
	value, _ = rawjson.Tidy(value)
	if !strings.Contains(string(value), "…[") && !strings.Contains(string(value), Redacted) {
		return "" // the pattern is slow on the megabytes of a file
	}
	return anyMark.FindString(string(value))
}

// rewrite replaces the body of each string in a value, keys included, with what
// edit returns. A body is what stands between the quotes. Edit also gets that of
// the latest key, and whether the string is that key.
func rewrite(value domain.JSON, edit func(key, body string, isKey bool) string) domain.JSON {
	text := string(value)
	var out strings.Builder
	copied, key := 0, ""
	for start := 0; ; {
		quote := strings.IndexByte(text[start:], '"')
		if quote < 0 {
			break
		}
		start += quote + 1
		end := bodyEnd(text, start)
		body, isKey := text[start:end], strings.HasPrefix(text[end:], `":`)
		if isKey {
			key = body
		}
		if edited := edit(key, body, isKey); edited != body {
			out.WriteString(text[copied:start])
			out.WriteString(edited)
			copied = end
		}
		start = min(end+1, len(text))
	}
	if copied == 0 {
		return value
	}
	out.WriteString(text[copied:])
	return domain.JSON(out.String())
}

// bodyEnd gives the offset of the quote that closes the body at start.
func bodyEnd(text string, start int) int {
	for end := start; ; end++ {
		quote := strings.IndexByte(text[end:], '"')
		if quote < 0 {
			return len(text)
		}
		if end += quote; !escaped(text, end) {
			return end
		}
	}
}

// escaped reports whether the byte at an offset follows the backslash of an escape.
func escaped(text string, offset int) bool {
	start := offset
	for start > 0 && text[start-1] == '\\' {
		start--
	}
	return (offset-start)%2 == 1
}

// unquote gives the text that a body spells.
func unquote(body string) string {
	if !strings.Contains(body, `\`) {
		return body
	}
	return domain.JSON(`"` + body + `"`).Text()
}

// spell gives the body for a text.
func spell(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || r == utf8.RuneError }) {
		return text
	}
	quoted := rawjson.Quote(text)
	return string(quoted[1 : len(quoted)-1])
}
