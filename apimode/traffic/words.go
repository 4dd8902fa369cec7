package traffic

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mcpgen/plan"
)

var (
	uuidText  = regexp.MustCompile(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	hexText   = regexp.MustCompile(`(?i)^[0-9a-f]{12,}$`)
	digits    = regexp.MustCompile(`^\d+$`)
	codeText  = regexp.MustCompile(`^[A-Za-z]{1,6}[-_]\d+$|^[^@\s/]+@[^@\s/]+\.\w+$`)
	tokenText = regexp.MustCompile(`^[\w.~+/=-]{8,}$`)
	timeText  = regexp.MustCompile(`^\d{4}-\d\d-\d\d([T ]\d\d:\d\d|$)`)
	// fieldName is what a programmer calls a field, unlike a key that is itself data.
	fieldName = regexp.MustCompile(`^[A-Za-z_$@][A-Za-z0-9_-]{0,39}$`)
	// filler are the parts of a path that do not say what it is about.
	filler = regexp.MustCompile(`(?i)^(|apis?|rest|ajax|json|graphql|rpc|internal|public|_+(api|next|data|rpc)?|v\d[\w.]*|index|all|get|list|search|find|filter|lookup|data|items|results?|rows|records|edges|nodes|content|hits|entries|values?)$`)
)

// opaque reports whether text was generated, and is not a word.
func opaque(text string) bool {
	if digits.MatchString(text) || uuidText.MatchString(text) || hexText.MatchString(text) || codeText.MatchString(text) {
		return true
	}
	if !tokenText.MatchString(text) {
		return false
	}
	// Generated text keeps switching between digits, small letters and capitals.
	switches, last := 0, 0
	for _, r := range text {
		class := 0
		switch {
		case unicode.IsDigit(r):
			class = 1
		case unicode.IsLower(r):
			class = 2
		case unicode.IsUpper(r):
			class = 3
		}
		if class != 0 && last != 0 && class != last && (last != 3 || class != 2) {
			switches++
		}
		last = class
	}
	return switches >= 4 && (strings.ContainsAny(text, "0123456789") || switches*5 >= len(text))
}

// fold keeps only letters and digits, so that a value matches however it is styled.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func snake(text string) string { return strings.Join(plan.Words(text), "_") }

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// subject gives the last of some path segments that says what they are about.
func subject(segments []string) string {
	for _, segment := range slices.Backward(segments) {
		word, _, _ := strings.Cut(segment, ".")
		if !filler.MatchString(word) && !opaque(segment) && !strings.ContainsAny(word, "{%") && snake(word) != "" {
			return strings.TrimPrefix(snake(word), "all_")
		}
	}
	return ""
}

// wordsOf gives the runs of letters and digits in a text.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
