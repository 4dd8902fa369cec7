package main

import (
	"fmt"
	"net/http/httptest"
	"time"
)

// commands times the other two programs.
func (b *bench) commands() error {
	mock := httptest.NewServer(mockUpstream())
	defer mock.Close()
	if err := b.scaffolding(); err != nil {
		return err
	}
	return b.building(mock.URL+"/size100/spec.json", mock.URL+"/size10000/spec.json")
}

func (b *bench) scaffolding() error {
	printTable("mcp-scaffold", "command", "ms")
	for _, args := range [][]string{
		{"new-project", "fresh", "--force"},
		{"new-tool", "count-words", "-p", "fresh", "--force"},
		{"inspect", "strings.Repeat"},
		{"generate", "strings.Repeat", "-p", "fresh", "--force"},
		{"validate", "fresh"},
	} {
		row, err := medians(b.runs, func(int) (figures, error) {
			elapsed, err := b.execute(b.scratch, append([]string{b.path("mcp-scaffold")}, args...)...)
			return figures{elapsed}, err
		})
		if err != nil {
			return err
		}
		printRow(args[0], row)
	}
	return nil
}

// building times mcp-builder's tools over stdio and HTTP, for each spec.
func (b *bench) building(specs ...string) error {
	port, err := freePort()
	if err != nil {
		return err
	}
	overStdio, err := b.connect(b.path("mcp-builder"), "--database", "stdio.db", "--port", port)
	if err != nil {
		return err
	}
	defer overStdio.close()
	overHTTP, err := b.connectHTTP(b.path("mcp-builder"), "--database", "http.db")
	if err != nil {
		return err
	}
	defer overHTTP.close()
	printTable("mcp-builder, ms", "tool", "100 operations, stdio", "HTTP", "10,000 operations, stdio", "HTTP")
	for _, c := range []call{
		{"analyze_openapi_spec_url", object{}},
		{"search_openapi_operations", object{"query": "show a shelf"}},
		{"export_trimmed_openapi_spec", object{"path_prefix": "/rows"}},
		{"create_mcp_from_openapi_url", object{}},
	} {
		row, err := medians(b.runs, func(int) (row figures, err error) {
			for _, spec := range specs {
				for _, s := range []*session{overStdio, overHTTP} {
					started := time.Now()
					c.Arguments["spec_url"] = fmt.Sprint(spec, "?uncached=", started.UnixNano())
					if _, err := s.use(c); err != nil {
						return nil, err
					}
					row = append(row, since(started))
				}
			}
			return row, nil
		})
		if err != nil {
			return err
		}
		printRow(c.Tool, row)
	}
	return nil
}
