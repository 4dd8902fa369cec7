package interact

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"mcpgen/apimode/traffic"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/domain"
)

const (
	// batch is how many probes are chosen together. They run at once, and their
	// results are taken in order, so that a run does not depend on timing.
	batch = 4
	// probeTimeout bounds one probe, from loading its page to its last step.
	probeTimeout = 30 * time.Second
	// longestRun ends the exploring of a slow app, unless --max-pages asks for more.
	longestRun = 4 * time.Minute
	// maxSteps bounds how far from a URL a state may be.
	maxSteps = 5
)

// state is somewhere that a person can get to: a URL, and then some gestures.
type state struct {
	url   string
	moves []move
	// kind is the same for states that differ only in their data.
	kind string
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
	// twice makes a click a double click.
	twice bool
}

// probe is a state to reach, whose last move or else whose loading is watched.
type probe struct {
	state
	// via is the link that named the URL, and from the state that had it.
	via  *browser.Control
	from *state
	// before are the controls that were there before the last move.
	before []browser.Control
	// beforeHTML is the page as it was then.
	beforeHTML string
	cost       int
}

// outcome is what a probe saw.
type outcome struct {
	probe    probe
	scene    *traffic.Scene
	html     string
	controls []browser.Control
	status   int
	// sent is set if the last move tried to send on a socket.
	sent bool
	// posts are the paths to which a search box or pager sent a POST.
	posts []string
	took  time.Duration
	err   error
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
	posts    map[string]bool
	outcomes []outcome
	login    domain.Login
}

// run explores until nothing is left to try, and reports whether it got that far.
func (x *explorer) run(ctx context.Context, budget int) (bool, error) {
	started := time.Now()
	for done := 0; len(x.queue) > 0; {
		if done >= budget || x.Options.MaxPages == 0 && time.Since(started) > longestRun {
			return false, nil
		}
		slices.SortStableFunc(x.queue, func(a, b probe) int { return cmp.Compare(a.cost, b.cost) })
		var chosen []probe
		// The first probe goes alone: it brings the login into the browser.
		for len(x.queue) > 0 && len(chosen) < min(batch, done+1) {
			if next := x.queue[0]; !x.predictable(next) {
				chosen = append(chosen, next)
			}
			x.queue = x.queue[1:]
		}
		results := make([]outcome, len(chosen))
		var running sync.WaitGroup
		for i, next := range chosen {
			running.Go(func() {
				started := time.Now()
				results[i] = x.try(ctx, next)
				results[i].took = time.Since(started)
			})
		}
		running.Wait()
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if done == 0 && results[0].err != nil {
			return false, results[0].err
		}
		for _, result := range results {
			x.take(result)
		}
		done += len(chosen)
		if done/20 > (done-len(chosen))/20 || done == 1 {
			x.Progress(fmt.Sprintf("using the site's controls: %d tried, %d to go", done, len(x.queue)))
		}
	}
	return true, nil
}

// take notes an outcome, and queues what it makes possible.
func (x *explorer) take(result outcome) {
	p := result.probe
	if result.status >= 400 && p.via != nil && p.from != nil {
		// Some apps have routes that only their own links can reach.
		x.push(probe{state: p.from.then(move{kind: click, control: *p.via}), cost: p.cost})
		return
	}
	x.Settings.Log.Debug("probed", "url", p.url, "moves", describeMoves(p.moves), "took", result.took, "error", result.err)
	if n := len(p.moves); n > 0 {
		key := signature(p.moves[n-1].control)
		x.effects[key] = append(x.effects[key], effect(result))
	}
	if n := len(p.moves) - 1; n >= 0 && p.moves[n].kind == click && !p.moves[n].twice && isRecordLink(p.moves[n].control) && !p.moves[n].acts() &&
		(result.err != nil || !opensRecord(result)) {
		again := p
		again.moves = slices.Clone(p.moves)
		again.moves[n].twice = true
		x.push(again)
	}
	if result.err != nil || result.status >= 400 {
		return
	}
	if address, err := url.Parse(result.scene.Page); err != nil || address.Host != x.origin.Host {
		return
	}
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

// opensRecord reports whether a click brought anything new, as opposed to selecting its item.
func opensRecord(result outcome) bool {
	return len(appeared(result)) > 0 || slices.ContainsFunc(result.scene.Exchanges, func(e domain.Exchange) bool {
		return !e.Blocked && !slices.ContainsFunc(result.scene.Before, func(earlier domain.Exchange) bool { return pathOf(earlier.URL) == pathOf(e.URL) })
	})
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

// predictable reports whether a control has been used often enough to know what it does.
func (x *explorer) predictable(p probe) bool {
	if len(p.moves) == 0 {
		return false
	}
	last := p.moves[len(p.moves)-1]
	if last.twice {
		return false
	}
	effects := x.effects[signature(last.control)]
	if len(effects) > 0 && (last.kind == click || last.kind == choose) && !last.acts() && !opener.MatchString(label(last.control)) &&
		!isRecord(last.control) && (framing(last.control) || !strings.Contains(effects[0], "GET /") || last.control.Opens) {
		return true // it belongs to the frame, or only changes the display
	}
	return len(effects) >= 2 && effects[len(effects)-1] == effects[len(effects)-2] && last.kind != turn && last.kind != scroll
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
		names[i] = m.control.String()
	}
	return strings.Join(names, ", ")
}
