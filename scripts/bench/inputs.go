package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
)

// repeat joins n numbered copies of a text, where %[1]d is the number.
func repeat(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(parts, separator)
}

// spec makes a spec with the tools list_rows(count) and create_row, and n more operations.
func spec(base string, n int) string {
	const operation = `"/shelves%[1]d/{id}":{"get":{"operationId":"getShelf%[1]d","summary":"Get shelf %[1]d","parameters":[
		{"name":"id","in":"path","required":true,"schema":{"type":"integer"}},{"name":"q","in":"query","schema":{"type":"string"}}],
		"responses":{"200":{"description":"OK"}}}}`
	return fmt.Sprintf(`{"openapi":"3.1.0","info":{"title":"Store","version":"1"},"servers":[{"url":%q}],
		"paths":{"/rows":{"get":{"operationId":"listRows","parameters":[{"name":"count","in":"query","schema":{"type":"integer"}}],
		"responses":{"200":{"description":"OK","content":{"application/json":{"schema":{"type":"array"}}}}}},
		"post":{"operationId":"createRow","responses":{"200":{"description":"OK"}}}},%s}}`,
		base, repeat(n, operation, ","))
}

// har makes a recording of n requests, to ten kinds of record.
func har(base string, n int) string {
	entries := make([]string, n)
	for i := range entries {
		entries[i] = fmt.Sprintf(`{"request":{"method":"GET","url":"%s/api/%cshelves/%d","headers":[]},"response":{"status":200,"headers":[],
			"content":{"mimeType":"application/json","text":"{\"id\":%[3]d,\"name\":\"Shelf %[3]d\"}"}}}`, base, 'a'+i%10, i+1)
	}
	return `{"log":{"version":"1.2","entries":[` + strings.Join(entries, ",") + `]}}`
}

// saved writes an input to the scratch folder, and gives its path.
func (b *bench) saved(name, text string) (string, error) {
	return b.path(name), os.WriteFile(b.path(name), []byte(text), 0o644)
}

// mockUpstream serves an API, its spec, documentation and two websites (one drawn
// by script), each of a size that the URL gives.
func mockUpstream() http.Handler {
	mux := http.NewServeMux()
	serve := func(pattern, media string, body func(r *http.Request, size int) string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			size, _ := strconv.Atoi(strings.TrimPrefix(r.PathValue("size"), "size") + r.FormValue("count")) // no size is an empty reply
			w.Header().Set("Content-Type", media)
			_, _ = io.WriteString(w, body(r, size))
		})
	}
	serve("/rows", "application/json", func(_ *http.Request, size int) string {
		return "[" + repeat(size, `{"id":%[1]d,"name":"Row %[1]d","note":"Kept on the upper shelf, away from damp."}`, ",") + "]"
	})
	serve("/{size}/spec.json", "application/json", func(r *http.Request, size int) string { return spec("http://"+r.Host, size) })
	serve("/{size}/bins/{$}", "text/html", func(_ *http.Request, size int) string {
		return fmt.Sprintf(`<title>Bins</title><div id="app"></div><script>let rows = "";
			for (let i = 1; i <= %d; i++) rows += "<tr><td>Bin " + i + "<td>" + 3 * i;
			app.innerHTML = "<h1>Bins</h1><table><tr><th>Name<th>Depth" + rows + "</table>"</script>`, size)
	})
	serve("/{size}/docs/{$}", "text/html", func(_ *http.Request, size int) string {
		return "<h1>API reference</h1><ul>" + repeat(size, `<li><a href="shelf%[1]d">Shelf %[1]d</a>`, "") + "</ul>"
	})
	serve("/{size}/docs/{page}", "text/html", func(r *http.Request, _ int) string {
		return fmt.Sprintf(`<h1>Get %[1]s</h1><pre>GET /api/%[1]s/{id}</pre><h2>Query parameters</h2>
			<table><tr><th>Name<th>Type<th>Description<tr><td>q<td>string<td>Words to find.</table>`, r.PathValue("page"))
	})
	serve("/{size}/crates/{$}", "text/html", func(_ *http.Request, size int) string {
		return "<title>Crates</title><h1>Crates</h1><table><tr><th>Name<th>Weight" +
			repeat(size, `<tr><td><a href="%[1]d">Crate %[1]d</a><td>%[1]d.5`, "") + "</table>"
	})
	serve("/{size}/crates/{id}", "text/html", func(r *http.Request, _ int) string {
		id, _ := strconv.Atoi(r.PathValue("id"))
		return fmt.Sprintf("<title>Crate %[1]d</title><h1>Crate %[1]d</h1><dl><dt>Weight<dd>%[1]d.5<dt>Bay<dd>B%[1]d</dl>", id)
	})
	return mux
}
