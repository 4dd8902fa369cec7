package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

var sameSites = map[proto.NetworkCookieSameSite]http.SameSite{
	proto.NetworkCookieSameSiteLax:    http.SameSiteLaxMode,
	proto.NetworkCookieSameSiteStrict: http.SameSiteStrictMode,
	proto.NetworkCookieSameSiteNone:   http.SameSiteNoneMode,
}

// restore puts the visit's login into the browser. Web storage can only be set
// from inside a page, by a script that the returned function takes away again.
func (p *Page) restore(tab session, target *url.URL) (done func(), err error) {
	var cookies []*proto.NetworkCookieParam
	for _, cookie := range p.visit.Login.Cookies {
		cookies = append(cookies, cookieParam(cookie, target))
	}
	if len(cookies) > 0 {
		if err := tab.send(proto.NetworkSetCookies{Cookies: cookies}); err != nil {
			return nil, err
		}
	}
	if len(p.visit.Login.Storage) == 0 {
		return func() {}, nil
	}
	storage, err := json.Marshal(p.visit.Login.Storage)
	if err != nil {
		return nil, err
	}
	script, err := proto.PageAddScriptToEvaluateOnNewDocument{Source: fmt.Sprintf(
		`globalThis[Symbol.for("mcp.page")].restore(%s, %s)`, domain.Quote(upstream.Origin(target)), storage)}.Call(tab)
	if err != nil {
		return nil, err
	}
	return func() {
		if tab.send(proto.PageRemoveScriptToEvaluateOnNewDocument{Identifier: script.Identifier}) != nil {
			p.tab.died() // a later visit must not get this login back
		}
	}, nil
}

// cookieParam follows the browser's convention: a domain with a leading dot
// covers its subdomains, and any other is one host.
func cookieParam(cookie *http.Cookie, target *url.URL) *proto.NetworkCookieParam {
	param := &proto.NetworkCookieParam{
		Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cookie.Path, HTTPOnly: cookie.HttpOnly,
		Secure: cookie.Secure || strings.HasPrefix(cookie.Name, "__Host-") || strings.HasPrefix(cookie.Name, "__Secure-"),
	}
	if cookie.Quoted {
		param.Value = `"` + cookie.Value + `"`
	}
	if param.Domain == "" {
		param.Domain = target.Hostname()
	}
	if param.Path == "" {
		param.Path = "/"
	}
	if !cookie.Expires.IsZero() {
		param.Expires = proto.TimeSinceEpoch(cookie.Expires.Unix())
	}
	for name, mode := range sameSites {
		if mode == cookie.SameSite {
			param.SameSite = name
		}
	}
	return param
}

// Login gives the tenant's cookies for every origin, and the web storage of the
// origin that the page is on.
func (p *Page) Login(ctx context.Context) (domain.Login, error) {
	storage, err := call[map[string]string](ctx, p, "storage", 0)
	if err != nil {
		return domain.Login{}, failure(err)
	}
	kept, err := proto.StorageGetCookies{BrowserContextID: p.tab.tenant.context}.Call(p.tab.in.session(ctx, ""))
	if err != nil {
		return domain.Login{}, failure(err)
	}
	login := domain.Login{Storage: storage}
	for _, c := range kept.Cookies {
		cookie := &http.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path,
			Secure: c.Secure, HttpOnly: c.HTTPOnly, SameSite: sameSites[c.SameSite]}
		if len(c.Value) > 1 && c.Value[0] == '"' && c.Value[len(c.Value)-1] == '"' {
			cookie.Value, cookie.Quoted = c.Value[1:len(c.Value)-1], true
		}
		if !c.Session {
			cookie.Expires = c.Expires.Time().UTC()
		}
		login.Cookies = append(login.Cookies, cookie)
	}
	return login, nil
}

// HandOver opens a page for a person to use, and blocks nothing from then on. The
// browser must serve no one else.
func (b *Browser) HandOver(ctx context.Context, address string) (*Page, error) {
	running, err := b.instance(ctx)
	if err != nil {
		return nil, failure(err)
	}
	running.handedOver.Store(true)
	return b.Open(ctx, domain.Visit{URL: address, Write: true, Steps: []domain.Step{{Do: domain.SignIn}}})
}

// Gone is closed when the page's window is, or its browser stops.
func (p *Page) Gone() <-chan struct{} { return p.open.Done() }

// signIn fills in the page's sign-in form, which may ask for the name on one
// page and the password on the next.
func (p *Page) signIn(ctx context.Context, args domain.Args) error {
	sent := false
	for range 3 {
		form, err := call[struct{ Username, Password, Open *Control }](ctx, p, "signInForm", 0)
		if err != nil {
			return err
		}
		switch {
		case sent && form.Password == nil:
			return nil
		case sent:
			return domain.Errorf(domain.LoginRequired, "the site refused the sign-in; check MCPGEN_USERNAME and MCPGEN_PASSWORD")
		case form.Username == nil && form.Password == nil && form.Open != nil:
			if err := p.use(ctx, form.Open, domain.Click, ""); err != nil {
				return err
			}
			continue
		}
		var last *Control
		for i, field := range []*Control{form.Username, form.Password} {
			if field != nil {
				last = field
				if err := p.use(ctx, field, domain.Fill, args[[]string{"username", "password"}[i]].Text()); err != nil {
					return err
				}
			}
		}
		if last == nil {
			break
		}
		if err := p.send(ctx, last); err != nil {
			return err
		}
		sent = form.Password != nil
	}
	if sent {
		return nil
	}
	return domain.Errorf(domain.LoginRequired, "found no sign-in form to fill in; sign in by hand with `mcpgen login`")
}

// send submits the form of a field by its button, or else by Enter.
func (p *Page) send(ctx context.Context, field *Control) error {
	button, err := call[*Control](ctx, p, "submitter", field.Ref)
	if err != nil {
		return err
	}
	if button == nil {
		return p.use(ctx, field, domain.Press, "Enter")
	}
	return p.use(ctx, button, domain.Click, "")
}
