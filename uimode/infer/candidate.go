package infer

import (
	"maps"
	"slices"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/explore"
	"mcpgen/uimode/shape"
)

// Candidate is a tool that has yet to be verified and named.
type Candidate struct {
	Route domain.Route
	Risk  domain.Risk
	Args  []Arg
	// Own are the arguments of the page that it was inferred from, and Others
	// those of other pages of the kind.
	Own    domain.Args
	Others []domain.Args
	// Word is one that the site's search is known to find.
	Word string
	// Sample is the page that it was inferred from.
	Sample   *page.Page
	Verified bool
	// Scripted is set if a script may have a part in sending its form.
	Scripted bool

	kind *kind
	// verb and noun make its name. label is the site's own word for what it does.
	verb, noun, label string
	// shows names the fields of its result.
	shows []string
	name  string
	// caption is the heading over its form.
	caption string
	// composes is set if its form has room for a text, and shared if it is a second button of such a form.
	composes, shared bool
	// usual counts the fields of the form that it was inferred from.
	usual int
	// long is set on a list that may hold more than a caller wants to page through.
	long bool
}

// Arg is one argument of a candidate.
type Arg struct {
	Name     string
	Schema   *plan.Schema
	Required bool
	// Rare is set on a field that the forms of only some records have.
	Rare bool
}

const mostExamples = 4

// candidate starts a tool for a kind, with its address's arguments and examples of them.
func (in *inference) candidate(k *kind, from *explore.Sample) *Candidate {
	own := in.model.Of(from.URL)
	if own.Pattern != k.Pattern {
		own = in.model.Of(from.Page.URL)
	}
	c := &Candidate{kind: k, Sample: from.Page, Own: in.args(own), Word: from.Word, Risk: domain.Read}
	c.Route = domain.Route{Method: "GET", Path: in.path(k), Web: &domain.Web{Browser: from.Browser}}
	in.addKeys(c, k.Shape)
	add := func(args domain.Args) {
		if len(c.Others) < mostExamples && !maps.Equal(args, c.Own) && !slices.ContainsFunc(c.Others, func(other domain.Args) bool { return maps.Equal(other, args) }) {
			c.Others = append(c.Others, args)
		}
	}
	// The last leads are the least likely to have been sampled, or to be like those that were.
	for i := range k.leads {
		add(in.args(in.model.Of(k.leads[len(k.leads)-1-i*7919%len(k.leads)].URL)))
	}
	if len(k.Vars) == 1 {
		for _, value := range slices.Sorted(maps.Keys(k.Vars[0].Root().Values)) {
			add(domain.Args{c.Args[0].Name: domain.Quote(value)})
		}
	}
	return c
}

func (in *inference) addKeys(c *Candidate, s shape.Shape) {
	for _, name := range in.argNames(s) {
		if c.arg(name) == nil {
			schema := &plan.Schema{Type: plan.Types{"string"}}
			if slices.Contains(in.Numbers, name) {
				schema.Type = plan.Types{"integer"}
			}
			c.Args = append(c.Args, Arg{Name: name, Schema: schema, Required: true})
		}
	}
}

func (c *Candidate) arg(name string) *Arg {
	if at := slices.IndexFunc(c.Args, func(arg Arg) bool { return arg.Name == name }); at >= 0 {
		return &c.Args[at]
	}
	return nil
}

// Remove takes away an argument that turned out to do nothing.
func (c *Candidate) Remove(name string) {
	c.Args = slices.DeleteFunc(c.Args, func(arg Arg) bool { return arg.Name == name })
	c.Route.Web.Inputs = slices.DeleteFunc(c.Route.Web.Inputs, func(input domain.Input) bool { return input.Arg == name })
}

// Requires reports whether the candidate cannot be called without an argument.
func (c *Candidate) Requires(name string) bool { return c.arg(name) != nil && c.arg(name).Required }
