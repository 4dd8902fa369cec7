package page

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

// Form is one form, with the values that it would send as it stands.
type Form struct {
	Action *url.URL
	// Method is GET or POST.
	Method    string
	Multipart bool
	Controls  []*Control
	Buttons   []Button
	Zone      Zone
	// Hidden is set on a form that a script has yet to show.
	Hidden bool
	// Scripted is set if the markup hints that a script sends the form.
	Scripted bool
	// Aimed is set if the form says where it goes.
	Aimed bool
	// InItem is set on a form inside a row or a list item.
	InItem bool
	// Caption is the heading over the form.
	Caption string

	node *html.Node
	// boxes holds the first box of each type and name.
	boxes map[string]*Control
}

// Button is one way to send a form.
type Button struct {
	Text, Name, Value string
	// Action replaces the form's own, if it is set.
	Action *url.URL
	// Primary is set on a button that is dressed as the main one.
	Primary  bool
	Disabled bool
}

// Forms lists the page's forms. Clone one before filling it.
func (p *Page) Forms() []*Form { return p.forms() }

func (p *Page) findForms() []*Form {
	var forms []*Form
	byNode, ids := map[*html.Node]*Form{}, p.index()
	var fields []*html.Node
	// A form between a table's rows is parsed as empty, with its controls after it.
	var stray *html.Node
	owners := map[*html.Node]*html.Node{}
	walk(p.document.Nodes[0], func(n *html.Node) bool {
		if n.Data == "form" {
			if form := p.newForm(n); form != nil {
				forms, byNode[n] = append(forms, form), form
			}
			if stray = nil; n.FirstChild == nil && is(n.Parent, "table", "tbody", "tr") {
				stray = n
			}
		} else if isControl(n) || n.Data == "button" {
			fields, owners[n] = append(fields, n), cmp.Or(ids.nodes[attr(n, "form")], closest(n, tag("form")), stray)
		}
		return n.Data != "template"
	})
	for _, n := range fields {
		if form := byNode[owners[n]]; form != nil {
			p.addControl(form, n, ids)
		}
	}
	return forms
}

func (p *Page) newForm(n *html.Node) *Form {
	form := &Form{
		Action: p.URL, Method: http.MethodGet, Zone: p.facts[n].zone, Hidden: p.facts[n].hidden, node: n, boxes: map[string]*Control{},
		Scripted:  newSet("ajax xhr remote async").any(hints(n)) || has(n, "data-remote") || has(n, "data-ajax") || has(n, "hx-post"),
		InItem:    closest(n, tag("tr", "li")) != nil,
		Multipart: strings.EqualFold(attr(n, "enctype"), "multipart/form-data"),
	}
	form.Caption, _ = p.caption(n)
	if strings.EqualFold(attr(n, "method"), "post") {
		form.Method = http.MethodPost
	}
	if action := strings.TrimSpace(attr(n, "action")); action != "" && action[0] != '#' {
		form.Action, form.Aimed = p.Resolve(action), true
	}
	if form.Action == nil {
		return nil
	}
	return form
}

func (p *Page) addControl(form *Form, n *html.Node, ids index) {
	kind := strings.ToLower(attr(n, "type"))
	hidden := closest(n, func(up *html.Node) bool { return up == form.node || p.facts[up].concealed })
	concealed := hidden != nil && hidden != form.node && (hidden != n || kind != "hidden") ||
		attr(n, "tabindex") == "-1" && closest(n, func(up *html.Node) bool { return attr(up, "aria-hidden") == "true" && within(up, form.node) }) != nil && n.Data == "input" // a decoy
	if kind == "submit" || kind == "image" || n.Data == "button" && kind == "" {
		if !concealed {
			form.Buttons = append(form.Buttons, p.button(n))
		}
		return
	}
	c := p.control(n)
	if c.Name == "" || n.Data == "button" || kind == "button" || kind == "reset" {
		return
	}
	p.readDropdown(c)
	// A script puts its own editor or picker in the place of such a control.
	dressed := hidden == n && c.Type != "hidden" && n.Data != "input" && ids.labels[attr(n, "id")] != nil && !p.facts[ids.labels[attr(n, "id")]].hidden
	if c.Hidden = c.Type == "hidden" || concealed && !dressed; c.Type != "hidden" {
		c.Label, c.Help = p.labelOf(n, ids), p.helpOf(n, ids)
		if tagged := ids.labels[attr(n, "id")]; tagged != nil && slices.Contains(classes(tagged), "required") {
			c.Required = true
		}
	}
	if row := closest(n, isRow); row != nil && within(row, form.node) {
		table := closest(row, isTable)
		c.InRow = table != nil && p.facts[row].children > 2 && p.holder(table) != nil && p.holder(table).Columns != nil
	}
	if c.Type == "radio" || c.Type == "checkbox" {
		c.Options[0].Text = cmp.Or(c.Label, c.Options[0].Value)
		if group := form.boxes[c.Type+c.Name]; group != nil {
			p.join(group, c)
			return
		}
		form.boxes[c.Type+c.Name] = c
		if c.Type == "radio" || strings.HasSuffix(c.Name, "[]") {
			p.group(c)
		}
	}
	form.Controls = append(form.Controls, c)
}

// group turns a lone box into a choice among those that share its name.
func (p *Page) group(c *Control) {
	if c.Type == "select" {
		return
	}
	c.Type, c.Multiple = "select", c.Type == "checkbox"
	c.Label = label(p.labelBefore(cmp.Or(closest(c.node, tag("label")), c.node), true))
}

func (p *Page) join(group, box *Control) {
	p.group(group)
	if !box.disabled {
		group.Options, group.Values = append(group.Options, box.Options...), append(group.Values, box.Values...)
		group.Hidden = group.Hidden && box.Hidden
	}
}

func (p *Page) button(n *html.Node) Button {
	b := Button{Text: p.name(n), Name: attr(n, "name"), Value: attr(n, "value"), Primary: newSet("primary default").any(classes(n)) || strings.Contains(attr(n, "class"), "-primary")}
	if n.Data == "input" {
		b.Text = cmp.Or(tidy(b.Value), b.Text, "Submit")
	}
	b.Disabled = has(n, "disabled")
	if action := attr(n, "formaction"); action != "" {
		b.Action = p.Resolve(action)
	}
	return b
}

// Clone gives a copy that can be filled in.
func (f *Form) Clone() *Form {
	clone := *f
	clone.Controls = make([]*Control, len(f.Controls))
	for i, c := range f.Controls {
		copied := *c
		clone.Controls[i] = &copied
	}
	return &clone
}

// Fields lists the controls that a person could fill in.
func (f *Form) Fields() []*Control {
	return slices.DeleteFunc(slices.Clone(f.Controls), func(c *Control) bool { return c.Hidden || c.Fixed || c.Type == "file" })
}

// Uploads lists the controls that take a file. They are often hidden behind a better-looking button.
func (f *Form) Uploads() []*Control {
	return slices.DeleteFunc(slices.Clone(f.Controls), func(c *Control) bool { return c.Type != "file" || c.Fixed || !f.Multipart })
}

// Find gives the control for an input: by its name, or else by its label.
func (f *Form) Find(input domain.Input) *Control {
	var byName, byLabel []*Control
	for _, c := range f.Controls {
		if c.Type == "hidden" || c.Fixed {
			continue
		}
		if c.Name == input.Name {
			byName = append(byName, c)
		}
		if input.Label != "" && !c.Hidden && strings.EqualFold(c.Label, input.Label) {
			byLabel = append(byLabel, c)
		}
	}
	switch {
	case len(byLabel) == 1: // what a person reads outranks a name that may have been reused
		return byLabel[0]
	case len(byName) > 0:
		return byName[0]
	}
	return nil
}

// Entry is one name and value that a form sends.
type Entry struct {
	Name, Value string
	// File marks a file field. Value is then the name of the file, if one was chosen.
	File    bool
	Content string
}

// Entries lists what pressing a button sends, in the order that a browser would.
func (f *Form) Entries(pressed Button) []Entry {
	var entries []Entry
	for _, c := range f.Controls {
		for _, value := range c.Values {
			if c.Type == "textarea" {
				value = strings.ReplaceAll(strings.ReplaceAll(value, "\r\n", "\n"), "\n", "\r\n")
			}
			if !c.disabled {
				entries = append(entries, Entry{c.Name, value, c.Type == "file", c.content})
			}
		}
	}
	if pressed.Name != "" {
		entries = append(entries, Entry{Name: pressed.Name, Value: pressed.Value})
	}
	return entries
}

// texts gives the members of a list, or a lone value as a list of one.
func texts(value domain.JSON) []string {
	var list []domain.JSON
	if json.Unmarshal([]byte(value), &list) != nil {
		return []string{value.Text()}
	}
	all := make([]string, len(list))
	for i, member := range list {
		all[i] = member.Text()
	}
	return all
}

// Token gives the CSRF token that the page's scripts send, and the name of the
// field that a form would send it in.
func (p *Page) Token() (name, value string) {
	name = p.document.Find("meta[name=csrf-param]").AttrOr("content", "")
	if value = p.document.Find("meta[name=csrf-token], meta[name=_csrf]").AttrOr("content", ""); value != "" {
		return name, value
	}
	var headers map[string]string
	if json.Unmarshal([]byte(p.document.Find("[hx-headers]").AttrOr("hx-headers", "")), &headers) == nil {
		for header, token := range headers {
			if IsToken(header) {
				return name, token
			}
		}
	}
	return "", ""
}
