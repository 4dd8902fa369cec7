// Package search ranks tools by how well they answer a request in plain words.
// It needs no model: it matches stems and synonyms, reads the request's verb as
// a kind of action, and puts the plain operation ahead of its niche variants.
package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"mcpgen/templates/domain"
)

// Index finds tools. It is safe for concurrent use.
type Index struct {
	tools []domain.Tool

	once    sync.Once
	entries []entry
	// postings lists, for each stem, the tools that mention it.
	postings map[string][]posting
	// rarity is each stem's inverse document frequency.
	rarity map[string]float64
}

type posting struct {
	tool   int
	weight float64
}

// New costs nothing: the index is built by the first Find, so that a server
// that is never searched starts no slower.
func New(tools []domain.Tool) *Index { return &Index{tools: tools} }

// Find gives the positions of at most limit tools, best first. A tool that
// shares no word or synonym with the query is never among them.
func (x *Index) Find(query string, limit int) []int {
	x.once.Do(x.build)
	request := parseRequest(query)
	matches := x.match(request)
	found := make([]int, 0, len(matches))
	scores := make([]float64, len(x.tools))
	for tool, m := range matches {
		found = append(found, tool)
		scores[tool] = 1
		for _, rule := range rules {
			scores[tool] *= rule(x, request, &x.entries[tool], m)
		}
	}
	slices.SortFunc(found, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	return found[:max(0, min(limit, len(found)))]
}

func (x *Index) build() {
	x.entries = make([]entry, len(x.tools))
	x.postings = map[string][]posting{}
	known := stems{}
	for i := range x.tools {
		var weights map[string]float64
		x.entries[i], weights = readTool(&x.tools[i], known)
		for stem, weight := range weights {
			x.postings[stem] = append(x.postings[stem], posting{i, weight})
		}
	}
	x.rarity = make(map[string]float64, len(x.postings))
	for stem, postings := range x.postings {
		// A passing mention makes a word less common than a title does.
		mentions := 0.0
		for _, p := range postings {
			mentions += p.weight
		}
		x.rarity[stem] = math.Log(2 + float64(len(x.tools))/(2+mentions))
	}
}

// match is what a request and one tool have in common.
type match struct {
	// evidence sums, over the request's terms, the best way that each is met.
	evidence float64
	// met sums the weights of those terms.
	met float64
	// said holds how surely the request says each of the tool's stems.
	said map[string]float64
}

func (x *Index) match(r *request) map[int]*match {
	matches := map[int]*match{}
	for _, t := range r.terms {
		best := map[int]float64{}
		for _, s := range append(t.senses, x.lookalikes(t)...) {
			rarity := x.rarity[s.stem]
			if own, ok := x.rarity[t.senses[0].stem]; ok {
				// A rare synonym must not outrank the very word that was asked for.
				rarity = min(rarity, own)
			}
			for _, p := range x.postings[s.stem] {
				if matches[p.tool] == nil {
					matches[p.tool] = &match{said: map[string]float64{}}
				}
				m := matches[p.tool]
				m.said[s.stem] = max(m.said[s.stem], s.weight)
				best[p.tool] = max(best[p.tool], t.weight*s.weight*p.weight*rarity)
			}
		}
		for tool, evidence := range best {
			matches[tool].evidence += evidence
			matches[tool].met += t.weight
		}
	}
	return matches
}

// exactForm is the spelling in which a query is compared with a name or route.
func exactForm(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
