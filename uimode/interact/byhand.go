package interact

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

const (
	// glance is how often the person's progress is looked at.
	glance = 400 * time.Millisecond
	// patience is how long a person has to sign in.
	patience = 15 * time.Minute
	// steadyGlances in a row must find them signed in, so that a page on the way does not count.
	steadyGlances = 4
)

// SignInByHand opens start in a browser for a person to sign in to site, and saves
// the login. It ends when the site shows them signed in, when finished is closed,
// or when they close the window.
func SignInByHand(ctx context.Context, settings domain.Settings, site *url.URL, start string, finished <-chan struct{}) error {
	store := login.NewStore(settings.StateDir, upstream.Origin(site), "")
	if store.Path == "" {
		return fmt.Errorf("there is no config folder to keep a login in; set HOME or XDG_CONFIG_HOME")
	}
	b := browser.New(settings)
	defer b.Close()
	tab, err := b.HandOver(ctx, start)
	if err != nil {
		return err
	}
	defer tab.Close()

	var w witness
	expired := time.After(patience)
	for over := false; !over && w.steady < steadyGlances; {
		if snapshot, err := tab.Snapshot(ctx); err == nil { // it fails while a page is being replaced
			w.see(snapshot, site)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-finished:
			if snapshot, err := tab.Snapshot(ctx); err == nil {
				w.see(snapshot, site)
			}
			over = true
		case <-expired:
			over, w.inside = true, false
		case <-tab.Gone():
			over = true
		case <-time.After(glance):
		}
	}
	if !w.inside || len(w.login.Cookies)+len(w.login.Storage) == 0 {
		return domain.Errorf(domain.LoginRequired, "the sign-in to %s was not finished, so nothing was saved; run mcpgen login again", upstream.Origin(site))
	}
	return store.Save("", w.login)
}

// witness follows a person through a sign-in.
type witness struct {
	// asked is what the browser held when it first showed a step of the sign-in.
	asked *domain.Login
	login domain.Login
	// inside is set while the site shows a page that is no such step.
	inside bool
	steady int
}

func (w *witness) see(snapshot domain.Snapshot, site *url.URL) {
	shown := parse(snapshot.HTML, snapshot.URL)
	w.login = snapshot.Login
	w.inside = upstream.Origin(shown.URL) == upstream.Origin(site) && snapshot.Status < http.StatusBadRequest &&
		!shown.AsksToSignIn() && !login.AsksForCode(shown) && (!page.Enters(shown.URL.Path+"#"+shown.URL.Fragment) || shown.SignedIn())
	elsewhere := slices.ContainsFunc(snapshot.Traffic, func(e domain.Exchange) bool {
		return e.Document && !strings.HasPrefix(e.URL, upstream.Origin(site)+"/") && e.Method == http.MethodPost
	})
	switch {
	case w.asked != nil:
	case !w.inside:
		w.asked = &snapshot.Login
	case elsewhere: // it was over before the first look
		w.asked = &domain.Login{}
	}
	// Going back to a public page is not signing in: something new must be held.
	if w.steady++; !w.inside || w.asked == nil || same(*w.asked, w.login) {
		w.steady = 0
	}
}

func same(a, b domain.Login) bool {
	return maps.Equal(a.Storage, b.Storage) &&
		slices.EqualFunc(a.Cookies, b.Cookies, func(a, b *http.Cookie) bool { return a.Name == b.Name && a.Value == b.Value })
}
