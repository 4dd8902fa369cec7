package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/domain"
)

// direct is an upstream with no credentials.
type direct struct{}

func (direct) Client(context.Context, domain.Caller) (*http.Client, error) {
	return &http.Client{Transport: http.DefaultTransport}, nil
}

func (direct) Secrets(domain.Caller) []string { return nil }

// runner serves a site of one handler, whose items are at /items/{item_id}.
func runner(t testing.TB, handler http.HandlerFunc) Runner {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	site := &domain.Site{Pages: []string{"/items/{item_id}"}, Numbers: []string{"item_id"}}
	keeper, err := login.New(&domain.Service{BaseURL: server.URL, Site: site}, domain.DefaultSettings(), direct{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return Runner{keeper}
}

func BenchmarkListOf5000Rows(b *testing.B) {
	var source strings.Builder
	source.WriteString("<!doctype html><title>Items</title><main><h1>Items</h1><table><tr><th>Name<th>Bin<th>Stock<th>Actions")
	for i := range 5000 {
		fmt.Fprintf(&source, `<tr class=row><td><a href=/items/%[1]d>Item %[1]d</a><td>B-%[1]d<td class=number>%[1]d<td><a href=/items/%[1]d/edit>Edit</a>`, i)
	}
	r := runner(b, func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, source.String()) })
	list := &domain.List{Fields: []string{"name", "bin", "stock"}, Link: "/items/{item_id}"}
	call := domain.Call{Tool: &domain.Tool{}, Route: &domain.Route{Path: "/items", Web: &domain.Web{List: list}}}
	for b.Loop() {
		if _, err := r.Run(b.Context(), call); err != nil {
			b.Fatal(err)
		}
	}
}
