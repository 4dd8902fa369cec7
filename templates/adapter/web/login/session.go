package login

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// silentAgain is how soon after a silent renewal a lapse shows that it did not work.
const silentAgain = time.Second

// Session is one caller's use of a tenant's login.
type Session struct {
	*Keeper
	*shared
	caller domain.Caller
}

type shared struct {
	jar   jar
	store Store
	// basic is set once the site has asked for HTTP Basic authentication.
	basic atomic.Bool
	// alwaysInvites is set for a site that shows its sign-in link to everyone.
	alwaysInvites atomic.Bool
	// round counts renewals, so that calls that lapse together sign in once.
	round atomic.Int64

	// tokens holds, by header, those that are kept in no cookie or storage.
	tokens sync.Map

	renewing sync.Mutex
	// refusal is repeated until refusedUntil: retrying a wrong password locks accounts.
	refusal      error
	refusedUntil time.Time
	// renewedAt is when the login was last renewed with no password.
	renewedAt time.Time
	saving    sync.Mutex
}

// Login gives what the session holds now.
func (s *Session) Login() domain.Login { return s.jar.login() }

// Adopt replaces what the session holds, as with what a browser ended up with.
func (s *Session) Adopt(login domain.Login) {
	s.jar.replace(login, s.Origin.Hostname())
	s.save()
}

// load takes the saved login, and reports whether it differs from the session's.
func (s *Session) load() bool {
	login, err := s.store.Load(s.settings.Username)
	if err != nil {
		s.settings.Log.Warn("cannot read the saved login", "error", err)
	}
	if len(login.Cookies)+len(login.Storage) == 0 {
		return false
	}
	s.jar.takeChange()
	s.jar.replace(login, s.Origin.Hostname())
	return s.jar.takeChange()
}

func (s *Session) save() {
	s.saving.Lock()
	defer s.saving.Unlock()
	// A visitor's cookies are not a login, and must not replace one.
	if s.Site.LoginURL == "" || !s.jar.takeChange() {
		return
	}
	if err := s.store.Save(s.settings.Username, s.Login()); err != nil {
		s.settings.Log.Warn("cannot save the login, so the next start signs in again", "error", err)
	}
}

// Open gets a page, signing in first if need be. It never returns a sign-in page.
func (s *Session) Open(ctx context.Context, target *url.URL) (*Reply, error) {
	return s.signedIn(ctx, func() (*Reply, error) { return s.Get(ctx, target) })
}

// Show is Open in the browser. A visit that may write is never repeated.
func (s *Session) Show(ctx context.Context, visit domain.Visit) (*Reply, error) {
	if !visit.Write {
		return s.signedIn(ctx, func() (*Reply, error) { return s.Visit(ctx, visit) })
	}
	if s.Site.LoginURL != "" {
		if _, err := s.Show(ctx, domain.Visit{URL: visit.URL}); err != nil {
			return nil, err
		}
	}
	reply, err := s.Visit(ctx, visit)
	if err == nil && s.Lapsed(reply) {
		return nil, LapsedInWrite()
	}
	return reply, err
}

// LapsedInWrite is the error for a write that was answered with a sign-in page.
func LapsedInWrite() error {
	return domain.Errorf(domain.LoginRequired, "the site asked to sign in again, and the write was not repeated; check whether it took effect, then call again")
}

func (s *Session) signedIn(ctx context.Context, get func() (*Reply, error)) (*Reply, error) {
	round := s.round.Load()
	if login := s.Login(); round == 0 && s.Site.LoginURL != "" && s.settings.Password != "" && len(login.Cookies)+len(login.Storage) == 0 {
		if err := s.renew(ctx, round); err != nil {
			return nil, err
		}
		round = s.round.Load()
	}
	// The first renewal may only take up a login that another process saved.
	for tries := 0; ; tries++ {
		reply, err := get()
		switch {
		case err != nil:
			return nil, err
		case !s.Lapsed(reply) && !s.invites(reply):
			s.save()
			return reply, nil
		case tries == 2 && !s.Lapsed(reply):
			s.alwaysInvites.Store(true)
			return reply, nil
		case tries == 2:
			return nil, domain.Errorf(domain.LoginRequired, "%s asks to sign in although the sign-in worked; the account may lack access to it", reply.URL.Path)
		}
		if err := s.renew(ctx, round); err != nil {
			return nil, err
		}
		round = s.round.Load()
	}
}

// Lapsed reports whether a reply is a demand to sign in.
func (s *Session) Lapsed(reply *Reply) bool {
	if reply.Elsewhere != nil {
		query := reply.Elsewhere.Query()
		return page.Enters(reply.Elsewhere.Path) || query.Has("client_id") || query.Has("SAMLRequest")
	}
	return reply.Status == http.StatusUnauthorized || reply.Page != nil && reply.Page.AsksToSignIn()
}

// invites reports whether a site that the plan knew signed in shows its public
// face, which would leave private records out without a word.
func (s *Session) invites(reply *Reply) bool {
	if s.Site.LoginURL == "" || reply.Page == nil || s.alwaysInvites.Load() {
		return false
	}
	door, err := s.Origin.Parse(s.Site.LoginURL)
	return err == nil && slices.ContainsFunc(reply.Page.Links(), func(link *page.Link) bool {
		return link.URL.Path == door.Path && page.Enters(link.Text)
	}) && !reply.Page.SignedIn()
}

func (s *Session) renew(ctx context.Context, round int64) error {
	s.renewing.Lock()
	defer s.renewing.Unlock()
	switch {
	case s.round.Load() != round:
		return nil
	case s.load():
		s.tokens.Clear()
	case time.Now().Before(s.refusedUntil):
		return s.refusal
	case time.Since(s.renewedAt) > silentAgain && s.renewSilently(ctx):
		s.renewedAt = time.Now()
	default:
		s.tokens.Clear()
		if err := s.SignIn(ctx); err != nil {
			if refused, ok := err.(*domain.Error); ok && !refused.Retryable && ctx.Err() == nil { //nolint:errorlint // SignIn wraps nothing
				s.refusal, s.refusedUntil = err, time.Now().Add(time.Minute)
			}
			return err
		}
	}
	s.round.Add(1)
	return nil
}
