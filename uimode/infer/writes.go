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
	readButton  = regexp.MustCompile(`(?i)^(search|filter|find|show|view|compare|export|download|refresh|sort|suchen|rechercher|buscar)\b`)
	uploading   = regexp.MustCompile(`(?i)upload|import|attach|avatar`)
	oldPassword = regexp.MustCompile(`(?i)old|current|existing`)
)

func (in *inference) writes(k *kind) {
	for _, sample := range k.samples {
		for _, form := range sample.Page.Forms() {
			if form.Method == http.MethodPost && sample.Page.Local(form.Action) && !in.postedSearch(k, sample, form) {
				in.form(k, sample, form)
			}
		}
		in.actions(k, sample)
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
			return c.Type == "file" && (c.Required || len(form.Fields()) == 0 || uploading.MatchString(pressed.Text))
		}) {
			return "it needs a file to upload"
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
	for i, button := range buttons {
		if i != main && (among(page.Words(button.Text + " x")[0], creating) || button.Name == "" && button.Action == nil || !plan.Acts(button.Text) && !page.Destroys(button.Text) || generic(button.Text)) {
			continue
		}
		target := in.model.Of(cmp.Or(button.Action, form.Action))
		if at := slices.IndexFunc(refusals, func(rule func(*page.Form, page.Button) string) bool { return rule(form, button) != "" }); at >= 0 {
			in.drop(http.MethodPost, in.address(target), refusals[at](form, button))
			continue
		}
		if form.InItem && len(fields) == 0 && len(target.Vars) <= len(k.Vars) && len(k.Vars) == 0 || in.isRecord(button.Text[strings.Index(button.Text, " ")+1:]) && strings.Contains(button.Text, " ") {
			in.drop(http.MethodPost, in.address(target), "nothing in the form's address says which record it is for")
			continue
		}
		own := fields
		if i != main {
			own = nil
		}
		identity := in.address(target) + "\x00" + button.Text
		if form.Hidden && len(own) > 0 && target.Pattern == k.Pattern {
			identity = button.Text // a dialog that many pages have
		}
		for _, c := range own[:min(len(own), 2)] {
			identity += "\x00" + c.Name
		}
		if in.written[identity] {
			continue
		}
		in.written[identity] = true
		c := in.write(k, sample, http.MethodPost, target)
		c.Route.Web.Form = &domain.Form{Button: button.Text}
		c.Scripted = form.Scripted && !form.Hidden && len(own) > 0 && k.backstage == 0 && !page.Destroys(button.Text)
		updating := !in.creates(k) && (form.Filled() || in.edits(k) || slices.ContainsFunc(fields, func(c *page.Control) bool { return c.Type == "select" || c.Type == "checkbox" }) && generic(button.Text) && !strings.EqualFold(button.Text, "go"))
		for _, control := range own {
			in.addField(c, control, updating)
		}
		c.verb, c.noun, c.label = in.formName(k, target, form, button, updating)
		in.finishWrite(c, button.Text+" "+c.verb)
	}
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

const mostFields = 60

var formats = map[string]string{"email": "email", "date": "date"}

func (in *inference) addField(c *Candidate, control *page.Control, updating bool) {
	if len(c.Args) >= mostFields || slices.ContainsFunc(c.Route.Web.Inputs, func(input domain.Input) bool { return input.Name == control.Name }) {
		return
	}
	label, help := control.Label, control.Help
	if in.isRecord(label) {
		if label = ""; control.Type == "checkbox" {
			return // one box for each record
		}
	}
	if in.isRecord(help) || len(help) > 120 {
		help = ""
	}
	schema := &plan.Schema{Type: plan.Types{"string"}, Title: label, Description: help, MaxLength: control.MaxLength, Format: formats[control.Type]}
	switch control.Type {
	case "checkbox":
		schema.Type = plan.Types{"boolean"}
	case "number", "range":
		if schema.Type, schema.MaxLength = (plan.Types{"number"}), 0; control.Step == "" || control.Step == "1" {
			schema.Type = plan.Types{"integer"}
		}
	case "textarea":
		if label == "" {
			schema.Description = "The text in the form's editor."
		}
	case "select":
		options := slices.DeleteFunc(slices.Clone(control.Options), func(o domain.Choice) bool { return o.Value == "" })
		if len(options) == 0 || in.areRecords(options) {
			schema.Description = strings.TrimSpace(ByText + " " + help)
		} else {
			schema.Enum = enum(options)
		}
		if control.Multiple {
			schema.Type, schema.Items, schema.Enum = plan.Types{"array"}, &plan.Schema{Type: plan.Types{"string"}, Enum: schema.Enum}, nil
		}
	}
	input := domain.Input{Arg: c.freeName(label, control.Name), Name: control.Name, Label: label}
	required := control.Required && !updating && control.Shown() == ""
	c.Args, c.Route.Web.Inputs = append(c.Args, Arg{input.Arg, schema, required}), append(c.Route.Web.Inputs, input)
}

// bulk makes a tool of each action that a list offers for its ticked rows.
func (in *inference) bulk(k *kind, sample *explore.Sample, form *page.Form, picks *page.Control, button page.Button) {
	menu := slices.IndexFunc(form.Fields(), func(c *page.Control) bool { return c.Type == "select" && !c.InRow && !c.Multiple })
	if k.target == nil || menu < 0 || !k.target.Vars[len(k.target.Vars)-1].Values[picks.Options[0].Value] {
		return
	}
	for _, option := range form.Fields()[menu].Options {
		identity := k.Pattern + "\x00" + option.Text
		// Deleting asks again on a page of its own, and a record's page offers it too.
		if option.Value == "" || page.Destroys(option.Text) || !plan.Acts(option.Text) || in.written[identity] {
			continue
		}
		in.written[identity] = true
		c := in.write(k, sample, http.MethodPost, in.model.Of(form.Action))
		in.addKeys(c, k.target.Shape)
		key := c.Args[len(c.Args)-1].Name
		c.Own[key], c.Others = domain.Quote(picks.Options[0].Value), nil
		c.Route.Web.Inputs = []domain.Input{{Arg: key, Name: picks.Name}}
		c.Route.Web.Form = &domain.Form{Button: button.Text, Set: []domain.Choice{{Text: option.Text, Value: form.Fields()[menu].Name}}}
		noun := in.recordNoun(k.target)
		c.verb, c.noun = command(strings.Replace(strings.ToLower(option.Text), "selected "+plan.Plural(noun), noun, 1), noun)
		c.label = option.Text
		in.finishWrite(c, option.Text)
	}
}
