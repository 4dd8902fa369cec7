// Package browser drives Chrome, Chromium or Edge through rod. It keeps one
// browser with a few pages, and lets no write leave it unless a visit says so.
package browser

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"mcpgen/templates/domain"
)

const (
	// maxPages bounds the pages in use at once, and those kept for reuse.
	maxPages = 4
	// maxVisits is how many visits one run of the browser serves. Its own processes
	// grow with every page, whatever is closed.
	maxVisits = 250
	// idleAfter is how long an unused browser stays open.
	idleAfter = 2 * time.Minute
)

// Browser is a domain.Browser. It starts on first need, closes when idle, and
// starts again after a crash.
type Browser struct {
	settings domain.Settings
	idle     time.Duration
	// slots holds one token for each page in use.
	slots chan struct{}

	mu      sync.Mutex
	running *instance
	visits  int
	timer   *time.Timer
	closed  bool
}

// New makes a Browser, and starts nothing.
func New(settings domain.Settings) *Browser {
	return &Browser{settings: settings, idle: idleAfter, slots: make(chan struct{}, maxPages)}
}

// Attach is the domain.Adapter that provides Ports.Browser.
func Attach(_ *domain.Service, settings domain.Settings, ports *domain.Ports) error {
	browser := New(settings)
	ports.Browser = browser
	ports.Closers = append(ports.Closers, browser)
	return nil
}

// Visit implements domain.Browser.
func (b *Browser) Visit(ctx context.Context, visit domain.Visit) (domain.Snapshot, error) {
	page, err := b.Open(ctx, visit)
	if err != nil {
		return domain.Snapshot{}, err
	}
	defer page.Close()
	if len(visit.Steps) > 0 {
		page.DeclineConsent(ctx)
	}
	for _, step := range visit.Steps {
		if err := page.Do(ctx, step, visit.Args); err != nil {
			return domain.Snapshot{}, err
		}
	}
	return page.Snapshot(ctx)
}

// Open loads the visit's URL and waits until the page is ready. It does not do
// the visit's steps. The caller closes the page.
func (b *Browser) Open(ctx context.Context, visit domain.Visit) (*Page, error) {
	page, err := b.open(ctx, visit)
	if errors.Is(err, errGone) {
		// Loading sends no write, so it is safe to try again on a new browser.
		page, err = b.open(ctx, visit)
	}
	if err != nil {
		return nil, failure(err)
	}
	return page, nil
}

func (b *Browser) open(ctx context.Context, visit domain.Visit) (*Page, error) {
	select {
	case b.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if visit.Allow == nil { // an explorer relies on what the browser has kept
		b.wear()
	}
	running, err := b.instance(ctx)
	if err != nil {
		b.release()
		return nil, err
	}
	// A change of fragment alone would not load the page again.
	tab, err := running.take(ctx, visit.Tenant, !visit.Write && visit.Allow == nil && !strings.Contains(visit.URL, "#"))
	if err != nil {
		b.release()
		return nil, err
	}
	page := newPage(b, tab, visit)
	if err := page.load(ctx); err != nil {
		page.Close()
		return nil, err
	}
	return page, nil
}

// wear counts a visit, and ends a browser that has served enough once no other page is in use.
func (b *Browser) wear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.visits++; b.visits > maxVisits && len(b.slots) == 1 {
		b.stop()
		b.visits = 1
	}
}

// instance gives the running browser, starting one if need be.
func (b *Browser) instance(ctx context.Context) (*instance, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, domain.Errorf(domain.BrowserUnavailable, "the server is shutting down")
	}
	if b.running != nil && b.running.alive.Err() == nil {
		return b.running, nil
	}
	b.stop()
	var err error
	b.running, err = start(ctx, b.settings)
	return b.running, err
}

// release frees a slot, and starts the wait after which an unused browser closes.
func (b *Browser) release() {
	<-b.slots
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.timer != nil {
		b.timer.Stop()
	}
	b.timer = time.AfterFunc(b.idle, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if len(b.slots) == 0 {
			b.stop()
		}
	})
}

func (b *Browser) stop() {
	if b.running != nil {
		b.running.close()
		b.running = nil
	}
}

// Close ends the browser, and waits until it has gone.
func (b *Browser) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.stop()
	return nil
}
