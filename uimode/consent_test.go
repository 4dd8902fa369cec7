package uimode_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"mcpgen/templates/domain"
	"mcpgen/uimode"
)

func TestConsentIsDeclinedAndNothingElseIsSent(t *testing.T) {
	const says = "<p>This site uses cookies for statistics.</p>"
	for name, c := range map[string]struct {
		question, want string
		wall           bool
	}{
		"links": {question: `<div>` + says + `<a href="/answer?v=1">Sounds good</a> <a href="/answer?v=0">Decline</a></div>`, want: "GET /answer?v=0 "},
		"a form with a ticked box": {
			question: `<div id=cookie-banner>Wir verwenden Cookies.<form method=post action=/answer><input type=hidden name=t value=x><label><input type=checkbox name=ads checked>Werbung</label>
				<button name=b value=y>Alle akzeptieren</button><button name=b value=n>Nur notwendige</button></form></div>`,
			want: "POST /answer t=x&b=n",
		},
		"a wall of two forms": {
			question: says + `<form method=post action=/answer/yes><button>Accept all</button></form><form method=post action=/answer/no><button>Reject all</button></form>`,
			want:     "POST /answer/no ", wall: true,
		},
		"a wall of choices": {
			question: says + `<form method=post action=/answer><label><input type=radio name=s value=on checked>Allow</label><label><input type=radio name=s value=off>Deny</label><button>Save choices</button></form>`,
			want:     "POST /answer s=off", wall: true,
		},
		"no way to decline":   {question: `<div>` + says + `<a href=/answer>Got it</a></div>`},
		"a record of consent": {question: `<div class=consent-notice><p>Ann asks for your consent to the trip.</p><form method=post action=/answer><button name=a>Accept</button><button name=r>Reject</button></form></div>`},
		"an order of cookies": {question: `<div><p>Two boxes of oat cookies, with tracking.</p><form method=post action=/answer><button name=a>Accept</button><button name=r>Reject</button></form></div>`},
	} {
		t.Run(name, func(t *testing.T) {
			var mu sync.Mutex
			var answers []string
			address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				_, unanswered := r.Cookie("asked")
				switch body, _ := io.ReadAll(r.Body); {
				case strings.HasPrefix(r.URL.Path, "/answer"):
					answers = append(answers, r.Method+" "+r.URL.RequestURI()+" "+string(body))
					http.SetCookie(w, &http.Cookie{Name: "asked", Value: "1", Path: "/"})
				case unanswered != nil && c.wall:
					fmt.Fprint(w, "<!doctype html><h1>Before you go on</h1>", c.question)
				case unanswered != nil:
					fmt.Fprint(w, "<!doctype html><main><h1>Sailors</h1>", crewTable(""), "</main>", c.question)
				default:
					fmt.Fprint(w, "<!doctype html><main><h1>Sailors</h1>", crewTable(""), "</main>")
				}
			}))
			settings := withoutBrowser(t, visitor())
			p := draft(t, address, settings)
			// A server starts with no cookies, and meets the wall again.
			if r := run(t, p, settings).call("list_sailors", `{}`); !strings.Contains(string(r.Data), "Cy Moss") {
				t.Errorf("the list is %s %s, among %v", r.Data, r.Error.Message, names(p))
			}
			mu.Lock()
			defer mu.Unlock()
			if got := strings.Join(slices.Compact(answers), ", "); got != c.want {
				t.Errorf("it sent %q, want %q", got, c.want)
			}
		})
	}
}

func TestAWallThatCannotBeDeclinedIsLeftToThePerson(t *testing.T) {
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			t.Errorf("it asked for %s", r.URL)
		}
		fmt.Fprint(w, `<!doctype html><p>This site uses cookies for advertising.</p><a href=/yes>Continue</a>`)
	}))
	_, err := uimode.Draft(t.Context(), uimode.Request{URL: address, Settings: withoutBrowser(t, visitor())})
	if err == nil || !strings.Contains(err.Error(), "mcpgen login") {
		t.Errorf("got %v", err)
	}
}

func TestReadPageRefusesWhatExploringLeft(t *testing.T) {
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.Contains(r.URL.Path, "zwolnij"):
			t.Errorf("it asked for %s", r.URL)
		case r.URL.Path == "/":
			fmt.Fprint(w, "<!doctype html><h1>Sailors</h1>", crewTable(""))
		default:
			fmt.Fprintf(w, `<!doctype html><h1>A sailor</h1><p>Signed on in March.</p><a href="%s/zwolnij">Zwolnij</a>`, r.URL.Path)
		}
	}))
	settings := withoutBrowser(t, visitor())
	s := run(t, draft(t, address, settings), settings)
	s.refuse("read_page", `{"path":"/crew/58/zwolnij?x=1"}`, domain.ValidationError)
	if r := s.call("read_page", `{"path":"/crew/58"}`); !strings.Contains(string(r.Data), "March") || strings.Contains(string(r.Data), `"links"`) {
		t.Errorf("the page is %s %s", r.Data, r.Error.Message)
	}
}
