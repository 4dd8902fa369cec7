package browser

import (
	"context"
	"net/http"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// relays reports whether this program must send a request for the browser, which
// cannot be told about a CA file, a proxy's password or forbidden addresses.
func (in *instance) relays(address string) bool {
	request, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil || !strings.HasPrefix(request.URL.Scheme, "http") {
		return in.settings.Network.Permit != nil
	}
	if network := in.settings.Network; network.Permit != nil || network.CAFile != "" && request.URL.Scheme == "https" {
		return true
	}
	if in.transport.Proxy == nil {
		return false
	}
	proxy, _ := in.transport.Proxy(request)
	return proxy != nil
}

// relay sends a request, and gives the command that hands its reply to the browser.
func (in *instance) relay(page *Page, id proto.FetchRequestID, request domain.Exchange) proto.Request {
	ctx := in.alive
	if page != nil {
		ctx = page.open
	}
	reply, err := in.fetch(ctx, request)
	if err != nil {
		if page != nil && request.Document {
			page.mu.Lock()
			page.relayFailure = upstream.Failure(err)
			page.mu.Unlock()
		}
		return proto.FetchFailRequest{RequestID: id, ErrorReason: proto.NetworkErrorReasonConnectionFailed}
	}
	reply.RequestID = id
	return reply
}

func (in *instance) fetch(ctx context.Context, exchange domain.Exchange) (reply proto.FetchFulfillRequest, err error) {
	request, err := http.NewRequestWithContext(ctx, exchange.Method, exchange.URL, strings.NewReader(exchange.Body))
	if err != nil {
		return reply, err
	}
	request.Header = exchange.Header.Clone()
	request.Header.Del("Accept-Encoding") // the transport asks for what it can decode
	response, err := in.transport.RoundTrip(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	reply.ResponseCode = response.StatusCode
	for name, values := range response.Header {
		for _, value := range values {
			reply.ResponseHeaders = append(reply.ResponseHeaders, &proto.FetchHeaderEntry{Name: name, Value: value})
		}
	}
	body, err := upstream.ReadBody(response, in.settings.MaxResponseBytes)
	reply.Body = append([]byte{}, body...) // the browser refuses null
	return reply, err
}
