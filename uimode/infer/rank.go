package infer

import (
	"math/bits"
	"slices"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// rank orders candidates so that the site's main tasks come first.
func rank(candidates []*Candidate) []*Candidate {
	// What a site has many of is what it is for.
	seen := map[string]int{}
	for _, c := range candidates {
		if c.Route.Web.Record != nil && c.kind.listed {
			seen[c.noun] = max(seen[c.noun], len(c.kind.leads))
		}
	}
	costs := map[*Candidate]int{}
	for _, c := range candidates {
		costs[c] = c.cost() - min(bits.Len(uint(seen[plan.Singular(c.noun)])), 5)
	}
	cheapest := func(a, b *Candidate) int { return costs[a] - costs[b] }
	// A third way to list the same things is worth less than a first way to change them.
	ranked, ways := slices.SortedStableFunc(slices.Values(candidates), cheapest), map[string]int{}
	for _, c := range ranked {
		job := c.verb + " " + c.noun
		if c.Route.Web.List != nil && c.kind.target != nil {
			job = c.verb + " " + c.kind.target.Pattern
		}
		costs[c] += 4 * max(0, ways[job]-1)
		ways[job]++
	}
	slices.SortStableFunc(ranked, cheapest)
	return ranked
}

// cost is lower for what a user is more likely to want.
func (c *Candidate) cost() int {
	k, web := c.kind, c.Route.Web
	cost := 2*min(k.depth, 6) + 8*k.backstage + max(0, len(c.keys())-3)
	switch {
	case c.verb == "search":
		cost -= 6
	case web.List != nil && k.target != nil:
		cost -= 2 + min(len(k.list.Items)/8, 2) + min(len(web.Inputs), 2)
	case web.List != nil && web.List.Fields == nil:
		cost += 5
	case web.List != nil:
		cost++
	case web.Record != nil && k.listed && k.backstage == 0:
		cost -= 3
	case web.Record != nil:
		cost += 4
	case c.verb == "create" || c.verb == "update":
		cost -= 2
	case c.composes && k.listed:
		cost-- // such as a comment
	case len(web.Inputs) == 0 && k.listed && web.Form != nil && c.Risk == domain.Write && c.shared:
		cost++ // such as closing what is commented on
	case len(web.Inputs) == 0:
		cost += 5
	default:
		cost += 3
	}
	return cost
}
