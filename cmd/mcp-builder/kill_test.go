package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	bt "mcpgen/builder/buildertest"
	"mcpgen/builder/store/storetest"
)

// A server's name is its version, and the one tool that a version has follows
// from that, so a server that is half one version and half another shows.
var versionTools = []struct{ key, name string }{
	{"GET /orders", "list_orders"}, {"GET /orders/{id}", "get_order"}, {"GET /notes", "list_notes"},
}

func TestKillLosesNothingAcknowledged(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		t.Parallel()
		shop, random := bt.NewShop(t), rand.New(rand.NewPCG(5, 6))
		acknowledged := map[string]int{}
		var ids []string
		// The window follows how long a change takes here, so that about half are cut short.
		window, answered := 20*time.Millisecond, 0
		for version := range 100 {
			running := serve(t, database)
			c := bt.Connect(t, running.url+"/mcp")
			tool, args := "create_mcp_from_openapi_url", bt.Args{
				"name": fmt.Sprint(version), "tool_filter": bt.Args{"include_operation_keys": []string{versionTools[version%3].key}},
			}
			if len(ids) > 0 && random.IntN(2) == 0 {
				tool, args["id"] = "update_openapi_mcp_server", ids[random.IntN(len(ids))]
			} else {
				args["spec_url"] = shop.SpecURL
			}
			timer := time.AfterFunc(time.Duration(random.Float64()*float64(window)), running.kill)
			text, err := c.Try(tool, args)
			timer.Stop()
			running.kill()
			if err != nil && strings.Contains(err.Error(), `"status":"error"`) {
				t.Fatalf("version %d was refused: %v", version, err)
			} else if err != nil {
				window = window * 5 / 4
				continue
			}
			var server bt.Server
			check(t, json.Unmarshal([]byte(text), &server))
			if previous, known := acknowledged[server.ID]; known && server.Revision <= previous {
				t.Errorf("revision %d of a server was lost", previous)
			}
			acknowledged[server.ID], ids = server.Revision, append(ids, server.ID)
			window, answered = window*4/5, answered+1
		}
		t.Logf("%d of 100 changes were acknowledged", answered)
		if answered == 0 || answered == 100 {
			t.Fatal("the kills missed the changes")
		}
		audit(t, database, acknowledged)
	})
}

// audit checks that every stored server is whole, and as new as its last acknowledged revision.
func audit(t *testing.T, database string, acknowledged map[string]int) {
	url := serve(t, database).url
	listed := bt.Call[struct{ Servers []bt.Server }](bt.Connect(t, url+"/mcp"), "list_openapi_mcp_servers", bt.Args{"limit": 1000})
	for _, server := range listed.Servers {
		var version int
		check(t, json.Unmarshal([]byte(server.Name), &version))
		if tools := bt.Connect(t, server.GatewayURL).Tools(); tools != versionTools[version%3].name {
			t.Errorf("version %d has the tools %q", version, tools)
		}
		if server.Revision >= acknowledged[server.ID] {
			delete(acknowledged, server.ID)
		}
	}
	if len(acknowledged) > 0 {
		t.Errorf("lost: %v", acknowledged)
	}
}
