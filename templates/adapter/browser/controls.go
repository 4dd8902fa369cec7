package browser

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// Control is something on a page that a person can click or fill in.
type Control struct {
	// Ref identifies the element until its document is replaced.
	Ref int
	// These mean what they do in a domain.Step.
	Role, Name, Label, TestID, Key, Icon, Area string
	// Drawing tells apart the pictures of controls that have no words at all.
	Drawing string
	// Type is an input's type.
	Type string
	// Href is the address of a link.
	Href string
	// Choices are a select's texts, and Values what it sends for each.
	Choices, Values []string
	// Value is what a field holds, or what an option of a scripted select stands for.
	Value string
	// Checked is set for a box that is ticked.
	Checked  bool
	Required bool
	Disabled bool
	// Opens is set where the control says that it shows a menu, panel or dialog.
	Opens bool
	// Form is the same, and not 0, for the controls that are filled in together.
	Form int
	// List is the same, and not 0, for the controls in the items of one list.
	// Item is the item's place in it, and Cells are the item's texts.
	List, Item int
	Cells      []string
	// Rows counts the list's other items that have a control like this one in the
	// same place. Own is set if none of them has the same name.
	Rows int
	Own  bool
}

func (c *Control) String() string {
	if c == nil {
		return "the page"
	}
	return fmt.Sprintf("the %s %q", c.Role, cmp.Or(c.Name, c.Label, c.Icon, c.Key, c.TestID))
}

// Step describes the control so that a later visit finds it again.
func (c *Control) Step(gesture domain.Gesture) domain.Step {
	return domain.Step{Do: gesture, Role: c.Role, Name: uncounted(c.Name), Label: c.Label, TestID: c.TestID, Key: c.Key, Icon: c.Icon, Area: c.Area}
}

// Controls lists what a person could use on the page, in reading order.
func (p *Page) Controls(ctx context.Context) ([]Control, error) {
	controls, err := call[[]Control](ctx, p, "controls", 0)
	return controls, failure(err)
}

// signals are the ways in which a control can agree with a step. Classes and
// positions are not among them: a redesign changes those first.
var signals = []struct {
	weight int
	agrees func(domain.Step, *Control) bool
}{
	{4, func(s domain.Step, c *Control) bool { return same(s.Name, c.Name) }},
	{3, func(s domain.Step, c *Control) bool { return same(s.Name, uncounted(c.Name)) }},
	{4, func(s domain.Step, c *Control) bool { return same(s.TestID, c.TestID) }},
	{3, func(s domain.Step, c *Control) bool { return same(s.Label, c.Label) }},
	{3, func(s domain.Step, c *Control) bool { return same(s.Key, c.Key) }},
	{2, func(s domain.Step, c *Control) bool { return same(s.Icon, c.Icon) }},
	{3, func(s domain.Step, c *Control) bool {
		return !same(s.Name, c.Name) && (same(s.Name, c.Label) || same(s.Label, c.Name))
	}},
}

var badge = regexp.MustCompile(`\s+\(?\d+\)?$`)

// uncounted drops a count that changes with the data, as in "Inbox 12".
func uncounted(name string) string { return badge.ReplaceAllString(name, "") }

func same(a, b string) bool { return a != "" && strings.EqualFold(strings.TrimSpace(a), b) }

func describes(step domain.Step) bool {
	return cmp.Or(step.Name, step.Label, step.TestID, step.Key, step.Icon, step.Row) != ""
}

// family groups the roles that a redesign swaps for one another.
func family(role string) string {
	switch role {
	case "textbox", "searchbox", "combobox", "spinbutton", "listbox", "slider":
		return "field"
	case "checkbox", "switch", "radio":
		return "box"
	}
	return "action"
}

// score says how well a control fits a step, and is 0 if it cannot be the one.
func score(step domain.Step, control *Control, write bool) int {
	if step.Role != "" && family(step.Role) != family(control.Role) {
		return 0
	}
	total := 0
	for _, signal := range signals {
		if signal.agrees(step, control) {
			total += signal.weight
		}
	}
	// A control that now says something else may do something else. A write does
	// not click it, and anything else needs more than its picture.
	if renamed := step.Name != "" && !same(step.Name, control.Name) && !same(step.Name, uncounted(control.Name)) && !same(step.Name, control.Label); renamed &&
		(total < 3 || write && control.Name != "" && (family(control.Role) == "action" || total < 6)) {
		return 0
	}
	if total == 0 {
		return 0
	}
	// Role and area count for less than any signal.
	total *= 4
	if step.Role == control.Role {
		total++
	}
	if step.Area == control.Area {
		total += 2
	}
	return total
}

// choose finds the one control that a step means.
func choose(controls []Control, step domain.Step, row string, write bool) (*Control, error) {
	if step.Row != "" {
		var err error
		if controls, err = inRow(controls, row); err != nil {
			return nil, err
		}
		if step.Row = ""; !describes(step) {
			return itemItself(controls, step, row)
		}
	}
	var best *Control
	top, tied := 0, false
	for i := range controls {
		control := &controls[i]
		switch points := score(step, control, write); {
		case points > top:
			best, top, tied = control, points, false
		case points == top && top > 0 && (control.Href == "" || control.Href != best.Href):
			tied = true
		}
	}
	wanted := &Control{Role: cmp.Or(step.Role, "element"), Name: step.Name, Label: step.Label, Icon: step.Icon, Key: step.Key, TestID: step.TestID}
	switch {
	case best == nil:
		return nil, changed("%s is not on the page, which has: %s", wanted, offered(controls, step.Role))
	case tied:
		return nil, changed("%s is on the page more than once", wanted)
	}
	return best, nil
}

// inRow keeps the controls of the one list item that has a cell with this text.
func inRow(controls []Control, text string) ([]Control, error) {
	controls = slices.DeleteFunc(slices.Clone(controls), func(c Control) bool {
		return !slices.ContainsFunc(c.Cells, func(cell string) bool { return same(text, cell) })
	})
	if len(controls) == 0 {
		return nil, domain.Errorf(domain.ValidationError, "no item on the page reads %q; give its text exactly as it is listed", text)
	}
	if slices.ContainsFunc(controls, func(c Control) bool { return c.List != controls[0].List || c.Item != controls[0].Item }) {
		return nil, domain.Errorf(domain.ValidationError, "more than one item on the page reads %q; give a text that only one has", text)
	}
	return controls, nil
}

// itemItself finds what a step that names no control means in a list item: its
// only box or field, or else what opens it. That is never a button which every item has.
func itemItself(controls []Control, step domain.Step, row string) (*Control, error) {
	controls = slices.DeleteFunc(controls, func(c Control) bool {
		return family(c.Role) != family(step.Role) || family(c.Role) == "action" && !strings.Contains(strings.ToLower(c.Name), strings.ToLower(row)) && !c.Own
	})
	if i := slices.IndexFunc(controls, func(c Control) bool { return same(row, c.Name) }); i >= 0 {
		return &controls[i], nil
	}
	if len(controls) == 0 || len(controls) > 1 && !slices.ContainsFunc(controls[0].Cells, func(cell string) bool { return strings.HasPrefix(controls[0].Name, cell) }) {
		return nil, changed("it is not clear what to use in the item %q", row)
	}
	return &controls[0], nil
}

// offered names the first few controls of a role's family, for an error message.
func offered(controls []Control, role string) string {
	var names []string
	for _, control := range controls {
		name := fmt.Sprintf("%s %.40q", control.Role, cmp.Or(control.Name, control.Label))
		if cmp.Or(control.Name, control.Label) != "" && (role == "" || family(role) == family(control.Role)) &&
			len(names) < 20 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "nothing like it")
}
