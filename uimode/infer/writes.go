package infer

import (
	"cmp"
	"fmt"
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
	readButton  = regexp.MustCompile(`(?i)^(search|filter|find|show|view|compare|export|download|refresh|sort|suchen|rechercher|buscar)\b`)
	uploading   = regexp.MustCompile(`(?i)upload|import|attach|avatar`)
	oldPassword = regexp.MustCompile(`(?i)old|current|existing`)
)

// writes makes tools of a kind's forms that are on show, or of its hidden ones and its links.
func (in *inference) writes(k *kind, hidden bool) {
	for _, sample := range k.samples {
		for _, form := range sample.Page.Forms() {
			if form.Method == http.MethodPost && form.Hidden == hidden && sample.Page.Local(form.Action) && !in.postedSearch(k, sample, form) {
				in.form(k, sample, form)
			}
		}
		if hidden {
			in.actions(k, sample)
		}
	}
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
		if !named && len(passwords) > 0 || slices.ContainsFunc(passwords, func(c *page.Control) bool { return oldPassword.MatchString(c.Name + c.Label) }) {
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

func (in *inference) form(k *kind, sample *explore.Sample, form *page.Form) {
	buttons := slices.DeleteFunc(slices.Clone(form.Buttons), func(b page.Button) bool { return sideButton.MatchString(b.Text) })
	fields := slices.DeleteFunc(form.Fields(), func(c *page.Control) bool { return c.InRow })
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
	for i, button := range buttons {
		// Each row of a table of controls may have a button of its own, which says nothing of which row.
		if slices.IndexFunc(buttons, func(b page.Button) bool { return b.Text == button.Text }) < i || i != main && strings.Contains(button.Name, "[") && strings.ContainsAny(button.Name, "0123456789") {
			continue
		}
		if i != main && (among(page.Words(button.Text + " x")[0], creating) || button.Name == "" && button.Action == nil || !plan.Acts(button.Text) && !page.Destroys(button.Text) || generic(button.Text)) {
			continue
		}
		target := in.model.Of(cmp.Or(button.Action, form.Action))
		if at := slices.IndexFunc(refusals, func(rule func(*page.Form, page.Button) string) bool { return rule(form, button) != "" }); at >= 0 {
			in.drop(http.MethodPost, in.address(target), refusals[at](form, button))
			continue
		}
		record, holder := in.itemOf(sample.Page, form)
		if holder == nil && form.InItem && len(fields) == 0 && len(target.Vars) <= len(k.Vars) && (len(k.Vars) == 0 || itemWith(sample.Page, form) != nil) || in.isRecord(button.Text[strings.Index(button.Text, " ")+1:]) && strings.Contains(button.Text, " ") {
			in.drop(http.MethodPost, in.address(target), "nothing in the form's address says which record it is for")
			continue
		}
		own := fields
		if i != main {
			own = nil
		}
		identity := in.address(target) + "\x00" + button.Text
		if len(own) > 1 && target.Pattern != k.Pattern {
			identity = in.address(target) // a record's page and its editor may word one button in two ways
		}
		// One address may store both new records and changed ones, told apart by a hidden key.
		if len(k.Vars) > len(target.Vars) && holdsKey(form, in.model.Of(sample.Page.URL)) {
			identity += "\x00" + k.Pattern
		}
		if holder != nil {
			identity += "\x00" + record.Pattern
		}
		if form.Hidden && len(own) > 0 && target.Pattern == k.Pattern {
			identity = "\x00" + button.Text // a dialog that many pages have
		}
		for _, c := range own[:min(len(own), 2)] {
			identity += "\x00" + c.Name
		}
		// Records of one kind may have forms with a few fields of their own.
		sort := fmt.Sprint(k.Pattern, target.Pattern, button.Text, firstName(own), record.Pattern)
		if c := in.forms[sort]; c != nil && c.Sample != sample.Page {
			in.addRarer(c, own)
			continue
		}
		// A key that only fills in one of the form's fields makes no other form of it.
		blank := fmt.Sprint(target.Literals(), button.Text, identity[strings.Index(identity, "\x00"):], len(own))
		// A dialog that sends to another page's form is a shortcut to it.
		shortcut := form.Hidden && len(own) > 0 && target.Pattern != k.Pattern && in.written["\x00"+target.Pattern]
		if in.written[identity] || shortcut || in.written[blank] && in.creates(k) && presets(target, own) {
			continue
		}
		in.written[identity], in.written[blank] = true, true
		if !form.Hidden && len(own) > 0 && target.Pattern == k.Pattern && len(k.Literals()) > 0 && in.creates(k) {
			in.written["\x00"+target.Pattern] = true
		}
		c := in.write(k, sample, http.MethodPost, target)
		in.forms[sort], c.Route.Web.Form = c, &domain.Form{Button: button.Text}
		c.Scripted = form.Scripted && !form.Hidden && len(own) > 0 && k.backstage == 0 && !page.Destroys(button.Text)
		updating := !in.creates(k) && (form.Filled() || in.edits(k) || slices.ContainsFunc(fields, func(c *page.Control) bool { return c.Type == "select" || c.Type == "checkbox" }) && generic(button.Text) && !strings.EqualFold(button.Text, "go"))
		for _, control := range own {
			in.addField(c, control, updating)
		}
		if i == main {
			in.addUploads(c, form, button)
			in.addGrids(c, sample.Page, form)
		}
		if !in.isRecord(form.Caption) {
			c.caption = form.Caption
		}
		composes := slices.ContainsFunc(fields, func(c *page.Control) bool { return c.Type == "textarea" })
		c.composes, c.shared = composes && i == main, composes && i != main
		c.usual = len(c.Route.Web.Inputs)
		if holder != nil {
			c.Route.Web.Inputs = append(c.Route.Web.Inputs, domain.Input{Arg: in.pick(c, record), Name: holder.Name, Picks: true})
			target = record
		}
		c.verb, c.noun, c.label = in.formName(k, target, form, button, updating)
		in.finishWrite(c, button.Text+" "+c.verb+" "+strings.Join(aimOf(k, target), " "))
	}
}

func holdsKey(form *page.Form, record shape.Shape) bool {
	return len(record.Values) > 0 && form.Filled() && slices.ContainsFunc(form.Controls, func(c *page.Control) bool {
		return c.Type == "hidden" && c.Values[0] == record.Values[len(record.Values)-1]
	})
}

// presets reports whether each key in a form's address is also one of its fields.
func presets(target shape.Shape, fields []*page.Control) bool {
	return !slices.ContainsFunc(target.Vars, func(v *shape.Var) bool {
		return v.Param == "" || !slices.ContainsFunc(fields, func(c *page.Control) bool { return strings.Contains(innermost(c.Name), v.Param) })
	})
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
