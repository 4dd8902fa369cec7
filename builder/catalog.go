package builder

import (
	"cmp"
	"context"

	"mcpgen/apimode/openapi/trim"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// catalog is a spec's operations, with what hosting would make of each.
type catalog struct {
	document
	spec       *trim.Spec
	plan       *plan.Plan
	operations []operation
}

type operation struct {
	Key     string      `json:"key"`
	Summary string      `json:"summary,omitempty"`
	Tags    []string    `json:"tags,omitempty"`
	Risk    domain.Risk `json:"risk,omitempty"`
	// Dropped says why the operation would be no tool under any profile.
	Dropped string `json:"dropped,omitempty"`
}

const maxSummary = 160

func (b *Builder) catalog(ctx context.Context, address string) (*catalog, error) {
	d, spec, err := b.fetchSpec(ctx, address)
	if err != nil {
		return nil, err
	}
	c := &catalog{document: d, spec: spec, operations: []operation{}}
	if c.plan, err = b.planOf(ctx, d, plan.Options{Mode: plan.OpenAPI, Profile: plan.Full}, b.settings()); err != nil {
		return nil, err
	}
	risks, reasons := map[string]domain.Risk{}, map[string]string{}
	for _, tool := range c.plan.Tools {
		risks[tool.Routes[0].Key()] = tool.Risk
	}
	for _, dropped := range c.plan.Dropped {
		reasons[dropped.Key()] = dropped.Reason
	}
	for _, op := range c.spec.Operations {
		c.operations = append(c.operations, operation{op.Key(), shorten(op.Summary), op.Tags, risks[op.Key()], reasons[op.Key()]})
	}
	return c, nil
}

func shorten(text string) string { return plan.OneLine(text, maxSummary) }

// matching gives the keys of the operations that pass a filter.
func matching(spec *trim.Spec, filter plan.Filter) (map[string]bool, error) {
	// Here an operation need only exist: it does not have to make a usable tool.
	everything := plan.Plan{}
	for _, op := range spec.Operations {
		everything.Tools = append(everything.Tools, plan.Tool{Tags: op.Tags, Routes: []domain.Route{{Method: op.Method, Path: op.Path}}})
	}
	matcher, err := filter.Matcher()
	if err = cmp.Or(err, filter.CheckAgainst(&everything)); err != nil {
		return nil, explain(err)
	}
	keys := map[string]bool{}
	for _, op := range spec.Operations {
		if matcher.Refuses(op.Method, op.Path, op.Tags) == "" {
			keys[op.Key()] = true
		}
	}
	return keys, nil
}
