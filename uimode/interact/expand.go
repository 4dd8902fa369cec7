package interact

import (
	"cmp"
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
	if here.depth == 0 {
		// An app's entry often leads on to its first screen, which is not to be explored twice.
		here.kind = shapeOf(result.scene.Page)
		x.count("url " + result.scene.Page)
	}
	here.screen = cmp.Or(here.screen, here.kind)
	if n := len(here.moves); n > 0 {
		last := here.moves[n-1]
		if result.blocked() && (last.acts() || len(last.fills) > 0) && last.kind != search || last.kind == turn || last.kind == scroll {
			return // what follows is an error message, or more of the same
		}
		here.kind += " > " + signature(last.control) + string(last.by)
		if screen := x.newScreen(result, here.kind); screen != "" {
			// Its "Add" and "Search" are its own, though the last screen had them too.
			here.kind, here.screen = screen, screen
			fresh = slices.DeleteFunc(slices.Clone(result.controls), func(c browser.Control) bool {
				return !holds(fresh, c) && (framing(c) || holds(result.kept, c))
			})
		}
	}
	v := viewOf(result, fresh)
	for _, link := range v.take(func(c browser.Control) bool { return c.Href != "" && !x.needsClick(c, result.scene.Page) }) {
		x.follow(link, &here, v)
	}
	if len(here.moves) == 0 && x.count("page "+here.kind) > 1 && here.depth > 0 {
		return // one page of a kind shows all its controls
	}
	for _, rule := range moveRules {
		for _, m := range rule(v) {
			if cost, wanted := x.weigh(here, m); wanted {
				x.push(probe{state: here.then(m), before: result.controls, beforeHTML: result.html, beforeURL: result.scene.Page, cost: cost})
			}
		}
	}
}

func holds(controls []browser.Control, c browser.Control) bool {
	return slices.ContainsFunc(controls, func(other browser.Control) bool { return other.Ref == c.Ref })
}

// newScreen gives the kind of screen that a probe's last move led to, or nothing if it stayed.
func (x *explorer) newScreen(result outcome, path string) string {
	last := result.probe.moves[len(result.probe.moves)-1]
	route := func(address string) string { shape, _, _ := strings.Cut(shapeOf(address), "?"); return shape }
	switch {
	case route(result.scene.Page) != route(result.probe.beforeURL) && isRecord(last.control):
		return path // the address may have the record's name
	case route(result.scene.Page) != route(result.probe.beforeURL):
		return x.kindOf(result.scene.Page)
	case last.switches() && fetchedMore(result):
		return result.probe.screen + " > " + signature(last.control)
	}
	return ""
}

// viewOf offers the fresh controls that may be used.
func viewOf(result outcome, fresh []browser.Control) *view {
	moves := result.probe.moves
	v := &view{all: result.controls, fresh: fresh, record: result.probe.record, data: dataOf(result.scene), loaded: len(moves) == 0 || len(fresh) >= 10}
	// After a write was stopped, an "OK" only closes the message that says so.
	failed := len(moves) > 0 && result.blocked()
	for _, c := range fresh {
		signsIn := c.Form != 0 && slices.ContainsFunc(result.controls, func(other browser.Control) bool { return other.Form == c.Form && other.Type == "password" })
		switch {
		case leaves(c) || heads(c) || consents.MatchString(label(c)) || signsIn || failed && generic.MatchString(label(c)) || c.Href == "" && !isRecord(c) && display.MatchString(label(c)):
		case c.Disabled:
			v.waiting = append(v.waiting, c)
		default:
			v.free = append(v.free, c)
		}
	}
	v.free = lastRecordFirst(v.free, v.data)
	if len(moves) > 0 {
		last := moves[len(moves)-1]
		v.selected = last.by == "" && isRecord(last.control) && (isBox(last.control) || isRecordLink(last.control)) &&
			slices.ContainsFunc(result.controls, func(c browser.Control) bool { return c.List != 0 && slices.Equal(c.Cells, last.control.Cells) })
	}
	return v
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
func (x *explorer) follow(link browser.Control, from *state, v *view) {
	controls := v.all
	address, err := url.Parse(link.Href)
	if err != nil || address.Host != x.origin.Host || download.MatchString(address.Path) || x.count("url "+link.Href) > 1 {
		return
	}
	if !x.App && address.Path != pathOf(from.url) {
		return // the other pages have been read without a browser
	}
	next := state{url: link.Href, kind: x.kindOf(link.Href), record: from.record, depth: from.depth + 1}
	// In a list of records, addresses that differ only in words are still of one kind.
	if first, _, _ := strings.Cut(strings.TrimLeft(next.kind, "/#!"), "/"); isRecord(link) && next.kind == shapeOf(link.Href) && strings.Count(strings.Trim(next.kind, "/#!"), "/") > 0 &&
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
	// And so is a link, even in the site's menu, whose text is data and ends its address.
	if folder, name := path.Split(cmp.Or(address.Fragment, address.Path)); len(folder) > 1 && isValue(name, v.data) && slices.Contains(strings.Fields(link.Name), name) {
		next.kind, next.record = folder+"*?", append(slices.Clone(next.record), name)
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
