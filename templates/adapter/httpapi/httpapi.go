// Package httpapi runs tools that are HTTP operations. It sends exactly the
// request that a route describes, repeats it where that is safe, and hands back
// what the API said, one page at a time. Credentials are the client's business.
package httpapi

import (
	"cmp"
	"context"

	"mcpgen/templates/domain"
)

type runner struct {
	baseURL  string
	settings domain.Settings
	upstream domain.Upstream
}

// Attach makes this package the runner of API routes.
func Attach(service *domain.Service, settings domain.Settings, ports *domain.Ports) error {
	if ports.Upstream == nil {
		return domain.Errorf(domain.InternalError, "the httpapi adapter has no HTTP client; attach the auth adapter before it")
	}
	ports.API = &runner{baseURL: service.BaseURL, settings: settings, upstream: ports.Upstream}
	return nil
}

// Run implements domain.Runner.
func (r *runner) Run(ctx context.Context, call domain.Call) (domain.Reply, error) {
	api := cmp.Or(call.Route.API, &domain.API{})
	base := r.baseURL
	if api.Server != "" && r.settings.BaseURL == "" {
		base = api.Server
	}
	pages, err := newPager(api.Paging, call)
	if err != nil {
		return domain.Reply{}, err
	}
	request, err := newRequest(base, call.Route, api, call.Args, pages)
	if err != nil {
		return domain.Reply{}, err
	}
	answer, err := r.exchange(ctx, call, request)
	if err != nil {
		return domain.Reply{}, err
	}
	reply := answer.reply()
	if call.Tool.Risk == domain.Read && reply.Media == nil {
		pages.locate(&reply, request, answer.header)
	}
	return reply, nil
}
