package login

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

func (s *Session) required(cause string) *domain.Error {
	return domain.Errorf(domain.LoginRequired, "%s; set MCPGEN_USERNAME and MCPGEN_PASSWORD, or run: mcpgen login %s", cause, s.Origin)
}

// SignIn starts a new login with the password in the settings, and saves it.
func (s *Session) SignIn(ctx context.Context) error {
	_, err := s.Enter(ctx)
	return err
}

// Username gives the name that the session signs in with.
func (s *Session) Username() string { return s.settings.Username }

// Enter is SignIn, and gives the page that the site then shows.
func (s *Session) Enter(ctx context.Context) (*Reply, error) {
	if s.settings.Password == "" {
		return nil, s.required("the site asks to sign in")
	}
	door, err := s.Origin.Parse(cmp.Or(s.Site.LoginURL, "/"))
	if err != nil {
		return nil, s.required("the plan's login_url is not an address")
	}
	if err := upstream.CheckSecure(door, s.settings.Network); err != nil {
		return nil, err
	}
	s.jar.replace(domain.Login{}, "")
	signIn := s.signInOverHTTP
	if s.Site.Browser {
		signIn = s.signInWithBrowser
	}
	landing, err := signIn(ctx, door)
	if err != nil {
		return nil, err
	}
	if err := s.checkLanding(landing); err != nil {
		return nil, err
	}
	s.save()
	return landing, nil
}

// ErrNoForm means that the sign-in page has no form that plain HTTP can send.
var ErrNoForm = domain.Errorf(domain.LoginRequired, "the sign-in page has no form with a password; run mcpgen refresh, or sign in by hand with mcpgen login")

func (s *Session) signInOverHTTP(ctx context.Context, door *url.URL) (*Reply, error) {
	anywhere := func(*url.URL) bool { return true }
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, door.String(), nil)
	if err != nil {
		return nil, err
	}
	reply, err := s.Send(request, anywhere)
	switch {
	case err != nil:
		return nil, err
	case s.basic.Load() && (reply.Page == nil || !reply.Page.AsksToSignIn()), reply.Status >= http.StatusInternalServerError:
		return reply, nil
	case reply.Page == nil:
		return nil, ErrNoForm
	}
	form, user, password := reply.Page.SignInForm()
	switch {
	case form == nil || form.Method != http.MethodPost:
		return nil, ErrNoForm
	case reply.Page.HasCaptcha():
		return nil, domain.Errorf(domain.Blocked, "the sign-in form has a CAPTCHA; sign in by hand with: mcpgen login %s", s.Origin)
	case !s.pinned(form.Action):
		return nil, domain.Errorf(domain.LoginRequired, "the sign-in form sends the password to %s, which the plan does not name; pass its page as --login-url, or run: mcpgen login %s",
			upstream.Origin(form.Action), s.Origin)
	}
	if err := upstream.CheckSecure(form.Action, s.settings.Network); err != nil {
		return nil, err
	}
	if password.Values = []string{s.settings.Password}; user != nil {
		user.Values = []string{s.settings.Username}
	}
	var pressed page.Button
	if len(form.Buttons) > 0 {
		pressed = form.Buttons[max(0, slices.IndexFunc(form.Buttons, func(b page.Button) bool { return page.Enters(b.Text) && b.Action == nil }))]
		pressed.Action = nil
	}
	if request, err = Submission(ctx, reply.Page, form, pressed); err != nil {
		return nil, err
	}
	return s.Send(request, anywhere)
}

func (s *Session) signInWithBrowser(ctx context.Context, door *url.URL) (*Reply, error) {
	return s.Visit(ctx, domain.Visit{
		URL: door.String(), Write: true, Steps: []domain.Step{{Do: domain.SignIn}},
		Args: domain.Args{"username": domain.Quote(s.settings.Username), "password": domain.Quote(s.settings.Password)},
	})
}

func (s *Session) checkLanding(landing *Reply) error {
	if landing.Status >= http.StatusInternalServerError || landing.Status == http.StatusTooManyRequests {
		failure := domain.Errorf(domain.UpstreamError, "the site answered the sign-in with HTTP %d; try again later", landing.Status)
		failure.Retryable, failure.Status = true, landing.Status
		return failure
	}
	refused, said := landing.Status >= http.StatusBadRequest && !landing.Redirected, ""
	if p := landing.Page; p != nil && !p.SignedIn() {
		form, _, _ := p.SignInForm()
		notices := p.Notices()
		complaints := slices.Concat(notices.Errors, slices.Sorted(maps.Values(notices.Fields)))
		if refused = refused || form != nil || len(complaints) > 0 && page.Enters(p.URL.Path); len(complaints) > 0 {
			said = " (it says: " + strings.ReplaceAll(complaints[0], s.settings.Password, "…") + ")"
		}
		if !refused && AsksForCode(p) {
			return domain.Errorf(domain.LoginRequired, "the site asks for a second factor; sign in by hand with: mcpgen login %s", s.Origin)
		}
	}
	if refused {
		return domain.Errorf(domain.LoginRequired, "the site refused the sign-in%s; check MCPGEN_USERNAME and MCPGEN_PASSWORD", said)
	}
	return nil
}

// AsksForCode reports whether a page asks for a second factor.
func AsksForCode(p *page.Page) bool { return slices.ContainsFunc(p.Forms(), asksForCode) }

func asksForCode(form *page.Form) bool {
	fields := form.Fields()
	return form.Method == http.MethodPost && len(fields) > 0 && len(fields) <= 2 && slices.ContainsFunc(page.Words(fields[0].Name+" "+fields[0].Label), func(word string) bool {
		return slices.Contains([]string{"otp", "totp", "passcode", "2fa", "mfa", "verification", "authenticator", "authentication"}, word)
	})
}
