package interact_test

import (
	"context"
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/uimode"
	"mcpgen/uimode/interact"
)

// singleSignOn is a site, and on another origin the provider that signs people in to it.
type singleSignOn struct {
	site, provider *httptest.Server
	// sessions holds the live cookies of both, and the codes that pass between them.
	sessions sync.Map
	// present is whether a person is there to answer the provider, which a script does for them.
	present atomic.Bool
}

func (o *singleSignOn) issue(w http.ResponseWriter, name string) {
	value := rand.Text()
	o.sessions.Store(value, name)
	http.SetCookie(w, &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true})
}

func (o *singleSignOn) has(r *http.Request, name string) bool {
	cookie, err := r.Cookie(name)
	if err != nil {
		return false
	}
	_, live := o.sessions.Load(cookie.Value)
	return live
}

func (o *singleSignOn) end(name string) {
	o.sessions.Range(func(value, of any) bool {
		if of == name {
			o.sessions.Delete(value)
		}
		return true
	})
}

func (o *singleSignOn) serveSite(w http.ResponseWriter, r *http.Request) {
	switch _, granted := o.sessions.LoadAndDelete(r.PostFormValue("code")); {
	case granted:
		o.issue(w, "site")
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case !o.has(r, "site"):
		http.Redirect(w, r, o.provider.URL+"/authorize?client_id=site", http.StatusFound)
	default:
		fmt.Fprint(w, `<title>Berths</title><a href=/logout>Sign out</a><main><h1>Berths</h1><table><tr><th>Berth<th>Boat
			<tr><td>A1<td>Kittiwake<tr><td>A2<td>Shearwater<tr><td>B1<td>Fulmar</table></main>`)
	}
}

func (o *singleSignOn) serveProvider(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	answer := map[bool]string{true: `<script>setTimeout(() => document.forms[0].submit(), 1100)</script>`}[o.present.Load()]
	switch {
	case r.PostFormValue("password") != "":
		fmt.Fprint(w, `<form method=post><label>Verification code <input name=otp value=123456></label></form>`+answer)
	case r.PostFormValue("otp") != "" || o.has(r, "provider"):
		code := rand.Text()
		o.sessions.Store(code, "code")
		o.issue(w, "provider")
		fmt.Fprintf(w, `<form method=post action="%s/callback"><input type=hidden name=code value=%s></form><script>document.forms[0].submit()</script>`, o.site.URL, code)
	default:
		fmt.Fprint(w, `<h1>Sign in</h1><form method=post><input name=user value=ann><input name=password type=password value=typed-by-hand></form>`+answer)
	}
}

func TestSingleSignOn(t *testing.T) {
	o := &singleSignOn{}
	o.site, o.provider = httptest.NewTLSServer(http.HandlerFunc(o.serveSite)), httptest.NewTLSServer(http.HandlerFunc(o.serveProvider))
	defer o.site.Close()
	defer o.provider.Close()
	desk := settingsWith(t, "", "")
	desk.Network.CAFile = filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(desk.Network.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: o.site.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := uimode.Draft(t.Context(), uimode.Request{URL: o.site.URL, Settings: desk}); err == nil || !strings.Contains(err.Error(), "mcpgen login "+o.site.URL) {
		t.Errorf("before signing in: %v", err)
	}

	site, _ := url.Parse(o.site.URL)
	o.present.Store(true)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := interact.SignInByHand(ctx, desk, site, o.site.URL, nil); err != nil {
		t.Fatal(err)
	}
	o.present.Store(false)
	saved := login.NewStore(desk.StateDir, o.site.URL, "").Path
	if info, err := os.Stat(saved); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the saved login: %v, %v", info, err)
	}

	headless := desk
	headless.StateDir = t.TempDir()
	if err := login.NewStore(headless.StateDir, o.provider.URL, "").Import(saved); err == nil {
		t.Error("a login was taken for another origin")
	}
	if err := login.NewStore(headless.StateDir, o.site.URL, "").Import(saved); err != nil {
		t.Fatal(err)
	}
	p, _ := generate(t, o.site.URL, headless)
	s := serve(t, p, headless)
	s.expect("list_berths", `{}`, "Shearwater")
	o.end("site")
	s.expect("list_berths", `{}`, "Shearwater")
	o.end("site")
	o.end("provider")
	s.expect("list_berths", `{}`, "LOGIN_REQUIRED", "mcpgen login "+o.site.URL)
}
