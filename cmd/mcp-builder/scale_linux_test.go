package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	bt "mcpgen/builder/buildertest"
	"mcpgen/builder/store/storetest"
)

// BenchmarkStartWith500Servers times a start up to the first answer of a hosted
// server. Most of the servers have 100 tools, and every fiftieth has 1,200.
func BenchmarkStartWith500Servers(b *testing.B) {
	shop, database := bt.NewShop(b), storetest.SQLite(b)
	usual, large := shop.Publish("/usual.json", bt.LargeSpec(25)), shop.Publish("/large.json", bt.LargeSpec(300))
	running := serve(b, database)
	c := bt.Connect(b, running.url+"/mcp")
	var paths []string
	for i := range 500 {
		args := bt.Args{"spec_url": usual, "profile": "full"}
		if i%50 == 49 {
			args["spec_url"] = large
		}
		paths = append(paths, strings.TrimPrefix(bt.Call[bt.Server](c, "create_mcp_from_openapi_url", args).GatewayURL, running.url))
	}
	for b.Loop() {
		running.kill()
		running = serve(b, database)
		bt.Connect(b, running.url+paths[0]).Tools()
	}
	b.ReportMetric(idleMegabytes(b, running), "MB-idle")
	for _, path := range paths {
		hosted := bt.Connect(b, running.url+path)
		hosted.Gives("search_tools", bt.Args{"query": "list thing3"}, "thing3")
		check(b, hosted.Close())
	}
	b.ReportMetric(idleMegabytes(b, running), "MB-idle-after-using-all")
}

func idleMegabytes(b *testing.B, running process) float64 {
	time.Sleep(4 * time.Second)
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", running.pid))
	check(b, err)
	var size, resident int
	_, err = fmt.Sscan(string(statm), &size, &resident)
	check(b, err)
	return float64(resident*os.Getpagesize()) / 1e6
}
