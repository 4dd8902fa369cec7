package crawl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mcpgen/templates/domain"
)

// site serves pages by path, and records what was asked for.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	asked []string
}

func serve(t *testing.T, pages map[string]string, other http.HandlerFunc) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.asked = append(s.asked, r.URL.RequestURI())
		s.mu.Unlock()
		if page, ok := pages[r.URL.RequestURI()]; ok {
			_, _ = io.WriteString(w, page)
		} else if other != nil {
			other(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func fetcher(t *testing.T, dir string, use CacheUse) *Fetcher {
	settings := domain.DefaultSettings()
	settings.CacheDir = dir
	f, err := NewFetcher(settings, use)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

func get(t *testing.T, f *Fetcher, address string) (*Page, error) {
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return f.Get(t.Context(), u, 1<<20)
}

func TestClean(t *testing.T) {
	for address, want := range map[string]string{
		"https://ann:p@ss@host/spec?format=json&api_key=k": "https://host/spec?format=json",
		"ann:pw@host:8080/a@b":                             "host:8080/a@b",
		"https://host/?keyword=x&X-Amz-Signature=s#top":    "https://host/?keyword=x#top",
		"https://host/#access_token=t":                     "https://host/",
		"https://host/ui?url=https://ann:pw@host/spec":     "https://host/ui",
	} {
		if got := Clean(address); got != want {
			t.Errorf("Clean(%s) = %s", address, got)
		}
	}
}

func TestRetryAfterRepeatsOnlyReads(t *testing.T) {
	var calls atomic.Int32
	s := serve(t, nil, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.UserAgent(), "mcpgen/") {
			t.Errorf("the user agent is %q", r.UserAgent())
		}
		if calls.Add(1)%2 == 1 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	client := http.Client{Transport: NewPolite(s.Client().Transport)}
	for _, c := range []struct {
		method string
		status int
	}{{"GET", 200}, {"POST", 429}} {
		request, _ := http.NewRequest(c.method, s.URL, nil)
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.status {
			t.Errorf("%s ended with %d", c.method, response.StatusCode)
		}
	}
}

func TestCacheIsRevalidated(t *testing.T) {
	for _, validator := range []string{"etag", "date", "none"} {
		var version, bodies atomic.Int64
		s := serve(t, nil, func(w http.ResponseWriter, r *http.Request) {
			var modified time.Time
			switch validator {
			case "etag":
				w.Header().Set("ETag", fmt.Sprintf(`"%d"`, version.Load()))
			case "date":
				modified = time.Unix(1e9-version.Load(), 0) // a rollback makes it older
			}
			if r.Method == http.MethodGet && (validator != "etag" || r.Header.Get("If-None-Match") != w.Header().Get("ETag")) {
				bodies.Add(1)
			}
			http.ServeContent(w, r, "a.txt", modified, strings.NewReader(fmt.Sprint(version.Load())))
		})
		dir := t.TempDir()
		expect := func(use CacheUse, want string) {
			t.Helper()
			if page, err := get(t, fetcher(t, dir, use), s.URL); err != nil || page.Text() != want {
				t.Fatalf("%s: got %v, %v; want %s", validator, page, err, want)
			}
		}
		if _, err := get(t, fetcher(t, dir, CacheOnly), s.URL); !errors.Is(err, ErrNotCached) || len(s.asked) > 0 {
			t.Fatalf("with an empty cache: %v", err)
		}
		expect(Revalidate, "0")
		expect(Revalidate, "0")
		if n := bodies.Load(); (n == 1) != (validator != "none") {
			t.Errorf("%s: %d downloads", validator, n)
		}
		version.Add(1)
		expect(CacheOnly, "0")
		expect(Revalidate, "1")
		s.Close()
		if _, err := get(t, fetcher(t, dir, Revalidate), s.URL); err == nil {
			t.Errorf("%s: a server that is down gave a cached page", validator)
		}
	}
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	other := serve(t, nil, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Header.Get("Authorization")+r.Referer())
	})
	home := serve(t, nil, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password == "hunter2" {
			http.Redirect(w, r, other.URL+"/?token=hunter2", http.StatusFound)
		}
	})
	dir := t.TempDir()
	page, err := get(t, fetcher(t, dir, Revalidate), strings.Replace(home.URL, "//", "//ann:hunter2@", 1)+"/?key=hunter2")
	if err != nil || len(other.asked) != 1 || page.Text() != "" {
		t.Fatalf("got %v, %v", page, err)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	data, _ := os.ReadFile(files[0])
	if info, _ := os.Stat(files[0]); bytes.Contains(data, []byte("hunter2")) || info.Mode().Perm() != 0o600 {
		t.Errorf("the cache holds %q with mode %v", data, info.Mode())
	}
}

func TestQuerySecretsStayOutOfTheCache(t *testing.T) {
	s := serve(t, nil, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/linked?token=hunter2", http.StatusFound)
		case "/linked":
			_, _ = io.WriteString(w, `<a href="/next?token=hunter2">Next</a>`)
		case "/scripted":
			_, _ = io.WriteString(w, `<script src="app.js"></script>`)
		default:
			_, _ = io.WriteString(w, `<a href="#top">Top</a>`)
		}
	})
	for path, cached := range map[string]bool{"/plain?token=hunter2": true, "/linked?token=hunter2": false, "/moved": false, "/scripted?token=hunter2": true} {
		dir := t.TempDir()
		walk := Walk{Fetcher: fetcher(t, dir, Revalidate), Render: func(_ context.Context, address string) (string, error) {
			return "<p>" + address, nil
		}}
		page, err := get(t, walk.Fetcher, s.URL+path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := walk.Document(t.Context(), page); err != nil {
			t.Fatal(err)
		}
		files, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
		for _, file := range files {
			if data, _ := os.ReadFile(file); bytes.Contains(data, []byte("hunter2")) {
				t.Errorf("%s: the cache holds %q", path, data)
			}
		}
		if _, err := get(t, fetcher(t, dir, CacheOnly), s.URL+path); (err == nil) != cached {
			t.Errorf("%s: offline, got %v", path, err)
		}
	}
}
