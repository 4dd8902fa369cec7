package web

import (
	"context"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// postSearch sends a search form that goes by POST, and reads the list in its answer.
func (r *run) postSearch(ctx context.Context) (domain.Reply, error) {
	at, err := r.resume(ctx, func() (*page.Page, error) { return r.searchResults(ctx) })
	if err != nil {
		return domain.Reply{}, err
	}
	items, finding := at.page.List(r.web.List, r.site, r.words())
	if finding != page.Found {
		return domain.Reply{}, domain.Errorf(domain.UpstreamError, "the search gave no list that could be read%s", excerpt(&login.Reply{Page: at.page}))
	}
	return r.listed(at, items), nil
}

func (r *run) searchResults(ctx context.Context) (*page.Page, error) {
	ready, err := r.fill(ctx)
	if err != nil {
		return nil, err
	}
	p, err := r.ask(ready.request)
	if err != nil {
		return nil, err
	}
	// Exploring could not try this search, so a page that ignored it must not pass for its result.
	if text := strings.ToLower(p.Text()); p.Text() == ready.page.Text() && slices.ContainsFunc(r.given(), func(input domain.Input) bool {
		return !strings.Contains(text, strings.ToLower(r.Args[input.Arg].Text()))
	}) {
		return nil, domain.Errorf(domain.UpstreamError, "%s shows the same with the search as without it; use a list tool", ready.page.URL.Path)
	}
	return p, nil
}
