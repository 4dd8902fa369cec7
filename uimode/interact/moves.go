package interact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// moveKind is what a move is meant to do. Earlier kinds are tried first.
type moveKind int

const (
	search moveKind = iota // type in a search box, and press Enter
	turn                   // click a pager
	submit                 // fill in a form, and click its button
	enter                  // type in a lone field, and press Enter
	choose                 // change a select or a checkbox
	click
	scroll
)

// fill is a value for a field.
type fill struct {
	control browser.Control
	value   string
	// confirms is set where the value only shows that a command was meant.
	confirms bool
	// options are those that a scripted select showed.
	options []browser.Control
}

func (f fill) gesture() domain.Gesture {
	if f.control.Choices != nil || f.options != nil {
		return domain.Choose
	}
	return domain.Fill
}

func (m *move) gesture() domain.Gesture {
	return cmp.Or(m.by, domain.Click)
}

// acts reports whether a move's own words say that it changes something.
func (m *move) acts() bool {
	switch name := label(m.control); m.kind {
	case click:
		return m.by != domain.RightClick && (commands(name) || starts.MatchString(name)) && !opener.MatchString(name) && !isRecordLink(m.control) || m.by == "" && generic.MatchString(name)
	case submit:
		return commands(name)
	}
	return false
}

// switches reports whether a move is on a tab or on the site's own menu.
func (m *move) switches() bool {
	return m.kind == click && (framing(m.control) || m.control.Role == "tab")
}

// moveRules each propose moves for some of a page's controls. A control that one
// has taken is not offered to the next.
var moveRules = []func(page *view) []move{searchBoxes, pagers, typedConfirmations, forms, loneFields, choices, itemMenus, buttons, onSelection, longLists}

// view is a page's controls, while moves are being chosen.
type view struct {
	// all are its controls, and fresh those that the last move brought.
	all, fresh []browser.Control
	// record holds the texts of the item that was opened on the way.
	record []string
	// data is the JSON that the page has fetched.
	data string
	// selected is set if the last move picked an item of a list, and stayed on the page.
	selected bool
	// loaded is set if the page has just fetched data, which may be part of a longer list.
	loaded bool
	// free are the controls that are new and that no rule has taken.
	free []browser.Control
	// waiting are the new buttons that are disabled, as a form's is until it is filled in.
	waiting []browser.Control
}

func (v *view) take(wanted func(browser.Control) bool) []browser.Control {
	var taken []browser.Control
	v.free = slices.DeleteFunc(v.free, func(c browser.Control) bool {
		if wanted(c) {
			taken = append(taken, c)
		}
		return wanted(c)
	})
	return taken
}

func each(controls []browser.Control, kind moveKind, value func(browser.Control) string) []move {
	moves := make([]move, len(controls))
	for i, c := range controls {
		if moves[i] = (move{kind: kind, control: c}); value != nil {
			moves[i].fills = []fill{{control: c, value: value(c)}}
		}
	}
	return moves
}

func searchBoxes(v *view) []move {
	return each(v.take(isSearchBox), search, func(browser.Control) string { return wordFrom(v.all) })
}

func pagers(v *view) []move { return each(v.take(isPager), turn, nil) }

var shouted = regexp.MustCompile(`\b[A-Z]{3,}\b`)

// typedConfirmations answers a dialog that wants a record's name, or a word such as DELETE, typed before it destroys.
func typedConfirmations(v *view) []move {
	fields := slices.DeleteFunc(slices.Clone(v.fresh), func(c browser.Control) bool { return c.Area != "dialog" || !isText(c) })
	i := slices.IndexFunc(v.fresh, func(c browser.Control) bool {
		return c.Area == "dialog" && c.Role == "button" && page.Destroys(label(c))
	})
	if len(fields) != 1 || i < 0 {
		return nil
	}
	name := slices.IndexFunc(v.record, func(cell string) bool { return isValue(cell, v.data) })
	typed := shouted.FindString(fields[0].Name + " " + fields[0].Label)
	if typed == "" && name < 0 {
		return nil
	} else if typed == "" {
		typed = v.record[name]
	}
	v.take(func(c browser.Control) bool { return c.Ref == fields[0].Ref })
	return []move{{kind: submit, control: v.fresh[i], fills: []fill{{control: fields[0], value: typed, confirms: true}}}}
}

// forms fills in the fields that belong with a button that sends them.
func forms(v *view) []move {
	var moves []move
	v.free = append(v.free, v.waiting...)
	defer v.take(func(c browser.Control) bool { return c.Disabled })
	for _, button := range v.take(func(c browser.Control) bool {
		return c.Role == "button" && (c.Form != 0 && c.Type == "submit" && !backsOut.MatchString(label(c)) || sender.MatchString(label(c))) &&
			slices.ContainsFunc(v.all, func(field browser.Control) bool { return belongs(field, c) })
	}) {
		m := move{kind: submit, control: button}
		for _, field := range v.all {
			if belongs(field, button) && len(m.fills) < 20 {
				m.fills = append(m.fills, fill{control: field, value: marker(field, len(m.fills))})
			}
		}
		moves = append(moves, m)
	}
	for _, m := range moves {
		v.take(func(c browser.Control) bool { return belongs(c, m.control) })
	}
	return moves
}

func belongs(field, button browser.Control) bool {
	return field.Form == button.Form && !field.Disabled && !setsPageSize(field) && !isSearchBox(field) && field.Type != "password" &&
		(isText(field) || isPicker(field) || len(field.Choices) > 1 || isBox(field) && field.Role != "radio") && (field.Form != 0 || !framing(field) && (isText(field) || !isRecord(field)))
}

func loneFields(v *view) []move {
	return each(v.take(isText), enter, func(c browser.Control) string { return marker(c, 0) })
}

func choices(v *view) []move {
	// Those in a dialog with no button, and page sizes, are display preferences. The browser would remember them.
	fields := slices.DeleteFunc(v.take(func(c browser.Control) bool { return len(c.Choices) > 1 || isBox(c) }), func(c browser.Control) bool {
		return c.Area == "dialog" || c.Choices != nil && !slices.ContainsFunc(c.Values, func(value string) bool { return withoutDigits(value) != "" }) && pageSize.MatchString(label(c)+c.Key+c.Choices[0])
	})
	return each(fields, choose, func(c browser.Control) string { return marker(c, 0) })
}

// itemMenus asks for the context menu of each list's first record. Its control stays free for a plain click.
func itemMenus(v *view) []move {
	var moves []move
	for _, c := range v.all {
		if isRecordLink(c) && c.Area != "dialog" && len(c.Cells) > 1 && c.Rows > 0 && fetched(c, v.data) && !commands(label(c)) && holds(v.fresh, c) &&
			!slices.ContainsFunc(moves, func(m move) bool { return m.control.List == c.List }) {
			moves = append(moves, move{kind: click, control: c, by: domain.RightClick})
		}
	}
	return moves
}

// onSelection tries a toolbar's commands once more, now that an item is selected.
func onSelection(v *view) []move {
	var moves []move
	for _, c := range v.all {
		m := move{kind: click, control: c, again: true}
		if v.selected && m.acts() && !isRecord(c) && !c.Disabled && !leaves(c) && !isText(c) && !isBox(c) && c.Choices == nil && !strings.Contains(strings.ToLower(label(c)), " all") {
			moves = append(moves, m)
		}
	}
	return moves
}

func buttons(v *view) []move {
	return each(v.take(func(c browser.Control) bool {
		return c.Choices == nil && c.Type != "password" && !setsPageSize(c) && !backsOut.MatchString(label(c))
	}), click, nil)
}

func longLists(v *view) []move {
	if !v.loaded || slices.ContainsFunc(v.all, isPager) || !slices.ContainsFunc(v.all, func(c browser.Control) bool { return isRecord(c) && c.Item >= 9 }) {
		return nil
	}
	return []move{{kind: scroll}}
}
