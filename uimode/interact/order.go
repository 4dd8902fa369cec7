package interact

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// weigh gives a move's place in the queue, lowest first, and whether it is still worth trying.
func (x *explorer) weigh(here state, m move) (cost int, wanted bool) {
	// What a dialog's or menu's entry does, or a bare "Save", depends on what opened it.
	// Any other control is the same however its screen was reached.
	scope := here.screen
	if m.again || m.control.Area == "dialog" || m.control.Area == "menu" || m.acts() && !strings.Contains(label(m.control), " ") {
		scope = here.kind
	}
	// Two items of a list show which part of a request is the item's.
	samples := 1
	if opens(m) {
		samples = 2
	}
	nth := x.count(fmt.Sprint(scope, m.kind, m.by, m.again, signature(m.control)))
	if nth > samples || m.by != "" && x.count("menu of "+m.control.Name) > 1 {
		return 0, false
	}
	cost = 2*here.depth + int(m.kind) + 2*nth
	for _, rule := range orderRules {
		cost += rule(x, here, m)
	}
	return cost, true
}

// opens reports whether a move is the plain way to open a record.
func opens(m move) bool { return m.kind == click && m.by == "" && isRecordLink(m.control) && !m.acts() }

// promising reports whether a move's control says that it leads to a record, a form or a write.
func promising(m move) bool {
	return m.kind == submit || m.acts() || m.by != "" || isRecord(m.control) || m.control.Role == "tab" || opener.MatchString(label(m.control)) ||
		!framing(m.control) && (m.control.Opens && m.control.Name == "" || moreActions.MatchString(label(m.control)))
}

// moreActions matches a button that shows a menu of commands.
var moreActions = regexp.MustCompile(`(?i)^(more( actions| options|[- ]?vert\w*|[- ]?horiz\w*)?|actions?|options|ellipsis.*|(three-)?dots.*|kebab.*|[⋮⋯…])$`)

// orderRules each move a probe forward or back in the queue.
var orderRules = []func(x *explorer, here state, m move) int{recordsFirst, finishWhatWasStarted, shareTheRun, everywhereLast}

// recordsFirst holds that records, and what can be done to them, are what a site is for.
func recordsFirst(_ *explorer, _ state, m move) int {
	switch {
	case opens(m):
		return -6
	case m.kind == click && promising(m), m.kind == click && framing(m.control) && !m.control.Opens:
		return -3
	}
	return 0
}

func finishWhatWasStarted(_ *explorer, here state, m move) int {
	if len(here.moves) > 0 && (m.kind == submit || m.acts()) {
		return -4
	}
	return 0
}

// shareTheRun makes the later controls of a long menu or a busy screen wait.
func shareTheRun(x *explorer, here state, m move) int {
	if promising(m) {
		return x.count(fmt.Sprint("among ", here.kind, m.control.List)) / 4
	}
	return x.count("on "+here.screen) / 3
}

// everywhereLast puts off a control that another screen has too, unless it is about that screen's records.
func everywhereLast(x *explorer, _ state, m move) int {
	// "Save" and "Add" mean something else on each screen, while "Invite users" does not.
	if m.kind == turn || m.kind == scroll || m.kind == submit || m.again || m.control.Area == "dialog" ||
		(promising(m) || m.kind == search) && !strings.Contains(label(m.control), " ") {
		return 0
	}
	return 6 * (x.count(fmt.Sprint("anywhere ", m.by, signature(m.control), withoutDigits(m.control.Name))) - 1)
}

// effect sums up what a move asked for.
func effect(result outcome) string {
	if result.err != nil {
		return ""
	}
	var asked []string
	for _, exchange := range result.scene.Exchanges {
		asked = append(asked, exchange.Method+" "+shapeOf(exchange.URL))
	}
	for _, control := range appeared(result) {
		asked = append(asked, signature(control))
	}
	slices.Sort(asked)
	return strings.Join(slices.Compact(asked), "\n")
}

// failureOf names the count of a control's failed uses.
func failureOf(m move) string {
	return fmt.Sprint("failed ", m.kind, m.by, m.again, signature(m.control), m.control.Name)
}

// predictable reports whether a control has been used often enough to know what it does.
func (x *explorer) predictable(p probe) bool {
	if len(p.moves) == 0 {
		return false
	}
	last := p.moves[len(p.moves)-1]
	if x.tried[failureOf(last)] >= 2 {
		return true
	}
	if last.by != "" || last.again || last.kind == search || promising(last) && !framing(last.control) {
		return false // each screen's "Save" saves something else
	}
	effects := x.effects[signature(last.control)]
	if len(effects) > 0 && (last.kind == click || last.kind == choose) && !last.acts() && !opener.MatchString(label(last.control)) &&
		(framing(last.control) || !strings.Contains(effects[0], "GET /") && !last.control.Opens) {
		return true // it belongs to the frame, or only changes the display
	}
	return len(effects) >= 2 && effects[len(effects)-1] == effects[len(effects)-2] && last.kind != turn && last.kind != scroll
}
