package search

import (
	"strings"
)

const (
	lookalikeWeight = 0.8
	// shortestRoot and shortestTypo keep short words from matching by chance.
	shortestRoot = 5
	shortestTypo = 4
	// longestEnding is how many letters a related word may add to a root.
	longestEnding = 4
)

// lookalikes gives the stems of the index that a term may also mean: relatives
// that stemming does not join ("contribut", "contributor"), opposites, which the
// action tells apart ("like", "unlike") and, for a word that is known nowhere,
// those that are one slip of the finger away.
func (x *Index) lookalikes(t term) []sense {
	word := t.senses[0].stem
	unknown := len(t.senses) == 1 && x.postings[word] == nil && len(word) >= shortestTypo
	var found []sense
	for stem := range x.postings {
		short, long := word, stem
		if len(short) > len(long) {
			short, long = long, short
		}
		related := len(short) >= shortestRoot && len(long)-len(short) <= longestEnding && strings.HasPrefix(long, short)
		opposite := len(short) >= shortestTypo-1 && long == undoing+short
		if related || opposite || unknown && len(short) >= shortestTypo-1 && word[0] == stem[0] && oneSlipApart(short, long) {
			found = append(found, sense{stem, lookalikeWeight})
		}
	}
	return found
}

// oneSlipApart reports whether two words differ by a missing letter, or by two
// that changed places. A wrong letter too often makes another real word.
func oneSlipApart(short, long string) bool {
	same := 0
	for same < len(short) && short[same] == long[same] {
		same++
	}
	short, long = short[same:], long[same:]
	if len(long) == len(short)+1 {
		return short == long[1:]
	}
	return len(short) == len(long) && len(short) >= 2 && short[0] == long[1] && short[1] == long[0] && short[2:] == long[2:]
}
