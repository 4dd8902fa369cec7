package browser

import (
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"mcpgen/templates/domain"
)

// eventually waits for something that happens beside the call that caused it.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s did not happen", what)
		}
	}
}

func TestNoWriteLeavesUnlessAllowed(t *testing.T) {
	const send = `const ws = new WebSocket("ws://" + location.host + "/socket"); ws.onopen = () => { ws.send("%s"); ws.send("ping") };`
	s := newStage(t, map[string]string{
		"/{$}": `<button onclick="go()">Go</button><iframe name=f></iframe><form method=post action=/form target=f></form><script>
			function go() {
				fetch("/fetch", {method: "DELETE"}); navigator.sendBeacon("/beacon"); document.forms[0].submit();
				const x = new XMLHttpRequest(); x.open("PUT", "/xhr"); x.send();
				fetch("/graphql", {method: "POST", body: '{"query":"mutation { drop }"}'});
				fetch("/graphql", {method: "POST", body: '{"query":"{ me }"}'});
				new Worker("/worker.js"); new SharedWorker("/shared.js"); navigator.serviceWorker.register("/shared.js"); open("/popup");
				` + fmt.Sprintf(send, "page-socket") + `}</script>`,
		"/worker.js": `fetch("/worker", {method: "POST"});` + fmt.Sprintf(send, "worker-socket"),
		"/shared.js": `fetch("/shared", {method: "POST"});` + fmt.Sprintf(send, "shared-socket"),
		"/popup":     `<script>fetch("/popped", {method: "POST"});` + fmt.Sprintf(send, "popup-socket") + `</script>`,
	})
	s.mux.Handle("/socket", websocket.Handler(func(socket *websocket.Conn) {
		var message string
		for websocket.Message.Receive(socket, &message) == nil {
			s.note(message)
		}
	}))
	use := func(write bool, done func() bool) {
		page, err := shared.Open(t.Context(), domain.Visit{URL: s.URL, Write: write})
		if err != nil {
			t.Fatal(err)
		}
		defer page.Close()
		if err := page.Do(t.Context(), click("Go"), nil); err != nil {
			t.Fatal(err)
		}
		eventually(t, "every sender's turn", done)
	}

	// Each socket's heartbeat follows its write, so the write has had its chance.
	use(false, func() bool { return strings.Count(strings.Join(s.written(), " "), "ping") >= 3 })
	left := slices.DeleteFunc(s.written(), func(write string) bool { return write == "ping" })
	if !slices.Equal(left, []string{`/graphql {"query":"{ me }"}`}) {
		t.Errorf("these left the browser: %q", left)
	}
	use(true, func() bool {
		return !slices.ContainsFunc([]string{"/fetch", "/beacon", "/form", "/xhr", "/worker", "page-socket", "worker-socket", "/popped"},
			func(write string) bool { return !slices.Contains(s.written(), write) })
	})
}

func TestOnlyTheStepsMayWrite(t *testing.T) {
	s := newStage(t, map[string]string{"/{$}": `<script>fetch("/on-load", {method: "POST"})</script>
		<button onclick="fetch('/find', {method: 'POST'}); fetch('/save', {method: 'POST'})">Go</button>
		<button onclick="confirm('Sure?') && fetch('/by-get')">Ask</button>`})
	search := click("Go")
	search.Posts = []string{"/find"}
	traffic := show(t, shared, domain.Visit{URL: s.URL, Steps: []domain.Step{search, click("Ask")}}).Traffic
	if last := traffic[len(traffic)-1]; !slices.Equal(s.written(), []string{"/find"}) || !last.Blocked || !strings.HasSuffix(last.URL, "/by-get") {
		t.Errorf("sent %q, and last %+v", s.written(), last)
	}
	show(t, shared, domain.Visit{URL: s.URL, Write: true, Steps: []domain.Step{click("Go")}})
	if got := s.written(); len(got) != 3 || slices.Contains(got, "/on-load") {
		t.Errorf("sent %q", got)
	}
}

func TestHonoursCAFileProxyAndPermit(t *testing.T) {
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "kept"})
			http.Redirect(w, r, "/home", http.StatusFound)
			return
		}
		fmt.Fprint(w, "<p>cookie ", r.Header.Get("Cookie"))
	}))
	defer site.Close()
	if _, err := shared.Visit(t.Context(), domain.Visit{URL: site.URL}); err == nil || !strings.Contains(err.Error(), "MCPGEN_CA_FILE") {
		t.Errorf("untrusted certificate: %v", err)
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "<p>proxied ", r.Host) }))
	defer proxy.Close()

	settings := domain.DefaultSettings()
	settings.Network = domain.Network{CAFile: filepath.Join(t.TempDir(), "ca.pem"), HTTPProxy: proxy.URL}
	if err := os.WriteFile(settings.Network.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	trusting := New(settings)
	defer trusting.Close()
	holds(t, show(t, trusting, domain.Visit{URL: site.URL}).HTML, "cookie sid=kept")
	holds(t, show(t, trusting, domain.Visit{URL: "http://shop.invalid/"}).HTML, "proxied shop.invalid")

	settings.Network = domain.Network{Permit: func(netip.Addr) error { return errors.New("private address") }}
	fenced := New(settings)
	defer fenced.Close()
	if _, err := fenced.Visit(t.Context(), domain.Visit{URL: proxy.URL}); err == nil || !strings.Contains(err.Error(), "private address") {
		t.Errorf("forbidden address: %v", err)
	}
}

func TestHTTPAuthenticationGoesOnlyToTheSite(t *testing.T) {
	guarded := func(s *stage, body string) {
		s.mux.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
			user, password, given := r.BasicAuth()
			if given {
				s.note(user + " " + password)
			}
			if password != "right" {
				w.Header().Set("WWW-Authenticate", `Basic realm="deck"`)
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprint(w, body)
		})
	}
	site, other := newStage(t, nil), newStage(t, nil)
	guarded(other, "<p>elsewhere")
	guarded(site, `<p>inside</p><iframe src=`+other.URL+`/private></iframe>`)
	for password, want := range map[string]int{"right": http.StatusOK, "wrong": http.StatusUnauthorized} {
		settings := domain.DefaultSettings()
		settings.Username, settings.Password = "ann", password
		b := New(settings)
		if got := show(t, b, domain.Visit{URL: site.URL + "/private"}).Status; got != want {
			t.Errorf("the %s password gave %d", password, got)
		}
		_ = b.Close()
	}
	if got := other.written(); len(got) > 0 {
		t.Errorf("another origin got %q", got)
	}
}
