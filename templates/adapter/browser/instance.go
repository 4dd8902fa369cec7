package browser

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// instance is one run of the browser.
type instance struct {
	settings  domain.Settings
	link      link
	client    *cdp.Client
	transport *http.Transport
	userAgent string
	// alive ends when the browser does.
	alive context.Context

	// caughtUp can be received from only between events.
	caughtUp chan struct{}
	// handedOver is set once a person has the window. What they do is their own.
	handedOver atomic.Bool

	// creating keeps two visits from making a context for the same tenant.
	creating sync.Mutex

	mu      sync.Mutex
	tenants map[string]*tenant
	spare   []*tab
	// tabs finds a tab by its own session, or by that of a frame or worker in it.
	tabs map[proto.TargetSessionID]*tab
	// frames finds the tab that a request comes from.
	frames map[proto.PageFrameID]*tab
	// foreign holds the targets of a remote browser's other users.
	foreign map[proto.PageFrameID]bool
	// polls holds the addresses that have been seen to hang, as long polls do.
	polls map[string]bool
}

func start(ctx context.Context, settings domain.Settings) (*instance, error) {
	transport, err := upstream.Transport(settings.Network)
	if err != nil {
		return nil, err
	}
	link, err := connect(ctx, settings)
	if err != nil {
		return nil, err
	}
	alive, died := context.WithCancel(context.Background())
	in := &instance{
		settings: settings, link: link, client: cdp.New().Start(link), transport: transport, alive: alive,
		tenants: map[string]*tenant{}, tabs: map[proto.TargetSessionID]*tab{}, polls: map[string]bool{},
		caughtUp: make(chan struct{}), frames: map[proto.PageFrameID]*tab{}, foreign: map[proto.PageFrameID]bool{},
	}
	go func() {
		defer died()
		for {
			select {
			case event, open := <-in.client.Event():
				if !open {
					return
				}
				in.dispatch(event)
			case in.caughtUp <- struct{}{}:
			}
		}
	}()

	root := in.session(ctx, "")
	version, err := proto.BrowserGetVersion{}.Call(root)
	if err == nil {
		in.userAgent = version.UserAgent + " " + upstream.UserAgent
		// On the browser, unlike on a page, this also catches popups and workers.
		err = root.send(proto.FetchEnable{HandleAuthRequests: true}, holdNewTargets)
	}
	if err != nil {
		in.close()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		fix := "set MCPGEN_BROWSER to a working Chrome, Chromium or Edge"
		if settings.ShowBrowser {
			fix = "a visible browser needs a display; with one, " + fix
		}
		return nil, domain.Errorf(domain.BrowserUnavailable, "the browser stopped as it started; %s", fix)
	}
	return in, nil
}

func (in *instance) close() {
	_ = in.link.Close() // nothing can be done about a profile that will not go
	in.transport.CloseIdleConnections()
}

// dispatch handles one event. Replies arrive on the same goroutine, so whatever
// calls the browser must do so on another.
func (in *instance) dispatch(event *cdp.Event) {
	if on(event, func(e *proto.FetchRequestPaused) { in.screen(e) }) ||
		on(event, func(e *proto.TargetAttachedToTarget) { in.attached(proto.TargetSessionID(event.SessionID), e) }) ||
		on(event, in.detached) || on(event, in.challenged) {
		return
	}
	in.mu.Lock()
	tab := in.tabs[proto.TargetSessionID(event.SessionID)]
	in.mu.Unlock()
	if tab != nil {
		tab.dispatch(event)
	}
}

// on calls handle if the event is of its type, and reports whether it was.
func on[E proto.Event](event *cdp.Event, handle func(*E)) bool {
	var decoded E
	if event.Method != decoded.ProtoEvent() {
		return false
	}
	// A field whose type a newer browser has changed must not lose the event.
	_ = json.Unmarshal(event.Params, &decoded)
	handle(&decoded)
	return true
}

// session is a proto.Client for the browser or one of its targets.
type session struct {
	in  *instance
	ctx context.Context
	id  proto.TargetSessionID
	// alive ends when the target does.
	alive context.Context
}

func (in *instance) session(ctx context.Context, id proto.TargetSessionID) session {
	return session{in: in, ctx: ctx, id: id, alive: in.alive}
}

// Call implements proto.Client. It returns as soon as the target is gone.
func (s session) Call(_ context.Context, _, method string, params any) ([]byte, error) {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	defer context.AfterFunc(s.alive, cancel)()
	reply, err := s.in.client.Call(ctx, string(s.id), method, params)
	select {
	case <-s.in.caughtUp: // the events that came before the reply have been handled
	case <-ctx.Done():
	}
	_, refused := errors.AsType[*cdp.Error](err)
	switch {
	case err == nil || refused && s.alive.Err() == nil:
		return reply, err
	case s.ctx.Err() != nil:
		return nil, s.ctx.Err()
	}
	return nil, errGone
}

// send makes calls whose replies do not matter, and stops at the first failure.
func (s session) send(requests ...proto.Request) error {
	for _, request := range requests {
		if _, err := s.Call(s.ctx, "", request.ProtoReq(), request); err != nil {
			return err
		}
	}
	return nil
}
