// Package compact makes JSON values small enough for a model to read. It works
// on their text, so numbers stay exact and keys keep their order, and it marks
// whatever it leaves out.
package compact

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"mcpgen/templates/domain"
)

// ItemChars is the length at which a string inside a list item is cut.
const ItemChars = 300

// Redacted stands where a secret was.
const Redacted = "[redacted secret]"

var cutMark = regexp.MustCompile(`…\[cut: \d+ more (characters|items|fields)\]`)

func mark(count int, unit string) string {
	return "…[cut: " + strconv.Itoa(count) + " more " + unit + "]"
}

// FindMark gives the first mark of a cut or a redaction in a value, if there is one.
func FindMark(value domain.JSON) (found string) {
	rewrite(value, func(_, token string) string {
		if found == "" && strings.ContainsAny(token, `[\`) {
			text := gjson.Parse(token).Str
			if found = cutMark.FindString(text); found == "" && strings.Contains(text, Redacted) {
				found = Redacted
			}
		}
		return token
	})
	return found
}

// Clean removes white space and needless escapes from valid JSON, and passes
// each string that holds a secret through the scrubber.
func Clean(value domain.JSON, scrubber Scrubber) domain.JSON {
	value = domain.JSON(strings.ToValidUTF8(string(value), "\uFFFD"))
	return rewrite(value, func(_, token string) string {
		if strings.Contains(token, `\u`) || strings.Contains(token, `\/`) || scrubber.suspects(token) {
			return string(domain.Quote(scrubber.Text(gjson.Parse(token).Str)))
		}
		return token
	})
}

// Shorten cuts the long strings of a list item.
func Shorten(item domain.JSON) domain.JSON {
	if len(item) <= ItemChars {
		return item
	}
	return rewrite(item, func(key, token string) string {
		if len(token) <= ItemChars || key == token {
			return token
		}
		text := gjson.Parse(token).Str
		length := utf8.RuneCountInString(text)
		if length <= ItemChars || reference(key, text) {
			return token
		}
		end := 0
		for range ItemChars {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
		}
		return string(domain.Quote(text[:end] + mark(length-ItemChars, "characters")))
	})
}

var (
	referenceKey = regexp.MustCompile(
		`(?:(?i:(?:^|[^a-z])(?:u?u?id|guid|key|token|cursor|arn|urn|ur[li]|href|link|path|slug|sha|hash|etag|ref|handle|identifier)s?)` +
			`|[a-z](?:I[Dd]|Key|Token|Cursor|Arn|U[Rr][LlIi]|Link|Path)s?)"$`)
	address = regexp.MustCompile(`^(?i:[a-z][a-z0-9+.-]*://|urn:|arn:|mailto:)`)
)

// reference reports whether a string is an identifier or a URL, which a cut
// would make useless. The key is quoted.
func reference(key, text string) bool {
	return !strings.ContainsFunc(text, unicode.IsSpace) && (address.MatchString(text) || referenceKey.MatchString(key))
}

// rewrite copies valid JSON without its white space, and replaces each quoted
// string, keys included, with what edit returns. Edit also gets the latest key.
func rewrite(value domain.JSON, edit func(key, token string) string) domain.JSON {
	text := string(value)
	var out strings.Builder
	copied, key := 0, ""
	replace := func(start, end int, with string) {
		if copied == 0 {
			out.Grow(len(text))
		}
		out.WriteString(text[copied:start])
		out.WriteString(with)
		copied = end
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ' ', '\t', '\r', '\n':
			replace(i, i+1, "")
		case '"':
			end := stringEnd(text, i)
			token := text[i:end]
			if end < len(text) && text[end] == ':' {
				key = token
			}
			if edited := edit(key, token); edited != token {
				replace(i, end, edited)
			}
			i = end - 1
		}
	}
	if copied == 0 {
		return value
	}
	out.WriteString(text[copied:])
	return domain.JSON(out.String())
}

// stringEnd gives the offset after the string that opens at start.
func stringEnd(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}
