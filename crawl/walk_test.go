package crawl

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"mcpgen/crawl/document"
)

type paths struct {
	read   []string
	enough bool
}

func (p *paths) Read(page *document.Document) {
	u, _ := url.Parse(page.URL)
	p.read = append(p.read, u.Path)
	p.enough = p.enough || strings.Contains(page.Text(), "GET")
}
func (p *paths) Enough() bool          { return p.enough }
func (p *paths) Calls(u *url.URL) bool { return strings.HasSuffix(u.Path, "/live") }

func walk(t *testing.T, w *Walk, address string) (read []string, notes string) {
	t.Helper()
	if w.Fetcher == nil {
		w.Fetcher = fetcher(t, "", Revalidate)
	}
	entry, err := get(t, w.Fetcher, address)
	if err != nil {
		t.Fatal(err)
	}
	var reader paths
	list, err := w.Run(t.Context(), entry, &reader)
	if err != nil {
		t.Fatal(err)
	}
	return reader.read, strings.Join(list, "\n")
}

func links(name string, targets ...string) string {
	return "<html><h1>" + name + `</h1><a href="` + strings.Join(targets, `">more</a><a href="`) + `">more</a>`
}

func TestWalkStaysInOneReference(t *testing.T) {
	s := serve(t, map[string]string{
		"/en/v2/api/users/":    links("GET users", "../orders/", "../orders/index.html#top", "/en/v1/api/users/", "/fr/v2/api/users/", "/en/v2/blog/", "../gone", "../loop", "../secret", "../live", "?sort=a", "../logo.png", "../big", "../keys/3/delete"),
		"/en/v2/api/orders/":   links("orders"),
		"/en/v2/api/mapped":    links("mapped"),
		"/en/v2/api/listed.md": "# Listed",
		"/en/v2/api/big":       strings.Repeat("a", MaxPageBytes+1),
		"/robots.txt":          "User-agent: *\nDisallow: /en/v2/api/secret\nSitemap: https://elsewhere.test/maps/index.xml",
		"/maps/index.xml":      "<sitemapindex><sitemap><loc>/maps/pages.xml</loc></sitemap></sitemapindex>",
		"/maps/pages.xml":      "<urlset><url><loc>https://elsewhere.test/en/v2/api/mapped</loc></url><url><loc>/en/v1/api/mapped</loc></url></urlset>",
		"/llms.txt":            "- [Listed](/en/v2/api/listed.md)\n- [Orders](/en/v2/api/orders.md)",
	}, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "loop") {
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
			return
		}
		http.NotFound(w, r)
	})
	dir := t.TempDir()
	read, notes := walk(t, &Walk{Fetcher: fetcher(t, dir, Revalidate)}, s.URL+"/en/v2/api/users/")
	want := []string{"/en/v2/api/users/", "/en/v2/api/orders/", "/en/v2/api/listed.md", "/en/v2/api/mapped"}
	if !slices.Equal(read, want) {
		t.Errorf("read %q", read)
	}
	for _, part := range []string{"gone (it answered 404", "loop (it redirects in a loop", "big (it is larger than the limit of 20 MiB", "robots.txt excludes: /en/v2/api/secret"} {
		if !strings.Contains(notes, part) {
			t.Errorf("the notes lack %q:\n%s", part, notes)
		}
	}
	for _, part := range []string{"/v1/", "/fr/", "blog", "secret", "live", "sort", "png", "orders.md", "delete"} {
		if asked := strings.Join(s.asked, " "); strings.Contains(asked, part) {
			t.Errorf("%s was asked for: %s", part, asked)
		}
	}
	s.Close()
	if read, _ = walk(t, &Walk{Fetcher: fetcher(t, dir, CacheOnly)}, s.URL+"/en/v2/api/users/"); !slices.Equal(read, want) {
		t.Errorf("offline, read %q", read)
	}
}

func TestWalkFromAFrontPageTakesTheNewestVersion(t *testing.T) {
	s := serve(t, map[string]string{
		"/guide/start.html": links("start", "/api/"),
		"/api/":             links("versions", "v9/a.html", "v10/a.html"),
		"/api/v9/a.html":    links("GET old"),
		"/api/v10/a.html":   links("GET new"),
	}, nil)
	if read, _ := walk(t, &Walk{}, s.URL+"/guide/start.html"); !slices.Equal(read, []string{"/guide/start.html", "/api/", "/api/v10/a.html"}) {
		t.Errorf("read %q", read)
	}
}

func TestMarkdownLinksLeadToTheirSources(t *testing.T) {
	s := serve(t, map[string]string{"/api/index.md": "GET [Users](users/) [Orders](orders.html)", "/api/users.md": "Users", "/api/orders.md": "Orders"}, nil)
	if read, notes := walk(t, &Walk{}, s.URL+"/api/index.md"); len(read) != 3 || notes != "" {
		t.Errorf("read %q; notes: %s", read, notes)
	}
}

func TestEndlessSiteEndsAtTheLimit(t *testing.T) {
	s := serve(t, nil, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, links(r.URL.Path, r.URL.Path+"a", r.URL.Path+"b"))
	})
	if read, notes := walk(t, &Walk{MaxPages: 30}, s.URL+"/"); len(read) != 30 || !strings.Contains(notes, "--max-pages") {
		t.Errorf("read %d pages; notes: %s", len(read), notes)
	}
}

func TestOnlyEmptyPagesAreRendered(t *testing.T) {
	s := serve(t, map[string]string{
		"/":     `<html><div id="app"></div><script src="app.js"></script>`,
		"/full": `<html><pre>GET /a</pre><script src="app.js"></script>`,
	}, nil)
	var rendered []string
	read, _ := walk(t, &Walk{Render: func(_ context.Context, address string) (string, error) {
		rendered = append(rendered, address)
		return links("shown", "/full"), nil
	}}, s.URL+"/")
	if len(read) != 2 || len(rendered) != 1 {
		t.Errorf("read %q, rendered %q", read, rendered)
	}
}

func TestSpecsAreFoundBehindPages(t *testing.T) {
	const spec = `{"openapi":"3.0.0"}`
	for name, c := range map[string]struct {
		page, at string
		how      Hiding
	}{
		"swagger options":   {`<div id="swagger-ui"></div><script>SwaggerUIBundle({url: '/x/def'})</script>`, "/x/def", Shown},
		"swagger attribute": {`<div id="swagger-ui" data-source="/x/def"></div>`, "/x/def", Shown},
		"swagger script":    {`<div id="swagger-ui"></div><script src="init.js"></script>`, "/x/def", Shown},
		"swagger config":    {`<script>SwaggerUIBundle({"configUrl": "/x/config"})</script>`, "/x/def", Shown},
		"redoc":             {`<redoc spec-url=/x/def></redoc>`, "/x/def", Shown},
		"redoc state":       {`<script>const __redoc_state = {"spec":{"data":` + spec + `}};</script>`, "/docs/", Shown},
		"scalar":            {`<script id="api-reference" data-url="../x/def"></script>`, "/x/def", Shown},
		"rapidoc":           {`<rapi-doc spec-url="/x/def"></rapi-doc>`, "/x/def", Shown},
		"link":              {`<a href="/x/our-openapi.json">Download</a>`, "/x/our-openapi.json", Linked},
		"usual path":        {`<p>Hello</p>`, "/v3/api-docs", Usual},
	} {
		s := serve(t, map[string]string{
			"/docs/": "<html>" + c.page, "/x/def": spec, "/x/our-openapi.json": spec, "/v3/api-docs": spec,
			"/docs/init.js": `ui = SwaggerUIBundle({ url: "/x/def" })`, "/x/config": `{"urls":[{"url":"/x/def","name":"all"}]}`,
		}, nil)
		f := fetcher(t, "", Revalidate)
		page, _ := get(t, f, s.URL+"/docs/")
		doc, _ := f.Parse(page)
		var first Spec
		for first = range f.Specs(t.Context(), page, doc, func(data []byte) bool { return string(data) == spec }) {
			break
		}
		if first.URL == nil || first.URL.Path != c.at || first.How != c.how {
			t.Errorf("%s: found %v, %s", name, first.URL, first.How)
		}
	}
}

func TestViewersOwnSampleIsNoLead(t *testing.T) {
	if leads := settings(`SwaggerUIBundle({url: "https://petstore.viewer.test/v2/swagger.json"})`); leads != nil {
		t.Errorf("got %q", leads)
	}
}

func TestWalkReadsTheIntroductionBesideAFolderOfEndpoints(t *testing.T) {
	s := serve(t, map[string]string{
		"/docs/resources/boats": links("GET boats", "/docs/sdk/reference", "/docs/reference", "docks"),
		"/docs/resources/docks": links("docks"),
		"/docs/reference":       links("base URL", "/docs/pricing"),
		"/docs/sdk/reference":   links("library"),
		"/docs/pricing":         links("prices"),
	}, nil)
	read, _ := walk(t, &Walk{}, s.URL+"/docs/resources/boats")
	if want := []string{"/docs/resources/boats", "/docs/resources/docks", "/docs/reference"}; !slices.Equal(read, want) {
		t.Errorf("read %q", read)
	}
}
