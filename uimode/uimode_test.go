package uimode_test

import (
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"mcpgen/templates/domain"
	"mcpgen/testdata/site"
	"mcpgen/uimode"
)

func TestSampleSite(t *testing.T) {
	shop, settings := site.New(), keeper(t)
	p := draft(t, serve(t, shop), settings)
	if writes := shop.Writes(); len(writes) > 0 {
		t.Fatalf("exploring sent %v", writes)
	}
	for name := range strings.FieldsSeq("list_products get_product list_orders create_product update_product delete_product read_page") {
		if !slices.Contains(names(p), name) {
			t.Fatalf("no %s in %v", name, names(p))
		}
	}
	for _, tool := range p.Tools {
		if tool.Verified && tool.Risk != domain.Read || !tool.Verified && strings.HasPrefix(tool.Name, "list_") {
			t.Errorf("%s has verified: %v", tool.Name, tool.Verified)
		}
	}
	text, _ := p.YAML()
	for _, private := range []string{site.Password, "Anchor", "North Pier", "101"} {
		if strings.Contains(string(text), private) {
			t.Errorf("the plan holds %q", private)
		}
	}

	t.Run("reads", func(t *testing.T) {
		s := run(t, p, settings)
		s.expect("list_products", `{"query":"tin anchor"}`, `[{"product_id":106,"name":"Tin Anchor","category":"Deck","price":43.85,"in_stock":true}]`)
		s.expect("list_products", `{"query":"anchor","category":"Galley"}`, `[]`)
		if all := string(s.call("list_products", `{"limit":100}`).Data); strings.Count(all, "product_id") != 42 {
			t.Errorf("the three pages gave %s", all)
		}
		s.expect("get_product", `{"product_id":103}`,
			`{"title":"Iron Anchor","category":"Deck","price":22.74,"shelf":"C-336","in_stock":true,"text":"Made by hand in batch 7038. Rinse it in fresh water after each voyage."}`)
		s.refuse("get_product", `{"product_id":9}`, domain.UpstreamError)
		if data := string(s.call("list_orders", `{}`).Data); !strings.Contains(data, "Gull Rock Sailing Club") {
			t.Errorf("the page that a script renders gave %s", data)
		}
	})

	t.Run("read_page", func(t *testing.T) {
		s := run(t, p, settings)
		if data := string(s.call("read_page", `{"path":"/products/103"}`).Data); !strings.Contains(data, `"Edit":"/products/103/edit"`) || strings.Contains(data, "logout") || strings.Contains(data, "margin") {
			t.Errorf("got %s", data)
		}
		for _, path := range []string{"/logout", "/products/103/delete", "//elsewhere.invalid/", "/products/../logout"} {
			s.refuse("read_page", `{"path":"`+path+`"}`, domain.ValidationError)
		}
		if writes := shop.Writes(); len(writes) > 0 {
			t.Errorf("reading sent %v", writes)
		}
	})

	t.Run("login", func(t *testing.T) {
		remembered := settings
		remembered.Username, remembered.Password = "", ""
		run(t, p, remembered).expect("get_product", `{"product_id":103,"jq":".shelf"}`, `"C-336"`)
		_ = filepath.WalkDir(settings.StateDir, func(path string, entry fs.DirEntry, _ error) error {
			if info, _ := entry.Info(); !entry.IsDir() && info.Mode().Perm() != 0o600 {
				t.Errorf("%s has mode %v", path, info.Mode())
			}
			return nil
		})
		shop.EndSessions()
		run(t, p, withoutBrowser(t, remembered)).refuse("list_products", `{}`, domain.LoginRequired)
		run(t, p, settings).expect("get_product", `{"product_id":103,"jq":".shelf"}`, `"C-336"`)
	})

	t.Run("writes", func(t *testing.T) {
		s, before := run(t, p, settings), shop.Products()[0]
		if failure := s.refuse("update_product", `{"product_id":101,"price":0}`, domain.FormRejected); failure.Fields["price"] != "The price must be more than zero." {
			t.Errorf("got %+v", failure)
		}
		s.expect("update_product", `{"product_id":101,"price":9.95}`, `{"product_id":101,"now_showing":"Brass Anchor","done":true}`)
		if before.Price = "9.95"; shop.Products()[0] != before {
			t.Errorf("got %+v, want %+v", shop.Products()[0], before)
		}
		s.expect("create_product", `{"name":"Tar & Twine","price":2,"category":"Rigging"}`, `{"product_id":1003,"now_showing":"Tar & Twine","done":true}`)
		s.expect("delete_product", `{"product_id":102}`, `{"now_showing":"Products","done":true}`)
		if want := []string{"POST /products/101/edit", "POST /products/101/edit", "POST /products/new", "POST /products/102/delete"}; !slices.Equal(shop.Writes(), want) {
			t.Errorf("sent %v", shop.Writes())
		}
	})
}

func TestWriteIsSentOnceAndNeverAssumedDone(t *testing.T) {
	shop, settings := site.New(), withoutBrowser(t, keeper(t))
	var answer atomic.Pointer[http.HandlerFunc]
	sent := make(chan bool, 9)
	p := draft(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || r.URL.Path == "/login" {
			shop.ServeHTTP(w, r)
			return
		}
		sent <- true
		(*answer.Load())(w, r)
	})), settings)
	if !strings.Contains(strings.Join(p.Notes, " "), "/orders") {
		t.Errorf("no note says that a page was left out for want of a browser: %v", p.Notes)
	}
	s := run(t, p, settings)
	for code, handlers := range map[domain.Code][]http.HandlerFunc{
		domain.LoginRequired:       {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) }},
		domain.UpstreamUnreachable: {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
		domain.UpstreamError: {
			func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
			func(w http.ResponseWriter, _ *http.Request) {
				_, _ = io.WriteString(w, "<html><h1>Harbour Supply</h1>")
			},
		},
	} {
		for _, handler := range handlers {
			answer.Store(&handler)
			if s.refuse("update_product", `{"product_id":101,"price":5}`, code).Retryable || len(sent) != 1 {
				t.Errorf("%s: sent %d times, or called retryable", code, len(sent))
			}
			<-sent
		}
	}
}

func TestFailuresNameTheFix(t *testing.T) {
	wrong := withoutBrowser(t, keeper(t))
	wrong.Password = "not-it"
	page := func(status int, body string) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		})
	}
	for want, c := range map[string]struct {
		site     http.Handler
		settings domain.Settings
	}{
		"check MCPGEN_USERNAME": {site.New(), wrong},
		"set MCPGEN_USERNAME":   {site.New(), visitor()},
		"BLOCKED":               {page(http.StatusForbidden, `<title>Just a moment</title><div class=cf-turnstile></div>`), visitor()},
		"MCPGEN_BROWSER":        {page(http.StatusOK, `<div id=app></div><script src=/app.js></script>`), withoutBrowser(t, visitor())},
		"HTTP 404":              {page(http.StatusNotFound, `<h1>Not found</h1>`), visitor()},
	} {
		_, err := uimode.Draft(t.Context(), uimode.Request{URL: serve(t, c.site), Settings: c.settings})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, want)
		}
	}
}
