package builder

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"mcpgen/builder/store"
	"mcpgen/plan"
)

// buildArgs are the arguments of every tool that makes or changes a server.
// One that is nil was not given, and leaves its setting as it is.
type buildArgs struct {
	ID           string        `json:"id"`
	URL          string        `json:"url"`
	SpecURL      string        `json:"spec_url"`
	SpecText     string        `json:"spec_text"`
	Mode         plan.Kind     `json:"mode"`
	MaxPages     int           `json:"max_pages"`
	Name         *string       `json:"name"`
	Description  *string       `json:"description"`
	Tags         *[]string     `json:"tags"`
	Profile      *plan.Profile `json:"profile"`
	BaseURL      *string       `json:"base_url"`
	AuthProvider *string       `json:"auth_provider"`
	ToolFilter   filterArg     `json:"tool_filter"`
}

func (args buildArgs) applyTo(d *store.Details) (err error) {
	set(&d.Name, args.Name)
	set(&d.Description, args.Description)
	set(&d.Tags, args.Tags)
	set(&d.AuthProvider, args.AuthProvider)
	set(&d.Options.Profile, args.Profile)
	set(&d.Options.BaseURL, args.BaseURL)
	d.Name, d.AuthProvider = strings.TrimSpace(d.Name), strings.ToLower(strings.TrimSpace(d.AuthProvider))
	if args.ToolFilter != nil {
		if d.Options.Filter, err = args.ToolFilter.strict(); err != nil {
			return err
		}
	}
	if err := d.Options.Check(); err != nil {
		return explain(err)
	}
	return nil
}

func set[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

// A reader gives a server's new content. It may record where that came from.
type reader func(server *store.Server, old store.Content) (store.Content, error)

func (b *Builder) createFromSpec(ctx context.Context, args buildArgs) (*serverView, error) {
	return b.create(ctx, args, store.Details{URL: args.SpecURL, Options: plan.Options{Mode: plan.OpenAPI}})
}

func (b *Builder) createFromSite(ctx context.Context, args buildArgs) (*serverView, error) {
	u, err := webURL("url", cmp.Or(args.URL, args.SpecURL))
	if err != nil {
		return nil, err
	}
	return b.create(ctx, args, store.Details{URL: u.String(), Options: plan.Options{Mode: args.Mode, MaxPages: args.MaxPages}})
}

func (b *Builder) update(ctx context.Context, args buildArgs) (*serverView, error) {
	return b.change(ctx, args, func(server *store.Server, old store.Content) (store.Content, error) {
		signsInAnew := args.AuthProvider != nil && server.Kind == plan.UI
		switch {
		case args.Profile == nil && args.BaseURL == nil && args.ToolFilter == nil && !signsInAnew:
			return old, nil
		case len(old.Spec) > 0:
			return b.readSpec(ctx, server, old.Spec)
		}
		return b.readSource(ctx, server)
	})
}

func (b *Builder) refresh(ctx context.Context, args buildArgs) (*serverView, error) {
	return b.change(ctx, args, func(server *store.Server, old store.Content) (store.Content, error) {
		if server.Uploaded {
			return old, invalid("this server's spec was given as text, which a refresh would lose; to replace it, use reupload_openapi_spec_from_url")
		}
		return b.readSource(ctx, server)
	})
}

func (b *Builder) reuploadURL(ctx context.Context, args buildArgs) (*serverView, error) {
	return b.change(ctx, args, func(server *store.Server, _ store.Content) (store.Content, error) {
		server.URL, server.Redacted, server.Uploaded, server.Options.Mode = args.SpecURL, false, false, plan.OpenAPI
		return b.readSource(ctx, server)
	})
}

func (b *Builder) reuploadText(ctx context.Context, args buildArgs) (*serverView, error) {
	return b.change(ctx, args, func(server *store.Server, _ store.Content) (store.Content, error) {
		server.Uploaded, server.Options.Mode = true, plan.OpenAPI
		return b.readSpec(ctx, server, []byte(args.SpecText))
	})
}

func (b *Builder) create(ctx context.Context, args buildArgs, details store.Details) (*serverView, error) {
	server := store.Server{Owner: tenant(ctx), Details: details}
	if err := cmp.Or(args.applyTo(&server.Details), b.checkProvider(&server)); err != nil {
		return nil, err
	}
	content, err := b.readSource(ctx, &server)
	if err != nil {
		return nil, err
	}
	if err := b.prove(&server, content.Plan); err != nil {
		return nil, err
	}
	if err := b.store.Create(ctx, &server, content); err != nil {
		return nil, b.stored(err)
	}
	return b.outcome(server, content.Plan), nil
}

// change stores a new revision only once it is known to start. Every replica
// serves it from the next request on.
func (b *Builder) change(ctx context.Context, args buildArgs, read reader) (*serverView, error) {
	server, packed, err := b.store.Load(ctx, tenant(ctx), args.ID)
	if err != nil {
		return nil, b.stored(err)
	}
	oldPlan, planErr := packed.Plan()
	oldSpec, specErr := packed.Spec()
	if err := cmp.Or(planErr, specErr, args.applyTo(&server.Details), b.checkProvider(&server)); err != nil {
		return nil, err
	}
	content, err := read(&server, store.Content{Plan: oldPlan, Spec: oldSpec})
	if err != nil {
		return nil, err
	}
	if to := origin(content.Plan.BaseURL); server.AuthProvider == passthrough && args.AuthProvider == nil && to != origin(oldPlan.BaseURL) {
		return nil, invalid(`callers' credentials would now go to %s; if they should, repeat the call with auth_provider "passthrough"`, to)
	}
	if err := b.prove(&server, content.Plan); err != nil {
		return nil, err
	}
	if err := b.store.Update(ctx, &server, content); err != nil {
		return nil, b.stored(err)
	}
	view := b.outcome(server, content.Plan)
	view.AddedTools, view.AddedCount = toolsOnlyIn(content.Plan, oldPlan)
	view.RemovedTools, view.RemovedCount = toolsOnlyIn(oldPlan, content.Plan)
	return view, nil
}

func (b *Builder) outcome(server store.Server, p *plan.Plan) *serverView {
	view := b.view(server)
	view.Notes = notes(p)
	if count := withheld(p); count > 0 {
		view.Notes = append(view.Notes, fmt.Sprintf("profile %s leaves out %d of the chosen operations; list_openapi_mcp_server_tools says which profile has them", view.Profile, count))
	}
	if server.AuthProvider == "" && needsAuth(p) {
		view.Notes = append(view.Notes, "the API asks for credentials and none are sent; to send some, update auth_provider to one of "+
			strings.Join(b.providers(server.Owner)[1:], ", "))
	}
	if b.config.Shared() {
		view.Notes = append(view.Notes, "connect to gateway_url with the key that you use for this builder")
	}
	return view
}

// namesShown bounds the names of changed tools in a reply.
const namesShown = 50

func toolsOnlyIn(p, other *plan.Plan) (first []string, count int) {
	known := map[string]bool{}
	for _, tool := range other.Tools {
		known[tool.Name] = true
	}
	var names []string
	for _, tool := range p.Tools {
		if !known[tool.Name] {
			names = append(names, tool.Name)
		}
	}
	return names[:min(len(names), namesShown)], len(names)
}
