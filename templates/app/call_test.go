package app_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

func TestFaultyArgumentsSendNothing(t *testing.T) {
	a := start(t, shop(), domain.Settings{Approval: domain.ApprovalClient}, runner(func(_ context.Context, c domain.Call) (domain.Reply, error) {
		t.Errorf("%s ran with %v", c.Tool.Name, c.Args)
		return domain.Reply{}, nil
	}).attach)
	for _, c := range [][3]string{
		{"list_orders", `[1]`, "object"}, {"list_orders", `{"q":`, "JSON"}, {"list_orders", `{"limit":0}`, "limit"},
		{"list_orders", `{"jq":"map("}`, "jq"}, {"list_orders", `{"n":1.5}`, "n: "}, {"list_order", `{}`, "list_orders"},
		{"create_order", `{"shop":2}`, "unknown argument"}, {"create_order", `{"cursor":"x"}`, "unknown argument"},
		{"create_order", `{"q":"Dear…[cut: 20 more characters] edited"}`, "would lose"}, {"create_order", `{"q":"[redacted secret]"}`, "would lose"},
	} {
		wantError(t, callAs(t.Context(), a, domain.Caller{}, c[0], c[1]), domain.ValidationError, c[2])
	}
}

func TestAWritesReplyIsCutOnlyAtTheSizeLimit(t *testing.T) {
	settings := domain.Settings{Approval: domain.ApprovalClient}
	small := "[" + strings.Join(numbered(50), ",") + `,"` + strings.Repeat("x", 900) + `"]`
	if got := call(t, start(t, shop(), settings, answering(small).attach), "create_order", "{}"); string(got.Data) != small {
		t.Errorf("got %s", got.Data)
	}
	got := call(t, start(t, shop(), settings, paged(numbered(9000), 5000, true).attach), "create_order", "{}")
	if got.NextCursor != "" || !strings.Contains(string(got.Data), "more items]") || got.Note == "" {
		t.Errorf("got cursor %q and note %q", got.NextCursor, got.Note)
	}
}

func TestGoFunctions(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	service := &domain.Service{Tools: []domain.Tool{{
		Name: "act", Risk: domain.Read, Input: `{"type":"object","properties":{"how":{}}}`,
		Output: `{"type":"array","items":{"$ref":"#/$defs/n"},"$defs":{"n":{"type":"integer"}}}`,
		Func: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			switch string(arguments) {
			case `{"how":"panic"}`:
				panic("boom")
			case `{"how":"fail"}`:
				return nil, errors.New("no stock")
			case `{"how":"hang"}`:
				<-release
			}
			return json.RawMessage(`[9007199254740993]`), nil
		},
	}}}
	a := start(t, service, domain.Settings{})
	wantError(t, callAs(t.Context(), a, domain.Caller{}, "act", `{"how":"panic"}`), domain.InternalError, "boom")
	wantError(t, callAs(t.Context(), a, domain.Caller{}, "act", `{"how":"fail"}`), domain.UpstreamError, "no stock")
	if got := a.Call(t.Context(), domain.Caller{}, "act", nil); got.JSON != `[9007199254740993]` || got.Structured != `{"result":[9007199254740993]}` {
		t.Errorf("got %+v", got)
	}
	if schema := app.OutputSchema(a.Tool("act")); !strings.Contains(string(schema), `"#/properties/result/$defs/n"`) {
		t.Errorf("the output schema is %s", schema)
	}
	hasty := start(t, service, domain.Settings{Timeout: time.Millisecond})
	wantError(t, callAs(t.Context(), hasty, domain.Caller{}, "act", `{"how":"hang"}`), domain.UpstreamTimeout, "MCPGEN_TIMEOUT")
}

func TestEachCallerHasItsOwnRate(t *testing.T) {
	a := start(t, shop(), domain.Settings{RateLimit: 0.001}, answering("1").attach)
	for _, caller := range []domain.Caller{{}, {Tenant: "a", Client: "x"}, {Tenant: "a", Client: "y"}} {
		if got := callAs(t.Context(), a, caller, "get_order", ""); got.Error != nil {
			t.Errorf("%v: %v", caller, got.Error)
		}
		wantError(t, callAs(t.Context(), a, caller, "get_order", ""), domain.RateLimited, "MCPGEN_RATE_LIMIT")
	}
}

func TestBaseURLs(t *testing.T) {
	for _, c := range []struct{ planned, given, want string }{
		{"https://a.example/v1", "https://b.example", "https://b.example"},
		{"/api/v1", "https://b.example/", "https://b.example/api/v1"},
		{"https://{host}/api", "https://b.example", "https://b.example/api"},
		{"/api/v1", "https://b.example/v2", "https://b.example/v2"},
		{"/api/v1", "", "set MCPGEN_BASE_URL"},
		{"", "https://u:planted@b.example", "holds credentials"},
		{"", "https://b.example?key=planted", "has a query"},
		{"https://a.example/#x", "", "has a fragment"},
		{"", "b.example", "is not an http"},
	} {
		service := shop()
		service.BaseURL = c.planned
		a, err := app.New(service, domain.Settings{BaseURL: c.given})
		if err == nil && a.Service().BaseURL != c.want || err != nil && (!strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "planted")) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestTheSearchSurface(t *testing.T) {
	service := shop()
	service.Tools[1].Pinned = true
	for len(service.Tools) <= 40 {
		if a := start(t, service, domain.Settings{}); len(a.List()) != len(service.Tools) {
			t.Fatalf("%d tools are listed as %d", len(service.Tools), len(a.List()))
		}
		service.Tools = append(service.Tools, domain.Tool{Name: fmt.Sprint("get_thing_", len(service.Tools)), Risk: domain.Read})
	}
	a := start(t, service, domain.Settings{}, paged(numbered(3), 3, false).attach)
	var names []string
	for _, tool := range a.List() {
		names = append(names, tool.Name)
	}
	if got := strings.Join(names, " "); got != "get_order search_tools describe_tool call_read_tool call_write_tool" {
		t.Errorf("listed %s", got)
	}
	for _, c := range [][3]string{
		{"search_tools", `{"query":"list the orders","limit":1}`, `[{"name":"list_orders","description":"List orders.","method":"GET","path":"/orders"}]`},
		{"describe_tool", `{"name":"list_orders"}`, `"cursor":{"type":"string"`},
		{"call_read_tool", `{"name":"list_orders","arguments":{"jq":"map(.id)"}}`, `[0,1,2]`},
	} {
		if got := call(t, a, c[0], c[1]); !strings.Contains(string(got.Data), c[2]) {
			t.Errorf("%s gave %s", c[0], got.Data)
		}
	}
	wantError(t, callAs(t.Context(), a, domain.Caller{}, "call_read_tool", `{"name":"create_order"}`), domain.ValidationError, "call_write_tool")
	wantError(t, callAs(t.Context(), a, domain.Caller{}, "call_write_tool", `{"name":"create_order"}`), domain.ApprovalDenied, "MCPGEN_APPROVAL=client")
	wantError(t, callAs(t.Context(), a, domain.Caller{}, "call_read_tool", `{"name":"call_write_tool"}`), domain.ValidationError, "no tool named")
}
