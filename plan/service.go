package plan

import (
	"cmp"
	"slices"

	"mcpgen/templates/domain"
)

// Service gives the plan as the values that a server runs, or the first fault
// of a plan that code made or changed.
func (p *Plan) Service() (*domain.Service, error) {
	service := &domain.Service{
		Name:        cmp.Or(Slug(p.Name), serverName(p)), // it goes into commands and paths
		Description: p.Description,
		BaseURL:     p.BaseURL,
		Origins:     p.Origins,
		Auth:        p.Auth,
		Approval:    cmp.Or(p.Options.Approval, domain.ApprovalElicit),
		Surface:     cmp.Or(p.Options.Surface, domain.SurfaceAuto),
		Site:        p.Site,
		Tools:       make([]domain.Tool, len(p.Tools)),
	}
	follow := p.followRenames()
	for i := range p.Tools {
		t := &p.Tools[i]
		if len(t.Routes) == 0 || !slices.Contains(domain.Risks, t.Risk) {
			return nil, ExitInvalid.Errorf("tool %q needs a risk and a route", t.Name)
		}
		service.Tools[i] = t.runnable()
		service.Tools[i].Description = follow(t.Description)
	}
	return service, nil
}

func (t *Tool) runnable() domain.Tool {
	tool := domain.Tool{
		Name:        t.Name,
		Description: t.Description,
		Risk:        t.Risk,
		Tags:        t.Tags,
		Pinned:      t.Pinned,
		Paged:       t.Paged && t.Risk == domain.Read,
		Input:       t.VisibleInput().JSON(),
		Example:     t.Example,
		Routes:      t.selectableRoutes(),
	}
	if fixed := members(t.Fixed); len(fixed) > 0 {
		tool.Fixed = t.Fixed
		tool.Example = object(slices.DeleteFunc(members(t.Example), func(m member) bool { return valueOf(fixed, m.name) != "" }))
	}
	if tool.Example == "" && t.Risk == domain.Write && len(t.Routes) == 1 && t.Routes[0].Web == nil {
		tool.Example = firstArgument(t.VisibleInput())
	}
	return tool
}

// VisibleInput is the schema that callers see: an object, without what is fixed.
func (t *Tool) VisibleInput() *Schema {
	var input Schema
	if t.Input != nil {
		input = *t.Input
	}
	input.Type = Types{"object"}
	if fixed := members(t.Fixed); len(fixed) > 0 {
		hidden := func(name string) bool { return valueOf(fixed, name) != "" }
		input.Required = slices.DeleteFunc(slices.Clone(input.Required), hidden)
		input.Properties = slices.DeleteFunc(slices.Clone(input.Properties), func(p Property) bool { return hidden(p.Name) })
	}
	return &input
}

// selectableRoutes makes merged routes choose by the arguments given. A route
// with no When needs its path's arguments, and the most demanding is tried first.
func (t *Tool) selectableRoutes() []domain.Route {
	if len(t.Routes) == 1 {
		return t.Routes
	}
	routes := slices.Clone(t.Routes)
	for i := range routes {
		routes[i].When = t.selectors(routes[i])
	}
	slices.SortStableFunc(routes, func(a, b domain.Route) int { return len(b.When) - len(a.When) })
	return routes
}

// selectors names the arguments that a call must give to take a route.
func (t *Tool) selectors(route domain.Route) []string {
	needed, fixed := slices.Concat(route.When, pathArgs(route)), members(t.Fixed)
	if route.Web != nil && t.Input != nil {
		needed = append(needed, slices.DeleteFunc(pathParams(withoutQuery(route.Path)), func(name string) bool { return t.Input.Properties.Get(name) == nil })...)
	}
	var names []string
	for _, name := range needed {
		if valueOf(fixed, name) == "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// pathArgs names the arguments without which an API route has no path.
func pathArgs(route domain.Route) []string {
	var names []string
	if route.API != nil {
		for _, param := range route.API.Params {
			if param.In == domain.InPath && param.Arg != "" {
				names = append(names, param.Arg)
			}
		}
	}
	return names
}
