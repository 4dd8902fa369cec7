package infer

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/explore"
	"mcpgen/uimode/shape"
)

// itemOf finds the record that a form in a list is for, where the form's address does
// not say and one of its hidden controls does.
func (in *inference) itemOf(p *page.Page, form *page.Form) (record shape.Shape, holder *page.Control) {
	item := itemWith(p, form)
	if item == nil || item.Link == nil || len(in.model.Of(form.Action).Vars) > len(in.model.Of(p.URL).Vars) {
		return record, nil
	}
	if record = in.model.Of(item.Link.URL); len(record.Vars) == 0 || record.Pattern == in.model.Of(p.URL).Pattern {
		return record, nil
	}
	holders := slices.DeleteFunc(slices.Clone(form.Controls), func(c *page.Control) bool {
		return c.Type != "hidden" || c.Values[0] != record.Values[len(record.Values)-1]
	})
	// A number as small as 1 may be a flag too.
	if len(holders) != 1 || len(holders[0].Values[0]) < 2 && !slices.Contains(page.Words(holders[0].Name), "id") {
		return record, nil
	}
	return record, holders[0]
}

// itemWith gives the item that a form is part of, or nil.
func itemWith(p *page.Page, form *page.Form) *page.Item {
	for _, c := range p.Collections() {
		if at := slices.IndexFunc(c.Items, func(item *page.Item) bool { return item.Holds(form) }); at >= 0 && (c.Columns != nil || c == p.Main()) {
			return c.Items[at]
		}
	}
	return nil
}

// pick gives a write the keys of the record that it picks from a list, and names the last.
func (in *inference) pick(c *Candidate, record shape.Shape) string {
	in.addKeys(c, record)
	c.Others = nil
	maps.Copy(c.Own, in.args(record))
	names := in.argNames(record)
	return names[len(names)-1]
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
		key := in.pick(c, k.target.Shape)
		c.Own[key] = domain.Quote(picks.Options[0].Value)
		c.Route.Web.Inputs = []domain.Input{{Arg: key, Name: picks.Name}}
		c.Route.Web.Form = &domain.Form{Button: button.Text, Set: []domain.Choice{{Text: option.Text, Value: form.Fields()[menu].Name}}}
		noun := in.recordNoun(k.target)
		c.verb, c.noun = command(strings.Replace(strings.ToLower(option.Text), "selected "+plan.Plural(noun), noun, 1), noun)
		c.label = option.Text
		in.finishWrite(c, option.Text)
	}
}
