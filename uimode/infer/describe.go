package infer

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// Draft ranks, names and describes the candidates that are left. The site's main
// tasks come first.
func Draft(candidates []*Candidate) []plan.Tool {
	candidates = slices.Clone(candidates)
	// What a site has many of is what it is for.
	seen := map[string]int{}
	for _, c := range candidates {
		if c.addSift(); c.Route.Web.Record != nil && c.kind.listed {
			seen[c.noun] = max(seen[c.noun], len(c.kind.leads))
		}
	}
	cost := func(c *Candidate) int { return c.cost() - min(bits.Len(uint(seen[plan.Singular(c.noun)])), 5) }
	slices.SortStableFunc(candidates, func(a, b *Candidate) int { return cost(a) - cost(b) })
	taken, routes := map[string]bool{"read_page": true, "act": true}, map[string]bool{}
	// The plainest name goes to the tool that asks least.
	for _, c := range slices.SortedStableFunc(slices.Values(candidates), func(a, b *Candidate) int {
		return cmp.Or(a.kind.backstage-b.kind.backstage, a.standing()-b.standing(), len(a.keys())-len(b.keys()))
	}) {
		c.name = c.firstFree(taken)
		taken[c.name] = true
		// A route's key tells operations apart, and two buttons may share an address.
		if routes[c.Route.Key()] && !c.Route.InBrowser() {
			c.Route.Path += "#" + c.name
		}
		routes[c.Route.Key()] = true
	}
	tools := make([]plan.Tool, len(candidates))
	for i, c := range candidates {
		input := &plan.Schema{Type: plan.Types{"object"}}
		for _, arg := range c.Args {
			input.Properties = append(input.Properties, plan.Property{Name: arg.Name, Schema: arg.Schema})
			if arg.Required {
				input.Required = append(input.Required, arg.Name)
			}
		}
		tools[i] = plan.Tool{
			Name: c.name, Description: c.describe(candidates), Risk: c.Risk, Verified: c.Verified,
			Paged: c.Risk == domain.Read, Input: input, Routes: []domain.Route{c.Route}, Tags: c.tags(),
		}
	}
	return tools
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
	case len(web.Inputs) == 0:
		cost += 5
	default:
		cost += 3
	}
	return cost
}

func (c *Candidate) keys() []string {
	keys := page.Address(c.Route.Web.Page).Args()
	for _, name := range page.Address(c.Route.Path).Args() {
		if !slices.Contains(keys, name) {
			keys = append(keys, name)
		}
	}
	return keys
}

// firstFree gives the plainest name that no better tool has: with the record that
// it belongs to if need be, and then with the parts of its address.
func (c *Candidate) firstFree(taken map[string]bool) string {
	var scopes []string
	for _, key := range slices.Backward(c.keys()) {
		scopes = append(scopes, strings.TrimSuffix(key, "_id"))
	}
	for _, words := range slices.Backward(topics(c.kind.Literals())) {
		scopes = append(scopes, strings.Join(words, " "))
	}
	scopes = slices.DeleteFunc(scopes, func(scope string) bool {
		return scope == "id" || scope == "path" || slices.ContainsFunc(strings.Fields(c.noun), func(word string) bool { return related(word, scope) })
	})
	if len(c.keys()) == 0 || !among(c.noun, "history settings revisions activity comments files log details options") {
		scopes = slices.Insert(scopes, 0, "")
	}
	if len(c.keys()) == 0 {
		scopes = append(scopes, "all")
	}
	for _, scope := range append(scopes, "") {
		if name := plan.ToolName(c.verb + " " + scope + " " + c.noun); !taken[name] {
			return name
		}
	}
	for i := 2; ; i++ {
		if name := plan.ToolName(fmt.Sprint(c.verb, " ", c.noun, " ", i)); !taken[name] {
			return name
		}
	}
}

func (c *Candidate) tags() []string {
	if all := topics(c.kind.Literals()); len(all) > 0 {
		return []string{strings.Join(all[len(all)-1], "_")}
	}
	return nil
}

func some(names []string) string {
	if len(names) > 10 {
		return strings.Join(names[:10], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

func (c *Candidate) describe(all []*Candidate) string {
	web, of := c.Route.Web, ""
	if keys := c.keys(); len(keys) > 0 {
		if owner := strings.ReplaceAll(strings.TrimSuffix(keys[len(keys)-1], "_id"), "_", " "); !strings.Contains(c.noun, owner) && owner != "id" && owner != "path" {
			of = " of one " + owner
		}
	}
	var sentences []string
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	switch {
	case web.List != nil:
		switch {
		case c.verb == "search":
			say("Search the site's %s%s for words.", c.noun, of)
		case c.arg("query") != nil:
			say("List or search the %s%s.", c.noun, of)
		default:
			say("List the %s%s.", c.noun, of)
		}
		if len(c.shows) > 0 {
			say("Each item has %s.", some(c.shows))
		}
		if at := slices.IndexFunc(all, func(other *Candidate) bool { return other.kind == c.kind.target && other.Route.Web.Record != nil }); at >= 0 {
			say("For all of one item, pass its %s to %s.", some(all[at].keys()), all[at].name)
		}
	case web.Record != nil:
		say("Read %s %s%s%s.", map[bool]string{true: "one", false: "the"}[len(c.keys()) > 0 && of == ""], c.noun, of, prefixed(": ", some(c.shows)))
	default:
		say("%s %s%s, as %q does on the site.", strings.ToUpper(c.verb[:1])+c.verb[1:], c.noun, of, c.label)
		if c.verb == "update" {
			say("Fields that are not given keep their values.")
		}
	}
	if source := c.source(all); source != nil {
		say("Get %s from %s.", some(c.keys()), source.name)
	}
	return strings.Join(sentences, " ")
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// source finds the best list whose items carry the candidate's keys.
func (c *Candidate) source(all []*Candidate) *Candidate {
	keys := c.keys()
	for _, other := range all {
		if list := other.Route.Web.List; list != nil && other != c && len(keys) > 0 && len(other.keys()) <= len(keys) {
			if carried := page.Address(list.Link).Args(); slices.Equal(carried, keys) && !slices.Equal(other.keys(), keys) {
				return other
			}
		}
	}
	return nil
}

// standing puts the reader of a record's own page before readers of other pages.
func (c *Candidate) standing() int {
	if c.Route.Web.Record != nil && !c.kind.listed {
		return 1
	}
	return 0
}
