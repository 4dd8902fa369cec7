package curate

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// addedTool is an endpoint that the model found in the docs and the rules missed.
type addedTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Method      string `json:"method"`
	Path        string `json:"path"`
	Form        bool   `json:"form"`
	Parameters  []struct {
		Name        string       `json:"name"`
		In          domain.Place `json:"in"`
		Type        string       `json:"type"`
		Required    bool         `json:"required"`
		Description string       `json:"description"`
	} `json:"parameters"`
}

var (
	methods     = []string{"GET", "POST", "PUT", "PATCH", "DELETE"}
	places      = []domain.Place{domain.InPath, domain.InQuery, domain.InField}
	types       = []string{"string", "integer", "number", "boolean", "array", "object"}
	placeholder = regexp.MustCompile(`\{[^/}]*\}|<[^/>]*>|:\w+`)
)

// relative removes the base URL's own path from the start of a path.
func relative(p *plan.Plan, path string) string {
	if base, err := url.Parse(p.BaseURL); err == nil {
		if rest, found := strings.CutPrefix(path, strings.TrimRight(base.Path, "/")+"/"); found {
			return "/" + rest
		}
	}
	return path
}

// pathShape is the same for the ways in which docs write one path.
func pathShape(p *plan.Plan, path string) string {
	return strings.TrimRight(placeholder.ReplaceAllString(relative(p, path), "{}"), "/.:")
}

// knownPaths holds the shape of each path that the plan has, with and without its method.
func knownPaths(p *plan.Plan) map[string]bool {
	known := map[string]bool{}
	note := func(method, path string) {
		known[pathShape(p, path)], known[method+" "+pathShape(p, path)] = true, true
	}
	for i := range p.Tools {
		for _, route := range p.Tools[i].Routes {
			note(route.Method, route.Path)
		}
	}
	for _, d := range p.NotExposed() {
		note(d.Method, d.Path)
	}
	return known
}

func (d *design) documented(path string) bool {
	return slices.ContainsFunc(d.pages, func(page string) bool {
		return slices.ContainsFunc(pathInText.FindAllStringSubmatch(page, -1), func(match []string) bool {
			return pathShape(d.base, match[1]) == pathShape(d.base, path)
		})
	})
}

// add puts a new endpoint through the same rules and profile as any other.
func (d *design) add(p *plan.Plan, added addedTool) {
	route := domain.Route{Method: strings.ToUpper(added.Method), Path: relative(p, added.Path), API: &domain.API{}}
	switch {
	case !slices.Contains(methods, route.Method):
		d.fault("the added %q needs one of the methods %s", added.Name, strings.Join(methods, ", "))
		return
	case !d.documented(route.Path):
		d.fault("the path %q of the added %q does not occur in the documentation", added.Path, added.Name)
		return
	case knownPaths(d.base)[route.Method+" "+pathShape(p, route.Path)], knownPaths(p)[route.Method+" "+pathShape(p, route.Path)]:
		d.fault("the added %s is known already", route.Key())
		return
	}
	route.Path = placeholder.ReplaceAllStringFunc(route.Path, func(name string) string { return "{" + strings.Trim(name, "{}<>:") + "}" })
	input, media := &plan.Schema{}, "application/json"
	if added.Form {
		media = "application/x-www-form-urlencoded"
	}
	for _, param := range added.Parameters {
		kind, arg := cmp.Or(param.Type, "string"), plan.ArgName(param.Name)
		if !slices.Contains(places, param.In) || !slices.Contains(types, kind) || input.Properties.Get(arg) != nil {
			d.fault("the parameter %q of the added %q needs a name of its own, a place (path, query or field) and a JSON type", param.Name, added.Name)
		}
		input.Properties = append(input.Properties, plan.Property{Name: arg, Schema: &plan.Schema{Type: plan.Types{kind}, Description: param.Description}})
		if param.Required || param.In == domain.InPath {
			input.Required = append(input.Required, arg)
		}
		route.API.Params = append(route.API.Params, domain.Param{Arg: arg, In: param.In, Name: param.Name})
		if param.In == domain.InField {
			route.API.Media = media
		}
	}
	// The rules see neither the model's name nor its words, which could pass a
	// write off as a query. A name that says more still counts.
	tool := plan.Tool{Input: input, Paged: true, From: "added by " + d.base.Options.Model, Routes: []domain.Route{route}}
	if risk, says := plan.RiskOfName(added.Name); says && risk != domain.Read {
		tool.Risk, tool.RiskReason = risk, "its name says so"
	}
	one := plan.Plan{Source: p.Source, Auth: p.Auth, Options: p.Options, Tools: []plan.Tool{tool}}
	if err := plan.Finish(&one, plan.Options{}); err != nil {
		d.fault("the added %q: %v", added.Name, err)
		return
	}
	for _, t := range one.Tools {
		t.Name, t.Description = added.Name, added.Description
		p.Tools = append(p.Tools, t)
	}
	for _, dropped := range one.Dropped {
		p.Notes = append(slices.Clip(p.Notes), "the model found "+dropped.Key()+", which is left out: "+dropped.Reason)
		dropped.By = plan.ByModel
		p.Dropped = append(p.Dropped, dropped)
	}
}
