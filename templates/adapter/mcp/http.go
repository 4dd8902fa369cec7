package mcp

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

const (
	ssePath        = "/sse"
	sseMessagePath = "/message"
	// heartbeat keeps proxies from closing a quiet stream.
	heartbeat = 25 * time.Second
)

// HTTP serves one app over Streamable HTTP, at whatever path it is mounted, or
// over the older SSE transport.
type HTTP struct {
	*bridge
	door door
	// handler is the transport, with what this package adds around it.
	handler   http.Handler
	transport interface{ Shutdown(context.Context) error }
	// closing ends the streams that clients hold open.
	closing context.Context
	close   context.CancelFunc
}

// Handler makes the HTTP handler of an app. It authenticates callers, unless a
// request's context has one already. Close it when it is no longer served.
func Handler(a *app.App, o Options) *HTTP {
	h := &HTTP{bridge: newBridge(a), door: newDoor(a, o)}
	h.closing, h.close = context.WithCancel(context.Background())
	if o.transport() == TransportSSE {
		sse := server.NewSSEServer(h.server,
			server.WithSSEEndpoint(ssePath), server.WithMessageEndpoint(sseMessagePath), server.WithKeepAliveInterval(heartbeat),
			server.WithSSEDisableLocalhostProtection(true), server.WithSSEMaxRequestBodyBytes(app.MaxMessageBytes),
			server.WithSessionIDGenerator(func(_ context.Context, r *http.Request) (string, error) { return newSessionID(r), nil }))
		h.handler, h.transport = sse, sse
		return h
	}
	streamable := server.NewStreamableHTTPServer(h.server,
		server.WithSessionIdManagerResolver(sessionIDs{ended: &recent[struct{}]{}}), server.WithSessionIdleTTL(sessionIdle),
		server.WithHeartbeatInterval(heartbeat), server.WithDisableLocalhostProtection(true),
		server.WithMaxRequestBodyBytes(app.MaxMessageBytes), server.WithStreamableHTTPLogger(a.Settings().Log))
	h.handler, h.transport = withBatches(withSplicing(streamable)), streamable
	return h
}

// Swap serves another app's tools to the same sessions. Running calls finish on
// the old app, and the Host and Origin rules stay as they were.
func (h *HTTP) Swap(a *app.App) { h.use(a) }

// Close ends the clients' open streams. Calls that are running finish.
func (h *HTTP) Close() {
	h.close()
	_ = h.transport.Shutdown(h.closing) // it has no listener of its own to fail on
}

func (h *HTTP) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !h.door.admit(w, r) {
		return
	}
	caller, err := h.identify(r)
	if err != nil {
		w.Header().Set("WWW-Authenticate", challenge(r))
		refuse(w, http.StatusUnauthorized, err.Error())
		return
	}
	ctx := domain.WithCaller(r.Context(), caller)
	if id := r.URL.Query().Get("sessionId"); id != "" && !ownsSession(caller, id) {
		refuse(w, http.StatusNotFound, "the session is not this caller's")
		return
	}
	if r.Method == http.MethodGet {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(h.closing, cancel)()
	}
	w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold back a question for the person
	h.handler.ServeHTTP(w, r.WithContext(ctx))
}

func (h *HTTP) identify(r *http.Request) (domain.Caller, error) {
	var presented domain.Caller
	var err error
	if access := h.app.Load().Access(); access != nil {
		presented, err = access.Identify(r.Header)
	}
	if vouched, ok := domain.CallerOf(r.Context()); ok {
		if presented.Credential != "" {
			vouched.Tenant, vouched.Credential = vouched.Tenant+"/"+presented.Tenant, presented.Credential
		}
		return vouched, nil
	}
	// Anonymous callers on other machines are told apart by their address.
	if peer, parseErr := netip.ParseAddrPort(r.RemoteAddr); parseErr == nil && presented == (domain.Caller{}) && !peer.Addr().IsLoopback() {
		presented.Client = peer.Addr().String()
	}
	return presented, err
}

// challenge has an error only for a request that presented something, as RFC 6750 asks.
func challenge(r *http.Request) string {
	if r.Header.Get("Authorization") == "" && r.Header.Get("X-Api-Key") == "" {
		return `Bearer realm="mcp"`
	}
	return `Bearer realm="mcp", error="invalid_token"`
}

// refuse answers with an error that has no id, since no message has been read.
func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","error":{"code":%d,"message":%s}}`+"\n", mcp.INVALID_REQUEST, domain.Quote(message))
}
