package interact_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/websocket"
)

const (
	username = "bosun"
	password = "app-test-password"
)

type chore struct {
	ID       int    `json:"id"`
	Title    string `json:"title"`
	Owner    string `json:"owner"`
	Notes    string `json:"notes,omitempty"`
	Margin   string `json:"margin,omitempty"`
	ShareKey string `json:"share_token,omitempty"`
}

// choreApp is the server of testdata/app.js. It wants a bearer token, and a CSRF header on all but GET.
type choreApp struct {
	mu      sync.Mutex
	chores  []chore
	tokens  map[string]bool
	changes []string
	// listKey is the field of a reply that holds the list.
	listKey string
}

func newChoreApp() *choreApp {
	a := &choreApp{tokens: map[string]bool{}, listKey: "chores"}
	for i, title := range []string{"Mend nets", "Tar hull", "Splice rope", "Scrub deck", "Polish bell", "Stow sails", "Bail dinghy"} {
		a.chores = append(a.chores, chore{ID: 501 + i, Title: title, Owner: []string{"Wenna", "Jory"}[i%2],
			Notes: fmt.Sprint("Takes ", 11+i, " hours"), Margin: "never displayed", ShareKey: "hush" + rand.Text()})
	}
	return a
}

func (a *choreApp) with(use func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	use()
}

func (a *choreApp) changed() (changes []string) {
	a.with(func() { changes = slices.Clone(a.changes) })
	return changes
}

func (a *choreApp) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch path, isAPI := strings.CutPrefix(r.URL.Path, "/api"); {
	case isAPI:
		a.with(func() { a.serveAPI(w, r, path) })
	case path == "/app.js":
		http.ServeFile(w, r, "testdata/app.js")
	case path == "/live":
		websocket.Handler(func(socket *websocket.Conn) {
			var message string
			for websocket.Message.Receive(socket, &message) == nil {
				a.with(func() { a.changes = append(a.changes, "socket "+message) })
			}
		}).ServeHTTP(w, r)
	default:
		http.SetCookie(w, &http.Cookie{Name: "xsrf", Value: "guard7guard7", Path: "/"})
		fmt.Fprint(w, `<!doctype html><title>Deck log</title><nav></nav><main></main><dialog></dialog><script src=/app.js></script>`)
	}
}

func (a *choreApp) serveAPI(w http.ResponseWriter, r *http.Request, path string) {
	var body struct {
		chore
		User, Secret string
		Filter       struct{ Text string }
	}
	_ = json.NewDecoder(r.Body).Decode(&body)
	w.Header().Set("Content-Type", "application/json")
	reply := json.NewEncoder(w)
	id, _ := strconv.Atoi(strings.TrimPrefix(path, "/chores/"))
	at := slices.IndexFunc(a.chores, func(c chore) bool { return c.ID == id })
	switch {
	case path == "/login" && body.User == username && body.Secret == password:
		token := rand.Text()
		a.tokens["Bearer "+token] = true
		_ = reply.Encode(map[string]string{"token": token})
	case !a.tokens[r.Header.Get("Authorization")]:
		w.WriteHeader(http.StatusUnauthorized)
	case r.Method != http.MethodGet && r.Header.Get("X-Xsrf-Token") != "guard7guard7":
		w.WriteHeader(http.StatusForbidden)
	case path == "/chores" || path == "/chores/search":
		found := slices.DeleteFunc(slices.Clone(a.chores), func(c chore) bool { return !strings.Contains(c.Title+c.Owner, body.Filter.Text) })
		for i := range found {
			found[i].Notes = ""
		}
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		start := min(max(page-1, 0)*3, len(found))
		_ = reply.Encode(map[string]any{"total": len(found), a.listKey: found[start:min(start+3, len(found))]})
	case at >= 0 && r.Method == http.MethodGet:
		_ = reply.Encode(a.chores[at])
	case at < 0 && id > 0:
		w.WriteHeader(http.StatusNotFound)
	default:
		a.changes = append(a.changes, r.Method+" "+path)
		if r.Method == http.MethodPut {
			a.chores[at] = body.chore
		}
		_ = reply.Encode(map[string]bool{"ok": true})
	}
}
