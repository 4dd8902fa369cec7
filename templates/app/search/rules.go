package search

import (
	"math"
	"slices"
)

// A rule gives one factor of a tool's score.
type rule func(x *Index, r *request, e *entry, m *match) float64

var rules = []rule{sharedWords, plainest, shortestPath, sameSubject, sameAction, sameNumber, namedExactly}

// sharedWords prefers rare words in common and, a little, more of them.
func sharedWords(_ *Index, _ *request, _ *entry, m *match) float64 {
	return m.evidence * math.Pow(m.met, 0.25)
}

// shortestPath prefers the resources at the heart of an API to those that hang from them.
func shortestPath(_ *Index, _ *request, e *entry, _ *match) float64 {
	return 1 / (1 + 0.07*float64(e.depth))
}

// plainest prefers the tool whose title holds little that was not asked for:
// "create an issue" ahead of "create a reaction for an issue comment".
func plainest(x *Index, _ *request, e *entry, m *match) float64 {
	unasked := 0.0
	for _, stem := range e.topic {
		unasked += x.rarity[stem] * (1 - min(1, m.said[stem]/synonymWeight))
	}
	return 1 / (1 + 0.08*unasked)
}

// sameSubject prefers the tool that acts on a thing that the request names.
func sameSubject(_ *Index, _ *request, e *entry, m *match) float64 {
	said := 0.0
	for _, stem := range e.subject {
		said += m.said[stem] / float64(len(e.subject))
	}
	return 1 + 0.3*said
}

// sameAction prefers the tool that does what the request's verb means.
func sameAction(_ *Index, r *request, e *entry, _ *match) float64 {
	switch {
	case r.action&e.action != 0:
		return 1
	case r.action == 0 && e.action&reads != 0, r.action&reads != 0 && e.action&reads != 0:
		return 0.95
	case r.action == 0:
		return 0.85
	case r.action&reads == 0 && e.action&(reads|removes) == 0:
		// APIs disagree on which writes create and which change.
		return 0.7
	}
	return 0.4
}

// sameNumber sends "show the orders" to the list and "show an order" to the record.
func sameNumber(_ *Index, r *request, e *entry, _ *match) float64 {
	if e.action&reads == 0 || len(e.subject) == 0 {
		return 1
	}
	if slices.Contains(r.plurals, e.subject[len(e.subject)-1]) == e.lists {
		return 1
	}
	return 0.9
}

// namedExactly puts a tool first when the query is its name or its route.
func namedExactly(_ *Index, r *request, e *entry, _ *match) float64 {
	if slices.Contains(e.names, r.exact) {
		return 1000
	}
	return 1
}
