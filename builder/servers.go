package builder

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"mcpgen/builder/store"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// serverView is a hosted server as callers see it.
type serverView struct {
	ID           string       `json:"id"`
	Name         string       `json:"name"`
	Description  string       `json:"description,omitempty"`
	Tags         []string     `json:"tags,omitempty"`
	GatewayURL   string       `json:"gateway_url"`
	ToolCount    int          `json:"tool_count"`
	DroppedCount int          `json:"dropped_count"`
	ParseStatus  string       `json:"parse_status"`
	SpecURL      string       `json:"spec_url"`
	Uploaded     bool         `json:"uploaded,omitempty"`
	Kind         plan.Kind    `json:"kind"`
	BaseURL      string       `json:"base_url"`
	Profile      plan.Profile `json:"profile"`
	ToolFilter   plan.Filter  `json:"tool_filter,omitzero"`
	AuthProvider string       `json:"auth_provider"`
	Revision     int64        `json:"revision"`
	CreatedAt    time.Time    `json:"created_at"`
	UpdatedAt    time.Time    `json:"updated_at"`

	// The rest describes a change, and comes only in its reply.
	AddedCount   int      `json:"added_count,omitempty"`
	RemovedCount int      `json:"removed_count,omitempty"`
	AddedTools   []string `json:"added_tools,omitempty"`
	RemovedTools []string `json:"removed_tools,omitempty"`
	Notes        []string `json:"notes,omitempty"`
}

func (b *Builder) view(s store.Server) *serverView {
	status := "success"
	if s.Partial {
		status = "partial"
	}
	return &serverView{
		ID: s.ID, Name: s.Name, Description: s.Description, Tags: s.Tags,
		GatewayURL: b.config.URL + strings.Replace(gatewayPath, "{id}", s.ID, 1),
		ToolCount:  s.ToolCount, DroppedCount: s.DroppedCount, ParseStatus: status,
		SpecURL: s.URL, Uploaded: s.Uploaded, Kind: s.Kind, BaseURL: s.BaseURL,
		Profile: cmp.Or(s.Options.Profile, plan.ReadOnly), ToolFilter: s.Options.Filter,
		AuthProvider: cmp.Or(s.AuthProvider, noAuth),
		Revision:     s.Revision, CreatedAt: s.Created, UpdatedAt: s.Updated,
	}
}

type serverArgs struct {
	ID    string   `json:"id"`
	Query string   `json:"query"`
	Tags  []string `json:"tags"`
	window
}

type serverList struct {
	Servers []*serverView `json:"servers"`
	rest
}

func (b *Builder) listServers(ctx context.Context, args serverArgs) (*serverList, error) {
	servers, err := b.store.List(ctx, tenant(ctx))
	if err != nil {
		return nil, b.stored(err)
	}
	var views []*serverView
	for _, s := range servers {
		lacks := func(tag string) bool { return !slices.Contains(s.Tags, tag) }
		if strings.Contains(strings.ToLower(s.Name+" "+s.Description), strings.ToLower(args.Query)) && !slices.ContainsFunc(args.Tags, lacks) {
			views = append(views, b.view(s))
		}
	}
	list := &serverList{}
	list.Servers, list.rest = cut(views, args.window, 50)
	return list, nil
}

func (b *Builder) getServer(ctx context.Context, args serverArgs) (*serverView, error) {
	server, err := b.store.Get(ctx, tenant(ctx), args.ID)
	if err != nil {
		return nil, b.stored(err)
	}
	return b.view(server), nil
}

type deletion struct {
	ID      string `json:"id"`
	Deleted bool   `json:"deleted"`
}

func (b *Builder) deleteServer(ctx context.Context, args serverArgs) (*deletion, error) {
	if err := b.store.Delete(ctx, tenant(ctx), args.ID); err != nil {
		return nil, b.stored(err)
	}
	b.live.forget(tenant(ctx), args.ID)
	return &deletion{args.ID, true}, nil
}

type toolView struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Risk        domain.Risk `json:"risk"`
	Key         string      `json:"key"`
}

type toolList struct {
	ToolCount int        `json:"tool_count"`
	Tools     []toolView `json:"tools"`
	rest
	// Dropped counts the operations that are not tools, by reason.
	Dropped map[string]int `json:"dropped,omitempty"`
}

func (b *Builder) listTools(ctx context.Context, args serverArgs) (*toolList, error) {
	_, packed, err := b.store.Load(ctx, tenant(ctx), args.ID)
	if err != nil {
		return nil, b.stored(err)
	}
	p, err := packed.Plan()
	if err != nil {
		return nil, err
	}
	list := &toolList{ToolCount: len(p.Tools), Dropped: map[string]int{}}
	var views []toolView
	for _, tool := range p.Tools {
		views = append(views, toolView{tool.Name, shorten(tool.Description), tool.Risk, tool.Routes[0].Key()})
	}
	list.Tools, list.rest = cut(views, args.window, 100)
	for _, dropped := range p.Dropped {
		if dropped.By == plan.ByProfile {
			dropped.Reason = "needs profile " + string(plan.ProfileFor(dropped.Risk))
		}
		list.Dropped[dropped.Reason]++
	}
	return list, nil
}
