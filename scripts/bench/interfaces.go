package main

import (
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"time"
)

// interfaces times each kind of call from the command line, over stdio and over
// HTTP, and then the commands that have no other interface.
func (b *bench) interfaces() error {
	mock := httptest.NewServer(mockUpstream())
	defer mock.Close()
	spec, err := b.writeSpec(mock.URL, 100)
	if err != nil {
		return err
	}
	api, small, large := b.path("api"), b.path("small-site"), b.path("large-site")
	for dir, src := range map[string]string{api: spec, small: mock.URL + "/size10/crates/", large: mock.URL + "/size5000/crates/"} {
		if _, err := b.execute(b.scratch, b.path("mcpgen"), src, "--out", dir); err != nil {
			return err
		}
	}
	printTable("One call through each interface, ms", "call", "mcpgen call", "stdio", "HTTP")
	for _, c := range []struct {
		name, project string
		call          call
	}{
		{"API list, 10 rows", api, call{"list_rows", object{"count": 10}}},
		{"API list, 50,000 rows", api, call{"list_rows", object{"count": 50000}}},
		{"the same with jq", api, call{"list_rows", object{"count": 50000, "jq": "map(.id) | add"}}},
		{"search_tools, 101 tools", api, call{"search_tools", object{"query": "show a shelf"}}},
		{"website table, 10 rows", small, call{"list_crates", object{}}},
		{"website table, 5,000 rows", large, call{"list_crates", object{}}},
	} {
		row, err := b.throughEach(c.project, c.call)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		printRow(c.name, row)
	}
	return b.commands(api)
}

func (b *bench) throughEach(project string, c call) (figures, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	_, port, _ := net.SplitHostPort(free.Addr().String()) // a listener's address has a port
	_ = free.Close()
	server := b.command(b.path("mcpgen"), "serve", project, "--transport", "http", "--port", port)
	if err := server.Start(); err != nil {
		return nil, err
	}
	defer func() { _, _ = server.Process.Signal(os.Interrupt), server.Wait() }()
	overHTTP, err := connectHTTP("http://127.0.0.1:" + port + "/mcp")
	if err != nil {
		return nil, err
	}
	defer overHTTP.close()
	overStdio, err := b.connect(b.path("mcpgen"), "serve", project)
	if err != nil {
		return nil, err
	}
	defer overStdio.close()
	argv := []string{b.path("mcpgen"), "call", project, c.Tool}
	for name, value := range c.Arguments {
		argv = append(argv, fmt.Sprint(name, "=", value))
	}
	if c.Tool == "list_rows" {
		c = call{"call_read_tool", object{"name": c.Tool, "arguments": c.Arguments}}
	}
	return medians(3*b.runs, func(int) (figures, error) {
		elapsed, err := b.execute(b.scratch, argv...)
		row := figures{elapsed}
		for _, s := range []*session{overStdio, overHTTP} {
			if err == nil {
				started := time.Now()
				_, err = s.use(c)
				row = append(row, since(started))
			}
		}
		return row, err
	})
}

func (b *bench) commands(project string) error {
	mcpgen, scaffold := b.path("mcpgen"), b.path("mcp-scaffold")
	printTable("Commands", "command", "ms")
	for _, c := range []struct {
		name string
		argv []string
	}{
		{"mcpgen DIR, 101 tools", []string{mcpgen, project}},
		{"mcpgen check DIR", []string{mcpgen, "check", project}},
		{"mcpgen refresh DIR", []string{mcpgen, "refresh", project}},
		{"mcp-scaffold new-project", []string{scaffold, "new-project", "fresh", "--force"}},
		{"mcp-scaffold new-tool", []string{scaffold, "new-tool", "count-words", "-p", "fresh", "--force"}},
		{"mcp-scaffold generate", []string{scaffold, "generate", "strings.Repeat", "-p", "fresh", "--force"}},
	} {
		row, err := medians(b.runs, func(int) (figures, error) {
			elapsed, err := b.execute(b.scratch, c.argv...)
			return figures{elapsed}, err
		})
		if err != nil {
			return err
		}
		printRow(c.name, row)
	}
	return nil
}
