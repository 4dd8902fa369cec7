package browser

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// maxUses is how many visits a tab serves. Replacing it returns whatever its
// renderer has leaked.
const maxUses = 100

// tenant is one caller's own cookies, storage and cache, all in memory.
type tenant struct {
	name    string
	context proto.BrowserBrowserContextID
	tabs    int
}

// tab is a browser tab, which serves one visit at a time.
type tab struct {
	in     *instance
	tenant *tenant
	target proto.TargetTargetID
	id     proto.TargetSessionID
	alive  context.Context
	died   context.CancelFunc
	uses   int
	// blank is closed once the last visit's page has been left.
	blank   chan struct{}
	leaving *time.Timer
	used    bool
	current atomic.Pointer[Page]
}

// page gives the visit that the tab serves, or nil.
func (t *tab) page() *Page { return t.current.Load() }

func (t *tab) session(ctx context.Context) session {
	return session{in: t.in, ctx: ctx, id: t.id, alive: t.alive}
}

// take gives a spare tab of the tenant, or a new one. For a plain visit, the tab
// may still show the last page.
func (in *instance) take(ctx context.Context, name string, plain bool) (*tab, error) {
	in.mu.Lock()
	var spare *tab
	if i := slices.IndexFunc(in.spare, func(t *tab) bool { return t.tenant.name == name }); i >= 0 {
		spare = in.spare[i]
		in.spare = slices.Delete(in.spare, i, i+1)
	}
	in.mu.Unlock()
	if spare != nil {
		if spare.used || !spare.leaving.Stop() {
			<-spare.blank
		} else if !plain {
			spare.leaving.Reset(0)
			<-spare.blank
		}
		if spare.alive.Err() == nil && spare.uses < maxUses {
			return spare, nil
		}
		defer spare.close() // after its successor exists, so that the tenant's cookies stay
	}
	t := &tab{in: in}
	t.alive, t.died = context.WithCancel(in.alive)
	if err := t.create(ctx, name); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// join counts a new tab in to its tenant, whose context it makes if need be.
func (t *tab) join(root session, name string) error {
	in := t.in
	in.creating.Lock()
	defer in.creating.Unlock()
	if in.tenants[name] == nil {
		made, err := proto.TargetCreateBrowserContext{DisposeOnDetach: true}.Call(root)
		if err != nil {
			return err
		}
		in.mu.Lock()
		in.tenants[name] = &tenant{name: name, context: made.BrowserContextID}
		in.mu.Unlock()
	}
	t.tenant = in.tenants[name]
	t.tenant.tabs++
	return root.send(proto.BrowserSetDownloadBehavior{Behavior: "deny", BrowserContextID: t.tenant.context})
}

func (t *tab) create(ctx context.Context, name string) error {
	root := t.in.session(ctx, "")
	if err := t.join(root, name); err != nil {
		return err
	}
	// Only the front tab of a window is drawn, and animations in the others stall.
	made, err := proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: t.tenant.context, NewWindow: true}.Call(root)
	if err != nil {
		return err
	}
	t.target = made.TargetID
	attached, err := proto.TargetAttachToTarget{TargetID: t.target, Flatten: true}.Call(root)
	if err != nil {
		return err
	}
	t.id = attached.SessionID
	t.in.mu.Lock()
	t.in.tabs[t.id], t.in.frames[proto.PageFrameID(t.target)] = t, t
	t.in.mu.Unlock()

	setUp := []proto.Request{
		proto.PageEnable{}, proto.NetworkEnable{}, proto.InspectorEnable{}, holdNewTargets,
		proto.NetworkSetBypassServiceWorker{Bypass: true},
		proto.NetworkSetUserAgentOverride{UserAgent: t.in.userAgent},
		// Without focus, a click in a tab that is not in front never returns.
		proto.EmulationSetFocusEmulationEnabled{Enabled: true},
		proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: socketGuard + pageScript},
	}
	if !t.in.settings.ShowBrowser {
		// Wide enough that sites show their menus and all their columns.
		setUp = append(setUp, proto.EmulationSetDeviceMetricsOverride{Width: 1440, Height: 900, DeviceScaleFactor: 1})
	}
	if t.in.handedOver.Load() {
		// A person signs in as in any browser: with sockets, and with nothing that a provider might distrust.
		setUp = []proto.Request{proto.PageEnable{}, proto.NetworkEnable{}, proto.PageAddScriptToEvaluateOnNewDocument{Source: pageScript}}
	}
	return t.session(ctx).send(setUp...)
}

// putBack keeps the tab for the tenant's next visit. Its page is left, so that
// the site's scripts do not run on: at once if it was used, and otherwise unless
// another visit replaces it first.
func (t *tab) putBack(used bool) {
	t.current.Store(nil)
	t.uses++
	blank := make(chan struct{})
	t.blank, t.used = blank, used
	t.leaving = time.AfterFunc(map[bool]time.Duration{false: 200 * time.Millisecond}[used], func() {
		defer close(blank)
		ctx, cancel := context.WithTimeout(t.alive, 5*time.Second)
		defer cancel()
		if t.session(ctx).send(proto.PageNavigate{URL: "about:blank"}) != nil {
			t.died()
		}
	})
	t.in.mu.Lock()
	defer t.in.mu.Unlock()
	if t.in.spare = append(t.in.spare, t); len(t.in.spare) > maxPages {
		go t.in.spare[0].close()
		t.in.spare = slices.Delete(t.in.spare, 0, 1)
	}
}

// close ends the tab, and its tenant's context with the last one.
func (t *tab) close() {
	in := t.in
	t.died()
	ctx, cancel := context.WithTimeout(in.alive, 5*time.Second)
	defer cancel()
	// A failure means that what was to be closed has already gone.
	_ = in.session(ctx, "").send(proto.TargetCloseTarget{TargetID: t.target})

	in.creating.Lock()
	defer in.creating.Unlock()
	in.mu.Lock()
	maps.DeleteFunc(in.frames, func(_ proto.PageFrameID, owner *tab) bool { return owner == t })
	maps.DeleteFunc(in.tabs, func(_ proto.TargetSessionID, owner *tab) bool { return owner == t })
	last := t.tenant != nil && t.tenant.tabs == 1
	if last {
		delete(in.tenants, t.tenant.name)
	} else if t.tenant != nil {
		t.tenant.tabs--
	}
	in.mu.Unlock()
	if last {
		_ = in.session(ctx, "").send(proto.TargetDisposeBrowserContext{BrowserContextID: t.tenant.context})
	}
}

func (t *tab) dispatch(event *cdp.Event) {
	page := t.page()
	on(event, func(e *proto.PageFrameAttached) {
		t.in.mu.Lock()
		defer t.in.mu.Unlock()
		t.in.frames[e.FrameID] = t
	})
	if event.SessionID == string(t.id) {
		on(event, func(*proto.InspectorTargetCrashed) { t.died() })
	}
	on(event, func(e *proto.PageJavascriptDialogOpening) {
		if t.in.handedOver.Load() {
			return
		}
		answer := proto.PageHandleJavaScriptDialog{Accept: true, PromptText: e.DefaultPrompt}
		if page != nil {
			page.asked(e)
		}
		go func() { _ = t.in.session(t.alive, proto.TargetSessionID(event.SessionID)).send(answer) }()
	})
	if page != nil {
		page.observe(event)
	}
}
