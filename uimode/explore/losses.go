package explore

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/domain"
)

// The reasons for giving up a kind of page, as a note words them.
const (
	cameBack = "led back to a page already seen, so they may have changed something, and are not followed again"
	tooLarge = "are over the limit of 20 MiB for a page, and are left out"
	tooSlow  = "did not finish loading in time, and are left out; MCPGEN_TIMEOUT allows more"
	looping  = "redirect without end, and are left out"
	broken   = "broke off or could not be read, and are left out"
)

const (
	// mostStalls bounds the waits for pages that never end.
	mostStalls = 8
	// mostElements bounds the memory that the samples take, at about 1 GB.
	mostElements = 1_500_000
	// linkWeight is what a link costs besides, with its address and its verdict.
	linkWeight = 6
)

// losses are the kinds of page that exploring gave up, and what it has spent.
type losses struct {
	kinds    map[string]bool
	byReason map[string][]string
	stalls   int
	elements int
}

func (l *losses) add(reason, pattern string) {
	if l.byReason == nil {
		l.byReason, l.kinds = map[string][]string{}, map[string]bool{}
	}
	if !slices.Contains(l.byReason[reason], pattern) {
		l.byReason[reason] = append(l.byReason[reason], pattern)
	}
}

// failed takes note of a request that gave no page. An error status is the site's own answer.
func (l *losses) failed(pattern string, reply *login.Reply, err error) {
	switch {
	case domain.HasCode(err, domain.ResponseTooLarge):
		l.add(tooLarge, pattern)
	case domain.HasCode(err, domain.UpstreamTimeout):
		l.add(tooSlow, pattern)
		l.kinds[pattern] = true
		l.stalls++
	case err != nil && !domain.HasCode(err, domain.LoginRequired):
		l.add(broken, pattern)
	case reply != nil && reply.Looped:
		l.add(looping, pattern)
	}
}

// tooMany says why exploring cannot go on, if it cannot.
func (l *losses) tooMany() string {
	switch {
	case l.stalls >= mostStalls:
		return "too many did not finish loading"
	case l.elements >= mostElements:
		return "those so far are too large to hold more"
	}
	return ""
}

func (l *losses) notes() []string {
	var notes []string
	for _, reason := range slices.Sorted(maps.Keys(l.byReason)) {
		patterns := l.byReason[reason]
		named := strings.Join(patterns[:min(len(patterns), 3)], ", ")
		if len(patterns) > 3 {
			named += fmt.Sprintf(" and %d more", len(patterns)-3)
		}
		notes = append(notes, "links to "+named+" "+reason)
	}
	return notes
}
