package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcpgen/plan"
)

// name gives each candidate a name of its own. The plainest goes to the one that asks least.
func name(candidates []*Candidate) {
	taken, routes := map[string]*Candidate{"read_page": nil, "act": nil}, map[string]bool{}
	for _, c := range slices.SortedStableFunc(slices.Values(candidates), func(a, b *Candidate) int {
		return cmp.Or(a.kind.backstage-b.kind.backstage, a.standing()-b.standing(), len(a.keys())-len(b.keys()))
	}) {
		c.name = c.firstFree(taken)
		taken[c.name] = c
		// A route's key tells operations apart, and two buttons may share an address.
		if routes[c.Route.Key()] && !c.Route.InBrowser() {
			c.Route.Path += "#" + c.name
		}
		routes[c.Route.Key()] = true
	}
}

// standing puts the reader of a record's own page before readers of other pages.
func (c *Candidate) standing() int {
	if c.Route.Web.Record != nil && !c.kind.listed {
		return 1
	}
	return 0
}

// scopes lists what could tell a candidate from another of its name: the records that it
// belongs to, the parts of its address, and the words over and in its form.
func (c *Candidate) scopes() []string {
	var scopes []string
	for _, key := range slices.Backward(c.keys()) {
		scopes = append(scopes, strings.ReplaceAll(strings.TrimSuffix(key, "_id"), "_", " "))
	}
	for _, words := range slices.Backward(topics(c.kind.Telling())) {
		scopes = append(scopes, strings.Join(words, " "))
	}
	if words := phrase(c.caption); len(words) <= 4 {
		scopes = append(scopes, strings.Join(slices.DeleteFunc(words, func(word string) bool { return related(word, c.verb) || among(word, c.noun) }), " "))
	}
	for _, v := range slices.Backward(c.kind.Vars) {
		if len(v.Param) > 2 {
			scopes = append(scopes, strings.Join(phrase(strings.TrimSuffix(innermost(v.Param), "_id")), " "))
		}
	}
	if inputs := c.Route.Web.Inputs; c.Route.Web.Form != nil && len(inputs) > 0 {
		scopes = append(scopes, strings.ReplaceAll(inputs[0].Arg, "_", " "))
	}
	return slices.DeleteFunc(scopes, func(scope string) bool {
		return scope == "" || scope == "id" || strings.ContainsAny(scope, "0123456789")
	})
}

// firstFree gives the plainest name that no better tool has, adding each time something
// that the tool which has the name lacks.
func (c *Candidate) firstFree(taken map[string]*Candidate) string {
	noun, scopes, keyed := c.noun, c.scopes(), len(c.keys()) > 0
	repeats := func(scope string) bool {
		return slices.ContainsFunc(strings.Fields(noun), func(word string) bool { return related(word, scope) })
	}
	if keyed && among(noun, "history settings revisions activity comments files log details options") && len(scopes) > 0 && !repeats(scopes[0]) && scopes[0] != "path" {
		noun = scopes[0] + " " + noun
	}
	for {
		name := plan.ToolName(c.verb + " " + noun)
		rival, clashes := taken[name]
		if !clashes {
			return name
		}
		var theirs []string
		if rival != nil {
			theirs = rival.scopes()
		}
		at := slices.IndexFunc(scopes, func(scope string) bool { return !slices.Contains(theirs, scope) })
		switch {
		case at < 0 && !keyed && c.Route.Web.List != nil && !strings.HasPrefix(noun, "all "):
			noun = "all " + noun
			continue
		case at < 0:
			for i := 2; clashes; i++ {
				name = plan.ToolName(fmt.Sprint(c.verb, " ", noun, " ", i))
				_, clashes = taken[name]
			}
			return name
		case (repeats(scopes[at]) || scopes[at] == "path") && at < len(c.keys()):
			noun += " by " + scopes[at]
		case !repeats(scopes[at]):
			noun = scopes[at] + " " + noun
		}
		scopes = slices.Delete(scopes, at, at+1)
	}
}
