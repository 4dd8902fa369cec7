package compact

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcpgen/templates/domain"
)

// itemChars is the length at which a string inside a list item is cut.
const itemChars = 300

const longestEscape = len(`\u0000`)

// Shorten cuts the long strings of a list item.
func Shorten(item domain.JSON) domain.JSON {
	if len(item) <= itemChars {
		return item
	}
	return rewrite(item, func(key, body string, isKey bool) string {
		if len(body) <= itemChars || isKey {
			return body
		}
		end := 0
		for range itemChars {
			end += width(body[end:])
		}
		if end == len(body) || reference(key, body) {
			return body
		}
		return body[:end] + mark(characters(body[end:]), "characters")
	})
}

var (
	referenceKey = regexp.MustCompile(
		`(?:(?i:(?:^|[^a-z])(?:u?u?id|guid|key|token|cursor|arn|urn|ur[li]|href|link|path|slug|sha|hash|etag|ref|handle|identifier)s?)` +
			`|[a-z](?:I[Dd]|Key|Token|Cursor|Arn|U[Rr][LlIi]|Link|Path)s?)$`)
	address = regexp.MustCompile(`^(?i:[a-z][a-z0-9+.-]*://|urn:|arn:|mailto:)`)
)

// reference reports whether a string's body is an identifier or a URL, which a
// cut would make useless.
func reference(key, body string) bool {
	return !strings.Contains(body, " ") && (address.MatchString(body) || referenceKey.MatchString(key)) &&
		(characters(body) == len(body) || !strings.ContainsFunc(unquote(body), unicode.IsSpace))
}

// cutText gives the part of a string that starts at from and fits the budget,
// and where the next part starts, or 0. Offsets count the bytes of its body.
func cutText(value domain.JSON, from, budget int) (part domain.JSON, next int) {
	body := string(value[1 : len(value)-1])
	from = boundary(body, from) // the text may have changed since the offset was taken
	next = boundary(body, from+max(budget-markRoom, longestEscape))
	if next == len(body) || len(body)-from+len(`""`) <= budget {
		return domain.JSON(`"` + body[from:] + `"`), 0
	}
	// Whole words read better, where they cost little room.
	const longestWord = 80
	for end := next; end > max(from+1, next-longestWord); end-- {
		if body[end-1] == ' ' || body[end-1] == 'n' && escaped(body, end-1) {
			next = end
			break
		}
	}
	return domain.JSON(`"` + body[from:next] + mark(characters(body[next:]), "characters") + `"`), next
}

// width gives the bytes that a body spends on its first character.
func width(body string) int {
	switch {
	case strings.HasPrefix(body, `\u`):
		return longestEscape
	case strings.HasPrefix(body, `\`):
		return len(`\n`)
	}
	_, size := utf8.DecodeRuneInString(body)
	return size
}

// characters counts those that a body spells.
func characters(body string) int {
	count := utf8.RuneCountInString(body)
	for i := strings.IndexByte(body, '\\'); i >= 0; i = strings.IndexByte(body, '\\') {
		size := width(body[i:])
		count, body = count-size+1, body[i+size:]
	}
	return count
}

// boundary gives the last offset, up to limit, that splits no character or escape.
func boundary(body string, limit int) int {
	if limit >= len(body) {
		return len(body)
	}
	for start := limit - 1; start >= 0 && start > limit-longestEscape; start-- {
		if start+width(body[start:]) > limit && !escaped(body, start) {
			return start
		}
	}
	return limit
}
