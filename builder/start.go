package builder

import (
	"cmp"
	"context"
	"slices"

	"mcpgen/builder/store"
	"mcpgen/host"
	"mcpgen/plan"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// prove checks that a plan may be hosted and does start, and records its outcome.
func (b *Builder) prove(server *store.Server, p *plan.Plan) error {
	if err := b.checkCap(p); err != nil {
		return err
	}
	if len(p.Tools) == 0 {
		return invalid("no operation is left to host; widen profile or tool_filter")
	}
	if _, err := webURL("", p.BaseURL); err != nil {
		return invalid("the source does not say where its API is; give base_url")
	}
	server.Name, server.Kind, server.BaseURL = cmp.Or(server.Name, p.Name), p.Source.Kind, p.BaseURL
	server.ToolCount, server.DroppedCount = len(p.Tools), len(p.Dropped)
	server.Partial = slices.ContainsFunc(p.Dropped, func(d plan.Dropped) bool { return d.By == plan.BySource })
	trial, err := b.start(server, p)
	if err != nil {
		return err
	}
	return trial.Close()
}

// checkCap counts the operations that pass the filter, whatever the profile.
func (b *Builder) checkCap(p *plan.Plan) error {
	count := len(p.Tools) + withheld(p)
	if limit := b.config.MaxOperations; limit > 0 && count > limit {
		return invalid("%d operations pass the filter, and this builder's cap is %d; narrow tool_filter", count, limit)
	}
	return nil
}

// withheld counts the operations that pass the filter, and that the profile leaves out.
func withheld(p *plan.Plan) (count int) {
	for _, dropped := range p.Dropped {
		if dropped.By == plan.ByProfile {
			count++
		}
	}
	return count
}

// startStored starts the newest revision of a server.
func (b *Builder) startStored(ctx context.Context, wanted store.Server) (*app.App, error) {
	server, packed, err := b.store.Load(ctx, wanted.Owner, wanted.ID)
	if err != nil {
		return nil, err
	}
	p, err := packed.Plan()
	if err != nil {
		return nil, explain(err)
	}
	return b.start(&server, p)
}

func (b *Builder) start(server *store.Server, p *plan.Plan) (*app.App, error) {
	service, err := p.Service()
	if err != nil {
		return nil, explain(err)
	}
	service.Name, service.Description = server.Name, cmp.Or(server.Description, service.Description)
	// Only the operator may loosen approval, whatever a fetched plan says.
	service.Approval = domain.ApprovalElicit
	settings := b.settings()
	settings.SealKey += server.ID // one server's cursors and approvals are no good on another
	if err := b.lend(server, service, &settings); err != nil {
		return nil, err
	}
	running, err := host.New(service, settings, respelling)
	if err != nil {
		return nil, explain(err)
	}
	return running, nil
}
