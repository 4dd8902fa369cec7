package llm

import (
	"context"
	"net/http"
	"sync"
)

// The library's Anthropic provider ignores the client that it is given, and
// sends with http.DefaultClient. So that the user's certificates and proxy
// count there too, that client takes its transport from the request's context.
var routeDefaultClient = sync.OnceFunc(func() { http.DefaultClient.Transport = byContext{} })

type transportKey struct{}

func withTransport(ctx context.Context, transport http.RoundTripper) context.Context {
	routeDefaultClient()
	return context.WithValue(ctx, transportKey{}, transport)
}

type byContext struct{}

func (byContext) RoundTrip(request *http.Request) (*http.Response, error) {
	if transport, ok := request.Context().Value(transportKey{}).(http.RoundTripper); ok {
		return transport.RoundTrip(request)
	}
	return http.DefaultTransport.RoundTrip(request)
}
