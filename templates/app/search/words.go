package search

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// words splits text at punctuation and at the humps of camelCase, in lower
// case. A script that has no spaces gives one word for each character.
func words(text string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(last) || unspaced(r) || unspaced(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
}

func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func stem(word string) string { return english.Stem(word, true) }

// stems remembers each word's stem, as an API uses few words many times.
type stems map[string]string

// of gives the stems of a text's meaningful words, with abbreviations spelled out.
func (known stems) of(text string) []string {
	v := vocabulary()
	var found []string
	for _, word := range words(text) {
		if v.filler[word] {
			continue
		}
		if known[word] == "" {
			known[word] = stem(word)
		}
		if long, ok := v.spelledOut[known[word]]; ok {
			found = append(found, long...)
		} else {
			found = append(found, known[word])
		}
	}
	return found
}
