package interact

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/domain"
)

// wavesAway matches a button that closes a welcome, a tour or a piece of news, and agrees to nothing.
var wavesAway = regexp.MustCompile(`(?i)^((close|dismiss|skip)( \w+){0,2}|(ok,? )?got it\b.*|not now|(maybe |remind me )?later|no,? thanks|×|x|x-lg|times)$`)

// dismiss closes the dialog that an app opens with, which would hide every other
// control, and gives what identifies it. After the first page, a dialog is closed
// only if it is the known one: any other is what its address is for.
func dismiss(ctx context.Context, tab *browser.Page, known string, first bool) string {
	if known == "" && !first {
		return ""
	}
	controls, _ := tab.Controls(ctx) // the probe reports a page that has gone
	var signatures []string
	for _, c := range controls {
		if c.Area != "dialog" || c.Type == "password" {
			return known
		}
		signatures = append(signatures, signature(c))
	}
	shown := strings.Join(signatures, "\n")
	if shown == "" || !first && shown != known {
		return known
	}
	// If neither way works, the dialog's own controls are explored.
	if i := slices.IndexFunc(controls, func(c browser.Control) bool { return c.Href == "" && wavesAway.MatchString(label(c)) }); i >= 0 {
		_ = tab.Use(ctx, controls[i], domain.Click, "")
	} else {
		_ = tab.Do(ctx, domain.Step{Do: domain.Press, Value: "Escape"}, nil)
	}
	return shown
}
