package explore

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/domain"
)

type direct struct{}

func (direct) Client(context.Context, domain.Caller) (*http.Client, error) {
	return &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, nil
}
func (direct) Secrets(domain.Caller) []string { return nil }

// walk explores a site from its root, and also gives the addresses that were asked for.
func walk(t *testing.T, handler http.HandlerFunc, change ...func(*Options, *domain.Settings)) (*Site, []string) {
	t.Helper()
	var mu sync.Mutex
	var asked []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		asked = append(asked, r.URL.RequestURI())
		mu.Unlock()
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		handler(w, r)
	}))
	defer server.Close()
	options, settings := Options{MaxPages: 200, Timeout: time.Minute, Progress: func(string) {}}, domain.DefaultSettings()
	for _, apply := range change {
		apply(&options, &settings)
	}
	keeper, err := login.New(&domain.Service{BaseURL: server.URL}, settings, direct{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	options.Session = keeper.Session(domain.Caller{})
	entry, err := options.Session.Get(t.Context(), keeper.Origin.JoinPath("/"))
	if err != nil {
		t.Fatal(err)
	}
	options.Entries = append(options.Entries, entry.Page)
	site, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	mu.Lock()
	defer mu.Unlock()
	return site, asked
}

// boats is a list whose rows end in a cell, in which # stands for the row's key.
func boats(cell string) string {
	var rows strings.Builder
	for i, name := range []string{"Gull", "Tern", "Skua", "Puffin"} {
		rows.WriteString(strings.NewReplacer("#", fmt.Sprint(i+1), "NAME", name).Replace(`<tr><td><a href="/boat/#">NAME</a><td>Pier #<td>` + cell))
	}
	return "<h1>Boats</h1><table><tr><th>Name<th>Berth<th>" + rows.String() + "</table>"
}
