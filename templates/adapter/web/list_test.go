package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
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
	r := runner(b, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, &source) })
	list := &domain.List{Fields: []string{"name", "bin", "stock"}, Link: "/items/{item_id}"}
	call := domain.Call{Tool: &domain.Tool{}, Route: &domain.Route{Path: "/items", Web: &domain.Web{List: list}}}
	for b.Loop() {
		if _, err := r.Run(b.Context(), call); err != nil {
			b.Fatal(err)
		}
	}
}

// crates serves 30 rows, 5 to a page, behind a pager of links or of POST buttons.
func crates(byPost bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		at, _ := strconv.Atoi(r.FormValue("page"))
		if byPost && r.Method != http.MethodPost {
			at = 0
		}
		fmt.Fprint(w, "<!doctype html><h1>Crates</h1><table><tr><th>Name<th>Bay")
		for i := at * 5; i < at*5+5; i++ {
			fmt.Fprintf(w, "<tr><td><a href=/items/%d>Crate %[1]d</a><td>%s", i, []string{"North", "South"}[i%2])
		}
		switch fmt.Fprint(w, "</table>"); {
		case at == 5:
		case byPost:
			fmt.Fprintf(w, "<form method=post><input type=hidden name=page value=%d><button>Next</button></form>", at+1)
		default:
			fmt.Fprintf(w, `<a href="?page=%d">Next</a>`, at+1)
		}
	}
}

func TestAListIsSearchedAndPagedWhateverItsPager(t *testing.T) {
	route := &domain.Route{Path: "/items", Web: &domain.Web{List: &domain.List{Fields: []string{"name", "bay"}, Link: "/items/{item_id}", Sift: true}}}
	for _, byPost := range []bool{false, true} {
		r := runner(t, crates(byPost))
		for query, want := range map[string]int{"": 30, "south": 15, "CRATE 29": 1, "north 29": 0} {
			seen := map[int]bool{}
			for cursor, more := "", true; more; more = cursor != "" {
				reply, err := r.Run(t.Context(), domain.Call{Tool: &domain.Tool{}, Route: route, Args: domain.Args{"query": domain.Quote(query)}, Page: cursor})
				var items []struct {
					ID int `json:"item_id"`
				}
				if err := errors.Join(err, json.Unmarshal([]byte(reply.Data), &items)); err != nil || reply.Unfinished {
					t.Fatalf("%q after %q: %+v %v", query, cursor, reply, err)
				}
				for _, item := range items {
					if seen[item.ID] {
						t.Fatalf("%q gave %d twice", query, item.ID)
					}
					seen[item.ID] = true
				}
				cursor = reply.Next
			}
			if len(seen) != want {
				t.Errorf("by POST %v, %q gave %d items, want %d", byPost, query, len(seen), want)
			}
		}
	}
}
