package mcp

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"mcpgen/templates/adapter/auth"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

func initializeAs(version string) string {
	return strings.Replace(initialize, "2025-11-25", version, 1)
}

func appWith(t *testing.T, settings domain.Settings, runner domain.Runner, tools ...domain.Tool) *app.App {
	t.Helper()
	a, err := app.New(&domain.Service{BaseURL: "https://shop.example", Tools: tools}, settings, auth.Attach,
		func(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
			ports.API = runner
			return nil
		})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestBatchesAreTakenInTheirOneVersion(t *testing.T) {
	const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	const batch = `[` + readCall + `,` + notification + `,{"jsonrpc":"2.0","id":2,"method":"tools/list"},{"jsonrpc":"2.0","id":3,"method":"none"}]`
	const summary = "[#.id,0.result.structuredContent.status,1.result.tools.#,2.error.code,error.code]"
	a, _ := newApp(t, domain.Settings{}, "")
	url := serveHTTP(t, a, Options{})
	for _, c := range []struct{ version, message, want string }{
		{"2025-03-26", batch, `[["r",2,3],"success",5,-32601]`},
		{"2025-03-26", "[]", "[-32600]"},
		{"2025-03-26", "[" + strings.Repeat(readCall+",", maxBatch) + readCall + "]", "[-32600]"},
		{"2025-03-26", "[{", "[-32700]"},
		{"2025-06-18", batch, "[-32700]"},
	} {
		w := dial(t, a)
		w.ask(initializeAs(c.version))
		_, _, header := post(t, url, initializeAs(c.version))
		_, body, _ := post(t, url, c.message, "Mcp-Session-Id", header.Get("Mcp-Session-Id"), "Mcp-Protocol-Version", c.version)
		for _, got := range []gjson.Result{w.ask(c.message), gjson.Parse(body)} {
			if got.Get(summary).Raw != c.want {
				t.Errorf("%s %.40s gave %.300s", c.version, c.message, got)
			}
		}
		if status, _, _ := post(t, url, "["+notification+"]", "Mcp-Session-Id", header.Get("Mcp-Session-Id")); status != http.StatusAccepted {
			t.Errorf("a batch of notifications got %d", status)
		}
	}
	if status, _, _ := post(t, url, batch, "Mcp-Session-Id", "unknown"); status != http.StatusNotFound {
		t.Errorf("a batch outside any session got %d", status)
	}
}

type sound struct{}

func (sound) Run(context.Context, domain.Call) (domain.Reply, error) {
	return domain.Reply{Media: &domain.Media{Type: "audio/wav", Bytes: []byte("RIFF")}}, nil
}

func TestAudioIsAResourceWhereTheVersionHasNone(t *testing.T) {
	a := appWith(t, domain.Settings{}, sound{}, domain.Tool{Name: "read", Risk: domain.Read, Routes: []domain.Route{{Method: "GET"}}})
	for _, kind := range []string{TransportStdio, TransportHTTP, TransportSSE} {
		for version, want := range map[string]string{"2024-11-05": `["resource","UklGRg=="]`, "2025-03-26": `["audio","UklGRg=="]`} {
			result, err := connect(t, a, kind, version, "", nil).CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "read"}})
			encoded, _ := json.Marshal(result)
			if gjson.GetBytes(encoded, "content.1.[type,data,resource.blob]").Raw != want || gjson.GetBytes(encoded, "structuredContent.data.bytes").Int() != 4 {
				t.Errorf("%s %s gave %s, %v", kind, version, encoded, err)
			}
		}
	}
}

func TestProgressHoldsNoSecretAndEndsWithTheCall(t *testing.T) {
	kept := make(chan context.Context, 1)
	w := dial(t, appWith(t, domain.Settings{UpstreamToken: "planted-secret"}, nil, domain.Tool{
		Name: "read", Risk: domain.Read, Func: func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
			domain.Progress(ctx, "using planted-secret")
			kept <- ctx
			return nil, nil
		},
	}))
	first := w.ask(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","_meta":{"progressToken":"p"}}}`)
	if got := first.Get("params.[progressToken,progress,message]").Raw; got != `["p",1,"using [redacted secret]"]` || w.next().Get("id").Int() != 1 {
		t.Errorf("got %s", first)
	}
	reported := make(chan struct{})
	go func() { domain.Progress(<-kept, "too late"); close(reported) }()
	select {
	case <-reported:
	case line := <-nextLine(w):
		t.Errorf("after the result came %s", line)
	}
}

func nextLine(w wire) <-chan gjson.Result {
	line := make(chan gjson.Result, 1)
	go func() { line <- w.next() }()
	return line
}

// stateless is a request of the version that has no sessions.
func stateless(method, params string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{` + params + `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}}}`
}

func TestARepeatWithNoAnswerIsAskedAgain(t *testing.T) {
	a, upstream := newApp(t, domain.Settings{}, "")
	w := dial(t, a)
	first := w.ask(stateless("tools/call", `"name":"api_write"`)).Get("result.requestState").Raw
	second := w.ask(stateless("tools/call", `"name":"api_write","requestState":`+first)).Get("result.requestState").Raw
	if second == "" || second == first || upstream.writes.Load() != 0 {
		t.Errorf("the states were %s and %s, with %d writes", first, second, upstream.writes.Load())
	}
}

func TestASubscriptionIsAcknowledgedAndEnds(t *testing.T) {
	a, _ := newApp(t, domain.Settings{}, "")
	w := dial(t, a)
	first := w.ask(stateless("subscriptions/listen", `"notifications":{"toolsListChanged":true,"resourcesListChanged":true,"resourceSubscriptions":["ui://a"]}`))
	if second := w.next(); first.Get("method").Str != "notifications/subscriptions/acknowledged" || !second.Get("result").Exists() {
		t.Errorf("got %s and %s", first, second)
	}
}

func TestARefusedKeyGetsABearerChallenge(t *testing.T) {
	a, _ := newApp(t, domain.Settings{ClientKeys: keys}, "")
	url := serveHTTP(t, a, Options{})
	for key, want := range map[string]string{"": `Bearer realm="mcp"`, "Bearer wrong": `Bearer realm="mcp", error="invalid_token"`} {
		status, body, header := post(t, url, initialize, "Authorization", key)
		if status != http.StatusUnauthorized || header.Get("WWW-Authenticate") != want || gjson.Get(body, "[id,error.code]").Raw != "[-32600]" {
			t.Errorf("%q got %d, %v, %s", key, status, header, body)
		}
	}
}

func TestAFaultySchemaDoesNotSpoilTheList(t *testing.T) {
	w := dial(t, appWith(t, domain.Settings{}, nil, domain.Tool{Name: "faulty", Input: "{"}, domain.Tool{Name: "spread", Input: "{\n\"title\": \"<\"\n}"}))
	if got := w.ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`); got.Get("result.tools.#.inputSchema").Raw != `[{"type":"object"},{"title":"<"}]` {
		t.Errorf("got %s", got)
	}
}
