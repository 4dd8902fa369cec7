package builder

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"mcpgen/crawl"
	"mcpgen/plan"
	"mcpgen/templates/app/search"
	"mcpgen/templates/domain"
)

type lookArgs struct {
	SpecURL string `json:"spec_url"`
	Query   string `json:"query"`
	window
}

type analysis struct {
	Title          string              `json:"title"`
	OpenAPIVersion string              `json:"openapi_version"`
	BaseURL        string              `json:"base_url"`
	SpecBytes      int                 `json:"spec_bytes"`
	OperationCount int                 `json:"operation_count"`
	MaxOperations  int                 `json:"max_operations,omitempty"`
	ExceedsCap     bool                `json:"exceeds_cap"`
	Risks          map[domain.Risk]int `json:"risks"`
	Tags           []tagGroup          `json:"tags"`
	ExternalRefs   []string            `json:"external_refs"`
	NeedsAuth      bool                `json:"needs_auth"`
	AuthProviders  []string            `json:"auth_providers"`
	Notes          []string            `json:"notes,omitempty"`
}

type tagGroup struct {
	// Tag is empty for the operations that have none.
	Tag            string   `json:"tag"`
	OperationCount int      `json:"operation_count"`
	OperationKeys  []string `json:"operation_keys"`
	Omitted        int      `json:"omitted,omitempty"`
}

// keysShown is about how many operation keys an analysis holds, over all tags.
const keysShown = 150

func (b *Builder) analyze(ctx context.Context, args lookArgs) (*analysis, error) {
	c, err := b.catalog(ctx, args.SpecURL)
	if err != nil {
		return nil, err
	}
	a := &analysis{
		Title: c.spec.Title(), OpenAPIVersion: c.spec.Version(), BaseURL: c.plan.BaseURL, SpecBytes: len(c.text),
		OperationCount: len(c.operations), MaxOperations: b.config.MaxOperations, ExceedsCap: b.checkCap(c.plan) != nil,
		Risks: map[domain.Risk]int{}, Tags: []tagGroup{}, ExternalRefs: append([]string{}, c.spec.External...),
		NeedsAuth: needsAuth(c.plan), AuthProviders: b.providers(tenant(ctx)), Notes: notes(c.plan),
	}
	byTag := map[string][]string{}
	for _, op := range c.operations {
		if op.Risk != "" {
			a.Risks[op.Risk]++
		}
		if len(op.Tags) == 0 {
			op.Tags = []string{""}
		}
		for _, tag := range op.Tags {
			byTag[tag] = append(byTag[tag], op.Key)
		}
	}
	each := keysShown
	if len(c.operations) > keysShown {
		each = max(1, keysShown/len(byTag))
	}
	for _, tag := range slices.Sorted(maps.Keys(byTag)) {
		keys, more := cut(byTag[tag], window{}, each)
		a.Tags = append(a.Tags, tagGroup{tag, len(byTag[tag]), keys, more.Omitted})
	}
	return a, nil
}

func needsAuth(p *plan.Plan) bool { return p.Auth.Mode != "" && p.Auth.Mode != domain.AuthNone }

func notes(p *plan.Plan) []string {
	var respelled []string
	for _, note := range p.Notes {
		respelled = append(respelled, respell(note))
	}
	return respelled
}

type listing struct {
	Title string `json:"title"`
	// OperationCount is of the whole spec, whatever the query.
	OperationCount int         `json:"operation_count"`
	Operations     []operation `json:"operations"`
	rest
	PickerURL string `json:"picker_url,omitempty"`
}

func (b *Builder) search(ctx context.Context, args lookArgs) (*listing, error) {
	return b.list(ctx, args, 10)
}

func (b *Builder) pick(ctx context.Context, args lookArgs) (*listing, error) {
	l, err := b.list(ctx, args, 100)
	if err == nil {
		l.PickerURL = fmt.Sprintf("%s%s?spec_url=%s", b.config.URL, pickerPath, url.QueryEscape(crawl.Clean(args.SpecURL)))
	}
	return l, err
}

func (b *Builder) list(ctx context.Context, args lookArgs, usual int) (*listing, error) {
	c, err := b.catalog(ctx, args.SpecURL)
	if err != nil {
		return nil, err
	}
	found := c.operations
	if args.Query != "" {
		if found, err = c.find(args.Query); err != nil {
			return nil, err
		}
	}
	l := &listing{Title: c.spec.Title(), OperationCount: len(c.operations)}
	l.Operations, l.rest = cut(found, args.window, usual)
	return l, nil
}

// find ranks operations as the hosted server's search_tools would rank its tools.
func (c *catalog) find(query string) ([]operation, error) {
	service, err := c.plan.Service()
	if err != nil {
		return nil, err
	}
	byKey := map[string]operation{}
	for _, op := range c.operations {
		byKey[op.Key] = op
	}
	var found []operation
	for _, i := range search.New(service.Tools).Find(query, len(service.Tools)) {
		tool := service.Tools[i]
		key := tool.Routes[0].Key()
		op, ok := byKey[key]
		if !ok { // the reader spells its path in another way
			op = operation{Key: key, Summary: shorten(tool.Description), Tags: tool.Tags, Risk: tool.Risk}
		}
		found = append(found, op)
	}
	return found, nil
}
