package page

import (
	"net/http"
	"regexp"
	"slices"

	"github.com/PuerkitoBio/goquery"
)

// SignInForm finds a form that asks who you are and for your password, and gives
// those two controls. The first is nil where the site has only a password.
func (p *Page) SignInForm() (form *Form, user, password *Control) {
	for _, candidate := range p.Forms() {
		form = candidate.Clone()
		var passwords, typed []*Control
		for _, c := range form.Fields() {
			switch c.Type {
			case "password":
				passwords = append(passwords, c)
			case "text", "email", "tel":
				typed = append(typed, c)
			}
		}
		if len(passwords) != 1 || len(typed) > 3 {
			continue
		}
		// Some sign-in forms call the password new, to keep a browser from filling it in.
		joins := attr(passwords[0].node, "autocomplete") == "new-password" || slices.ContainsFunc(form.Buttons, func(b Button) bool { return joining.MatchString(b.Text) })
		if joins && !slices.ContainsFunc(form.Buttons, func(b Button) bool { return Enters(b.Text) }) {
			continue
		}
		if at := slices.IndexFunc(typed, func(c *Control) bool { return whoever.MatchString(c.Name + " " + c.Label) }); at >= 0 {
			user = typed[at]
		} else if len(typed) > 0 {
			user = typed[0]
		}
		return form, user, passwords[0]
	}
	return nil, nil, nil
}

var (
	entering = regexp.MustCompile(`(?i)\b(log|sign)[ _-]?(in|on)\b|anmelden|einloggen|se connecter|\bconnexion|iniciar sesi|\bacceder\b|\bentrar\b|\baccedi\b|inloggen|zaloguj|войти|вход|登录|登入|ログイン|로그인`)
	joining  = regexp.MustCompile(`(?i)register|sign[ _-]?up|create|\badd\b|\bsave\b|delete|update|change`)
	whoever  = regexp.MustCompile(`(?i)user|login|mail|account|name`)
)

// Enters reports whether a label or an address is for signing in.
func Enters(text string) bool { return entering.MatchString(text) }

// SignedIn reports whether the page offers to sign out.
func (p *Page) SignedIn() bool {
	offered := false
	p.document.Find("a, button, form, input[type=submit]").EachWithBreak(func(_ int, s *goquery.Selection) bool {
		n := s.Nodes[0]
		offered = Leaves(attr(n, "href")+" "+attr(n, "action")+" "+attr(n, "value")) && !Enters(attr(n, "action")) ||
			n.Data != "form" && p.facts[n].letters < 30 && Leaves(p.allText(n))
		return !offered
	})
	return offered
}

// AsksToSignIn reports whether the page is a sign-in form, as opposed to content
// with such a form beside it.
func (p *Page) AsksToSignIn() bool {
	form, user, _ := p.SignInForm()
	if form == nil || form.Hidden || p.SignedIn() {
		return false
	}
	if p.Status == http.StatusUnauthorized || p.Status == http.StatusForbidden || Enters(p.URL.RequestURI()) || Enters(p.Heading()) && form.Zone == Content {
		return true
	}
	return (user != nil || len(form.Fields()) == 1) && form.Zone == Content && p.Size()-p.facts[form.node].letters < 600 &&
		!slices.ContainsFunc(p.Collections(), func(c *Collection) bool { return !c.Bare() && len(c.Items) > 1 })
}

var (
	challenge = goquery.Single(`.g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form, #challenge-running, #px-captcha, #anubis_challenge, ` +
		`script[src*="/challenge-platform/h/"], iframe[src*="captcha"], input[name*="captcha" i], img[src*="captcha" i]`)
	wallWords = regexp.MustCompile(`(?i)just a moment|attention required|are you (a )?(human|robot)|you('re| are) (a )?(human|not a (ro)?bot)|checking your browser|unusual traffic|security check|captcha`)
)

// HasCaptcha reports whether the page holds a test for telling people from programs.
func (p *Page) HasCaptcha() bool { return p.document.FindMatcher(challenge).Length() > 0 }

// Walled reports whether the page is such a test and little else.
func (p *Page) Walled() bool {
	if f := p.facts[p.main]; f.letters-f.linked > 20000 || p.Size() > 1000 {
		return false
	}
	refused := p.Status == http.StatusForbidden || p.Status == http.StatusTooManyRequests || p.Status == http.StatusServiceUnavailable
	says := wallWords.MatchString(p.Title() + " " + p.Text())
	return refused && says || p.HasCaptcha() && (refused || says && len(p.Links()) < 8 || len(p.Links()) == 0)
}
