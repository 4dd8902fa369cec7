package builder

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	bt "mcpgen/builder/buildertest"
	"mcpgen/builder/store/storetest"
	"mcpgen/templates/domain"
)

const (
	create   = "create_mcp_from_openapi_url"
	update   = "update_openapi_mcp_server"
	refresh  = "refresh_openapi_mcp_server"
	reupload = "reupload_openapi_spec_text"
	get      = "get_openapi_mcp_server"
	listAll  = "list_openapi_mcp_servers"
	remove   = "delete_openapi_mcp_server"
)

// replica is a builder that serves on loopback.
type replica struct {
	*Builder
	url  string
	stop func()
}

func launch(t testing.TB, database string, configure ...func(*Config)) *replica {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	config := Config{Database: database, URL: "http://" + listener.Addr().String(), Settings: domain.DefaultSettings()}
	for _, change := range configure {
		change(&config)
	}
	b, err := New(t.Context(), config)
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- b.Serve(ctx, listener, true) }()
	r := &replica{b, config.URL, sync.OnceFunc(func() {
		// The server would wait for a connection that has yet to send a request.
		http.DefaultClient.CloseIdleConnections()
		cancel()
		check(t, <-ended)
		check(t, b.Close())
	})}
	t.Cleanup(r.stop)
	return r
}

func (r *replica) hosted(id string) string { return r.url + "/servers/" + id + "/mcp" }

// local starts a shop and a builder of its own, and connects to the builder.
func local(t *testing.T, configure ...func(*Config)) (*bt.Shop, *replica, *bt.Client) {
	shop, r := bt.NewShop(t), launch(t, storetest.SQLite(t), configure...)
	return shop, r, bt.Connect(t, r.url+"/mcp")
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func status(t *testing.T, url string, headers ...string) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader("{}"))
	check(t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	response.Body.Close()
	return response.StatusCode
}

func TestLifeOfAServer(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		shop, first := bt.NewShop(t), launch(t, database)
		c := bt.Connect(t, first.url+"/mcp")
		c.Gives("analyze_openapi_spec_url", bt.Args{"spec_url": shop.SpecURL},
			`"operation_count":5`, `"tag":"notes","operation_count":2`, `"exceeds_cap":false`, `"needs_auth":true`)

		trimmed := bt.Call[struct{ Spec json.RawMessage }](c, exportTool, bt.Args{"spec_url": shop.SpecURL, "tags": []string{"orders"}}).Spec
		judged, err := openapi3.NewLoader().LoadFromData(trimmed)
		check(t, err)
		check(t, judged.Validate(t.Context()))
		equal(t, "schemas kept", len(judged.Components.Schemas), 1)

		server := bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.Publish("/trimmed.json", string(trimmed))})
		equal(t, "summary", [3]string{server.Name, server.ParseStatus, server.GatewayURL}, [3]string{"shop", "success", first.hosted(server.ID)})
		equal(t, "tool_count", server.ToolCount, 2)
		hosted := bt.Connect(t, server.GatewayURL)
		hosted.Gives("get_order", bt.Args{"id": 7}, `"data":{"id":7,"state":"paid"}`)

		id := bt.Args{"id": server.ID}
		c.Gives(update, bt.Args{"id": server.ID, "profile": "full", "name": "Orders"}, `"added_tools":["delete_order"]`, `"revision":2`)
		equal(t, "tools on the open connection", hosted.Tools(), "delete_order get_order list_orders")
		hosted.Refuses("delete_order", bt.Args{"id": 7}, "APPROVAL_DENIED")

		first.stop()
		shop.Publish("/trimmed.json", "gone")
		second := launch(t, database)
		c = bt.Connect(t, second.url+"/mcp")
		c.Gives(get, id, `"name":"Orders"`, `"profile":"full"`)
		c.Gives("list_openapi_mcp_server_tools", id, `"tool_count":3`, `"risk":"destructive","key":"DELETE /orders/{id}"`)
		bt.Connect(t, second.hosted(server.ID)).Gives("list_orders", nil, `{"id":3}`)

		c.Gives(remove, id, `"deleted":true`)
		c.Gives(listAll, nil, `"servers":[]`)
		c.Refuses(get, id, "no server with that id")
		equal(t, "the deleted server's URL", status(t, second.hosted(server.ID)), http.StatusNotFound)
	})
}

func TestReplicasSeeEachOthersChanges(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		shop, a, b := bt.NewShop(t), launch(t, database), launch(t, database)
		onA, onB := bt.Connect(t, a.url+"/mcp"), bt.Connect(t, b.url+"/mcp")
		id := bt.Call[bt.Server](onA, create, bt.Args{"spec_url": shop.SpecURL}).ID
		viaA, viaB := bt.Connect(t, a.hosted(id)), bt.Connect(t, b.hosted(id))

		cursor := bt.Call[domain.Envelope](viaA, "list_orders", bt.Args{"limit": 2}).NextCursor
		viaB.Gives("list_orders", bt.Args{"cursor": cursor}, `"data":[{"id":3}]`)

		onB.Gives(update, bt.Args{"id": id, "tool_filter": bt.Args{"include_tags": []string{"notes"}}})
		equal(t, "tools on the other replica", viaA.Tools(), "list_notes")
		onA.Gives(remove, bt.Args{"id": id})
		equal(t, "status on the other replica", status(t, b.hosted(id)), http.StatusNotFound)
	})
}
