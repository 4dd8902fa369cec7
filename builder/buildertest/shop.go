package buildertest

import (
	_ "embed" // the spec
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// ShopSpec has five operations: three reads, a write and a deletion.
//
//go:embed shop.yaml
var ShopSpec string

// Shop serves ShopSpec at SpecURL, and the API that it describes.
type Shop struct {
	URL, SpecURL string
	// Routes takes the handlers that one test adds.
	Routes *http.ServeMux

	mu       sync.Mutex
	files    map[string]string
	requests []*http.Request
}

// NewShop starts a shop on loopback, for as long as the test runs.
func NewShop(t testing.TB) *Shop {
	s := &Shop{Routes: http.NewServeMux(), files: map[string]string{}}
	reply := func(pattern string, body func(*http.Request) string) {
		s.Routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, body(r))
		})
	}
	reply("GET /api/orders", func(*http.Request) string { return `[{"id":1},{"id":2},{"id":3}]` })
	reply("GET /api/orders/{id}", func(r *http.Request) string { return fmt.Sprintf(`{"id":%s,"state":"paid"}`, r.PathValue("id")) })
	reply("POST /api/notes", func(*http.Request) string { return `{"saved":true}` })
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL
	s.SpecURL = s.Publish("/openapi.yaml", ShopSpec)
	return s
}

func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r)
	file, published := s.files[r.URL.Path]
	s.mu.Unlock()
	if published {
		_, _ = io.WriteString(w, file)
	} else {
		s.Routes.ServeHTTP(w, r)
	}
}

// Publish serves a text at a path, and gives its URL.
func (s *Shop) Publish(path, text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[path] = text
	return s.URL + path
}

// Received gives one header of each request so far whose path has a prefix.
func (s *Shop) Received(prefix, header string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var values []string
	for _, request := range s.requests {
		if strings.HasPrefix(request.URL.Path, prefix) {
			values = append(values, request.Header.Get(header))
		}
	}
	return values
}

// LargeSpec has four operations for each of so many kinds of thing, in 40 tags.
func LargeSpec(kinds int) string {
	var paths []string
	for i := range kinds {
		op := func(method, verb string) string {
			return fmt.Sprintf(`%q:{"summary":"%s thing%d","tags":["group%d"],"responses":{"200":{"description":"OK"}}}`, method, verb, i, i%40)
		}
		const id = `"parameters":[{"name":"id","in":"path","required":true,"schema":{"type":"string"}}]`
		paths = append(paths, fmt.Sprintf(`"/thing%d":{%s,%s},"/thing%[1]d/{id}":{%[4]s,%s,%s}`,
			i, op("get", "List"), op("post", "Create"), id, op("get", "Get"), op("delete", "Delete")))
	}
	return `{"openapi":"3.0.3","info":{"title":"Things","version":"1"},"paths":{` + strings.Join(paths, ",") + `}}`
}
