package interact

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcpgen/apimode/traffic"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/domain"
)

const (
	// window is how many probes run at once. Their results are taken in the order
	// in which they were chosen, so that a run does not depend on timing.
	window = 4
	// probeTimeout ends a probe that hangs. It is long, so that a busy machine gives the same plan.
	probeTimeout = 90 * time.Second
	// workPerProbe, times the budget of probes, bounds the work of a run. A gesture
	// is one unit, and loading a page is one and one more for each scriptsPerUnit bytes.
	workPerProbe   = 4
	scriptsPerUnit = 2 << 20
	// timeoutWork is what a probe that ran out of time counts for.
	timeoutWork = 60
	// maxSteps bounds how far from a URL a state may be.
	maxSteps = 5
)

// state is somewhere that a person can get to: a URL, and then some gestures.
type state struct {
	url   string
	moves []move
	// kind is the same for states that differ only in their data.
	kind string
	// screen is the kind of the last state on the way that replaced the page's content.
	screen string
	// record holds the texts of the list item that was opened on the way.
	record []string
	// ofRecord is set if the URL is that of a record, and title is the text of a link that is not.
	ofRecord bool
	title    string
	// depth counts the links and gestures from the start.
	depth int
}

// move is one gesture on a control, with any fields filled in before it.
type move struct {
	kind    moveKind
	control browser.Control
	fills   []fill
	// again marks a control that may do something else now than when it was last used.
	again bool
	// by, if set, is the kind of click to use in place of a plain one.
	by domain.Gesture
}

// probe is a state to reach, whose last move or else whose loading is watched.
type probe struct {
	state
	// via is the link that named the URL, and from the state that had it.
	via  *browser.Control
	from *state
	// before are the controls that were there before the last move.
	before []browser.Control
	// beforeHTML and beforeURL are the page as it was then.
	beforeHTML, beforeURL string
	cost                  int
	// greeting identifies a dialog that the app opens with. The first probe finds it.
	greeting string
	first    bool
}

// outcome is what a probe saw.
type outcome struct {
	probe    probe
	scene    *traffic.Scene
	html     string
	controls []browser.Control
	// kept are the elements that were there before a move that may switch screens.
	kept   []browser.Control
	status int
	// sent is set if the last move tried to send on a socket.
	sent bool
	// posts are the paths to which a search box or pager sent a POST.
	posts       []string
	scriptBytes int
	err         error
}

// explorer uses a site as a curious person would, while the browser lets no write out.
type explorer struct {
	Request
	origin *url.URL
	queue  []probe
	// tried counts the probes of each sort so far.
	tried map[string]int
	// effects remembers what each control did, to stop retrying those that are on every page.
	effects map[string][]string
	// posts are the POST addresses that are known to be reads.
	posts map[string]bool
	// names holds the names of records that addresses have as segments.
	names map[string]bool
	// unsure holds the signatures of controls that look like records, and are taken not to be.
	unsure   map[string]bool
	outcomes []outcome
	login    domain.Login
	greeting string
	// loadWork is what loading one of the app's pages counts for.
	loadWork int
}

// run explores until nothing is left to try, and reports whether it got that far.
func (x *explorer) run(ctx context.Context, budget int) (bool, error) {
	var running []chan outcome
	started, work := 0, 0
	for done := 0; ; done++ {
		slices.SortStableFunc(x.queue, func(a, b probe) int { return cmp.Compare(a.cost, b.cost) })
		// The first probe goes alone: it brings the login into the browser.
		for len(x.queue) > 0 && len(running) < min(window, done+1) && started < budget && work < workPerProbe*budget && ctx.Err() == nil {
			if next := x.queue[0]; !x.predictable(next) {
				next.greeting, next.first = x.greeting, started == 0
				result, login, g := make(chan outcome, 1), x.login, x.newGate()
				go func() { result <- x.try(ctx, next, login, g) }()
				running, started = append(running, result), started+1
			}
			x.queue = x.queue[1:]
		}
		if len(running) == 0 {
			return len(x.queue) == 0, ctx.Err()
		}
		result := <-running[0]
		running = running[1:]
		if done == 0 {
			x.greeting = result.probe.greeting
			if x.loadWork = 1 + result.scriptBytes/scriptsPerUnit; result.err != nil {
				return false, result.err
			}
		}
		work += x.workOf(result)
		x.take(result)
		if done%20 == 19 || done == 0 {
			x.Progress(fmt.Sprintf("using the site's controls: %d tried, %d to go", done+1, len(x.queue)))
		}
	}
}

func (x *explorer) workOf(result outcome) int {
	if domain.HasCode(result.err, domain.UpstreamTimeout) {
		return timeoutWork
	}
	work := x.loadWork
	for _, m := range result.probe.moves {
		work += 1 + len(m.fills)/4
	}
	return work
}

// take notes an outcome, and queues what it makes possible.
func (x *explorer) take(result outcome) {
	p := result.probe
	if result.status >= 400 && p.via != nil && p.from != nil {
		// Some apps have routes that only their own links can reach.
		x.push(probe{state: p.from.then(move{kind: click, control: *p.via}), beforeURL: p.from.url, cost: p.cost})
		return
	}
	x.Settings.Log.Debug("probed", "url", p.url, "moves", describeMoves(p.moves), "error", result.err)
	if n := len(p.moves); n > 0 {
		key := signature(p.moves[n-1].control)
		if result.err != nil && n == 1 {
			x.count(failureOf(p.moves[0]))
		}
		x.effects[key] = append(x.effects[key], effect(result))
	}
	if n := len(p.moves) - 1; n >= 0 {
		for _, rule := range retryRules {
			if other, ok := rule(p.moves[n], result); ok {
				again := p
				again.moves = append(slices.Clone(p.moves[:n]), other)
				x.push(again)
			}
		}
	}
	if result.err != nil || result.status >= 400 {
		return
	}
	if address, err := url.Parse(result.scene.Page); err != nil || address.Host != x.origin.Host {
		return
	}
	x.findFixedLists(result)
	x.noteNames(result)
	x.outcomes = append(x.outcomes, result)
	if len(x.outcomes) == 1 {
		x.App = x.App || x.MaybeApp && slices.ContainsFunc(result.scene.Exchanges, func(e domain.Exchange) bool { return domain.IsJSON(e.Media) })
		// From now on the browser has the login, and may renew it. Only each tab's own part must be given again.
		x.login = domain.Login{Storage: maps.Clone(x.login.Storage)}
		maps.DeleteFunc(x.login.Storage, func(key, _ string) bool { return !strings.HasPrefix(key, "session:") })
	}
	for _, path := range result.posts {
		if !x.posts[path] {
			x.posts[path] = true
			x.retryBlocked(path)
		}
	}
	x.expand(result)
}

// retryBlocked loads again the pages whose own POST has since proved to be a read.
func (x *explorer) retryBlocked(path string) {
	for _, earlier := range x.outcomes {
		if len(earlier.probe.moves) == 0 && slices.ContainsFunc(earlier.scene.Exchanges, func(e domain.Exchange) bool {
			return e.Blocked && pathOf(e.URL) == path
		}) {
			again := earlier.probe
			again.kind += " again"
			x.push(again)
		}
	}
}

func (x *explorer) push(p probe) {
	if len(p.moves) <= maxSteps {
		x.queue = append(x.queue, p)
	}
}

func (s state) then(m move) state {
	s.moves, s.depth = append(slices.Clone(s.moves), m), s.depth+1
	if isRecord(m.control) {
		s.record = m.control.Cells
	}
	return s
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Path
}

func describeMoves(moves []move) string {
	names := make([]string, len(moves))
	for i, m := range moves {
		names[i] = strings.TrimSpace(m.control.String() + " " + string(m.by))
	}
	return strings.Join(names, ", ")
}
