package infer

import (
	"fmt"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// Draft ranks, names and describes the candidates that are left. The site's main
// tasks come first.
func Draft(candidates []*Candidate) []plan.Tool {
	for _, c := range candidates {
		c.addSift()
	}
	candidates = rank(candidates)
	name(candidates)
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

func (c *Candidate) keys() []string {
	keys := page.Address(c.Route.Web.Page).Args()
	for _, name := range page.Address(c.Route.Path).Args() {
		if !slices.Contains(keys, name) {
			keys = append(keys, name)
		}
	}
	return keys
}

func (c *Candidate) tags() []string {
	if all := topics(c.kind.Telling()); len(all) > 0 {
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
		how := "with the site's form"
		if c.label != "" {
			how = fmt.Sprintf("as %q does on the site", c.label)
		}
		say("%s %s%s, %s.", strings.ToUpper(c.verb[:1])+c.verb[1:], c.noun, of, how)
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
