package interact

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/domain"
)

// appeared gives the controls that a probe's last move brought onto the page.
func appeared(result outcome) []browser.Control {
	had := map[string]bool{}
	for _, c := range result.probe.before {
		had[signature(c)] = had[signature(c)] || !c.Disabled
	}
	return slices.DeleteFunc(slices.Clone(result.controls), func(c browser.Control) bool { return had[signature(c)] })
}

// expand queues the links and moves that a page offers and that are new.
func (x *explorer) expand(result outcome) {
	here := result.probe.state
	fresh := appeared(result)
	if n := len(here.moves); n > 0 {
		last := here.moves[n-1]
		if slices.ContainsFunc(result.scene.Exchanges, func(e domain.Exchange) bool { return e.Blocked && (last.acts() || len(last.fills) > 0) }) && last.kind != search ||
			last.kind == turn || last.kind == scroll {
			return // what follows is an error message, or more of the same
		}
		here.kind += " > " + signature(last.control)
		if shape := shapeOf(result.scene.Page); shape != shapeOf(here.url) && !isRecord(last.control) {
			here.kind = shape
		}
	}
	// After a write was stopped, an "OK" only closes the message that says so.
	failed := len(here.moves) > 0 && slices.ContainsFunc(result.scene.Exchanges, func(e domain.Exchange) bool { return e.Blocked })
	v := &view{all: result.controls, loaded: len(here.moves) == 0 || len(fresh) >= 10, free: slices.DeleteFunc(fresh, func(c browser.Control) bool {
		signsIn := c.Form != 0 && slices.ContainsFunc(result.controls, func(other browser.Control) bool { return other.Form == c.Form && other.Type == "password" })
		return c.Disabled || leaves(c) || signsIn || failed && generic.MatchString(label(c)) || c.Href == "" && !isRecord(c) && display.MatchString(label(c))
	})}
	for _, link := range v.take(func(c browser.Control) bool { return c.Href != "" && !x.needsClick(c, result.scene.Page) }) {
		x.follow(link, &here, result.controls)
	}
	if here.depth > 0 && len(here.moves) == 0 && x.count("page "+here.kind) > 1 {
		return // one page of a kind shows all its controls
	}
	for _, rule := range moveRules {
		for _, m := range rule(v) {
			// Two items of a list show which part of a request is the item's.
			samples := 1
			if isRecordLink(m.control) && !m.acts() {
				samples = 2
			}
			nth := x.count(fmt.Sprint(here.kind, m.kind, signature(m.control)))
			if nth <= samples {
				// The later entries of a long menu wait, so that it cannot use up the run.
				crowd := x.count(fmt.Sprint("among ", here.kind, m.control.List)) / 4
				x.push(probe{state: here.then(m), before: result.controls, beforeHTML: result.html, cost: costOf(here, m, nth) + crowd})
			}
		}
	}
}

func costOf(here state, m move, nth int) int {
	cost := 2*here.depth + int(m.kind) + 2*nth
	if m.kind == click && (m.acts() || opener.MatchString(label(m.control)) || m.control.Role == "tab" || isRecordLink(m.control)) {
		cost -= 3
	}
	if m.kind == click && isRecordLink(m.control) {
		cost -= 3 // records are what a site is for
	}
	if len(here.moves) > 0 && (m.kind == submit || m.acts()) {
		cost -= 4 // finish what was started
	}
	return cost
}

func (x *explorer) count(sort string) int {
	x.tried[sort]++
	return x.tried[sort]
}

// needsClick reports whether a link may not simply be loaded: it acts, or only its script knows where it goes.
func (x *explorer) needsClick(link browser.Control, page string) bool {
	address, err := url.Parse(link.Href)
	if err != nil || address.Host != x.origin.Host {
		return false
	}
	here, _, _ := strings.Cut(page, "#")
	there, fragment, anchored := strings.Cut(link.Href, "#")
	return anchored && here == there && !strings.ContainsAny(fragment, "/!=") || isPager(link) ||
		acts(domain.Exchange{Method: "GET", URL: link.Href}) || plan.Acts(fragment) ||
		commands(link.Name) && !isRecordLink(link)
}

// follow queues a link, unless two like it have been already.
func (x *explorer) follow(link browser.Control, from *state, controls []browser.Control) {
	address, err := url.Parse(link.Href)
	if err != nil || address.Host != x.origin.Host || download.MatchString(address.Path) || x.count("url "+link.Href) > 1 {
		return
	}
	if !x.App && address.Path != pathOf(from.url) {
		return // the other pages have been read without a browser
	}
	next := state{url: link.Href, kind: shapeOf(link.Href), record: from.record, depth: from.depth + 1}
	// In a list of records, addresses that differ only in words are still of one kind.
	if first, _, _ := strings.Cut(strings.TrimLeft(next.kind, "/#!"), "/"); isRecord(link) && strings.Count(strings.Trim(next.kind, "/#!"), "/") > 0 &&
		slices.ContainsFunc(controls, func(c browser.Control) bool { return c.List == link.List && c.Item != link.Item && c.Href != "" }) {
		next.kind = fmt.Sprint(first, strings.Count(next.kind, "/"))
	}
	if link.List != 0 && !framing(link) {
		next.record = link.Cells
	}
	// So are several links whose own texts end their addresses, deep in the site.
	if folder, _ := path.Split(address.Path); strings.Count(folder, "/") > 1 && !framing(link) && endsWithName(link) &&
		slices.ContainsFunc(controls, func(c browser.Control) bool {
			return c.Href != link.Href && endsWithName(c) && strings.Contains(c.Href, folder)
		}) {
		next.kind, next.record = folder+"*", append(slices.Clone(next.record), link.Name)
	}
	if next.ofRecord = isRecord(link) || strings.Contains(next.kind, "*") || from.ofRecord && !framing(link); !next.ofRecord {
		next.title = withoutDigits(link.Name)
	}
	if nth := x.count("link " + next.kind + qualifierOf(address)); nth <= 2 {
		x.push(probe{state: next, via: &link, from: from, cost: 2*next.depth + 3*(nth-1)})
	}
}

func endsWithName(link browser.Control) bool {
	return link.Name != "" && strings.HasSuffix(pathOf(link.Href), "/"+link.Name)
}
