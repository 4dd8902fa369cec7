package compact

import (
	"html"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcpgen/templates/domain"
)

// A short secret is also an ordinary run of letters, and hiding each such run
// would ruin a result and show what the secret is.
const (
	// shortestSecret is the length below which a secret is not looked for.
	shortestSecret = 4
	// distinctSecret is the length below which a secret is hidden only as a whole word.
	distinctSecret = 8
)

// Scrubber hides secrets, in each spelling that an upstream may echo them in.
type Scrubber struct {
	spellings []string
}

// NewScrubber makes a Scrubber for the given secrets.
func NewScrubber(secrets []string) Scrubber {
	var spellings []string
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			spellings = append(spellings, secret, url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret),
				strings.ReplaceAll(secret, "/", `\/`))
		}
	}
	// The longest go first, since one secret can hold another.
	slices.SortFunc(spellings, func(a, b string) int {
		if len(a) != len(b) {
			return len(b) - len(a)
		}
		return strings.Compare(a, b)
	})
	return Scrubber{slices.Compact(spellings)}
}

// Text gives text with each secret replaced by Redacted.
func (s Scrubber) Text(text string) string {
	for _, secret := range s.spellings {
		if len(secret) >= distinctSecret {
			text = strings.ReplaceAll(text, secret, Redacted)
		} else if strings.Contains(text, secret) {
			pieces := strings.Split(text, Redacted)
			for i := range pieces {
				pieces[i] = hideWord(pieces[i], secret)
			}
			text = strings.Join(pieces, Redacted)
		}
	}
	return text
}

// JSON gives a tidy value with each secret in its strings replaced by Redacted.
func (s Scrubber) JSON(value domain.JSON) domain.JSON {
	var present []string
	for _, secret := range s.spellings {
		if spelled := spell(secret); strings.Contains(string(value), spelled) {
			present = append(present, spelled)
		}
	}
	if present == nil {
		return value
	}
	return rewrite(value, func(_, body string, _ bool) string {
		if !slices.ContainsFunc(present, func(secret string) bool { return strings.Contains(body, secret) }) {
			return body
		}
		return spell(s.Text(unquote(body)))
	})
}

func hideWord(text, word string) string {
	var out strings.Builder
	pieces := strings.Split(text, word)
	for i, piece := range pieces[:len(pieces)-1] {
		before, _ := utf8.DecodeLastRuneInString(piece)
		after, _ := utf8.DecodeRuneInString(pieces[i+1])
		out.WriteString(piece)
		if inWord(before) || inWord(after) {
			out.WriteString(word)
		} else {
			out.WriteString(Redacted)
		}
	}
	out.WriteString(pieces[len(pieces)-1])
	return out.String()
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
