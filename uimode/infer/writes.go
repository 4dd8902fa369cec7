package infer

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/explore"
	"mcpgen/uimode/shape"
)

var (
	// These buttons leave a form without storing it, or only vary where it leads.
	sideButton  = regexp.MustCompile(`(?i)^(cancel$|close$|back|preview|reset$|discard|abbrechen|vorschau|annuler|cancelar)|^save (and|&|as) `)
	previewing  = regexp.MustCompile(`(?i)^(preview|vorschau|aperçu|vista previa)$`)
	readButton  = regexp.MustCompile(`(?i)^(search|filter|find|show|view|compare|export|download|sort|suchen|rechercher|buscar)\b`)
	uploading   = regexp.MustCompile(`(?i)upload|import|attach|avatar`)
	oldPassword = regexp.MustCompile(`(?i)old|current|existing`)
)

// writes makes tools of a kind's forms that are on show, or of its hidden ones and its links.
func (in *inference) writes(k *kind, hidden bool) {
	for _, sample := range k.samples {
		for _, form := range sample.Page.Forms() {
			if form.Method == http.MethodPost && form.Hidden == hidden && sample.Page.Local(form.Action) && !sample.Page.AsksConsent(form) && !in.postedSearch(k, sample, form) {
				in.form(k, sample, form)
			}
		}
		if hidden {
			in.actions(k, sample)
		}
	}
}

func isOwnPassword(c *page.Control) bool {
	return c.Type == "password" && oldPassword.MatchString(c.Name+c.Label)
}

// refusals each give one reason why a form is not a tool.
var refusals = []func(form *page.Form, pressed page.Button) string{
	func(form *page.Form, pressed page.Button) string {
		if page.Leaves(form.Action.RequestURI()+" "+pressed.Text) || page.Enters(form.Action.Path+" "+pressed.Text) {
			return "the server signs in and out by itself"
		}
		return ""
	},
	func(form *page.Form, _ page.Button) string {
		passwords := slices.DeleteFunc(form.Fields(), func(c *page.Control) bool { return c.Type != "password" })
		named := slices.ContainsFunc(form.Fields(), func(c *page.Control) bool { return c.Type == "text" || c.Type == "email" })
		if !named && len(passwords) > 0 || slices.ContainsFunc(passwords, func(c *page.Control) bool {
			return isOwnPassword(c) && (c.Required || len(form.Fields()) < len(passwords)+5)
		}) {
			return "it asks for the user's own password, which a model never handles"
		}
		return ""
	},
	func(form *page.Form, pressed page.Button) string {
		if slices.ContainsFunc(form.Controls, func(c *page.Control) bool {
			return c.Type == "file" && !form.Multipart && (c.Required || len(form.Fields()) == 0 || uploading.MatchString(pressed.Text))
		}) {
			return "it needs a file, which only the page's script can upload"
		}
		return ""
	},
	func(form *page.Form, pressed page.Button) string {
		if readButton.MatchString(pressed.Text) || generic(pressed.Text) && strings.HasSuffix(form.Action.RequestURI(), "search") {
			return "it reads by POST, which exploring never sends, so its result is unknown"
		}
		return ""
	},
}

// press is one button of a form, which may become a tool.
type press struct {
	*kind
	sample *explore.Sample
	form   *page.Form
	button page.Button
	// target is where it sends the form.
	target shape.Shape
	// fields are those that the tool takes. Only the main button has any.
	fields []*page.Control
	main   bool
	// holder is the hidden control that names record, for a form in the record's item.
	record shape.Shape
	holder *page.Control
}

func (in *inference) form(k *kind, sample *explore.Sample, form *page.Form) {
	buttons := slices.DeleteFunc(slices.Clone(form.Buttons), func(b page.Button) bool { return sideButton.MatchString(b.Text) })
	fields := slices.DeleteFunc(form.Fields(), func(c *page.Control) bool { return c.InRow })
	// Some forms offer to store what was typed only once it has been previewed.
	if at := slices.IndexFunc(form.Buttons, func(b page.Button) bool { return previewing.MatchString(b.Text) }); at >= 0 && len(buttons) == 0 && len(fields) > 0 {
		buttons = form.Buttons[at : at+1]
	}
	// A script may draw the button of a form that is plainly what its page is for.
	if len(form.Buttons) == 0 && form.Aimed && !form.Hidden && form.Zone == page.Content && (in.creates(k) || in.edits(k)) &&
		slices.ContainsFunc(fields, func(c *page.Control) bool { return among(c.Type, "text textarea") }) {
		buttons = []page.Button{{}}
	}
	if len(buttons) == 0 || form.Hidden && awaitsScript(form, len(in.model.Of(form.Action).Vars) > 0) {
		return
	}
	main := slices.IndexFunc(buttons, func(b page.Button) bool { return b.Primary && !page.Destroys(b.Text) })
	if main < 0 {
		main = max(0, slices.IndexFunc(buttons, func(b page.Button) bool { return !page.Destroys(b.Text) }))
	}
	if picks := slices.IndexFunc(form.Controls, func(c *page.Control) bool { return c.InRow && c.Options != nil && (c.Multiple || c.Type == "checkbox") }); picks >= 0 && !slices.ContainsFunc(form.Controls, func(c *page.Control) bool {
		return c.InRow && c.Type != "hidden" && c.Type != "checkbox" && !c.Multiple
	}) && len(fields) <= 3 {
		in.bulk(k, sample, form, form.Controls[picks], buttons[main])
		return
	}
	if len(fields) == 1 && generic(buttons[main].Text) && slices.ContainsFunc(fields[0].Options, func(o domain.Choice) bool { return page.Destroys(o.Text) }) {
		return // what to do to the ticked rows of a list that has none
	}
	record, holder := in.itemOf(sample.Page, form)
	for i, button := range buttons {
		p := press{kind: k, sample: sample, form: form, button: button, target: in.model.Of(cmp.Or(button.Action, form.Action)), main: i == main, record: record, holder: holder}
		if p.main {
			// A long form asks for the user's password only to change one, which is then not on offer.
			asks := slices.ContainsFunc(fields, isOwnPassword)
			p.fields = slices.DeleteFunc(slices.Clone(fields), func(c *page.Control) bool { return asks && c.Type == "password" })
		} else if !actsAlone(button) {
			continue
		}
		if reason := in.refusal(p, len(fields)); reason != "" {
			in.drop(http.MethodPost, in.address(p.target), reason)
		} else if in.isNew(p) {
			in.pressed(p, fields)
		}
	}
}

// actsAlone reports whether a form's second button does something of its own, such as
// closing the record. One that is numbered belongs to a row.
func actsAlone(b page.Button) bool {
	return !among(page.Words(b.Text + " x")[0], creating) && (b.Name != "" || b.Action != nil) && (plan.Acts(b.Text) || page.Destroys(b.Text)) && !generic(b.Text) &&
		(!strings.Contains(b.Name, "[") || !strings.ContainsAny(b.Name, "0123456789"))
}

func (in *inference) refusal(p press, fields int) string {
	for _, rule := range refusals {
		if reason := rule(p.form, p.button); reason != "" {
			return reason
		}
	}
	_, object, _ := strings.Cut(p.button.Text, " ")
	if object != "" && in.isRecord(object) ||
		p.holder == nil && p.form.InItem && fields == 0 && len(p.target.Vars) <= len(p.Vars) && (len(p.Vars) == 0 || itemWith(p.sample.Page, p.form) != nil) {
		return "nothing in the form's address says which record it is for"
	}
	return ""
}

// pressed makes the tool for a button. shown are all the fields of its form.
func (in *inference) pressed(p press, shown []*page.Control) {
	k, form, button := p.kind, p.form, p.button
	c := in.write(k, p.sample, http.MethodPost, p.target)
	in.forms[p.sort()], c.Route.Web.Form = c, &domain.Form{Button: button.Text, Previews: previewing.MatchString(button.Text)}
	if c.Route.Web.Form.Previews {
		button.Text = "Submit"
	}
	c.Scripted = form.Scripted && !form.Hidden && len(p.fields) > 0 && k.backstage == 0 && !page.Destroys(button.Text)
	has := func(types string) bool {
		return slices.ContainsFunc(shown, func(c *page.Control) bool { return among(c.Type, types) })
	}
	updating := !in.creates(k) && (form.Filled() || in.edits(k) || has("select checkbox") && generic(button.Text) && !strings.EqualFold(button.Text, "go"))
	for _, control := range p.fields {
		in.addField(c, control, updating)
	}
	if p.main {
		in.addUploads(c, form, button)
		in.addGrids(c, p.sample.Page, form)
	}
	if !in.isRecord(form.Caption) {
		c.caption = form.Caption
	}
	c.composes, c.shared, c.usual = has("textarea") && p.main, has("textarea") && !p.main, len(c.Route.Web.Inputs)
	about := p.target
	if p.holder != nil {
		c.Route.Web.Inputs, about = append(c.Route.Web.Inputs, domain.Input{Arg: in.pick(c, p.record), Name: p.holder.Name, Picks: true}), p.record
	}
	c.verb, c.noun, c.label = in.formName(k, about, form, button, updating)
	in.finishWrite(c, button.Text+" "+c.verb+" "+strings.Join(aimOf(k, about), " "))
}

// awaitsScript reports whether a form in a dialog is told by a script where to go,
// or which record it is for. Sent as it stands, it would do something else.
func awaitsScript(form *page.Form, keyed bool) bool {
	return !form.Aimed || !keyed && len(form.Fields()) == 0 || slices.ContainsFunc(form.Controls, func(c *page.Control) bool {
		return c.Type == "hidden" && c.Values[0] == "" && !page.IsToken(c.Name)
	})
}

// write starts a candidate that sends something from a page of a kind.
func (in *inference) write(k *kind, sample *explore.Sample, method string, target shape.Shape) *Candidate {
	c := in.candidate(k, sample)
	c.Risk, c.Route.Method = domain.Write, method
	if path := in.address(target); path != c.Route.Path {
		c.Route.Web.Page, c.Route.Path = c.Route.Path, path
	}
	before := len(c.Args)
	if in.addKeys(c, target); len(c.Args) > before {
		c.Others = nil
		for name, value := range in.args(target) {
			c.Own[name] = cmp.Or(c.Own[name], value)
		}
	}
	return c
}

var paying = regexp.MustCompile(`(?i)\b(buy|pay|checkout|purchase|place order|kaufen|bezahlen|acheter|payer|comprar|pagar)\b`)

func (in *inference) finishWrite(c *Candidate, said string) {
	if page.Destroys(said) {
		c.Risk = domain.Destructive
	} else if paying.MatchString(said) {
		c.Risk = domain.Financial
	}
	in.Candidates = append(in.Candidates, c)
}
