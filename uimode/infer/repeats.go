package infer

import (
	"fmt"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/shape"
)

// isNew reports whether a button has no tool yet, and notes that it now will. A site
// shows one form on many pages, and in several guises.
func (in *inference) isNew(p press) bool {
	// Records of one kind may have forms with a few fields of their own.
	if c := in.forms[p.sort()]; c != nil && c.Sample != p.sample.Page {
		in.addRarer(c, p.fields)
		return false
	}
	own := p.target.Pattern == p.Pattern
	identity, creator := in.identity(p), "creates\x00"+p.target.Pattern
	// A key that only fills in one of the form's fields makes no other form of it.
	blank := fmt.Sprint(p.target.Literals(), p.button.Text, firstName(p.fields), len(p.fields))
	// A dialog that sends to another page's form is a shortcut to it.
	shortcut := p.form.Hidden && len(p.fields) > 0 && !own && in.written[creator]
	if in.written[identity] || shortcut || in.written[blank] && in.creates(p.kind) && presets(p.target, p.fields) {
		return false
	}
	in.written[identity], in.written[blank] = true, true
	in.written[creator] = in.written[creator] || !p.form.Hidden && len(p.fields) > 0 && own && len(p.Literals()) > 0 && in.creates(p.kind)
	return true
}

// sort is the same for a form on each page of a kind.
func (p press) sort() string {
	return fmt.Sprint(p.Pattern, p.target.Pattern, p.button.Text, firstName(p.fields), p.record.Pattern)
}

// identity is the same for a form wherever it is shown.
func (in *inference) identity(p press) string {
	address, button, own := in.address(p.target), p.button.Text, p.target.Pattern == p.Pattern
	switch {
	case p.form.Hidden && len(p.fields) > 0 && own:
		address = "" // a dialog that many pages have
	case len(p.fields) > 1 && !own:
		button = "" // a record's page and its editor may word one button in two ways
	}
	parts := []string{address, button}
	// One address may store both new records and changed ones, told apart by a hidden key.
	if len(p.Vars) > len(p.target.Vars) && holdsKey(p.form, in.model.Of(p.sample.Page.URL)) {
		parts = append(parts, p.Pattern)
	}
	if p.holder != nil {
		parts = append(parts, p.record.Pattern)
	}
	for _, c := range p.fields[:min(len(p.fields), 2)] {
		parts = append(parts, c.Name)
	}
	return strings.Join(parts, "\x00")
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
