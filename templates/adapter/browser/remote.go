package browser

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-rod/rod/lib/cdp"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// dial connects to a remote browser by its ws:// or http:// DevTools URL.
func dial(ctx context.Context, location string, network domain.Network) (link, error) {
	endpoint, err := url.Parse(location)
	if err != nil {
		return nil, domain.Errorf(domain.BrowserUnavailable, "MCPGEN_BROWSER is not a URL; give a path, or ws://host:port/...")
	}
	// The rest of the URL often holds a token, so messages name the host alone.
	unreachable := domain.Errorf(domain.BrowserUnavailable,
		"no DevTools server answers at %s; start the browser there, or change MCPGEN_BROWSER", endpoint.Host)
	if strings.HasPrefix(endpoint.Scheme, "http") && resolveSocket(ctx, endpoint, network) != nil {
		return nil, unreachable
	}
	key := base64.StdEncoding.EncodeToString([]byte(rand.Text()[:16]))
	socket := &cdp.WebSocket{}
	if socket.Connect(ctx, endpoint.String(), http.Header{"Sec-WebSocket-Key": {key}}) != nil {
		return nil, unreachable
	}
	return socket, nil
}

// resolveSocket turns the address of a DevTools server into that of its socket.
func resolveSocket(ctx context.Context, endpoint *url.URL, network domain.Network) error {
	network.Permit = nil // the operator chose this address
	transport, err := upstream.Transport(network)
	if err != nil {
		return err
	}
	defer transport.CloseIdleConnections()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint.JoinPath("json", "version").String(), nil)
	if err != nil {
		return err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if err := json.NewDecoder(response.Body).Decode(&version); err != nil {
		return err
	}
	socket, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil {
		return err
	}
	endpoint.Scheme, endpoint.Path = strings.Replace(endpoint.Scheme, "http", "ws", 1), socket.Path
	return nil
}
