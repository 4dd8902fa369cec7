package app_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

type runner func(ctx context.Context, call domain.Call) (domain.Reply, error)

func (r runner) Run(ctx context.Context, call domain.Call) (domain.Reply, error) { return r(ctx, call) }

func (r runner) attach(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
	ports.API = r
	return nil
}

func answering(data string) runner {
	return func(context.Context, domain.Call) (domain.Reply, error) {
		return domain.Reply{Data: domain.JSON(data)}, nil
	}
}

// paged serves items in pages of a size, whatever the limit.
func paged(items []string, size int, wrapped bool) runner {
	return func(_ context.Context, call domain.Call) (domain.Reply, error) {
		start, _ := strconv.Atoi(call.Page)
		end := min(start+size, len(items))
		reply := domain.Reply{Data: domain.JSON("[" + strings.Join(items[start:end], ",") + "]"), Total: len(items)}
		if wrapped {
			reply.Data, reply.Items = `{"ok":true,"a.b":`+reply.Data+`}`, "a.b"
		}
		if end < len(items) {
			reply.Next = strconv.Itoa(end)
		}
		return reply, nil
	}
}

func numbered(count int) (items []string) {
	for i := range count {
		items = append(items, fmt.Sprintf(`{"id":%d}`, i))
	}
	return items
}

func shop() *domain.Service {
	const input = `{"type":"object","properties":{"q":{"type":"string"},"n":{"type":"integer"}}}`
	route := func(method string) []domain.Route { return []domain.Route{{Method: method, Path: "/orders"}} }
	return &domain.Service{Name: "shop", BaseURL: "https://shop.example", Tools: []domain.Tool{
		{Name: "list_orders", Description: "List orders. Newest first.", Risk: domain.Read, Paged: true, Input: input, Routes: route("GET")},
		{Name: "get_order", Risk: domain.Read, Input: input, Routes: route("GET")},
		{Name: "create_order", Risk: domain.Write, Input: input, Fixed: `{"shop":1}`, Routes: route("POST")},
	}}
}

func start(t *testing.T, service *domain.Service, settings domain.Settings, adapters ...domain.Adapter) *app.App {
	t.Helper()
	a, err := app.New(service, settings, adapters...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close() })
	return a
}

func callAs(ctx context.Context, a *app.App, caller domain.Caller, name, arguments string) (envelope domain.Envelope) {
	result := a.Call(ctx, caller, name, json.RawMessage(arguments))
	if err := json.Unmarshal([]byte(result.JSON), &envelope); err != nil || len(result.JSON) > 16000 {
		return domain.Envelope{Error: domain.Errorf("BAD_RESULT", "%d bytes, %v", len(result.JSON), err)}
	}
	return envelope
}

func call(t *testing.T, a *app.App, name, arguments string) domain.Envelope {
	t.Helper()
	envelope := callAs(t.Context(), a, domain.Caller{}, name, arguments)
	if envelope.Error != nil {
		t.Fatalf("%s %s: %v", name, arguments, envelope.Error)
	}
	return envelope
}

func wantError(t *testing.T, got domain.Envelope, code domain.Code, text string) {
	t.Helper()
	if got.Status != "error" || got.Error.Code != code || !strings.Contains(got.Error.Message, text) {
		t.Errorf("got %s %.200s %+v; want %s with %q", got.Status, got.Data, got.Error, code, text)
	}
}

// follow gives the results of a call and of all its cursors.
func follow(t *testing.T, a *app.App, name string, arguments func() string) (all []domain.Envelope) {
	t.Helper()
	for cursor := ""; len(all) == 0 || cursor != ""; cursor = all[len(all)-1].NextCursor {
		all = append(all, call(t, a, name, fmt.Sprintf(`{%s"cursor":%q}`, arguments(), cursor)))
		if len(all) > 2000 {
			t.Fatal("the cursors do not end")
		}
	}
	return all
}

func always(arguments string) func() string { return func() string { return arguments } }
