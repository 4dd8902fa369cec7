package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcpgen/templates/domain"
)

// toolCheck is one tool under validation.
type toolCheck struct {
	*Tool
	index   int
	bases   []*Sighting
	floor   verdict
	input   *Schema
	schemas map[string]*Schema
	fixed   []member
	faults  *[]Fault
}

var toolChecks = []func(*toolCheck){
	(*toolCheck).naming, (*toolCheck).risk, (*toolCheck).parameters, (*toolCheck).fixedValues, (*toolCheck).example, (*toolCheck).routes,
	(*toolCheck).unsent,
}

// fault records a fault at a path within the tool, whose steps a space divides.
func (c *toolCheck) fault(path, format string, args ...any) {
	*c.faults = append(*c.faults, Fault{
		append([]string{"tools", strconv.Itoa(c.index)}, strings.Fields(path)...),
		fmt.Sprintf("tool %q ", OneLine(c.Name, 80)) + fmt.Sprintf(format, args...),
	})
}

const needsReason = "needs a reason after drop, as in `drop: not needed`; remove the line to keep the tool"

func (c *toolCheck) naming() {
	switch {
	case ToolName(c.Name) == "":
		c.fault("name", "needs a name, such as get_order")
	case !validTool(c.Name):
		c.fault("name", "must be named with at most %d characters of a-z, 0-9 and _; use %s", maxName, ToolName(c.Name))
	case reservedNames[c.Name]:
		c.fault("name", "has a name that the server uses itself; choose another")
	}
	if strings.TrimSpace(c.Description) == "" {
		c.fault("description", "needs a description; say what it does and when to use it")
	}
	if _, flag := booleans[strings.ToLower(c.Drop)]; flag {
		c.fault("drop", needsReason)
	}
}

func (c *toolCheck) risk() {
	_, flag := booleans[strings.ToLower(c.RiskOverride)]
	switch {
	case !slices.Contains(domain.Risks, c.Risk):
		c.fault("risk", "needs a risk: one of %s", strings.Join(texts(domain.Risks), ", "))
	case flag:
		c.fault("risk_override", "needs a reason after risk_override, which reviewers will read")
	case Rank(c.Risk) < Rank(c.floor.risk) && strings.TrimSpace(c.RiskOverride) == "":
		c.fault("risk", "has risk %s, but the rules give %s, as %s; restore it, or add `risk_override: <your reason>`", c.Risk, c.floor.risk, because(c.floor.reason))
	}
}

func (c *toolCheck) names() []string {
	names := make([]string, len(c.input.Properties))
	for i, property := range c.input.Properties {
		names[i] = property.Name
	}
	return names
}

func (c *toolCheck) known(name string) bool {
	return c.schemas[name] != nil || valueOf(c.fixed, name) != ""
}

func (c *toolCheck) parameters() {
	if len(c.input.Type) > 0 && !slices.Equal(c.input.Type, Types{"object"}) || len(c.input.AnyOf) > 0 || c.input.Ref != "" {
		c.fault("parameters", "must have a plain object as parameters; use `type: object` and `properties`")
	}
	for _, name := range c.names() {
		if !validArg(name) {
			c.fault("parameters properties "+name, "has the parameter %q, which clients refuse; use %s", name, ArgName(name))
		}
	}
	for _, name := range c.input.Required {
		if !c.known(name) {
			c.fault("parameters required", "hides the required parameter %q with no value; restore it, or add `fixed: {%[1]s: <value>}`", name)
		}
	}
}

// needs reports whether a call can fail for want of an argument.
func (c *toolCheck) needs(name string) bool {
	return slices.Contains(c.input.Required, name) ||
		slices.ContainsFunc(c.Routes, func(route domain.Route) bool { return slices.Contains(pathArgs(route), name) })
}

func (c *toolCheck) fixedValues() {
	if c.Fixed != "" && c.Fixed != "null" && kindOf(c.Fixed) != "object" {
		c.fault("fixed", "hides a parameter with no value; write `fixed: {name: value}`")
	}
	for _, m := range c.fixed {
		schema := c.schemas[m.name]
		switch {
		case schema == nil && !slices.Contains(apiArgs(c.Routes), m.name) && !slices.ContainsFunc(c.Routes, isPage):
			c.fault("fixed "+m.name, "fixes %q, which is not one of its parameters; %s", m.name, Suggest(m.name, c.names()))
		case (m.value == "null" || m.value == `""`) && c.needs(m.name):
			c.fault("fixed "+m.name, "hides the required parameter %q with no value; give it one", m.name)
		default:
			if fault := misfit(schema, m.value, c.input.Defs); fault != "" {
				c.fault("fixed "+m.name, "fixes %q to a value that fails its schema: it %s", m.name, fault)
			}
		}
	}
}

func isPage(route domain.Route) bool { return route.Web != nil }

// apiArgs names the arguments that API routes send.
func apiArgs(routes []domain.Route) []string {
	var names []string
	for _, route := range routes {
		if route.API != nil {
			for _, param := range route.API.Params {
				names = append(names, param.Arg)
			}
		}
	}
	return names
}

var pagingArgs = setOf("limit cursor jq")

func (c *toolCheck) example() {
	if c.Example == "" || c.Example == "null" {
		return
	}
	if kindOf(c.Example) != "object" {
		c.fault("example", "must have an object of arguments as its example, as in {id: 1}")
		return
	}
	given := members(c.Example)
	values := valuesByName(given)
	for _, m := range given {
		schema := c.schemas[m.name]
		if !c.known(m.name) && c.input.Values == nil && (!c.Paged || !pagingArgs[m.name]) {
			c.fault("example "+m.name, "has an example with the unknown argument %q; %s", m.name, Suggest(m.name, c.names()))
		} else if fault := misfit(schema, m.value, c.input.Defs); fault != "" {
			c.fault("example "+m.name, "has an example that fails its schema: %q %s", m.name, fault)
		}
	}
	for _, name := range c.input.Required {
		if c.known(name) && values[name] == "" && valueOf(c.fixed, name) == "" {
			c.fault("example", "has an example that fails its schema: add the required argument %q", name)
		}
	}
}

func (c *toolCheck) routes() {
	if len(c.Routes) == 0 {
		c.fault("routes", "has no route; add one, or remove the tool")
	}
	chosenBy := map[string]string{}
	for i, route := range c.Routes {
		at := "routes " + strconv.Itoa(i)
		if !spelledWith(strings.ToLower(route.Method), "-_") || route.Path == "" && route.Web == nil {
			c.fault(at, "has a route with no method or path; write it as {method: GET, path: /orders}")
		}
		for _, name := range c.selectors(route) {
			if !c.known(name) {
				c.fault(at, "hides the required parameter %q of %s with no value; add it to parameters, or add `fixed: {%[1]s: <value>}`", name, route.Key())
			}
		}
		for _, name := range c.removed(i) {
			c.fault("parameters", "hides the required parameter %q with no value; restore it, or add `fixed: {%[1]s: <value>}`", name)
		}
		for _, name := range unplaced(route) {
			c.fault(at, "has nothing to fill {%s} in its path; add `{arg: %[1]s, in: path}` to the route's api.params", name)
		}
		if len(c.Routes) > 1 {
			choice := strings.Join(slices.Sorted(slices.Values(c.selectors(route))), " ")
			if first, clash := chosenBy[choice]; clash {
				c.fault(at, "cannot choose between %s and %s; give one `when: [<an argument that only it takes>]`", first, route.Key())
			}
			chosenBy[choice] = route.Key()
		}
	}
	if len(c.Routes) > 1 {
		c.mergedRoutes()
	}
}

// unedited reports whether a route is as the source last gave it.
func (c *toolCheck) unedited(route int) bool {
	base := c.bases[route]
	return base != nil && fingerprintRoute(c.Routes[route]) == base.route
}

// removed names what the source requires of a route and the user has taken out
// without trace. In an edited route it may only have a new name.
func (c *toolCheck) removed(route int) []string {
	var names []string
	if base := c.bases[route]; base != nil {
		for _, param := range base.params {
			if param.required && !c.known(param.name) && !c.needs(param.name) && c.unedited(route) {
				names = append(names, param.name)
			}
		}
	}
	return names
}

// mergedRoutes finds a route that no call can reach, since a required argument
// always selects another.
func (c *toolCheck) mergedRoutes() {
	routes := c.selectableRoutes()
	for i, route := range routes[:len(routes)-1] {
		if len(route.When) > len(routes[i+1].When) && !slices.ContainsFunc(route.When, func(name string) bool { return !slices.Contains(c.input.Required, name) }) {
			c.fault("parameters required", "never reaches %s, since %s is required and selects %s; make it optional", routes[i+1].Key(), strings.Join(route.When, " and "), route.Key())
			return
		}
	}
}

// unplaced names the placeholders of an API route's path that no parameter fills.
func unplaced(route domain.Route) []string {
	if route.Web != nil {
		return nil
	}
	return slices.DeleteFunc(pathParams(withoutQuery(route.Path)), func(name string) bool {
		return route.API != nil && slices.ContainsFunc(route.API.Params, func(p domain.Param) bool { return p.WireName() == name })
	})
}
