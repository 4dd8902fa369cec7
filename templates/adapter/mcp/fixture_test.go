package mcp

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"mcpgen/templates/adapter/auth"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// mock is an upstream that counts the writes that reach it.
type mock struct {
	writes atomic.Int32
	// held gets the context of each call to the tool "hold", which waits for it to end.
	held chan context.Context
}

func (m *mock) Run(ctx context.Context, call domain.Call) (domain.Reply, error) {
	switch {
	case call.Tool.Risk != domain.Read:
		m.writes.Add(1)
	case call.Tool.Name == "hold":
		m.held <- ctx
		<-ctx.Done()
	}
	return domain.Reply{Data: `{"z":9007199254740993,"a":` + domain.Quote(call.Caller.Tenant+"<\n") + "}"}, nil
}

var keys = map[string]domain.Caller{
	"key-of-ann": {Tenant: "a", Client: "ann"}, "key-of-boss": {Tenant: "a", Client: "boss", Approver: true}, "key-of-bob": {Tenant: "b", Client: "bob"},
}

func newApp(t testing.TB, settings domain.Settings, surface domain.Surface) (*app.App, *mock) {
	t.Helper()
	m := &mock{held: make(chan context.Context, 1)}
	const input = `{"type":"object","properties":{"n":{"type":"integer"}}}`
	service := &domain.Service{Name: "shop", BaseURL: "https://shop.example", Surface: surface, Tools: []domain.Tool{
		{Name: "read", Risk: domain.Read, Pinned: true, Meta: `{"ui":{"resourceUri":"ui://a"}}`, Routes: []domain.Route{{Method: "GET"}}},
		{Name: "hold", Risk: domain.Read, Routes: []domain.Route{{Method: "GET"}}},
		{Name: "api_write", Risk: domain.Write, Input: input, Routes: []domain.Route{{Method: "POST"}}},
		{Name: "form_write", Risk: domain.Financial, Input: input, Routes: []domain.Route{{Method: "POST", Web: &domain.Web{}}}},
		{Name: "func_write", Risk: domain.Destructive, Input: input, Output: `{"type":"integer"}`, Func: func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
			m.writes.Add(1)
			domain.Progress(ctx, "half way")
			return json.RawMessage("1"), nil
		}},
	}, Resources: []domain.Resource{{URI: "ui://a", Name: "a", Text: "<p>"}}}
	a, err := app.New(service, settings, auth.Attach, func(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
		ports.API, ports.Web = m, m
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close() })
	return a, m
}

func serveHTTP(t *testing.T, a *app.App, o Options) string {
	t.Helper()
	handler := Handler(a, o)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Cleanup(handler.Close)
	return server.URL
}

func serveStream(t testing.TB, a *app.App) (io.Reader, io.WriteCloser) {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(ServeStream(t.Context(), a, serverIn, serverOut)) }()
	t.Cleanup(func() { clientOut.Close(); serverOut.Close() })
	return clientIn, clientOut
}

// person answers elicitations. A nil person is a client without the capability.
type person func(ctx context.Context, message string) (mcp.ElicitationResponseAction, error)

func (p person) Elicit(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	action, err := p(ctx, request.Params.Message)
	return &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse{Action: action}}, err
}

func says(action mcp.ElicitationResponseAction, err error) person {
	return func(context.Context, string) (mcp.ElicitationResponseAction, error) { return action, err }
}

func connect(t *testing.T, a *app.App, kind, protocol, key string, who person) *client.Client {
	t.Helper()
	var link transport.Interface
	var err error
	switch headers := map[string]string{"X-Api-Key": key}; kind {
	case TransportStdio:
		in, out := serveStream(t, a)
		link = transport.NewIO(in, out, io.NopCloser(strings.NewReader("")))
	case TransportHTTP:
		link, err = transport.NewStreamableHTTP(serveHTTP(t, a, Options{})+"/any/path", transport.WithHTTPHeaders(headers))
	case TransportSSE:
		link, err = transport.NewSSE(serveHTTP(t, a, Options{Transport: kind})+ssePath, transport.WithHeaders(headers))
	}
	if err != nil {
		t.Fatal(err)
	}
	return open(t, link, protocol, who)
}

func open(t *testing.T, link transport.Interface, protocol string, who person) *client.Client {
	t.Helper()
	var options []client.ClientOption
	if who != nil {
		options = append(options, client.WithElicitationHandler(who))
	}
	c := client.NewClient(link, options...)
	err := c.Start(t.Context())
	if err == nil {
		_, err = c.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{
			ProtocolVersion: protocol, ClientInfo: mcp.Implementation{Name: "test", Version: "1"},
		}})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

// call gives the text of a result, or of the failure to get one.
func call(ctx context.Context, c *client.Client, name, arguments string) string {
	result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		return "failed: " + err.Error()
	}
	return mcp.GetTextFromContent(result.Content[0])
}

// post sends one message, with headers as names and values in turn.
func post(t *testing.T, url, message string, headers ...string) (status int, body string, header http.Header) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(message))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text), response.Header
}

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
		`"capabilities":{"elicitation":{}},"clientInfo":{"name":"test","version":"1"}}}`
	readCall = `{"jsonrpc":"2.0","id":"r","method":"tools/call","params":{"name":"read"}}`
)
