package host_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"mcpgen/host"
	"mcpgen/templates/adapter/mcp"
	"mcpgen/templates/domain"
)

// numbered joins n copies of a text, where %[1]d is the number.
func numbered(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ",")
}

// BenchmarkCall times a call's whole path over stdio, with the upstream's own work.
func BenchmarkCall(b *testing.B) {
	record := numbered(40, `"link%[1]d":"https://shop.example/api/v1/orders/12345/lines/%[1]d{/part}{?since,until}","count%[1]d":%[1]d`)
	rows := "[" + numbered(50000, `{"id":%[1]d,"name":"Row %[1]d","note":"Kept on the upper shelf."}`) + "]"
	for _, c := range []struct{ name, reply, arguments string }{
		{"small", `{"id":1}`, "{}"},
		{"record", "{" + record + "," + numbered(4, `"part%d":{`+strings.ReplaceAll(record, "%", "%%")+"}") + `,"tags":[]}`, "{}"},
		{"list", "[" + numbered(30, `{"id":%d,`+record+"}") + "]", "{}"},
		{"text", `{"body":"` + strings.Repeat(`A line of \"quoted\" prose.\n`, 800) + `"}`, "{}"},
		{"non-ASCII", "[" + numbered(30, `{"id":%d,"body":"`+strings.Repeat(`\u65e5\u672c語 é`, 100)+`"}`) + "]", "{}"},
		{"rows", rows, "{}"},
		{"jq", rows, `{"jq":"map({id, name})"}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json; charset=utf-8")
				_, _ = io.WriteString(w, c.reply)
			}))
			defer upstream.Close()
			tool := domain.Tool{Name: "get", Risk: domain.Read, Paged: true, Routes: []domain.Route{{Method: "GET", Path: "/"}}}
			settings := domain.Settings{SealKey: "a key that seals cursors", UpstreamToken: "a-token-to-look-for-in-replies"}
			a, err := host.New(&domain.Service{BaseURL: upstream.URL, Auth: domain.Auth{Mode: domain.AuthEnvToken}, Tools: []domain.Tool{tool}}, settings)
			if err != nil {
				b.Fatal(err)
			}
			defer a.Close()
			serverIn, requests := io.Pipe()
			responses, serverOut := io.Pipe()
			defer requests.Close()
			go func() { serverOut.CloseWithError(mcp.ServeStream(b.Context(), a, serverIn, serverOut)) }()
			lines := bufio.NewScanner(responses)
			b.ReportAllocs()
			for b.Loop() {
				fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get","arguments":%s}}`+"\n", c.arguments)
				lines.Scan()
			}
			if !strings.Contains(lines.Text(), `"status":"success"`) {
				b.Fatalf("got %.500s", lines.Text())
			}
		})
	}
}
