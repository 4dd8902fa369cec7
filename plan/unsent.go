package plan

import (
	"slices"

	"mcpgen/templates/domain"
)

// unsent finds a parameter that no route passes on, as after a rename that left
// the route behind. Such a call would succeed and ignore its argument.
func (c *toolCheck) unsent() {
	if len(c.Routes) == 0 {
		return // that is a fault of its own
	}
	sent := set{}
	for _, name := range apiArgs(c.Routes) {
		sent[name] = true
	}
	names := slices.DeleteFunc(c.names(), sent.has)
	for i := 0; i < len(c.Routes) && len(names) > 0; i++ {
		names = slices.DeleteFunc(names, c.mayUse(i))
	}
	for _, name := range names {
		fix := "give it the name that its route has, or rename it there too"
		if !slices.ContainsFunc(c.Routes, isLearned) {
			fix = "give it a line in the route's api.params, as in {arg: " + name + ", name: <the API's name>, in: query}"
		}
		c.fault("parameters properties "+name, "has the parameter %q, which no route sends; %s", name, fix)
	}
}

// isLearned reports whether a route came from a site, and so places its arguments in many ways.
func isLearned(route domain.Route) bool {
	return isPage(route) || route.API != nil && route.API.Seen != nil
}

// mayUse tells the arguments outside its api.params that a route can have a use for.
func (c *toolCheck) mayUse(i int) func(name string) bool {
	route := c.Routes[i]
	if !c.unedited(i) {
		return func(name string) bool { return slices.Contains(route.When, name) || isLearned(route) }
	}
	// As the source gave it, a route uses the source's parameters and no others.
	given := c.bases[i].paramsByName()
	return func(name string) bool {
		_, known := given[name]
		return known || slices.Contains(route.When, name)
	}
}
