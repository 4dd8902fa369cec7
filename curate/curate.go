// Package curate lets a model design a plan's surface. The model only proposes
// edits that a user could make by hand; code checks them and applies them.
package curate

import (
	"cmp"
	"context"
	"fmt"

	"mcpgen/curate/llm"
	"mcpgen/plan"
)

// DefaultMaxTools is the size of a curated surface unless the plan's options say.
const DefaultMaxTools = 25

// maxOperations is about as many as a model can read and account for at once.
const maxOperations = 1500

// Design replaces the plan's tools with those that the model proposes. Pages is
// the crawled text of a docs source, in which the model may find more endpoints.
// If no proposal passes, the plan is left as it was.
func Design(ctx context.Context, m *llm.Model, p *plan.Plan, pages []string) error {
	if len(p.Tools) > maxOperations {
		return plan.ExitUsage.Errorf("%d tools are more than a model can design from (%d); narrow them with --include-tag or --include-path", len(p.Tools), maxOperations)
	}
	if p.Source.Kind != plan.APIDocs {
		pages = nil
	}
	base := *p
	base.Remember()
	base.Options.Model = m.Name
	limit := cmp.Or(p.Options.MaxTools, DefaultMaxTools)
	material, err := describe(&base, pages)
	if err != nil {
		return err
	}
	var designed *plan.Plan
	err = llm.Propose(ctx, m, fmt.Sprintf(instructions, limit), material, func(proposed *proposal) []string {
		d := newDesign(&base, pages)
		designed = d.apply(proposed, limit)
		return d.faults
	})
	if err == nil {
		*p = *designed
	}
	return err
}
