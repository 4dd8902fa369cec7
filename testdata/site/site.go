// Package site is a small shop with invented data, for the tests and the demo.
// It has a login, a paged and searchable list, detail pages, forms, and one page
// that is rendered by script.
package site

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"
)

// The only login that the site accepts.
const (
	Username = "keeper"
	Password = "sample-site-password"
)

//go:embed pages.html
var pagesSource string

var pages = template.Must(template.New("").Parse(pagesSource))

// Site is one running copy of the shop.
type Site struct {
	mux *http.ServeMux

	mu       sync.Mutex
	products []Product
	// sessions maps each signed-in cookie to its CSRF token.
	sessions map[string]string
	writes   []string
}

// New makes a shop with its starting stock.
func New() *Site {
	s := &Site{mux: http.NewServeMux(), products: stock(), sessions: map[string]string{}}
	s.mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) { show(w, "login", view{Title: "Sign in"}) })
	s.mux.HandleFunc("POST /login", s.login)
	for pattern, handler := range map[string]page{
		"GET /{$}":                   func(w http.ResponseWriter, _ *http.Request, v view) { show(w, "home", v.titled("Home")) },
		"GET /logout":                s.logout,
		"GET /products":              s.list,
		"GET /products/{id}":         s.withProduct(detail),
		"GET /products/new":          blankForm,
		"POST /products/new":         s.create,
		"GET /products/{id}/edit":    s.withProduct(editForm),
		"POST /products/{id}/edit":   s.withProduct(update),
		"POST /products/{id}/delete": s.withProduct(s.remove),
		"GET /orders":                func(w http.ResponseWriter, _ *http.Request, v view) { show(w, "orders", v.titled("Orders")) },
		"GET /api/orders":            listOrders,
	} {
		s.mux.Handle(pattern, s.signedIn(handler))
	}
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Method != http.MethodGet && r.Method != http.MethodHead && r.URL.Path != "/login" || r.URL.Path == "/logout" {
		s.writes = append(s.writes, r.Method+" "+r.URL.Path)
	}
	s.mux.ServeHTTP(w, r)
}

// Writes lists each request so far that tried to change something, apart from
// signing in.
func (s *Site) Writes() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]string(nil), s.writes...)
}

// Products gives the stock as it is now.
func (s *Site) Products() []Product {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]Product(nil), s.products...)
}

// EndSessions makes every login lapse.
func (s *Site) EndSessions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.sessions)
}

// view is what the templates can show.
type view struct {
	Title, Token string
	Query        url.Values
	Products     []Product
	Product      Product
	Categories   []string
	Total        int
	Next         string
	Errors       map[string]string
}

func (v view) titled(title string) view {
	v.Title = title
	return v
}

// page is a handler for someone who is signed in.
type page func(http.ResponseWriter, *http.Request, view)

func show(w http.ResponseWriter, name string, v view) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = pages.ExecuteTemplate(w, name, v) // fails only if the client has gone
}

func (s *Site) login(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("user") != Username || r.PostFormValue("secret") != Password {
		show(w, "login", view{Title: "Sign in", Errors: map[string]string{"login": "Wrong name or password."}})
		return
	}
	session := rand.Text()
	s.sessions[session] = rand.Text()
	http.SetCookie(w, &http.Cookie{Name: "session", Value: session, Path: "/", HttpOnly: true})
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (s *Site) logout(w http.ResponseWriter, r *http.Request, _ view) {
	clear(s.sessions)
	http.Redirect(w, r, "/login", http.StatusSeeOther)
}

func (s *Site) signedIn(next page) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var token string
		if cookie, err := r.Cookie("session"); err == nil {
			token = s.sessions[cookie.Value]
		}
		switch {
		case token == "" && strings.HasPrefix(r.URL.Path, "/api/"):
			http.Error(w, "sign in first", http.StatusUnauthorized)
		case token == "":
			http.Redirect(w, r, "/login", http.StatusFound)
		case r.Method == http.MethodPost && r.PostFormValue("csrf_token") != token:
			http.Error(w, "bad CSRF token", http.StatusForbidden)
		default:
			next(w, r, view{Token: token, Query: r.URL.Query(), Categories: categories})
		}
	}
}

func listOrders(w http.ResponseWriter, _ *http.Request, _ view) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string][]order{"orders": orders()}) // fails only if the client has gone
}
