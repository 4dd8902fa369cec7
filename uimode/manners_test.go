package uimode_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"mcpgen/templates/domain"
)

func crewTable(word string) string {
	var rows strings.Builder
	for i, name := range []string{"Ada Reed", "Ben Reed", "Cy Moss", "Di Moss"} {
		if strings.Contains(name, word) {
			fmt.Fprintf(&rows, `<tr><td><a href="/crew/%d">%s</a><td>Deck %d`, i+1, name, i)
		}
	}
	if rows.Len() == 0 {
		return "<p>No records found.</p>"
	}
	return "<table><tr><th>Name<th>Post" + rows.String() + "</table>"
}

func TestASearchSentByPostIsARead(t *testing.T) {
	var posts atomic.Int32
	var deaf atomic.Bool
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		word := ""
		if r.Method == http.MethodPost {
			if posts.Add(1); r.FormValue("state") == "s1" && !deaf.Load() {
				word = r.FormValue("box")
			}
		}
		if r.URL.Path != "/" {
			fmt.Fprintf(w, "<!doctype html><h1>Sailor</h1><p>All about %s.</p>", r.URL.Path)
			return
		}
		fmt.Fprint(w, `<!doctype html><form method=post><input type=hidden name=state value=s1><h1>Sailors</h1>
			<input name=box><input type=submit name=go value=Search>`+crewTable(word)+"</form>")
	}))
	settings := withoutBrowser(t, visitor())
	s := run(t, draft(t, address, settings), settings)
	if posts.Load() != 0 {
		t.Error("exploring sent the search")
	}
	s.expect("search_sailors", `{"query":"Cy"}`, `[{"crew_id":3,"name":"Cy Moss","post":"Deck 2"}]`)
	s.expect("search_sailors", `{"query":"Zed"}`, `[]`)
	deaf.Store(true)
	s.refuse("search_sailors", `{"query":"Zed"}`, domain.UpstreamError)
}

func TestPartOfAWordIsNoSignOfSuccess(t *testing.T) {
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `<!doctype html><h1>Notes</h1><form method=post><label>Note <textarea name=note></textarea></label><button>Add note</button></form>`)
		if r.Method == http.MethodPost {
			fmt.Fprint(w, "<p>That text is too short.</p>")
		}
	}))
	settings := withoutBrowser(t, visitor())
	run(t, draft(t, address, settings), settings).refuse("create_note", `{"note":"x"}`, domain.UpstreamError)
}

// The test's own server is the proxy, so the public name is never dialled.
func TestAnonymousVisitsToPublicHostsObeyRobots(t *testing.T) {
	var mu sync.Mutex
	var paths []string
	settings := withoutBrowser(t, visitor())
	settings.Network.HTTPProxy = serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if paths = append(paths, r.URL.Path); r.URL.Path == "/robots.txt" {
			fmt.Fprint(w, "User-agent: *\nDisallow: /private\n")
			return
		}
		fmt.Fprint(w, `<!doctype html><h1>Harbour</h1><p>See the <a href=/tides>tides</a> and the <a href=/private>ledger</a>.</p>`)
	}))

	p := draft(t, "http://harbour.test/", settings)
	mu.Lock()
	defer mu.Unlock()
	if slices.Contains(paths, "/private") || !slices.Contains(paths, "/tides") {
		t.Errorf("it fetched %v", paths)
	}
	if !slices.Contains(p.Notes, "robots.txt excluded 1 of the pages to sample") {
		t.Errorf("the notes are %q", p.Notes)
	}
}

func TestTagsAndDatesAreArguments(t *testing.T) {
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Log</title><aside><a href=/tag/gales>gales</a> <a href=/tag/reefs>reefs</a>
			<a href=/day/1>1</a> <a href=/day/2>2</a></aside><main>`)
		switch {
		case strings.HasPrefix(r.URL.Path, "/day/"):
			fmt.Fprint(w, "<h1>Archive</h1><p>No entries.</p>")
		case strings.HasPrefix(r.URL.Path, "/2024/"):
			fmt.Fprint(w, "<h1>A trip</h1><p>We left at dawn.</p>")
		default:
			for _, name := range []string{"north", "south", "east"} {
				fmt.Fprintf(w, `<article><h2><a href="/2024/03/%s-trip">Going %[1]s</a></h2><p>Seen from %s.</p></article>`, name, r.URL.Path)
			}
		}
	}))
	p := draft(t, address, withoutBrowser(t, visitor()))
	if text, _ := p.YAML(); strings.Contains(string(text), "gales") {
		t.Errorf("the plan holds a tag:\n%s", text)
	}
	if got := strings.Join(names(p), " "); got != "act get_post list_posts list_tag_posts read_page" {
		t.Errorf("the tools are %s", got)
	}
}

func TestALinkWithAKeyOfItsOwnActsOnItsRecord(t *testing.T) {
	var acted atomic.Value
	stock := []string{"oar", "rope", "sail", "flare"}
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<!doctype html><title>Chandler</title>")
		name, isProduct := strings.CutPrefix(r.URL.Path, "/products/")
		switch {
		case isProduct:
			fmt.Fprintf(w, `<h1>The %s</h1><p>Made to last.</p><a class=btn href="/buy/%d">Buy</a>`, name, slices.Index(stock, name))
		case r.URL.RequestURI() != "/":
			acted.Store(r.URL.RequestURI())
			fmt.Fprint(w, "<p class=success>Done.</p>")
		default:
			for i, name := range stock {
				fmt.Fprintf(w, `<div class=card><h3><a href="/products/%s">The %[1]s</a></h3><p>Made to last.</p><a class=btn href="/?add-to-cart=%d">Add to cart</a></div>`, name, i)
			}
		}
	}))
	settings := withoutBrowser(t, visitor())
	s := run(t, draft(t, address, settings), settings)
	s.refuse("add_to_cart", `{"product":"anchor"}`, domain.SiteChanged)
	if got := acted.Load(); got != nil {
		t.Fatalf("%s was followed unasked", got)
	}
	for tool, want := range map[string]string{"add_to_cart": "/?add-to-cart=2", "buy_product": "/buy/2"} {
		if r := s.call(tool, `{"product":"sail"}`); acted.Load() != want {
			t.Errorf("%s followed %v, want %s: %s", tool, acted.Load(), want, r.Error.Message)
		}
	}
}
