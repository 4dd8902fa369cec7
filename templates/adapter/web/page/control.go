package page

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

// Control is one thing to fill in: a field, or a group of boxes that share a name.
type Control struct {
	Name, Label, Help string
	// Type is the input's type, "select" or "textarea". Radio buttons and groups
	// of boxes are a "select".
	Type string
	// Values are what the control sends as it stands.
	Values  []string
	Options []domain.Choice

	Multiple, Required bool
	// Fixed is set if a person could not change the control, and Hidden if they could not see it.
	Fixed, Hidden bool
	// InRow is set for a control in a row of a collection.
	InRow bool
	// Step and MaxLength are the attributes of the same names.
	Step      string
	MaxLength int

	node     *html.Node
	disabled bool
	// content is that of the file which was chosen.
	content string
}

func (p *Page) control(n *html.Node) *Control {
	c := &Control{
		Name: attr(n, "name"), Type: n.Data, node: n, Step: attr(n, "step"), Multiple: has(n, "multiple"),
		Required: has(n, "required") || attr(n, "aria-required") == "true",
		disabled: closest(n, func(up *html.Node) bool { return has(up, "disabled") && (up == n || up.Data == "fieldset") }) != nil,
	}
	c.Fixed = c.disabled || has(n, "readonly")
	c.MaxLength, _ = strconv.Atoi(attr(n, "maxlength"))
	switch n.Data {
	case "textarea":
		c.Values = []string{raw(n)}
	case "select":
		p.readOptions(c)
	default:
		c.Type = cmp.Or(strings.ToLower(attr(n, "type")), "text")
		value, given := lookup(n, "value")
		if c.Type == "checkbox" || c.Type == "radio" {
			if !given {
				value = "on"
			}
			c.Options = []domain.Choice{{Value: value}}
			if !has(n, "checked") {
				break
			}
		}
		c.Values = []string{value}
	}
	return c
}

func (p *Page) readOptions(c *Control) {
	walk(c.node, func(n *html.Node) bool {
		if n.Data != "option" {
			return true
		}
		value, given := lookup(n, "value")
		text := tidy(raw(n))
		if !given {
			value = text
		}
		if has(n, "selected") {
			if !c.Multiple {
				c.Values = nil
			}
			c.Values = append(c.Values, value)
		}
		if !has(n, "disabled") {
			c.Options = append(c.Options, domain.Choice{Text: cmp.Or(text, attr(n, "label")), Value: value})
		}
		return false
	})
	if c.Values == nil && !c.Multiple && len(c.Options) > 0 {
		c.Values = []string{c.Options[0].Value}
	}
}

// readDropdown reads a hidden field whose options a script shows as a menu.
func (p *Page) readDropdown(c *Control) {
	box := c.node.Parent
	if c.Type != "hidden" || !slices.Contains(hints(box), "dropdown") && attr(box, "role") != "combobox" {
		return
	}
	walk(box, func(n *html.Node) bool {
		value, given := lookup(n, "data-value")
		if given && n != box {
			text := p.name(n)
			if n.FirstChild != nil && n.FirstChild.Type == html.TextNode && hasWord(n.FirstChild.Data) {
				text = tidy(n.FirstChild.Data)
			}
			c.Options = append(c.Options, domain.Choice{Text: text, Value: value})
		}
		return !given || n == box
	})
	if len(c.Options) > 0 {
		c.Type = "select"
	}
}

// Shown gives the control's value as a person would read it.
func (c *Control) Shown() domain.JSON {
	if c.Type == "checkbox" || c.Type == "radio" {
		return domain.JSON(strconv.FormatBool(len(c.Values) > 0))
	}
	var texts []string
	for _, value := range c.Values {
		if at := slices.IndexFunc(c.Options, func(o domain.Choice) bool { return o.Value == value }); at >= 0 && value != "" {
			value = c.Options[at].Text
		}
		if value != "" {
			texts = append(texts, strings.ReplaceAll(value, "\r\n", "\n"))
		}
	}
	if c.Multiple && len(texts) > 0 {
		list, _ := domain.Encode(texts) // strings always encode
		return list
	}
	return quote(strings.Join(texts, ""))
}

// Set gives the control an argument's value. A choice is made by its text.
func (c *Control) Set(value domain.JSON) error {
	switch kind := c.Type; {
	case c.InRow && attr(c.node, "type") == "checkbox" && value != "true" && value != "false": // it picks a record, which may be on another page
		c.Values = texts(value)
	case kind == "file":
		return c.attach(value)
	case kind == "checkbox":
		if c.Values = nil; value == "true" {
			c.Values = []string{c.Options[0].Value}
		}
	case kind == "select":
		c.Values = nil
		for _, text := range texts(value) {
			chosen, err := Choose(cmp.Or(c.Label, c.Name), c.Options, text)
			if err != nil && c.fetchesOptions() {
				if !IsIdentifier(text) {
					return domain.Errorf(domain.ValidationError, "%s gets its choices as one types, so give the record's id, as a list tool shows it", cmp.Or(c.Label, c.Name))
				}
				chosen.Value = text
			} else if err != nil {
				return err
			}
			c.Values = append(c.Values, chosen.Value)
		}
	default:
		c.Values = []string{value.Text()}
	}
	return nil
}

// fetchesOptions reports whether a script asks the site for the choices, so that the page has next to none.
func (c *Control) fetchesOptions() bool {
	return c.node != nil && len(c.Options) < 3 && slices.ContainsFunc(c.node.Attr, func(a html.Attribute) bool {
		return strings.HasPrefix(a.Key, "data-") && strings.Contains(a.Key, "url") && a.Val != ""
	})
}

// attach chooses a file, which the caller gives whole: no path on this machine is ever read.
func (c *Control) attach(value domain.JSON) error {
	var file struct {
		Name   string `json:"name"`
		Text   string `json:"text"`
		Base64 []byte `json:"base64"`
	}
	if json.Unmarshal([]byte(value), &file) != nil || file.Name == "" || strings.ContainsAny(file.Name, "\r\n") || (file.Text == "") == (len(file.Base64) == 0) {
		return domain.Errorf(domain.ValidationError, "%s takes a file's name, and its content as either text or valid base64", cmp.Or(c.Label, c.Name))
	}
	c.Values, c.content = []string{file.Name}, file.Text+string(file.Base64)
	return nil
}

// Choose finds the one option that text names.
func Choose(what string, options []domain.Choice, text string) (domain.Choice, error) {
	text = tidy(text)
	for _, same := range []func(domain.Choice) bool{
		func(o domain.Choice) bool { return o.Text == text },
		func(o domain.Choice) bool { return strings.EqualFold(o.Text, text) },
		func(o domain.Choice) bool { return o.Value == text },
	} {
		var found []domain.Choice
		for _, option := range options {
			if same(option) && !slices.ContainsFunc(found, func(o domain.Choice) bool { return o.Value == option.Value }) {
				found = append(found, option)
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return domain.Choice{}, domain.Errorf(domain.ValidationError, "%s has %d choices called %q; give the one you mean by its value, such as %q or %q",
				what, len(found), text, found[0].Value, found[1].Value)
		}
	}
	var near, others []string
	for _, option := range options {
		if strings.Contains(strings.ToLower(option.Text), strings.ToLower(text)) {
			near = append(near, strconv.Quote(option.Text))
		} else if option.Value != "" {
			others = append(others, strconv.Quote(option.Text))
		}
	}
	all := slices.Concat(near, others)
	if len(all) > 20 {
		all = append(all[:20], "and "+strconv.Itoa(len(all)-20)+" more")
	}
	return domain.Choice{}, domain.Errorf(domain.ValidationError, "%s has no choice %q; it has %s", what, text, cmp.Or(strings.Join(all, ", "), "none"))
}
