// Package login keeps each tenant signed in to a website: it holds their cookies
// between calls and restarts, notices when a login has lapsed, and signs in again.
package login

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// Keeper holds the sessions of one site. It implements domain.Upstream.
type Keeper struct {
	// Origin is the site's scheme and host.
	Origin *url.URL
	Site   *domain.Site

	settings domain.Settings
	origins  []string
	below    domain.Upstream
	browser  domain.Browser
	styles   atomic.Pointer[page.Styles]

	mu       sync.Mutex
	sessions map[string]*Session
}

// New makes a keeper whose requests go out through below. browser may be nil.
func New(service *domain.Service, settings domain.Settings, below domain.Upstream, browser domain.Browser) (*Keeper, error) {
	base, err := url.Parse(service.BaseURL)
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("the site's address %q has no host; set MCPGEN_BASE_URL, as in https://example.com", service.BaseURL)
	}
	k := &Keeper{
		Origin: &url.URL{Scheme: base.Scheme, Host: base.Host}, Site: cmp.Or(service.Site, &domain.Site{}),
		settings: settings, below: below, browser: browser, sessions: map[string]*Session{},
	}
	k.SetStyles(page.NewStyles(k.Site.Styles))
	for _, address := range append([]string{service.BaseURL}, service.Origins...) {
		if origin, err := url.Parse(address); err == nil {
			k.origins = append(k.origins, upstream.Origin(origin))
		}
	}
	return k, nil
}

// SetStyles changes the rules by which pages are read from now on.
func (k *Keeper) SetStyles(styles *page.Styles) { k.styles.Store(styles) }

// Session gives the caller's session. Callers of one tenant share its login.
func (k *Keeper) Session(caller domain.Caller) *Session {
	k.mu.Lock()
	defer k.mu.Unlock()
	state := k.sessions[caller.Tenant]
	if state == nil {
		state = &Session{Keeper: k, shared: &shared{store: NewStore(k.settings.StateDir, upstream.Origin(k.Origin), caller.Tenant)}}
		state.jar.replace(domain.Login{}, "")
		state.load()
		k.sessions[caller.Tenant] = state
	}
	return &Session{Keeper: k, shared: state.shared, caller: caller}
}

// Client gives a client that carries the caller's login, and renews it for a
// read that finds it lapsed.
func (k *Keeper) Client(_ context.Context, caller domain.Caller) (*http.Client, error) {
	return &http.Client{Transport: &carrier{k.Session(caller)}}, nil
}

// Shorter cookies are settings, such as a language, whose values a page may well show.
var secretCookie = regexp.MustCompile(`^[\w%+/=.|:~-]{16,}$`)

// Secrets lists the password and the caller's session cookies.
func (k *Keeper) Secrets(caller domain.Caller) []string {
	secrets := slices.Concat(k.below.Secrets(caller), k.Session(caller).carriedSecrets())
	for _, cookie := range k.Session(caller).Login().Cookies {
		if secretCookie.MatchString(cookie.Value) && (cookie.HttpOnly || page.IsToken(cookie.Name) || sessionName.MatchString(cookie.Name)) {
			secrets = append(secrets, cookie.Value)
		}
	}
	return secrets
}

var sessionName = regexp.MustCompile(`(?i)sess|auth|sid|jwt|login|remember`)

func (k *Keeper) pinned(target *url.URL) bool {
	return slices.Contains(k.origins, upstream.Origin(target))
}

// Home reports whether an address is on the site's own origin.
func (k *Keeper) Home(target *url.URL) bool { return upstream.Origin(target) == k.origins[0] }
