package uimode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"mcpgen/crawl"
	"mcpgen/plan"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// usualDoors are tried when no page links to the sign-in form.
var usualDoors = []string{"/login", "/signin", "/user/login", "/users/sign_in", "/accounts/login/", "/admin/"}

func (v *visit) useOrigin(origin *url.URL) (err error) {
	v.service = &domain.Service{BaseURL: upstream.Origin(origin), Site: &domain.Site{}}
	if v.keeper, err = login.New(v.service, v.Settings, v.gate, guarded{v}); err == nil {
		v.session = v.keeper.Session(domain.Caller{})
	}
	return err
}

// get fetches a page while the way in is being found.
func (v *visit) get(ctx context.Context, target *url.URL) (*login.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, v.Settings.Timeout)
	defer cancel()
	return v.session.Get(ctx, target)
}

func (v *visit) decline(ctx context.Context, p *page.Page) bool {
	ctx, cancel := context.WithTimeout(ctx, v.Settings.Timeout)
	defer cancel()
	return v.session.Decline(ctx, p)
}

// enter settles the origin, signs in if it can, and gives the pages to start from.
func (v *visit) enter(ctx context.Context) ([]*page.Page, error) {
	entry, err := url.Parse(v.URL)
	if err != nil || entry.Host == "" {
		return nil, plan.ExitUsage.Errorf("%q is not a web address; give one such as https://example.com", crawl.Clean(v.URL))
	}
	entry.User, entry.Fragment = nil, ""
	v.gate.signsIn = v.carriesPassword
	var reply *login.Reply
	for moves := 0; ; moves++ {
		if err := v.useOrigin(entry); err != nil {
			return nil, err
		}
		if v.Settings.Password != "" {
			v.session.Adopt(domain.Login{}) // a password is checked, not taken on trust from a saved login
		}
		reply, err = v.get(ctx, entry)
		if failure, ok := errors.AsType[*domain.Error](err); ok && failure.Code == domain.ResponseTooLarge {
			return nil, fmt.Errorf("%s is over the limit of %d MiB for a page; give the address of a smaller one", crawl.Clean(v.URL), v.Settings.MaxResponseBytes>>20)
		} else if err != nil {
			return nil, err
		}
		if reply.Elsewhere == nil || v.session.Lapsed(reply) || v.session.Home(reply.Elsewhere) || moves == 5 {
			break
		}
		entry = reply.Elsewhere
	}
	if reply.Page != nil && v.decline(ctx, reply.Page) {
		if reply, err = v.get(ctx, entry); err != nil {
			return nil, err
		}
	}
	var entries []*page.Page
	if v.Settings.Password != "" {
		if entries, err = v.signIn(ctx, entry, reply); err != nil {
			return nil, err
		}
		if reply, err = v.get(ctx, entry); err != nil {
			return nil, err
		}
	} else if saved := v.session.Login(); reply.Page != nil && (reply.Page.SignedIn() || len(saved.Storage) > 0) {
		v.service.Site.LoginURL = cmp.Or(v.Options.LoginURL, entry.RequestURI())
	}
	switch {
	case v.session.Lapsed(reply) && len(entries) > 0:
		return entries, nil // the entry is the sign-in page itself
	case v.session.Lapsed(reply):
		return nil, domain.Errorf(domain.LoginRequired, "%s asks to sign in; set MCPGEN_USERNAME and MCPGEN_PASSWORD, or run: mcpgen login %s", crawl.Clean(v.URL), v.service.BaseURL)
	case reply.Looped:
		return nil, fmt.Errorf("%s redirects without end; give the address of a page that loads", crawl.Clean(v.URL))
	case reply.Status >= http.StatusMultipleChoices:
		return nil, fmt.Errorf("%s gave HTTP %d; check the address", crawl.Clean(v.URL), reply.Status)
	case reply.Page == nil:
		return nil, plan.ExitUsage.Errorf("%s is %s, not a web page; leave out --mode ui, or give a page's address", crawl.Clean(v.URL), reply.Media)
	}
	return append([]*page.Page{reply.Page}, entries...), nil
}

// carriesPassword reports whether a request is the sign-in.
func (v *visit) carriesPassword(request *http.Request) bool {
	if request.GetBody == nil || v.Settings.Password == "" {
		return false
	}
	body, err := request.GetBody()
	if err != nil {
		return false
	}
	sent, _ := io.ReadAll(body) // it is a buffer
	return strings.Contains(string(sent), url.QueryEscape(v.Settings.Password)) || strings.Contains(string(sent), v.Settings.Password)
}

// signIn finds the sign-in form and uses it. It gives the page that the site then shows.
func (v *visit) signIn(ctx context.Context, entry *url.URL, first *login.Reply) ([]*page.Page, error) {
	door, plain, err := v.findDoor(ctx, entry, first)
	if err != nil {
		return nil, err
	}
	site := v.service.Site
	if site.LoginURL = door.RequestURI(); !v.session.Home(door) {
		site.LoginURL = door.String()
		v.service.Origins = append(v.service.Origins, upstream.Origin(door))
		if v.keeper, err = login.New(v.service, v.Settings, v.gate, guarded{v}); err != nil {
			return nil, err
		}
		v.session = v.keeper.Session(domain.Caller{})
	}
	v.Progress("signing in at " + door.Path)
	var landing *login.Reply
	attempt := func(inBrowser bool) (err error) {
		ctx, cancel := context.WithTimeout(ctx, 2*v.Settings.Timeout)
		defer cancel()
		site.Browser = inBrowser
		landing, err = v.session.Enter(ctx)
		return err
	}
	// A refusal with no reason given may mean that the page's script has a part in signing in.
	err = attempt(!plain)
	if failure, ok := errors.AsType[*domain.Error](err); ok && plain && failure.Code == domain.LoginRequired && !strings.Contains(failure.Message, "it says") && attempt(true) == nil {
		err = nil
	}
	if err != nil {
		return nil, err
	}
	inside := func(reply *login.Reply) bool {
		return reply.Page != nil && reply.Status == http.StatusOK && v.session.Home(reply.URL) && !v.session.Lapsed(reply)
	}
	// Once signed in, the sign-in page often leads to the private part of the site. Where it
	// only asks again, the way in is where signing in led.
	if landing.Redirected && inside(landing) && v.session.Lapsed(first) {
		return []*page.Page{landing.Page}, nil
	}
	if reply, err := v.get(ctx, door); err == nil && reply.Redirected && inside(reply) {
		return []*page.Page{reply.Page}, nil
	}
	if first.URL.Path == entry.Path && v.session.Lapsed(first) {
		if reply, err := v.get(ctx, v.keeper.Origin); err == nil && inside(reply) {
			return []*page.Page{reply.Page}, nil
		}
	}
	return nil, nil
}

// startAfresh leaves behind what exploring put in the login, such as a filter that a
// link set, which would narrow every later list without a word.
func (v *visit) startAfresh(ctx context.Context) {
	if v.Settings.Password == "" || v.service.Site.Browser {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*v.Settings.Timeout)
	defer cancel()
	if before := v.session.Login(); v.session.SignIn(ctx) != nil {
		v.session.Adopt(before)
	}
}

// findDoor gives the sign-in page, and whether plain HTTP can use it.
func (v *visit) findDoor(ctx context.Context, entry *url.URL, first *login.Reply) (door *url.URL, plain bool, err error) {
	hasForm := func(reply *login.Reply) bool {
		if reply == nil || reply.Page == nil {
			return false
		}
		form, _, _ := reply.Page.SignInForm()
		return form != nil && form.Method == http.MethodPost
	}
	if v.Options.LoginURL != "" {
		if door, err = entry.Parse(v.Options.LoginURL); err != nil {
			return nil, false, plan.ExitUsage.Errorf("--login-url is not an address; give one such as /login")
		}
		return door, true, nil
	}
	// What else the address says, such as where to return or to end the present
	// login, must not be repeated at every sign-in.
	plainest := func(door *url.URL) *url.URL {
		bare := without(door, func(name string) bool { return !page.Dispatches(name) })
		if bare.RawQuery != door.RawQuery {
			if reply, _ := v.get(ctx, bare); hasForm(reply) {
				return bare
			}
		}
		return without(door, page.IsToken)
	}
	if hasForm(first) && v.session.Lapsed(first) {
		return plainest(first.URL), true, nil
	}
	if first.Elsewhere != nil || first.Status == http.StatusUnauthorized {
		return entry, first.Elsewhere == nil, nil
	}
	var doors []*url.URL
	if first.Page != nil {
		for _, link := range first.Page.Links() {
			if v.session.Home(link.URL) && (page.Enters(link.URL.RequestURI()) || len(link.Text) < 30 && page.Enters(link.Text)) && !page.Leaves(link.URL.RequestURI()) {
				doors = append(doors, without(link.URL, page.IsToken))
			}
		}
	}
	linked := len(doors)
	// A form in a page's corner may be for a script to send, so a page of its own comes first.
	if hasForm(first) {
		doors = append(doors, first.URL)
	}
	for _, path := range usualDoors {
		doors = append(doors, v.keeper.Origin.JoinPath(path))
	}
	for _, door := range doors {
		if reply, _ := v.get(ctx, door); hasForm(reply) {
			return plainest(reply.URL), true, nil
		}
	}
	switch {
	case linked > 0:
		return doors[0], false, nil
	case first.Page != nil && (first.Page.AwaitsScript() || page.Enters(first.URL.Path)):
		return first.URL, false, nil
	}
	return nil, false, fmt.Errorf("MCPGEN_PASSWORD is set, but %s links to no sign-in form; name its page with --login-url, or unset the password", crawl.Clean(v.URL))
}

func without(target *url.URL, unwanted func(name string) bool) *url.URL {
	clean := *target
	clean.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(target.RawQuery, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return unwanted(name)
	}), "&")
	return &clean
}
