package interact

import (
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// retryRules each give another way to make a move that led nowhere.
var retryRules = []func(last move, result outcome) (move, bool){openByDoubleClick, fillOnlyWhatIsNeeded}

// openByDoubleClick is for lists in which one click only selects.
func openByDoubleClick(last move, result outcome) (move, bool) {
	plain := opens(last)
	last.by = domain.DoubleClick
	return last, plain && (result.err == nil && !opensRecord(result) || result.err != nil && strings.Contains(result.err.Error(), "did nothing"))
}

// opensRecord reports whether a click brought anything new, as opposed to selecting its item.
func opensRecord(result outcome) bool { return len(appeared(result)) > 0 || fetchedMore(result) }

// fetchedMore reports whether the last move read an address that the page had not.
func fetchedMore(result outcome) bool {
	return slices.ContainsFunc(result.scene.Exchanges, func(e domain.Exchange) bool {
		return !e.Blocked && !slices.ContainsFunc(result.scene.Before, func(earlier domain.Exchange) bool { return pathOf(earlier.URL) == pathOf(e.URL) })
	})
}

// fillOnlyWhatIsNeeded is for a form that sent nothing, since it may have refused a made-up value.
func fillOnlyWhatIsNeeded(last move, result outcome) (move, bool) {
	if last.kind != submit || last.again || result.err == nil && (result.sent || result.blocked() || !last.acts() && len(result.scene.Exchanges) > 0) {
		return last, false
	}
	all, first := last.fills, slices.IndexFunc(last.fills, func(f fill) bool { return isText(f.control) && !isPicker(f.control) })
	last.again, last.fills = true, nil
	for i, f := range all {
		if i == first || f.control.Required {
			last.fills = append(last.fills, f)
		}
	}
	return last, len(last.fills) > 0 && len(last.fills) < len(all)
}

// blocked reports whether the last move tried to send what was not let out.
func (o outcome) blocked() bool {
	return slices.ContainsFunc(o.scene.Exchanges, func(e domain.Exchange) bool { return e.Blocked })
}
