package main

import (
	"fmt"
	"net/http/httptest"
	"time"
)

// interfaces times each kind of call from the command line, over stdio and over HTTP.
func (b *bench) interfaces() error {
	mock := httptest.NewServer(mockUpstream())
	defer mock.Close()
	for dir, path := range map[string]string{
		"api": "/size100/spec.json", "large-api": "/size10000/spec.json", "pages": "/size10/crates/", "large-pages": "/size5000/crates/",
		"app": "/size10/bins/", "large-app": "/size5000/bins/",
	} {
		if _, err := b.execute(b.scratch, b.path("mcpgen"), mock.URL+path, "--profile", "standard", "--out", dir); err != nil {
			return err
		}
	}
	for _, args := range [][]string{{"new-project", "functions"}, {"generate", "strings.Repeat", "-p", "functions", "--risk", "read"}} {
		if _, err := b.execute(b.scratch, append([]string{b.path("mcp-scaffold")}, args...)...); err != nil {
			return err
		}
	}
	printTable("One call through each interface, ms", "call", "mcpgen call", "stdio", "HTTP")
	for _, c := range []struct {
		name, project string
		call          call
	}{
		{"API list, 10 rows", "api", call{"list_rows", object{"count": 10}}},
		{"API list, 50,000 rows", "api", call{"list_rows", object{"count": 50000}}},
		{"the same with jq", "api", call{"list_rows", object{"count": 50000, "jq": "map(.id) | add"}}},
		{"API write, approved", "api", call{"create_row", object{}}},
		{"search_tools, 100 tools", "api", call{"search_tools", object{"query": "show a shelf"}}},
		{"search_tools, 10,000 tools", "large-api", call{"search_tools", object{"query": "show a shelf"}}},
		{"website table, 10 rows", "pages", call{"list_crates", object{}}},
		{"website table, 5,000 rows", "large-pages", call{"list_crates", object{}}},
		{"read_page", "pages", call{"read_page", object{"path": "/size10/crates/7"}}},
		{"table drawn by script, 10 rows", "app", call{"list_bins", object{}}},
		{"table drawn by script, 5,000 rows", "large-app", call{"list_bins", object{}}},
		{"Go function", "functions", call{"repeat", object{"s": "ab", "count": 10}}},
	} {
		row, err := b.throughEach(c.project, c.call)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		printRow(c.name, row)
	}
	return nil
}

func (b *bench) throughEach(project string, c call) (figures, error) {
	overHTTP, err := b.connectHTTP(b.path("mcpgen"), "serve", project)
	if err != nil {
		return nil, err
	}
	defer overHTTP.close()
	overStdio, err := b.connect(b.path("mcpgen"), "serve", project)
	if err != nil {
		return nil, err
	}
	defer overStdio.close()
	argv := []string{b.path("mcpgen"), "call", project, c.Tool, "--yes"}
	for name, value := range c.Arguments {
		argv = append(argv, fmt.Sprint(name, "=", value))
	}
	// The API has too many tools to list, so they are called through the search surface.
	if through, ok := map[string]string{"list_rows": "call_read_tool", "create_row": "call_write_tool"}[c.Tool]; ok {
		c = call{through, object{"name": c.Tool, "arguments": c.Arguments}}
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
