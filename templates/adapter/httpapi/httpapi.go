// Package httpapi runs tools that are HTTP operations. It sends exactly the
// request that a route describes, repeats it where that is safe, and hands back
// what the API said, one page at a time. The client adds the credentials.
package httpapi

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"mcpgen/templates/adapter/upstream"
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
	if api.Server != "" && r.settings.BaseURL == "" && cmp.Or(api.InsteadOf, base) == base {
		base = api.Server
	}
	if api.Seen != nil {
		return r.runSeen(ctx, call, base)
	}
	pages, err := newPager(api.Paging, call)
	if err != nil {
		return domain.Reply{}, err
	}
	inputs, err := r.inputs(api, call, base)
	if err != nil {
		return domain.Reply{}, err
	}
	request, err := newRequest(base, call.Route, api, pages.apply(inputs))
	if err != nil {
		return domain.Reply{}, err
	}
	request.url = pages.follow(request.url)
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

// inputs gives the parameters that have a value in this call.
func (r *runner) inputs(api *domain.API, call domain.Call, base string) ([]input, error) {
	inputs := make([]input, 0, len(api.Params))
	for _, param := range api.Params {
		value := domain.JSON(strings.TrimSpace(string(call.Args[param.Arg])))
		if param.Variable != "" {
			var err error
			if value, err = r.credential(param, call.Caller, base); err != nil {
				return nil, err
			}
		}
		if value != "" {
			inputs = append(inputs, input{param, value})
		}
	}
	return inputs, nil
}

// credential gives a secret that the client cannot add, because it belongs in the
// path or the body, or only to some operations.
func (r *runner) credential(param domain.Param, caller domain.Caller, base string) (domain.JSON, error) {
	var secret string
	switch settings := r.settings.Current(); {
	case param.Variable == domain.TokenVariable && len(settings.UpstreamTokens) > 0:
		secret = settings.UpstreamTokens[caller.Tenant]
	case param.Variable == domain.TokenVariable:
		secret = settings.UpstreamToken
	case settings.Variable != nil:
		secret = settings.Variable(param.Variable)
	}
	if secret == "" && param.Needed {
		return "", domain.Errorf(domain.UpstreamAuthMissing, "this operation needs the credential %q; set %s", param.Name, param.Variable)
	}
	target, err := url.Parse(base)
	if secret == "" || err != nil {
		return "", nil
	}
	return domain.Quote(secret), upstream.CheckSecure(target, r.settings.Network)
}
