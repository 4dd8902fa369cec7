package builder

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	bt "mcpgen/builder/buildertest"
	"mcpgen/builder/secrets"
	"mcpgen/templates/adapter/mcp/mcptest"
	"mcpgen/testdata/site"
)

func TestBadCreateStoresNothing(t *testing.T) {
	shop, _, c := local(t, func(c *Config) { c.MaxOperations = 3 })
	orders := bt.Args{"include_tags": []string{"orders"}}
	for want, args := range map[string]bt.Args{
		"reads no local files":   {"spec_url": "file:///etc/hostname"},
		"start with https://":    {"spec_url": "buildertest/shop.yaml"},
		"404 Not Found":          {"spec_url": shop.URL + "/missing"},
		"create_mcp_from_url":    {"spec_url": shop.Publish("/page", "<html>hello</html>")},
		"cap is 3":               {"spec_url": shop.SpecURL},
		`mean \"include_tags\"`:  {"spec_url": shop.SpecURL, "tool_filter": bt.Args{"include_tag": []string{"orders"}}},
		`mean \"orders\"`:        {"spec_url": shop.SpecURL, "tool_filter": bt.Args{"include_tags": []string{"order"}}},
		"regular expressions":    {"spec_url": shop.SpecURL, "tool_filter": bt.Args{"include_paths": []string{"/orders/*"}}},
		"profile":                {"spec_url": shop.SpecURL, "tool_filter": bt.Args{"include_operation_keys": []string{"POST /notes"}}},
		"base_url":               {"spec_url": shop.SpecURL, "tool_filter": orders, "base_url": "nowhere"},
		"use one of none, passt": {"spec_url": shop.SpecURL, "tool_filter": orders, "auth_provider": "sk-12345"},
	} {
		c.Refuses(create, args, want)
	}
	c.Gives(listAll, nil, `"servers":[]`)
	c.Gives(create, bt.Args{"spec_url": shop.SpecURL, "tool_filter": orders}, `"tool_count":2`)
}

func TestChangingTheSpec(t *testing.T) {
	shop, _, c := local(t)
	server := bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.SpecURL, "tags": []string{"work"}})
	id, hosted := server.ID, bt.Connect(t, server.GatewayURL)
	c.Gives(listAll, bt.Args{"tags": []string{"work"}}, id)
	c.Gives(listAll, bt.Args{"query": "bank"}, `"servers":[]`)

	shop.Publish("/openapi.yaml", "{broken")
	c.Refuses(refresh, bt.Args{"id": id})
	c.Refuses(reupload, bt.Args{"id": id, "spec_text": ""}, "not an OpenAPI")
	c.Refuses(update, bt.Args{"id": id, "name": "lost", "tool_filter": bt.Args{"exclude_paths": []string{"."}}})
	c.Gives(get, bt.Args{"id": id}, `"revision":1`, `"name":"shop"`)
	equal(t, "tools after failed changes", hosted.Tools(), "get_order list_notes list_orders")

	// An update reads the stored spec, not the URL.
	c.Gives(update, bt.Args{"id": id, "tool_filter": bt.Args{"exclude_tags": []string{"notes"}}}, `"removed_tools":["list_notes"]`)
	c.Gives(update, bt.Args{"id": id, "description": "Ours"}, `"tool_count":2`, `"tags":["work"]`)
	c.Gives(update, bt.Args{"id": id, "tool_filter": bt.Args{}}, `"added_tools":["list_notes"]`)

	shop.Publish("/openapi.yaml", strings.Replace(bt.ShopSpec, "listNotes", "listMemos", 1))
	c.Gives(refresh, bt.Args{"id": id}, `"added_tools":["list_memos"],"removed_tools":["list_notes"]`)

	asSaved := "\uFEFF" + strings.ReplaceAll(strings.Replace(bt.ShopSpec, "getOrder", "getSale", 1), "\n", "\r\n")
	c.Gives(reupload, bt.Args{"id": id, "spec_text": asSaved}, `"uploaded":true`)
	hosted.Gives("get_sale", bt.Args{"id": 1}, "paid")
	c.Refuses(refresh, bt.Args{"id": id}, "given as text")
	c.Gives("reupload_openapi_spec_from_url", bt.Args{"id": id, "spec_url": shop.Publish("/v2.yaml", bt.ShopSpec)}, "/v2.yaml")
	c.Gives(refresh, bt.Args{"id": id}, `"revision":8`)
}

func TestParseStatus(t *testing.T) {
	shop, _, c := local(t)
	deprecated := strings.Replace(bt.ShopSpec, "summary: List orders", "deprecated: true", 1)
	c.Gives(create, bt.Args{"spec_url": shop.Publish("/old.yaml", deprecated)}, `"tool_count":2`, `"parse_status":"success"`)
	faulty := strings.Replace(bt.ShopSpec, "summary: List orders", `parameters: [{$ref: "#/nowhere"}]`, 1)
	id := bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.Publish("/faulty.yaml", faulty)}).ID
	c.Gives(get, bt.Args{"id": id}, `"tool_count":2`, `"parse_status":"partial"`)
	c.Gives("list_openapi_mcp_server_tools", bt.Args{"id": id}, "#/nowhere", `"needs profile full":1`)
}

func TestRunningCallOutlivesAnUpdate(t *testing.T) {
	shop, _, c := local(t)
	arrived, proceed := make(chan struct{}), make(chan struct{})
	shop.Routes.HandleFunc("GET /api/notes", func(w http.ResponseWriter, _ *http.Request) {
		close(arrived)
		<-proceed
		_, _ = io.WriteString(w, `["slow"]`)
	})
	server := bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.SpecURL})
	slow, outcome := bt.Connect(t, server.GatewayURL), make(chan error)
	go func() {
		_, err := slow.Try("list_notes", nil)
		outcome <- err
	}()
	<-arrived
	c.Gives(update, bt.Args{"id": server.ID, "tool_filter": bt.Args{"include_tags": []string{"orders"}}})
	equal(t, "new tools", bt.Connect(t, server.GatewayURL).Tools(), "get_order list_orders")
	close(proceed)
	check(t, <-outcome)
}

func TestNoCallFailsWhileUpdatesSwap(t *testing.T) {
	shop, _, c := local(t)
	server := bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.SpecURL})
	updating, done := context.WithCancel(t.Context())
	var callers sync.WaitGroup
	defer callers.Wait()
	defer done()
	for range 3 {
		hosted := bt.Connect(t, server.GatewayURL)
		callers.Go(func() {
			for updating.Err() == nil {
				if _, err := hosted.Try("get_order", bt.Args{"id": 1}); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	for i := range 20 {
		c.Gives(update, bt.Args{"id": server.ID, "name": fmt.Sprint("v", i)})
	}
}

func TestHostedWriteNeedsApproval(t *testing.T) {
	shop, _, c := local(t)
	server := bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.SpecURL, "profile": "standard"})
	bt.Connect(t, server.GatewayURL).Refuses("create_note", bt.Args{"text": "hi"}, "APPROVAL_DENIED")
	equal(t, "writes sent unapproved", len(shop.Received("/api/notes", "")), 0)
	approving, err := bt.Dial(t, server.GatewayURL, nil, client.WithElicitationHandler(mcptest.Accept))
	check(t, err)
	approving.Gives("create_note", bt.Args{"text": "hi"}, `"saved":true`)
}

func TestCreateFromDocumentationReportsProgress(t *testing.T) {
	shop, _, c := local(t)
	page := shop.Publish("/docs", `<!doctype html><title>Shop API</title><h1>Shop API reference</h1>
		<h2>List orders</h2><p>Lists the orders.</p><pre>curl `+shop.URL+`/api/orders</pre>
		<h2>Get an order</h2><p>Gets one order.</p><pre>GET /api/orders/{id}</pre>`)
	progress := make(chan struct{}, 1000)
	c.OnNotification(func(n mcp.JSONRPCNotification) {
		if n.Method == "notifications/progress" {
			progress <- struct{}{}
		}
	})
	result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{
		Name: "create_mcp_from_url", Arguments: bt.Args{"url": page}, Meta: &mcp.Meta{ProgressToken: "p"},
	}})
	if err != nil || result.IsError || len(progress) == 0 {
		t.Fatalf("%+v, %v, after %d reports", result, err, len(progress))
	}
	server := bt.Call[struct{ Servers []bt.Server }](c, listAll, nil).Servers[0]
	bt.Connect(t, server.GatewayURL).Gives("list_orders", nil, `{"id":3}`)
}

func TestCreateFromWebsite(t *testing.T) {
	sample := httptest.NewServer(site.New())
	defer sample.Close()
	_, _, c := local(t, func(c *Config) {
		c.Secrets = []secrets.Secret{{Name: "staff", Origin: sample.URL, Username: site.Username, Password: site.Password}}
	})
	server := bt.Call[bt.Server](c, "create_mcp_from_url", bt.Args{"url": sample.URL, "mode": "ui", "auth_provider": "staff", "max_pages": 10})
	bt.Connect(t, server.GatewayURL).Gives("list_products", nil, `"status":"success","data":[{`)
}
