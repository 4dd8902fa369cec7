package source

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"mcpgen/crawl"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

func spec(title, path string) string {
	return fmt.Sprintf(`{"openapi":"3.0.0","info":{"title":%q},"paths":{%q:{"get":{"responses":{"200":{"description":"ok"}}}}}}`, title, path)
}

const catDocs = "<html><title>Cats API</title><h2>List cats</h2><pre>GET /api/cats</pre>" +
	`<h2>Show a cat</h2><pre>GET /api/cats/:id</pre><pre>curl https://example.com/api/cats/7</pre><a href="/api/cats/7">Try it</a>` +
	"<h2>List toys</h2><pre>GET /api/toys</pre><h2>Remove a cat</h2><pre>DELETE /api/cats/:id</pre>"

// serve returns a site's URL, and a way to list the requests that it got.
func serve(t *testing.T, pages map[string]string) (string, func() []string) {
	var mu sync.Mutex
	var asked []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		asked = append(asked, r.Method+" "+r.URL.Path)
		page, ok := pages[r.URL.Path]
		if !ok {
			http.NotFound(w, r)
			return
		}
		if strings.HasPrefix(page, "{") {
			w.Header().Set("Content-Type", "application/json")
		}
		_, _ = io.WriteString(w, page)
	}))
	t.Cleanup(server.Close)
	return server.URL, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(asked)
	}
}

func request(src string) Request { return Request{Source: src, Settings: domain.DefaultSettings()} }

func mustPlan(t *testing.T, r Request) *plan.Plan {
	t.Helper()
	p, err := Plan(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAutoChoosesByContent(t *testing.T) {
	for name, c := range map[string]struct {
		pages      map[string]string
		path, said string
		kind       plan.Kind
	}{
		"the spec itself":    {map[string]string{"/x": spec("Cats", "/cats")}, "/x", "the URL is a spec", plan.OpenAPI},
		"behind a viewer":    {map[string]string{"/x": `<html><redoc spec-url="/y">`, "/y": spec("Cats", "/cats")}, "/x", "viewer", plan.OpenAPI},
		"an API's root":      {map[string]string{"/openapi.json": spec("Cats", "/cats")}, "/", "usual path", plan.OpenAPI},
		"the docs' own spec": {map[string]string{"/docs": "<html><title>API</title><pre>GET /cats</pre>", "/openapi.json": spec("Pets", "/cats")}, "/docs", "usual path", plan.OpenAPI},
		"another's spec":     {map[string]string{"/docs": catDocs, "/openapi.json": spec("Cats", "/plants")}, "/docs", "passed over", plan.APIDocs},
		"docs":               {map[string]string{"/docs": catDocs}, "/docs", "4 endpoints", plan.APIDocs},
	} {
		t.Run(name, func(t *testing.T) {
			site, _ := serve(t, c.pages)
			r, said := request(strings.TrimPrefix(site, "http://")+c.path), ""
			r.Progress = func(line string) { said += line + "\n" }
			if p := mustPlan(t, r); p.Source.Kind != c.kind || len(p.Tools) == 0 || !strings.Contains(said, c.said) {
				t.Errorf("chose %s with %d tools, and said:\n%s", p.Source.Kind, len(p.Tools), said)
			}
		})
	}
}

func TestOnlyVerifyCallsTheAPI(t *testing.T) {
	site, asked := serve(t, map[string]string{"/": catDocs, "/api/cats": `{"cats":[]}`, "/api/cats/7": `{"id":7}`})
	calls := func() []string {
		return slices.DeleteFunc(asked(), func(line string) bool {
			return !strings.Contains(line, "/api/cats") && !strings.Contains(line, "/api/toys")
		})
	}
	r, text := request(site), ""
	r.Options = plan.Options{Profile: plan.Full}
	r.OnPage = func(_, page string) { text += page }
	if p := mustPlan(t, r); p.BaseURL != "/api" || len(calls()) > 0 || !strings.Contains(text, "GET /api/toys") || !strings.Contains(p.Tools[0].From, "List cats") {
		t.Fatalf("base %q, calls %q, text %q, from %q", p.BaseURL, calls(), text, p.Tools[0].From)
	}
	r.Options.Verify, r.Settings.BaseURL = true, site
	var verified []string
	for _, tool := range mustPlan(t, r).Tools {
		if tool.Verified {
			verified = append(verified, tool.Routes[0].Key())
		}
	}
	if fmt.Sprint(verified) != "[GET /cats GET /cats/{id}]" || fmt.Sprint(calls()) != "[GET /api/cats GET /api/cats/7 GET /api/toys]" {
		t.Errorf("verified %q by %q", verified, calls())
	}
}

func TestDocsThatNeedScripts(t *testing.T) {
	site, _ := serve(t, map[string]string{"/": `<html><title>API</title><body><script>document.body.innerHTML = "<h2>Cats</h2><pre>GET /" + "cats</pre>"</script>`})
	r := request(site)
	r.Options.Mode, r.Settings.CacheDir = plan.APIDocs, t.TempDir()
	for _, r.CacheOnly = range []bool{false, true} {
		if p := mustPlan(t, r); len(p.Tools) != 1 {
			t.Errorf("cache only: %v; tools: %v", r.CacheOnly, p.Tools)
		}
	}
}

func TestChangedDocsAreReadAgain(t *testing.T) {
	pages := map[string]string{"/": catDocs}
	site, asked := serve(t, pages)
	r := request(site)
	r.Settings.CacheDir = t.TempDir()
	first, _ := mustPlan(t, r).YAML()
	if again, _ := mustPlan(t, r).YAML(); string(again) != string(first) {
		t.Errorf("from the cache:\n%s\nat first:\n%s", again, first)
	}
	asked() // orders the change after the server's reads
	pages["/"] += "<h2>List owls</h2><pre>GET /api/owls</pre>"
	asked()
	if changed, _ := mustPlan(t, r).YAML(); !strings.Contains(string(changed), "/owls") {
		t.Errorf("the plan is stale:\n%s", changed)
	}
}

func TestURLsLoseTheirCredentials(t *testing.T) {
	site, _ := serve(t, map[string]string{"/spec": spec("Cats", "/cats"), "/docs": catDocs})
	for _, path := range []string{"/spec", "/docs", "/missing"} {
		r, said := request(strings.Replace(site, "//", "//ann:hunter2@", 1)+path+"?token=hunter2"), ""
		r.Progress = func(line string) { said += line }
		p, err := Plan(t.Context(), r)
		if said += fmt.Sprint(err); err == nil {
			text, _ := p.YAML()
			said += string(text)
		}
		if strings.Contains(said, "hunter2") || (err != nil) != (path == "/missing") {
			t.Errorf("%s: %s", path, said)
		}
	}
}

func TestPlansAndProjects(t *testing.T) {
	text, err := mustPlan(t, request(write(t, "cats.json", "\ufeff"+spec("Cats", "/cats")))).YAML()
	if err != nil {
		t.Fatal(err)
	}
	saved := write(t, plan.FileName, string(text))
	for _, src := range []string{saved, filepath.Dir(saved), write(t, "renamed.yml", string(text))} {
		if _, ok := PlanPath(src); !ok || len(mustPlan(t, request(src)).Tools) != 1 {
			t.Errorf("%s is not read as a plan", src)
		}
	}
}

func TestNoFiles(t *testing.T) {
	part := write(t, "part.json", `{"get":{"responses":{}}}`)
	r := request(write(t, "cats.json", spec("Cats", "/cats")))
	r.NoFiles = true
	if _, err := Plan(t.Context(), r); err == nil {
		t.Error("a local file was read")
	}
	r.Text = fmt.Appendf(nil, `{"openapi":"3.0.0","paths":{"/a":{"get":{}},"/b":{"$ref":%q}}}`, part)
	if p := mustPlan(t, r); len(p.Tools) != 1 {
		t.Errorf("got %d tools", len(p.Tools))
	}
}

func TestBadInputGetsOneLine(t *testing.T) {
	site, _ := serve(t, map[string]string{"/": "<html><p>Hello</p>"})
	closed := httptest.NewServer(nil)
	closed.Close()
	huge := write(t, "huge.json", "")
	if err := os.Truncate(huge, crawl.MaxSpecBytes+1); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		src  string
		mode plan.Kind
		want string
		exit plan.Exit
	}{
		{closed.URL, "", "check the URL", plan.ExitFailure},
		{site + "/gone", "", "404", plan.ExitFailure},
		{site, plan.APIDocs, "--mode ui", plan.ExitFailure},
		{site, plan.OpenAPI, "is not a spec", plan.ExitInvalid},
		{"missing.yaml", "", "there is no file", plan.ExitFailure},
		{write(t, "a.json", `{"a":1}`), "", "is not a spec", plan.ExitInvalid},
		{write(t, "b.json", ""), "", "is empty", plan.ExitInvalid},
		{huge, "", "128 MiB", plan.ExitInvalid},
		{strings.Replace(site, "://", ":/", 1), "", "start it with http://", plan.ExitUsage},
		{strings.Replace(site, "://", "//", 1), "", "start it with http://", plan.ExitUsage},
		{strings.Replace(site, "http", "ftp", 1), "", "http(s) URL", plan.ExitUsage},
	} {
		r := request(c.src)
		r.Options.Mode = c.mode
		_, err := Plan(t.Context(), r)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") || plan.ExitOf(err) != c.exit {
			t.Errorf("%s: exit %d, %v", c.src, plan.ExitOf(err), err)
		}
	}
}

func TestDocumentedActionIsNoRead(t *testing.T) {
	site, _ := serve(t, map[string]string{"/": catDocs + "<h2>Cancel an adoption</h2><pre>GET /api/adoptions/:id/off</pre>"})
	if p := mustPlan(t, request(site)); len(p.Tools) != 3 {
		t.Errorf("a read-only plan has %d tools", len(p.Tools))
	}
}

func TestSpecWithCopyingMarksNamesTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n```json\n" + spec("Cats", "/cats") + "\n```\n": "line 2 is a Markdown code fence",
		"// saved by hand\n" + spec("Cats", "/cats"):      "line 1 is a comment",
		"info: {}\nopenapi:\u00a03.0.0\n":                 "line 2 has a no-break space",
		"Here it is:\n" + spec("Cats", "/cats"):           "line 2 states a version, but not at the top level",
	} {
		if _, err := Plan(t.Context(), request(write(t, "spec.json", text))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRecordingAsFileOrURL(t *testing.T) {
	const har = `{"log":{"version":"1.2","entries":[{"request":{"method":"GET","url":"https://cats.test/api/cats","headers":[]},` +
		`"response":{"status":200,"headers":[],"content":{"mimeType":"application/json","text":"[{\"id\":1}]"}}}]}}`
	site, _ := serve(t, map[string]string{"/visit": har})
	for _, src := range []string{write(t, "visit.txt", har), site + "/visit"} {
		if p := mustPlan(t, request(src)); len(p.Tools) != 1 || !strings.HasSuffix(p.Tools[0].Routes[0].Path, "/cats") {
			t.Errorf("%s gave %+v", src, p.Tools)
		}
	}
}

func TestViewersOneStepAway(t *testing.T) {
	const viewer = `<html><div id="swagger-ui"></div>`
	for name, pages := range map[string]map[string]string{
		"frame":   {"/start/": `<html><iframe src="/view"></iframe>`},
		"refresh": {"/start/": `<html><meta http-equiv="refresh" content="0; url=/view">`},
		"link":    {"/start/": `<html><p>See the <a href="/view">API reference</a>.`},
		"sum":     {"/start/": viewer + `<script>SwaggerUIBundle({url: location.origin + "/x/cats"})</script>`},
	} {
		pages["/view"], pages["/x/cats"] = `<html><redoc spec-url="x/cats"></redoc>`, spec("Cats", "/cats")
		site, _ := serve(t, pages)
		if p := mustPlan(t, request(site+"/start/")); p.Source.Kind != plan.OpenAPI || len(p.Tools) != 1 {
			t.Errorf("%s: got %d tools from %s", name, len(p.Tools), p.Source.Kind)
		}
	}
}

func TestTranslationsAreNotRead(t *testing.T) {
	site, asked := serve(t, map[string]string{
		"/docs/api.html": catDocs + `<a href="api.zh-CN.html">1</a><a href="README_ja.md">2</a><a href="katzen.html" hreflang="de">3</a><a href="try-it.html">4</a>`,
	})
	mustPlan(t, request(site+"/docs/api.html"))
	for page, want := range map[string]bool{"api.zh-CN.html": false, "README_ja.md": false, "katzen.html": false, "try-it.html": true} {
		if slices.Contains(asked(), "GET /docs/"+page) != want {
			t.Errorf("%s: read is %v", page, !want)
		}
	}
}
