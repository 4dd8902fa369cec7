package plan

import (
	"fmt"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// toolMerge brings one tool up to date. Each part follows the source only if
// the user has left it as it was seen.
type toolMerge struct {
	tool *Tool
	// input is a copy of the tool's, as drafts share their schemas.
	input Schema
	// wanted are the parameters that some route takes, and dead those that one lost.
	wanted, dead set
	lostRoutes   []int
	// notes explain the current route's change.
	notes   []string
	changed bool
}

func newToolMerge(t *Tool) *toolMerge {
	m := &toolMerge{tool: t, input: Schema{Type: Types{"object"}}, wanted: set{}, dead: set{}}
	if t.Input != nil {
		m.input = *t.Input
	}
	m.input.Properties, m.input.Required = slices.Clone(m.input.Properties), slices.Clone(m.input.Required)
	t.Routes = slices.Clone(t.Routes)
	return m
}

func (m *toolMerge) note(format string, args ...any) {
	m.notes, m.changed = append(m.notes, fmt.Sprintf(format, args...)), true
}

// wasEdited reports whether removing a tool would lose any of the user's work.
func wasEdited(t *Tool, base *Sighting) bool {
	now := sightings([]Tool{*t})[0]
	return len(t.Routes) > 1 || t.Fixed != "" || t.Drop != "" || t.RiskOverride != "" || t.Pinned && t.Routes[0].Web == nil ||
		now.name != base.name || now.risk != base.risk || now.description != base.description ||
		now.example != base.example || now.route != base.route || !slices.Equal(now.params, base.params)
}

func (m *toolMerge) mergeRoute(i int, base, now *Sighting, fresh routeUse) []Change {
	t := m.tool
	m.notes = nil
	m.mergeParams(base, now, fresh.tool.Input)
	if base.route != now.route {
		m.replaceRoute(&t.Routes[i], base, now, fresh)
	}
	if base.summary != now.summary && base.summary != "" {
		m.note("its description changed")
	}
	if fingerprint(t.Description) == base.description {
		t.Description = fresh.tool.Description
	}
	if len(t.Routes) == 1 {
		if fingerprintJSON(t.Example) == base.example {
			t.Example = fresh.tool.Example
		}
		t.From, t.Scopes = fresh.tool.From, fresh.tool.Scopes
	}
	var changes []Change
	if detail := m.mergeRisk(base, now, fresh.tool); detail != "" {
		changes = append(changes, Change{Riskier, now.key, t.Name, detail})
	}
	if len(m.notes) > 0 {
		changes = append(changes, Change{Changed, now.key, t.Name, strings.Join(m.notes, "; ")})
	}
	return changes
}

// mergeRisk describes a rise in risk, or gives "".
func (m *toolMerge) mergeRisk(base, now *Sighting, fresh *Tool) string {
	t := m.tool
	if Rank(now.risk) <= Rank(base.risk) {
		if now.risk != base.risk && t.Risk == base.risk && len(t.Routes) == 1 && base.summary != "" {
			t.Risk, t.RiskReason = now.risk, fresh.RiskReason
			m.note("it was %s, and is now %s", base.risk, now.risk)
		}
		return ""
	}
	if base.summary == "" && t.RiskOverride != "" {
		return "" // the base is the user's own risk, not an earlier one of the source
	}
	detail := fmt.Sprintf("it was %s, and is now %s, as %s", base.risk, now.risk, because(fresh.RiskReason))
	if Rank(t.Risk) < Rank(now.risk) {
		if t.RiskOverride != "" {
			detail += fmt.Sprintf("; the override (%s) was for the old risk, and lapses", t.RiskOverride)
		}
		t.Risk, t.RiskReason, t.RiskOverride = now.risk, fresh.RiskReason, ""
	}
	return detail
}

func (m *toolMerge) mergeParams(base, now *Sighting, fresh *Schema) {
	before, after := base.paramsByName(), now.paramsByName()
	for _, was := range base.params {
		if _, stays := after[was.name]; !stays {
			m.dead[was.name] = true
			m.note("parameter %s is gone", was.name)
		}
	}
	for _, is := range now.params {
		m.wanted[is.name] = true
		was, known := before[is.name]
		switch {
		case was == is:
		case is.name == defsParam:
			m.addDefs(fresh.Defs)
			m.note("its shared definitions changed")
		case !known:
			m.addParam(is, fresh)
			m.note("%s %s is new", map[bool]string{true: "required parameter", false: "parameter"}[is.required], is.name)
		default:
			m.changeParam(was, is, fresh)
		}
	}
}

func (m *toolMerge) addDefs(defs Properties) {
	others := slices.DeleteFunc(slices.Clone(m.input.Defs), func(p Property) bool { return defs.Get(p.Name) != nil })
	m.input.Defs = slices.Concat(defs, others)
}

func (m *toolMerge) addParam(is paramSighting, fresh *Schema) {
	if m.input.Properties.Get(is.name) == nil {
		m.input.Properties = append(m.input.Properties, Property{is.name, fresh.Properties.Get(is.name)})
	}
	// What one of several routes requires is not required of every call.
	if is.required && len(m.tool.Routes) == 1 && !slices.Contains(m.input.Required, is.name) {
		m.input.Required = append(m.input.Required, is.name)
	}
}

func (m *toolMerge) changeParam(was, is paramSighting, fresh *Schema) {
	switch {
	case is.required && !was.required:
		m.addParam(is, fresh)
		m.note("parameter %s is now required", is.name)
	case was.required && !is.required:
		m.input.Required = slices.DeleteFunc(m.input.Required, func(name string) bool { return name == is.name })
		m.note("parameter %s is now optional", is.name)
	}
	if was.words == is.words && was.rules == is.rules {
		return
	}
	remark := ""
	if i := slices.IndexFunc(m.input.Properties, func(p Property) bool { return p.Name == is.name }); i >= 0 {
		merged, source := *m.input.Properties[i].Schema, fresh.Properties.Get(is.name)
		mine, words := sightParam(is.name, &merged, false), merged.Description
		if mine.words == was.words {
			words = source.Description
		}
		if mine.rules == was.rules {
			merged = *source
		} else if was.rules != is.rules && mine.rules != is.rules {
			remark = " (your edit of its schema stays; compare the two)"
		}
		merged.Description = words
		m.input.Properties[i].Schema = &merged
	}
	m.note("parameter %s changed%s", is.name, remark)
}

func (m *toolMerge) replaceRoute(route *domain.Route, base, now *Sighting, fresh routeUse) {
	if base.key != now.key {
		m.note("it was at %s", base.key)
	} else if len(m.notes) == 0 {
		m.note("the way to call it changed")
	}
	if mine := fingerprintRoute(*route); mine == base.route || mine == now.route {
		when := route.When
		if *route = *fresh.route; len(route.When) == 0 {
			route.When = when
		}
		m.tool.Paged = fresh.tool.Paged || m.tool.Paged && len(m.tool.Routes) > 1
		return
	}
	m.note("your edit of its route stays; compare the two")
	if route.API == nil || fresh.route.API == nil {
		return
	}
	api, before, after := *route.API, base.paramsByName(), now.paramsByName()
	api.Params = slices.DeleteFunc(slices.Clone(api.Params), func(p domain.Param) bool {
		_, was := before[p.WireName()]
		_, is := after[p.WireName()]
		return was && !is
	})
	for _, param := range fresh.route.API.Params {
		was, known := before[param.Arg]
		is := after[param.Arg]
		if (!known || is.required && !was.required) && !slices.ContainsFunc(api.Params, func(p domain.Param) bool { return p.WireName() == param.WireName() }) {
			api.Params = append(api.Params, param)
		}
	}
	route.API = &api
}

func (m *toolMerge) loseRoute(i int, base *Sighting) {
	m.lostRoutes, m.changed = append(m.lostRoutes, i), true
	for _, param := range base.params {
		m.dead[param.name] = true
	}
}

func (m *toolMerge) addRoute(now *Sighting, fresh routeUse) {
	m.tool.Routes = append(m.tool.Routes, *fresh.route)
	m.mergeParams(&Sighting{}, now, fresh.tool.Input)
	m.mergeRisk(&Sighting{risk: m.tool.Risk, summary: now.summary}, now, fresh.tool)
	m.changed = true
}

// finish removes what no route takes any more, and makes the example fit.
func (m *toolMerge) finish() {
	t := m.tool
	if m.changed {
		dead := func(name string) bool { return m.dead[name] && !m.wanted[name] }
		for _, i := range slices.Backward(m.lostRoutes) {
			t.Routes = slices.Delete(t.Routes, i, i+1)
		}
		for i := range t.Routes {
			t.Routes[i].When = slices.DeleteFunc(slices.Clone(t.Routes[i].When), dead)
		}
		m.input.Properties = slices.DeleteFunc(m.input.Properties, func(p Property) bool { return dead(p.Name) })
		m.input.Required = slices.DeleteFunc(m.input.Required, dead)
		if len(t.Routes) == 1 && len(m.lostRoutes) > 0 {
			m.input.Required = appendMissing(m.input.Required, pathArgs(t.Routes[0])...)
		}
		t.Fixed = object(slices.DeleteFunc(members(t.Fixed), func(fixed member) bool { return dead(fixed.name) }))
		t.Input = &m.input
	}
	var faults []Fault
	check := toolCheck{Tool: t, input: &m.input, schemas: m.input.Properties.byName(), fixed: members(t.Fixed), faults: &faults}
	if check.example(); len(faults) > 0 {
		t.FitExample()
	}
}

func appendMissing(list []string, names ...string) []string {
	for _, name := range names {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}
