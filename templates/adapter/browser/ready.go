package browser

import (
	"context"
	"encoding/base64"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"mcpgen/templates/domain"
)

const (
	// pollAfter is how long a request may hang, on a page that shows content and
	// no sign of loading, before it is taken for a long poll.
	pollAfter = 8 * time.Second
	// knownPollAfter is the same for an address that has hung before. If it was only
	// slow, it can still end in time and be waited for again.
	knownPollAfter = 500 * time.Millisecond
	// pollPause is the least time between two rounds of polling.
	pollPause = 400 * time.Millisecond
	// restlessAfter is how long a page that never stops changing is waited for.
	restlessAfter = 3 * time.Second
	// restlessLooks is how often it is looked at first, so that a busy machine does not cut the wait short.
	restlessLooks = 12
	// maxExchanges bounds the record of a page that keeps asking.
	maxExchanges = 2000
)

// pollAddress matches addresses that say that they wait for news.
var pollAddress = regexp.MustCompile(`(?i)long-?poll|/(poll|polling|comet|subscribe|sse|hub)\b|transport=polling|[?&](watch|wait)=|/events?\?.*since=`)

// network is what a page has asked for.
type network struct {
	pending   map[proto.NetworkRequestID]flight
	exchanges []*domain.Exchange
	byID      map[proto.NetworkRequestID]*domain.Exchange
	// asks counts the current step's requests by address, to tell polling.
	asks    map[string]int
	askedAt map[string]time.Time
	// events counts requests and dialogs.
	events     int
	navigating bool
	// stirred wakes whoever waits for the requests to end.
	stirred chan struct{}
	status  int
	// scripts are the requests for scripts, and scriptBytes their length so far.
	scripts     map[proto.NetworkRequestID]bool
	scriptBytes int
}

// flight is a request that the page is waiting for.
type flight struct {
	address string
	since   time.Time
	// vital marks what can never be a long poll.
	vital bool
}

func newNetwork() network {
	return network{
		pending: map[proto.NetworkRequestID]flight{}, asks: map[string]int{}, askedAt: map[string]time.Time{}, scripts: map[proto.NetworkRequestID]bool{},
		stirred: make(chan struct{}, 1), byID: map[proto.NetworkRequestID]*domain.Exchange{},
	}
}

func (n *network) stir() {
	select {
	case n.stirred <- struct{}{}:
	default:
	}
}

func (n *network) record(id proto.NetworkRequestID, request domain.Exchange) {
	n.events++
	if len(n.exchanges) < maxExchanges {
		n.exchanges = append(n.exchanges, &request)
		n.byID[id] = &request
	}
}

// Traffic gives the page's requests so far, oldest first, without its assets.
func (p *Page) Traffic() []domain.Exchange {
	p.mu.Lock()
	defer p.mu.Unlock()
	traffic := make([]domain.Exchange, len(p.exchanges))
	for i, exchange := range p.exchanges {
		traffic[i] = *exchange
	}
	return traffic
}

// ScriptBytes gives the length of the scripts that the page has loaded.
func (p *Page) ScriptBytes() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.scriptBytes
}

// observe follows the page's requests and navigations.
func (p *Page) observe(event *cdp.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.stir()
	top := proto.PageFrameID(p.tab.target)
	on(event, p.requested)
	on(event, func(e *proto.NetworkResponseReceived) {
		if e.Type == proto.NetworkResourceTypeDocument && e.FrameID == top {
			p.status = e.Response.Status
		}
		if exchange := p.byID[e.RequestID]; exchange != nil {
			exchange.Status, exchange.Media = e.Response.Status, e.Response.MIMEType
		}
		if answered, ok := p.pending[e.RequestID]; ok && time.Since(answered.since) < pollAfter {
			p.tab.in.answers(answered.address)
		}
		// A stream never ends, and nor does a reply that the page does not read.
		// Another origin's frame finishes loading in a session of its own.
		if e.Response.MIMEType == "text/event-stream" || e.Type == proto.NetworkResourceTypeDocument && e.FrameID != top {
			delete(p.pending, e.RequestID)
		} else if waiting, ok := p.pending[e.RequestID]; ok && e.Type == proto.NetworkResourceTypeFetch {
			waiting.vital, waiting.since = false, time.Now().Add(time.Second-pollAfter)
			waiting.address = ""
			p.pending[e.RequestID] = waiting
		}
	})
	on(event, func(e *proto.NetworkDataReceived) {
		if p.scripts[e.RequestID] {
			p.scriptBytes += e.DataLength
		}
	})
	on(event, func(e *proto.NetworkLoadingFinished) {
		if exchange := p.byID[e.RequestID]; exchange != nil && p.visit.Record && !exchange.Document {
			p.pending[e.RequestID] = flight{vital: true}
			go p.keepReply(e.RequestID, exchange) // it vanishes with the next navigation
		} else {
			delete(p.pending, e.RequestID)
		}
	})
	on(event, func(e *proto.NetworkLoadingFailed) { delete(p.pending, e.RequestID) })
	on(event, func(e *proto.PageFrameRequestedNavigation) {
		p.navigating = p.navigating || e.FrameID == top && e.Disposition == proto.PageClientNavigationDispositionCurrentTab && strings.HasPrefix(e.URL, "http")
	})
	on(event, func(e *proto.PageFrameStoppedLoading) { p.navigating = p.navigating && e.FrameID != top })
	on(event, func(e *proto.PageNavigatedWithinDocument) { p.navigating = p.navigating && e.FrameID != top })
	on(event, func(e *proto.PageFrameNavigated) {
		if e.Frame.ID == top {
			p.navigating = false
			clear(p.pending) // the old document's requests end without a word
		}
	})
}

func (p *Page) requested(e *proto.NetworkRequestWillBeSent) {
	if redirected := p.byID[e.RequestID]; redirected != nil && e.RedirectResponse != nil && redirected.URL == e.RedirectResponse.URL {
		redirected.Status = e.RedirectResponse.Status
	}
	address, _, _ := strings.Cut(e.Request.URL, "?")
	switch e.Type {
	case proto.NetworkResourceTypeDocument:
		p.pending[e.RequestID] = flight{address, time.Now(), e.FrameID == proto.PageFrameID(p.tab.target)}
	case proto.NetworkResourceTypeScript, proto.NetworkResourceTypeStylesheet:
		p.scripts[e.RequestID] = e.Type == proto.NetworkResourceTypeScript
		if e.LoaderID != "" { // a worker's script ends in the worker's session
			p.pending[e.RequestID] = flight{address, time.Now(), false}
		}
	case proto.NetworkResourceTypeXHR, proto.NetworkResourceTypeFetch:
		if !p.polls(e.Request, address) {
			p.events++
			p.pending[e.RequestID] = flight{address, time.Now(), p.write && e.Request.Method != "GET"}
		}
	}
}

// polls reports whether a request is one that the page keeps repeating. Its query may
// count up, so coming back to an address after a pause is a repeat too.
func (n *network) polls(request *proto.NetworkRequest, address string) bool {
	whole := request.URL + request.PostData
	n.asks[whole]++
	if time.Since(n.askedAt[address]) > pollPause {
		n.asks[request.Method+address]++
	}
	n.askedAt[address] = time.Now()
	return n.asks[whole] > 2 || n.asks[request.Method+address] > 3 || pollAddress.MatchString(request.URL)
}

func (p *Page) keepReply(id proto.NetworkRequestID, exchange *domain.Exchange) {
	reply, err := proto.NetworkGetResponseBody{RequestID: id}.Call(p.tab.session(p.open))
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.stir()
	delete(p.pending, id)
	if err != nil {
		return
	}
	exchange.Reply = reply.Body
	if decoded, err := base64.StdEncoding.DecodeString(reply.Body); reply.Base64Encoded && err == nil {
		exchange.Reply = string(decoded)
	}
}

// waiting reports whether a request is still to be waited for. While the page
// says that it is loading, every request is.
func (p *Page) waiting(loading bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	in := p.tab.in
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, request := range p.pending {
		age := time.Since(request.since)
		switch {
		case request.vital || loading && age < 2*pollAfter:
			return true
		case age > pollAfter && request.address != "" && len(in.polls) < maxExchanges:
			if _, known := in.polls[request.address]; !known {
				in.polls[request.address] = true
			}
		case age <= knownPollAfter, age <= pollAfter && !in.polls[request.address]:
			return true
		}
	}
	return p.navigating
}

// answers notes that an address has answered in good time, and so is no long poll.
func (in *instance) answers(address string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.polls[address] {
		in.polls[address] = false
	}
}

// activity counts the requests and dialogs so far.
func (p *Page) activity() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.events
}

// calm is what the page script says of its document.
type calm struct {
	// Still means that no element has just been added and no short timer is due.
	Still bool
	// Loading means that the page is empty, or shows a sign of loading.
	Loading bool
}

// settle waits until the page is ready: no request that matters is in flight,
// no short timer is due, and the document has stopped growing.
func (p *Page) settle(ctx context.Context) error {
	quietSince := time.Now()
	for failures, looks := 0, 0; ; {
		if p.waiting(false) {
			select {
			case <-p.stirred:
			case <-time.After(50 * time.Millisecond):
			case <-p.open.Done():
				return errGone
			case <-ctx.Done():
				return ctx.Err()
			}
			quietSince = time.Now()
			continue
		}
		before := p.activity()
		state, err := call[calm](ctx, p, "calm", 0)
		if err != nil {
			// A navigation takes the document away from under the call.
			if failures++; errors.Is(err, errGone) || ctx.Err() != nil || failures > 50 {
				return err
			}
			time.Sleep(10 * time.Millisecond)
			continue
		}
		switch {
		case p.waiting(state.Loading):
			quietSince = time.Now()
		case state.Still && !state.Loading && p.activity() == before, time.Since(quietSince) > restlessAfter && looks > restlessLooks:
			return nil
		}
		looks++
	}
}
