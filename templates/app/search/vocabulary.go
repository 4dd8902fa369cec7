package search

import (
	"strings"
	"sync"
)

// action is a set of things that an operation can do.
type action uint8

const (
	reads action = 1 << iota
	creates
	changes
	removes
)

// lexicon holds the lists of english.go by stem. A phrase is its stems, joined
// by spaces.
type lexicon struct {
	filler, generic map[string]bool
	actions         map[string]action
	spelledOut      map[string][]string
	synonyms        map[string][]string
}

var vocabulary = sync.OnceValue(func() *lexicon {
	v := &lexicon{
		filler: map[string]bool{}, generic: map[string]bool{},
		actions: map[string]action{}, spelledOut: map[string][]string{}, synonyms: map[string][]string{},
	}
	for _, word := range words(filler) {
		v.filler[word] = true
	}
	for _, word := range phrases(genericVerbs) {
		v.generic[word] = true
	}
	for does, list := range verbs {
		for _, verb := range phrases(list) {
			v.actions[verb] |= does
		}
	}
	for line := range strings.Lines(abbreviations) {
		if short, long, ok := strings.Cut(line, ":"); ok {
			for _, word := range phrases(short) {
				v.spelledOut[word] = strings.Fields(phrases(long)[0])
			}
		}
	}
	for line := range strings.Lines(synonyms) {
		said, meant, oneWay := strings.Cut(line, ">")
		if !oneWay {
			meant = said
		}
		for _, phrase := range phrases(said) {
			v.synonyms[phrase] = append(v.synonyms[phrase], phrases(meant)...)
		}
	}
	return v
})

// phrases stems each item of a list that is separated by commas.
func phrases(list string) []string {
	var found []string
	for item := range strings.SplitSeq(list, ",") {
		said := words(item)
		for i, word := range said {
			said[i] = stem(word)
		}
		if len(said) > 0 {
			found = append(found, strings.Join(said, " "))
		}
	}
	return found
}

func (v *lexicon) knows(phrase string) bool {
	return v.synonyms[phrase] != nil || v.actions[phrase] != 0
}

// phraseLength counts the stems of the longest known phrase that opens a text.
func (v *lexicon) phraseLength(text []string) int {
	for size := min(3, len(text)); size > 1; size-- {
		if v.knows(strings.Join(text[:size], " ")) {
			return size
		}
	}
	return 1
}

// terms gives what to look for, given a word or a known phrase and its spelling.
func (v *lexicon) terms(phrase string, said []string) []term {
	own := stems{}.of(strings.Join(said, " "))
	var others []sense
	for _, synonym := range append(v.synonyms[strings.Join(own, " ")], v.synonyms[phrase]...) {
		others = append(others, sense{synonym, synonymWeight})
	}
	if len(own) == 0 && len(others) > 0 {
		// A word such as "my" is filler but for what it hints at.
		return []term{{weight: 0.45, senses: others}}
	}
	if len(own) > 1 {
		others = append(others, compound(own...))
	}
	terms := make([]term, len(own))
	for i, stem := range own {
		terms[i] = term{weight: 1, senses: append([]sense{{stem, 1}}, others...)}
		if len(own) > 1 {
			terms[i].weight = 1.4 / float64(len(own))
		}
	}
	return terms
}

// compound is words written as one, as paths often have them: "backup", "pullrequest".
func compound(words ...string) sense { return sense{stem(strings.Join(words, "")), 1} }
