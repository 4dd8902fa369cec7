package search

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// synonymWeight is how much another word for the same thing counts for.
	synonymWeight = 0.75
	// verbWeight is how much a verb such as "get" counts for as a word. Most of
	// what it says is in the request's action.
	verbWeight = 0.25
	// leadWeight is for any other first word: a verb such as "merge" all but names its tool.
	leadWeight = 1.15
	// valueWeight is for words that are a tool's argument rather than its subject.
	valueWeight = 0.5
	// maxWords bounds the work that one query can cause.
	maxWords = 64
)

// request is a query, understood.
type request struct {
	exact string
	terms []term
	// action is what the request wants done, or 0 if it does not say.
	action action
	// plurals are the stems that the request used in the plural.
	plurals []string
}

// term is one word or phrase of a request. Its first sense is the word itself.
type term struct {
	weight float64
	senses []sense
}

type sense struct {
	stem   string
	weight float64
}

func parseRequest(query string) *request {
	v := vocabulary()
	r := &request{exact: exactForm(query)}
	said := words(opening(query, 16*maxWords))
	said = withParticle(withoutPreamble(said[:min(len(said), maxWords)]))
	stemmed := make([]string, len(said))
	for i, word := range said {
		stemmed[i] = stem(word)
	}
	for start, end := 0, 0; start < len(said); start = end {
		end = start + v.phraseLength(stemmed[start:])
		phrase := strings.Join(stemmed[start:end], " ")
		if start == 0 {
			r.action = actionOfRequest(cmp.Or(v.actions[phrase], v.actions[stemmed[0]]), said[0], said[end:])
		}
		for _, t := range v.terms(phrase, said[start:end]) {
			t.weight *= emphasis(t.senses[0].stem, said[:start])
			for i := max(start, 1); i <= end && i < len(said); i++ {
				t.senses = append(t.senses, compound(said[i-1], said[i]))
			}
			r.add(t, isPlural(said[end-1]))
		}
	}
	return r
}

// withoutPreamble drops what comes before the verb: "I would like to".
func withoutPreamble(said []string) []string {
	for len(said) > 1 && (among(preamble, said[0]) || said[0] == "like" && said[1] == "to") {
		said = said[1:]
	}
	return said
}

// withParticle puts the two halves of a verb together: "turn the alerts off"
// becomes "turn off the alerts".
func withParticle(said []string) []string {
	for i := 1; i < len(said); i++ {
		if among(particles, said[i]) && vocabulary().knows(stem(said[0])+" "+said[i]) {
			return slices.Concat(said[:1], said[i:i+1], said[1:i], said[i+1:])
		}
	}
	return said
}

// emphasis says how much a stem counts for, after the words that came before it.
func emphasis(stem string, before []string) float64 {
	isNoun := len(before) > 1 && among(alsoNouns, stem) // start a mailing list
	switch {
	case vocabulary().generic[stem] && !isNoun:
		return verbWeight
	case len(before) == 0:
		return leadWeight
	case slices.ContainsFunc(before, func(word string) bool { return among(beforeValues, word) }):
		return valueWeight
	}
	return 1
}

func among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// actionOfRequest corrects what a request's first word usually means by the
// words that follow it.
func actionOfRequest(usual action, verb string, rest []string) action {
	next := ""
	if len(rest) > 0 {
		next = rest[0]
	}
	switch {
	case verb == "make" && among(definite, next): // make this page public
		return changes
	case verb == "open" && slices.ContainsFunc(rest[:min(2, len(rest))], isPlural): // open orders
		return reads
	case verb == "stop" && strings.HasSuffix(next, "ing"), // stop sharing
		usual == 0 && strings.HasPrefix(verb, undoing) && among(determiners, next): // unpin a post
		return removes
	case usual == 0 && among(determiners+" on", next) && !isPlural(verb): // tag a photo
		return creates | changes
	}
	return usual
}

func (r *request) add(t term, plural bool) {
	if slices.ContainsFunc(r.terms, func(known term) bool { return known.senses[0] == t.senses[0] }) {
		return
	}
	r.terms = append(r.terms, t)
	if plural {
		for _, s := range t.senses {
			r.plurals = append(r.plurals, s.stem)
		}
	}
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us")
}
