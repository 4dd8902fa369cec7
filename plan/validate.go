package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcpgen/templates/domain"
)

// Fault is something wrong with a plan. Its message ends with the fix.
type Fault struct {
	// path leads to the faulty value in the file.
	path    []string
	Message string
}

// Faults lists what is wrong with a plan, whoever edited it.
func (p *Plan) Faults() []Fault {
	var faults []Fault
	add := func(err error, path ...string) {
		if err != nil {
			faults = append(faults, Fault{path, err.Error()})
		}
	}
	if slug(p.Name) == "" || slug(p.Name) != p.Name {
		add(fmt.Errorf("the name %q must be small letters, digits and dashes, such as shop", p.Name), "name")
	}
	if !strings.HasPrefix(p.BaseURL, "/") {
		add(checkBaseURL("base_url", p.BaseURL), "base_url")
	}
	for i, origin := range p.Origins {
		add(checkBaseURL("an origin", origin), "origins", strconv.Itoa(i))
	}
	add(p.Options.Check(), "options")
	unwanted := set{}
	for i, d := range p.Dropped {
		if d.By == "" {
			unwanted[p.operationID(d.Key(), d.Name)] = true
		}
		if strings.TrimSpace(d.Reason) == "" {
			add(fmt.Errorf("%s is dropped with no reason; add `reason:`", d.Key()), "dropped", strconv.Itoa(i))
		}
	}
	tools := p.listed()
	if len(tools) > maxOperations {
		add(fmt.Errorf("the plan has more than the limit of %d operations; split it with --include-tag or --include-path", maxOperations), "tools")
		return faults
	}
	names := make(set, len(tools))
	for i, floor := range p.floors(tools) {
		c := toolCheck{Tool: &tools[i], index: i, floor: floor, fixed: members(tools[i].Fixed), faults: &faults}
		if c.input = c.Input; c.input == nil {
			c.input = &Schema{}
		}
		if names[c.Name] {
			c.fault("name", "is a duplicate name; rename one of the two tools")
		}
		names[c.Name] = true
		for _, route := range c.Routes {
			if c.Drop == "" && unwanted[p.operationID(route.Key(), c.Name)] {
				c.fault("name", "exposes %s, which is also under dropped; remove one of the two", route.Key())
			}
		}
		for _, check := range toolChecks {
			check(&c)
		}
	}
	return faults
}

// operationID tells operations apart. A site's tools can share one page.
func (p *Plan) operationID(key, name string) string {
	if p.Source.Kind == UI {
		return key + " " + name
	}
	return key
}

// floors gives the risk that the rules give each tool. It rests on what the
// source said, so that a new name cannot lower it.
func (p *Plan) floors(tools []Tool) []verdict {
	floors := make([]verdict, len(tools))
	from := origins(routesOf(tools), p.Seen)
	for i := range tools {
		for _, route := range tools[i].Routes {
			alone := Tool{Name: tools[i].Name, Scopes: tools[i].Scopes, Routes: []domain.Route{route}}
			var v verdict
			if j := from[0]; j >= 0 && p.Seen[j].key == route.Key() {
				v = verdict{p.Seen[j].risk, tools[i].RiskReason}
			} else {
				v = classify(&alone, p.Source.Kind)
				if j >= 0 && Rank(p.Seen[j].risk) > Rank(v.risk) {
					v = verdict{p.Seen[j].risk, tools[i].RiskReason}
				}
			}
			if from = from[1:]; floors[i].risk == "" || Rank(v.risk) > Rank(floors[i].risk) {
				floors[i] = v
			}
		}
	}
	return floors
}

// toolCheck is one tool under validation.
type toolCheck struct {
	*Tool
	index  int
	floor  verdict
	input  *Schema
	fixed  []member
	faults *[]Fault
}

var toolChecks = []func(*toolCheck){
	(*toolCheck).naming, (*toolCheck).risk, (*toolCheck).parameters, (*toolCheck).fixedValues, (*toolCheck).example, (*toolCheck).routes,
}

// fault records a fault at a path within the tool, whose steps a space divides.
func (c *toolCheck) fault(path, format string, args ...any) {
	*c.faults = append(*c.faults, Fault{
		append([]string{"tools", strconv.Itoa(c.index)}, strings.Fields(path)...),
		fmt.Sprintf("tool %q ", OneLine(c.Name, 80)) + fmt.Sprintf(format, args...),
	})
}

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
		c.fault("drop", "needs a reason after drop, as in `drop: not needed`; remove the line to keep the tool")
	}
}

func (c *toolCheck) risk() {
	_, flag := booleans[strings.ToLower(c.RiskOverride)]
	switch {
	case !slices.Contains(risks, c.Risk):
		c.fault("risk", "needs a risk: one of %s", strings.Join(texts(risks), ", "))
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
	return c.input.Properties.Get(name) != nil || valueOf(c.fixed, name) != ""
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
		schema := c.input.Properties.Get(m.name)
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
	for _, m := range given {
		schema := c.input.Properties.Get(m.name)
		if !c.known(m.name) && c.input.Values == nil && (!c.Paged || !pagingArgs[m.name]) {
			c.fault("example "+m.name, "has an example with the unknown argument %q; %s", m.name, Suggest(m.name, c.names()))
		} else if fault := misfit(schema, m.value, c.input.Defs); fault != "" {
			c.fault("example "+m.name, "has an example that fails its schema: %q %s", m.name, fault)
		}
	}
	for _, name := range c.input.Required {
		if c.known(name) && valueOf(given, name) == "" && valueOf(c.fixed, name) == "" {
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
		for _, name := range selectors(route, c.fixed) {
			if !c.known(name) {
				c.fault(at, "hides the required parameter %q of %s with no value; add it to parameters, or add `fixed: {%[1]s: <value>}`", name, route.Key())
			}
		}
		for _, name := range unplaced(route) {
			c.fault(at, "has nothing to fill {%s} in its path; add `{arg: %[1]s, in: path}` to the route's api.params", name)
		}
		if len(c.Routes) > 1 {
			choice := strings.Join(slices.Sorted(slices.Values(selectors(route, c.fixed))), " ")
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
