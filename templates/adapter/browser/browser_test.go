package browser

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"mcpgen/templates/domain"
)

// shared serves the tests that neither kill a browser nor need settings of their own.
var shared = New(domain.DefaultSettings())

func TestMain(m *testing.M) {
	if address := os.Getenv(serverVariable); address != "" {
		actAsServer(address)
	}
	code := m.Run()
	_ = shared.Close()
	os.Exit(code)
}

// stage serves pages, and notes every request that is not a GET.
type stage struct {
	*httptest.Server
	mux *http.ServeMux

	mu     sync.Mutex
	writes []string
}

func newStage(t testing.TB, pages map[string]string) *stage {
	s := &stage{mux: http.NewServeMux()}
	for path, content := range pages {
		s.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", map[bool]string{true: "text/javascript", false: "text/html"}[strings.HasSuffix(path, ".js")])
			fmt.Fprint(w, content)
		})
	}
	s.Server = httptest.NewServer(s)
	t.Cleanup(func() { s.CloseClientConnections(); s.Close() })
	return s
}

func (s *stage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet {
		body, _ := io.ReadAll(r.Body)
		s.note(strings.TrimSpace(r.URL.Path + " " + string(body)))
		if _, pattern := s.mux.Handler(r); pattern == "" && r.URL.Path != "/refused" {
			return
		}
	}
	s.mux.ServeHTTP(w, r)
}

func (s *stage) note(write string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes = append(s.writes, write)
}

func (s *stage) written() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.writes)
}

func show(t testing.TB, b *Browser, visit domain.Visit) domain.Snapshot {
	t.Helper()
	snapshot, err := b.Visit(t.Context(), visit)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func holds(t testing.TB, html string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(html, want) {
			t.Errorf("no %q in %.2000s", want, html)
		}
	}
}

func codeOf(err error) domain.Code {
	if known, ok := errors.AsType[*domain.Error](err); ok {
		return known.Code
	}
	return domain.Code(fmt.Sprint(err))
}

func click(name string) domain.Step { return domain.Step{Do: domain.Click, Role: "button", Name: name} }

func TestSnapshotShowsWhatAPersonSees(t *testing.T) {
	s := newStage(t, map[string]string{
		"/{$}": `<style>.off{display:none}</style><p class=off>secret</p><x-card><b>slotted</b></x-card>
			<iframe src=/inner></iframe><input id=a><input id=p type=password><textarea id=t></textarea><input id=c type=checkbox>
			<script>document.querySelector("x-card").attachShadow({mode:"closed"}).innerHTML="<h2>shadow</h2><slot></slot>";
			a.value='ty"ped'; p.value="hunter2"; t.value="<long>"; c.checked=true</script>`,
		"/inner": `<p>framed</p>`,
	})
	snapshot := show(t, shared, domain.Visit{URL: s.URL})
	holds(t, snapshot.HTML, `<p class="off" hidden="">secret`, "<h2>shadow</h2><slot><b>slotted", "<p>framed</p>",
		`value="ty&quot;ped"`, "&lt;long&gt;</textarea>", `checked=""`)
	if strings.Contains(snapshot.HTML, "hunter2") || snapshot.Status != http.StatusOK {
		t.Errorf("status %d, page %s", snapshot.Status, snapshot.HTML)
	}
	if status := show(t, shared, domain.Visit{URL: s.URL + "/missing"}).Status; status != http.StatusNotFound {
		t.Errorf("a missing page has status %d", status)
	}
}

func TestWaitsForDataButNotForPollsOrClocks(t *testing.T) {
	s := newStage(t, map[string]string{
		"/{$}": `<script>setTimeout(() => location = "/app", 100)</script>`,
		"/app": `<h1>App</h1><p id=clock></p><p id=out></p><script>
			setInterval(() => clock.textContent = Date.now(), 5);
			(function tick() { setTimeout(tick, 50) })();
			fetch("/hang/poll"); new EventSource("/hang");
			setTimeout(async () => { await (await fetch("/one")).text(); out.textContent = await (await fetch("/two")).text() }, 300)</script>`,
		"/one": "1", "/two": "arrived",
	})
	for _, path := range []string{"/hang", "/hang/poll"} {
		s.mux.HandleFunc(path, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	}
	holds(t, show(t, shared, domain.Visit{URL: s.URL}).HTML, "arrived")
}

func TestLoginTravelsAndTenantsStayApart(t *testing.T) {
	s := newStage(t, map[string]string{
		"/set":  `<p>set</p><script>document.cookie="sid=one"; localStorage.token="two"; sessionStorage.tab="three"</script>`,
		"/show": `<p id=o></p><script>o.textContent = "[" + [document.cookie, localStorage.token, sessionStorage.tab] + "]"</script>`,
	})
	login := show(t, shared, domain.Visit{Tenant: "a", URL: s.URL + "/set"}).Login
	holds(t, show(t, shared, domain.Visit{Tenant: "b", URL: s.URL + "/show"}).HTML, "[,,]")
	holds(t, show(t, shared, domain.Visit{Tenant: "c", URL: s.URL + "/show", Login: login}).HTML, "[sid=one,two,three]")
}

func TestFailuresNameTheFix(t *testing.T) {
	settings := domain.DefaultSettings()
	settings.Browser = t.TempDir() + "/none"
	_, err := New(settings).Visit(t.Context(), domain.Visit{URL: "http://127.0.0.1/"})
	if codeOf(err) != domain.BrowserUnavailable || !strings.Contains(err.Error(), "MCPGEN_BROWSER") {
		t.Errorf("missing browser: %v", err)
	}
	closed := newStage(t, nil)
	closed.Close()
	for address, want := range map[string]domain.Code{closed.URL: domain.UpstreamUnreachable, "file://" + t.TempDir(): domain.ValidationError} {
		if _, err := shared.Visit(t.Context(), domain.Visit{URL: address}); codeOf(err) != want {
			t.Errorf("%s: got %v, want %s", address, err, want)
		}
	}
}
