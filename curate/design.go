package curate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// proposal is all that a model can say. It has no way to write a route of an
// existing operation, a risk override, or Go.
type proposal struct {
	Tools   []proposedTool `json:"tools"`
	Dropped []struct {
		Operations []string `json:"operations"`
		Reason     string   `json:"reason"`
	} `json:"dropped"`
	Added []addedTool `json:"added"`
}

type proposedTool struct {
	Name        string              `json:"name"`
	Description string              `json:"description"`
	Operations  []string            `json:"operations"`
	When        map[string][]string `json:"when"`
	Risk        domain.Risk         `json:"risk"`
	Omit        []string            `json:"omit"`
	Fixed       domain.Args         `json:"fixed"`
	Reword      map[string]string   `json:"reword"`
	Example     domain.JSON         `json:"example"`
}

// design is one proposal under test.
type design struct {
	base  *plan.Plan
	pages []string
	// free holds the operations that the proposal has not yet accounted for.
	free   map[string]*plan.Tool
	faults []string
}

func newDesign(base *plan.Plan, pages []string) *design {
	d := &design{base: base, pages: pages, free: map[string]*plan.Tool{}}
	for i := range base.Tools {
		d.free[base.Tools[i].Name] = &base.Tools[i]
	}
	return d
}

func (d *design) fault(format string, args ...any) {
	d.faults = append(d.faults, fmt.Sprintf(format, args...))
}

// apply gives the plan that a proposal makes. It is good only if there is no fault.
func (d *design) apply(proposed *proposal, limit int) *plan.Plan {
	p := *d.base
	p.Tools, p.Dropped = nil, slices.Clone(p.Dropped)
	for _, tool := range proposed.Tools {
		if parts := d.take(tool.Operations); len(parts) > 0 {
			p.Tools = append(p.Tools, d.build(tool, parts))
		} else {
			d.fault("tool %q has no operation", tool.Name)
		}
	}
	for _, group := range proposed.Dropped {
		for _, t := range d.take(group.Operations) {
			p.Dropped = append(p.Dropped, t.Dropped(plan.ByModel, plan.OneLine(group.Reason, 300))...)
		}
	}
	for _, added := range proposed.Added {
		d.add(&p, added)
	}
	if missing := slices.Sorted(maps.Keys(d.free)); len(missing) > 0 {
		d.fault("these operations are in no tool and not dropped: %s", strings.Join(missing, ", "))
	}
	if len(p.Tools) > limit || len(p.Tools) == 0 {
		d.fault("there are %d tools, and there must be from 1 to %d", len(p.Tools), limit)
	}
	for _, fault := range p.Faults() {
		d.fault("%s", fault.Message)
	}
	return &p
}

// take accounts for operations, each of which may be used once.
func (d *design) take(ids []string) []plan.Tool {
	var parts []plan.Tool
	for _, id := range ids {
		if t := d.free[id]; t != nil {
			parts = append(parts, *t)
			delete(d.free, id)
		} else {
			d.fault("the operation %q does not exist, or is used twice", id)
		}
	}
	return parts
}

func (d *design) build(proposed proposedTool, parts []plan.Tool) plan.Tool {
	t, err := plan.Merge(parts, proposed.When)
	if err != nil {
		d.fault("tool %q %v", proposed.Name, err)
	}
	t.Name, t.Description = proposed.Name, strings.TrimSpace(proposed.Description)
	switch risk := cmp.Or(proposed.Risk, t.Risk); {
	case plan.Rank(risk) < plan.Rank(t.Risk):
		d.fault("tool %q lowers the risk from %s to %s", t.Name, t.Risk, risk)
	case plan.Rank(risk) > plan.Rank(t.Risk):
		t.Risk, t.RiskReason = risk, "a model raised it"
	}
	for _, name := range slices.Concat(proposed.Omit, slices.Sorted(maps.Keys(proposed.Reword)), slices.Sorted(maps.Keys(proposed.Fixed))) {
		if t.VisibleInput().Properties.Get(name) == nil {
			d.fault("tool %q has no parameter %q", t.Name, name)
		}
	}
	for _, name := range proposed.Omit {
		if slices.Contains(t.Input.Required, name) && proposed.Fixed[name] == "" {
			d.fault("tool %q omits the required parameter %q", t.Name, name)
		}
	}
	t.Input.Properties = slices.DeleteFunc(t.Input.Properties, func(p plan.Property) bool {
		return slices.Contains(proposed.Omit, p.Name) && proposed.Fixed[p.Name] == ""
	})
	for i, property := range t.Input.Properties {
		if words := proposed.Reword[property.Name]; words != "" {
			reworded := *property.Schema
			reworded.Description = words
			t.Input.Properties[i].Schema = &reworded
		}
	}
	for _, name := range slices.Sorted(maps.Keys(proposed.Fixed)) {
		t.Fix(name, proposed.Fixed[name])
	}
	if t.FitExample(); proposed.Example != "" && proposed.Example != "null" {
		t.Example = proposed.Example
	}
	return t
}
