package page

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

// Consent is a page's question about cookies, and the way to say no to it.
type Consent struct {
	// Wall is set if the page shows nothing else.
	Wall bool
	// Link declines, or else Form does when Button is pressed. Both are nil if nothing does.
	Link   *Link
	Form   *Form
	Button Button
}

// MostConsentLetters is as long as such a question gets.
const MostConsentLetters = 2500

var (
	// With no markup that says so, a banner needs one of these too: a shop may sell cookies.
	privacyWord = regexp.MustCompile(`(?i)privacy|consent|analy[tsz]|statisti|advert|\bads\b|personali[sz]|partner|(this|our) (web ?)?site|brows|experience|preferences|choices|` +
		`and tracking|datenschutz|einwillig|webs[ei]+te|werbung|confidentialit|ce site|publici|privacid|sitio|questo sito`)
	accepting = regexp.MustCompile(`(?i)accept|agree|allow|\bok|got it|continue|akzept|zustimm|einverstanden|acept|accett|aceit|akkoord`)
	keeping   = regexp.MustCompile(`(?i)^(save|confirm|submit)\b|speichern$|^enregistrer|^guardar|^salva|opslaan$`)
	needed    = regexp.MustCompile(`(?i)^(strictly )?(necessary|essential|required|notwendig|erforderlich|nécessaire)`)
)

// Consent finds the page's question about cookies. It gives nil if there is none.
func (p *Page) Consent() *Consent {
	box := p.consentBox()
	if box == nil {
		return nil
	}
	c := &Consent{Wall: p.facts[box].letters > 0 && (within(p.main, box) || p.Size() < p.facts[box].letters+80 && p.isContent(box) || p.Size() < 20 && len(p.Links()) < 8)}
	for _, link := range p.Links() {
		if within(link.node, box) && p.Local(link.URL) && link.Method == "" && !link.Scripted && declines(link.Text) {
			c.Link = link
			return c
		}
	}
	for _, form := range p.Forms() {
		if within(form.node, box) && p.Local(form.Action) {
			if c.Form, c.Button = declined(form); c.Form != nil {
				return c
			}
		}
	}
	return c
}

// AsksConsent reports whether a form is part of the page's question about cookies.
func (p *Page) AsksConsent(form *Form) bool {
	box := p.consentBox()
	return box != nil && within(form.node, box)
}

func declines(label string) bool {
	return domain.Declines(strings.Join(strings.Fields(strings.Trim(strings.ReplaceAll(label, ",", " "), " .!")), " "))
}

// findConsentBox gives the smallest element that asks about cookies and offers an answer.
func (p *Page) findConsentBox() *html.Node {
	if !strings.Contains(p.source, "ookie") && !domain.AboutCookies(p.source[:min(len(p.source), 20_000)]) {
		return nil
	}
	var box *html.Node
	walk(p.document.Nodes[0], func(n *html.Node) bool {
		if box != nil || !is(n, "a", "button", "input") {
			return box == nil && n.Data != "template"
		}
		label := p.name(n)
		if n.Data == "input" {
			label = attr(n, "value")
		}
		if len(label) < 50 && (declines(label) || accepting.MatchString(label) || keeping.MatchString(label) && n.Data != "a") && closest(n, isRow) == nil {
			box = closest(n.Parent, p.asksAboutCookies)
		}
		return false
	})
	return box
}

func (p *Page) asksAboutCookies(n *html.Node) bool {
	if p.facts[n].letters > MostConsentLetters || is(n, "html") {
		return false
	}
	text := p.allText(n)
	if !domain.AboutCookies(text) || !isBanner(n) && (!privacyWord.MatchString(text) || p.facts[n].letters-p.facts[n].linked < 15) {
		return false
	}
	// Nothing that has data, or takes any, is a mere question.
	return first(n, func(n *html.Node) bool {
		return is(n, "textarea", "th", "dl", "nav") || is(n, "input") && !newSet("hidden checkbox radio submit button")[strings.ToLower(attr(n, "type"))]
	}) == nil && (isBanner(n) || !p.SignedIn() || p.facts[n].zone == Frame)
}

// declined gives a form with every option turned off, and the button to press.
func declined(form *Form) (*Form, Button) {
	form = form.Clone()
	options, allOff := 0, true
	for _, c := range form.Fields() {
		switch no := slices.IndexFunc(c.Options, func(o domain.Choice) bool {
			return declines(o.Text) || newSet("no off false deny")[strings.ToLower(o.Value)]
		}); {
		case needed.MatchString(c.Label):
		case c.Type == "checkbox" || c.Multiple:
			c.Values, options = nil, options+1
		case no >= 0:
			c.Values, options = []string{c.Options[no].Value}, options+1
		default:
			allOff = false
		}
	}
	at := slices.IndexFunc(form.Buttons, func(b Button) bool { return declines(b.Text) })
	if at < 0 && options > 0 && allOff {
		at = slices.IndexFunc(form.Buttons, func(b Button) bool { return keeping.MatchString(b.Text) && !accepting.MatchString(b.Text) })
	}
	if at < 0 || form.Buttons[at].Action != nil && form.Buttons[at].Action.Host != form.Action.Host {
		return nil, Button{}
	}
	return form, form.Buttons[at]
}

// answersConsent reports whether a link is one of the answers, of which some accept.
func (p *Page) answersConsent(link *Link) bool {
	box := p.consentBox()
	return box != nil && len(link.Text) < 40 && within(link.node, box)
}
