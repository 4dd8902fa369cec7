package uimode_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"mcpgen/templates/domain"
)

// depot is a site of one script, whose forms are each of an awkward sort. It keeps what it was last sent.
type depot struct {
	mu   sync.Mutex
	sent url.Values
}

func (d *depot) last() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.sent.Encode()
}

func (d *depot) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseMultipartForm(1 << 20) // most forms are not multipart
	section, id, orders := r.URL.Query().Get("table"), r.URL.Query().Get("id"), []string{"Rope for Ann", "Tar for Bob", "Nets for Cy"}
	if r.Method == http.MethodPost && section != "find" && r.FormValue("preview") == "" {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.sent = r.PostForm
		if file, header, err := r.FormFile("scan"); err == nil {
			content, _ := io.ReadAll(file)
			d.sent.Set("scan", header.Filename+":"+string(content))
		}
		http.Redirect(w, r, "/app.php?table=order", http.StatusSeeOther)
		return
	}
	fmt.Fprint(w, `<!doctype html><title>Depot</title><nav><a href="/app.php?table=order">Orders</a> <a href="/app.php?action=edit;table=order">New order</a>
		<a href="/app.php?table=find">Search</a> <a href="/app.php?table=document">Documents</a> <a href="/app.php?table=note">New note</a> <a href="/app.php?table=bay">New bay</a></nav><main>`)
	switch {
	case section == "find":
		fmt.Fprint(w, `<h1>Search</h1><form method=post><label>Goods <input name=goods></label><label>Buyer <input name=buyer></label><button>Search</button></form>`)
		if r.Method == http.MethodPost {
			fmt.Fprintf(w, `<table><tr><th>Order<th>Bay<tr><td>%s for %s<td>North</table>`, r.FormValue("goods"), r.FormValue("buyer"))
		}
	case section == "document":
		fmt.Fprint(w, `<h1>Documents</h1><form method=post enctype=multipart/form-data><label>Scan <input type=file name=scan></label><button>Upload document</button></form>`)
	case section == "bay":
		fmt.Fprint(w, `<h1>New bay</h1><form method=post action=/bay.php><label>Name <input name=name></label>
			<label>Keeper <select name=keeper data-url=/people></select></label><div data-widget=submit></div></form>`)
	case section == "note":
		fmt.Fprintf(w, `<h1>New note</h1><form method=post><label>Note <textarea name=note>%s</textarea></label><button name=preview value=1>Preview</button>`, r.FormValue("note"))
		if r.Method == http.MethodPost {
			fmt.Fprint(w, `<button name=store value=1>Submit</button>`)
		}
	case r.URL.Query().Get("action") == "edit":
		title, rows, count := "", "", 0
		if id != "" {
			title, rows, count = orders[id[0]-'1'], `<tr><td><input name=l-0-part value=Hemp><td><input name=l-0-count value=2><td>`, 1
		}
		fmt.Fprintf(w, `<h1>Order</h1><form method=post action=/save.php><input type=hidden name=id value=%q><label>Title <input name=title value=%q></label>
			<label>Bay <input name=bay></label><input type=hidden name=l-TOTAL value=%d><h2>Lines</h2><table><tr><th>Part<th>Count<th>%s
			<tr hidden><td><input name=l-__index__-part><td><input name=l-__index__-count><td></table><button>Save</button></form>`, id, title, count, rows)
	default:
		fmt.Fprint(w, `<h1>Orders</h1><table><tr class=head><td>Title<td>Bay<td>`)
		for i, title := range orders {
			fmt.Fprintf(w, `<tr><td><a href="/app.php?action=edit;table=order;id=%d">%s</a><td>North<td><form method=post action=/drop.php>
				<input type=hidden name=id value=%[1]d><button>Delete</button></form>`, i+1, title)
		}
	}
}

func TestAwkwardForms(t *testing.T) {
	site, settings := &depot{}, withoutBrowser(t, visitor())
	p := draft(t, serve(t, site)+"/app.php?table=order", settings)
	if site.last() != "" {
		t.Fatalf("exploring sent %s", site.last())
	}
	s := run(t, p, settings)
	s.expect("list_orders", `{"query":"tar"}`, `[{"order_id":2,"title":"Tar for Bob","bay":"North"}]`)
	s.expect("search_site", `{"goods":"Oars","buyer":"Di"}`, `[{"order":"Oars for Di","bay":"North"}]`)
	for _, c := range [][3]string{
		{"create_order", `{"title":"Oars"}`, "bay=&id=&l-TOTAL=0&title=Oars"},
		{"update_order", `{"order_id":2,"lines":[{"row":1,"count":"3"},{"part":"Pitch"}]}`, "bay=&id=2&l-0-count=3&l-0-part=Hemp&l-1-count=&l-1-part=Pitch&l-TOTAL=2&title=Tar+for+Bob"},
		{"delete_order", `{"order_id":3}`, "id=3"},
		{"upload_document", `{"scan":{"name":"a.txt","base64":"aGk="}}`, "scan=a.txt%3Ahi"},
		{"create_bay", `{"name":"East","keeper":"7"}`, "keeper=7&name=East"},
		{"create_note", `{"note":"Late"}`, "note=Late&store=1"},
	} {
		r := s.call(c[0], c[1])
		if got := strings.ReplaceAll(site.last(), "l-__index__-count=&l-__index__-part=&", ""); got != c[2] || !strings.Contains(string(r.Data), `"done":true`) {
			t.Errorf("%s of %v gave %s %s\n sent %s\n want %s", c[0], names(p), r.Data, r.Error.Message, got, c[2])
		}
	}
	s.refuse("update_order", `{"order_id":2,"lines":[{"row":2,"count":"3"}]}`, domain.ValidationError)
	s.refuse("upload_document", `{"scan":{"name":"/etc/hosts"}}`, domain.ValidationError)
	s.refuse("delete_order", `{"order_id":9}`, domain.SiteChanged)
}

// The front page always asks to sign in, and a link in the frame narrows every list for the rest of a login.
func TestTheWayInIsWhereSigningInLed(t *testing.T) {
	var logins, narrowed atomic.Int32
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		cookie, err := r.Cookie("login")
		switch {
		case r.Method == http.MethodPost:
			http.SetCookie(w, &http.Cookie{Name: "login", Value: fmt.Sprint(logins.Add(1)), Domain: "127.0.0.1"})
			http.Redirect(w, r, "/boats", http.StatusSeeOther)
		case err != nil || r.URL.Path == "/":
			fmt.Fprint(w, `<!doctype html><form method=post><input name=user><input type=password name=password autocomplete=new-password><button>Log in</button></form>`)
		default:
			if r.URL.Path == "/private" {
				narrowed.Store(logins.Load())
			}
			fmt.Fprint(w, `<!doctype html><nav><a href=/private>Private</a> <a href=/logout>Log out</a></nav><h1>Boats</h1><table><tr><th>Name<th>Rig<tr><td>Tern<td>Sloop`)
			if cookie.Value != fmt.Sprint(narrowed.Load()) {
				fmt.Fprint(w, `<tr><td>Gull<td>Ketch`)
			}
		}
	}))
	settings := withoutBrowser(t, keeper(t))
	run(t, draft(t, address, settings), settings).expect("list_boats", `{}`, `[{"name":"Tern","rig":"Sloop"},{"name":"Gull","rig":"Ketch"}]`)
}
