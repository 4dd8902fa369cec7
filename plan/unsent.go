package plan

import (
	"slices"

	"mcpgen/templates/domain"
)

// unsent finds a parameter that no route passes on, as after a rename that left
// the route behind. Such a call would succeed and ignore its argument.
func (c *toolCheck) unsent() {
	sent := set{}
	for _, name := range apiArgs(c.Routes) {
		sent[name] = true
	}
	for _, name := range c.names() {
		used := sent[name] || len(c.Routes) == 0
		for i := 0; i < len(c.Routes) && !used; i++ {
			used = mayUse(c.Routes[i], c.bases[i], name)
		}
		if used {
			continue
		}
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

// mayUse reports whether a route can have a use for an argument outside its api.params.
func mayUse(route domain.Route, base *Sighting, name string) bool {
	switch {
	case slices.Contains(route.When, name):
		return true
	case base != nil && fingerprintRoute(route) == base.route:
		// As the source gave it, a route uses the source's parameters and no others.
		return slices.ContainsFunc(base.params, func(p paramSighting) bool { return p.name == name })
	}
	return isLearned(route)
}
