package source

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	sdk "github.com/mark3labs/mcp-go/mcp"

	"mcpgen/host"
	"mcpgen/plan"
	"mcpgen/templates/adapter/mcp"
	"mcpgen/templates/adapter/mcp/mcptest"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
	"mcpgen/testdata/site"
)

// From each kind of source, a write reaches the upstream only when it is approved.
func TestEverySourcePassesTheGate(t *testing.T) {
	api, asked := serve(t, map[string]string{"/docs": catDocs, "/api/cats": "{}"})
	apiWrites := func() int {
		return len(slices.DeleteFunc(asked(), func(line string) bool { return strings.HasPrefix(line, "GET ") }))
	}
	shop := site.New()
	website := httptest.NewServer(shop)
	defer website.Close()
	har := fmt.Sprintf(`{"log":{"version":"1.2","entries":[{"request":{"method":"POST","url":"%s/api/cats","headers":[],
		"postData":{"mimeType":"application/json","text":"{\"name\":\"Tom\"}"}},
		"response":{"status":201,"headers":[],"content":{"mimeType":"application/json","text":"{\"id\":1}"}}}]}}`, api)

	for _, source := range []struct {
		name, location string
		options        plan.Options
		writes         func() int
	}{
		{"spec", write(t, "spec.json", strings.Replace(spec("Cats", "/api/cats"), `"get"`, `"post"`, 1)), plan.Options{BaseURL: api}, apiWrites},
		{"docs", api + "/docs", plan.Options{Mode: plan.APIDocs, BaseURL: api}, apiWrites},
		{"traffic", write(t, "cats.har", har), plan.Options{}, apiWrites},
		{"website", website.URL, plan.Options{Mode: plan.UI}, func() int { return len(shop.Writes()) }},
	} {
		r := request(source.location)
		r.Options, r.Settings.Username, r.Settings.Password = source.options, site.Username, site.Password
		r.Options.Profile = plan.Full
		service, err := mustPlan(t, r).Service()
		if err != nil {
			t.Fatal(err)
		}
		tool := service.Tools[slices.IndexFunc(service.Tools, func(tool domain.Tool) bool { return tool.Risk != domain.Read })]
		for _, kind := range []string{mcp.TransportStdio, mcp.TransportHTTP, mcp.TransportSSE} {
			for _, c := range []struct {
				mode          domain.Approval
				accepts, runs bool
			}{
				{domain.ApprovalElicit, false, false}, {domain.ApprovalElicit, true, kind != mcp.TransportSSE},
				{domain.ApprovalPending, true, false}, {domain.ApprovalClient, false, true},
			} {
				t.Run(fmt.Sprint(source.name, " ", kind, " ", c), func(t *testing.T) {
					settings := r.Settings
					if settings.Approval = c.mode; c.mode == domain.ApprovalPending {
						settings.ApprovalTimeout = time.Millisecond
					}
					server, err := host.New(service, settings)
					if err != nil {
						t.Fatal(err)
					}
					defer server.Close()
					before := source.writes()
					text := callOver(t, server, kind, mcptest.Answer(c.accepts), tool)
					if sent := source.writes() > before; sent != c.runs || strings.Contains(text, "APPROVAL_DENIED") == c.runs {
						t.Errorf("%s was sent: %v, and gave %s", tool.Name, sent, text)
					}
				})
			}
		}
	}
}

// callOver calls a tool with its example, through a real client.
func callOver(t *testing.T, server *app.App, kind string, answer mcptest.Answer, tool domain.Tool) string {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	handler := mcp.Handler(server, mcp.Options{Transport: kind})
	listener := httptest.NewServer(handler)
	defer listener.Close()
	defer handler.Close()
	var link transport.Interface
	switch kind {
	case mcp.TransportHTTP:
		link, _ = transport.NewStreamableHTTP(listener.URL)
	case mcp.TransportSSE:
		link, _ = transport.NewSSE(listener.URL + "/sse")
	default:
		serverIn, clientOut := io.Pipe()
		clientIn, serverOut := io.Pipe()
		go func() { serverOut.CloseWithError(mcp.ServeStream(ctx, server, serverIn, serverOut)) }()
		link = transport.NewIO(clientIn, clientOut, io.NopCloser(strings.NewReader("")))
	}
	c := client.NewClient(link, client.WithElicitationHandler(answer))
	defer c.Close()
	if err := c.Start(ctx); err != nil {
		t.Fatal(err)
	}
	hello := sdk.InitializeParams{ProtocolVersion: "2025-11-25", ClientInfo: sdk.Implementation{Name: "test"}}
	if _, err := c.Initialize(ctx, sdk.InitializeRequest{Params: hello}); err != nil {
		t.Fatal(err)
	}
	arguments, _ := tool.Example.MarshalJSON()
	result, err := c.CallTool(ctx, sdk.CallToolRequest{Params: sdk.CallToolParams{Name: tool.Name, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		t.Fatal(err)
	}
	return sdk.GetTextFromContent(result.Content[0])
}
