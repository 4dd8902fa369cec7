package search

import (
	"slices"
	"strings"
)

const (
	// synonymWeight is how much another word for the same thing counts for.
	synonymWeight = 0.85
	// verbWeight is how much a verb such as "get" counts for as a word. Most of
	// what it says is in the request's action.
	verbWeight = 0.25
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
	said = said[:min(len(said), maxWords)]
	for len(said) > 1 && v.preamble[said[0]] {
		said = said[1:]
	}
	stemmed := make([]string, len(said))
	for i, word := range said {
		stemmed[i] = stem(word)
	}
	for i := 0; i < len(said); {
		size := v.phraseLength(stemmed[i:])
		phrase := strings.Join(stemmed[i:i+size], " ")
		if i == 0 {
			r.action = actionOfRequest(v.actions[phrase], said[0], said[size:])
		}
		for _, t := range v.terms(phrase, said[i:i+size]) {
			if v.generic[t.senses[0].stem] {
				t.weight *= verbWeight
			}
			r.add(t, isPlural(said[i+size-1]))
		}
		i += size
	}
	return r
}

// actionOfRequest corrects what a request's first word usually means by the
// words that follow it.
func actionOfRequest(usual action, verb string, rest []string) action {
	next := ""
	if len(rest) > 0 {
		next = rest[0]
	}
	switch {
	case verb == "make" && slices.Contains(strings.Fields(definite), next): // make this page public
		return changes
	case verb == "open" && slices.ContainsFunc(rest[:min(2, len(rest))], isPlural): // open orders
		return reads
	case usual == 0 && slices.Contains(strings.Fields(definite+" a an on someone"), next) && !isPlural(verb): // tag a photo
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
