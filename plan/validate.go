package plan

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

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
	if strings.TrimSpace(p.Name) == "" || strings.ContainsFunc(p.Name, unicode.IsControl) {
		add(errors.New("the server needs a name on one line, such as `name: shop`"), "name")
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
	for i, bases := range p.bases(tools) {
		c := toolCheck{Tool: &tools[i], index: i, bases: bases, floor: p.floor(&tools[i], bases), fixed: members(tools[i].Fixed), faults: &faults}
		if c.input = c.Input; c.input == nil {
			c.input = &Schema{}
		}
		c.schemas = c.input.Properties.byName()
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

// bases gives, for each route of each tool, the sighting that it came from or nil.
func (p *Plan) bases(tools []Tool) [][]*Sighting {
	from := origins(routesOf(tools), p.Seen)
	all := make([]*Sighting, len(from))
	for i, j := range from {
		if j >= 0 {
			all[i] = &p.Seen[j]
		}
	}
	bases := make([][]*Sighting, len(tools))
	for i := range tools {
		bases[i], all = all[:len(tools[i].Routes)], all[len(tools[i].Routes):]
	}
	return bases
}

// floor gives the risk that the rules give a tool. It rests on what the source
// said, so that a new name cannot lower it.
func (p *Plan) floor(t *Tool, bases []*Sighting) verdict {
	highest := verdict{risk: domain.Read}
	raise := func(v verdict) {
		if Rank(v.risk) > Rank(highest.risk) {
			highest = v
		}
	}
	for i, base := range bases {
		if base != nil {
			raise(verdict{base.risk, t.RiskReason})
		}
		if base == nil || base.key != t.Routes[i].Key() {
			raise(classify(&Tool{Name: t.Name, Scopes: t.Scopes, Routes: t.Routes[i : i+1]}, p.Source.Kind))
		}
	}
	return highest
}
