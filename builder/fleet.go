package builder

import (
	"context"
	"net/http"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"mcpgen/builder/store"
	"mcpgen/templates/adapter/mcp"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

const (
	// idleTime is how long the tools of a server that nobody calls stay in memory,
	// and sessionTime how long its sessions do.
	idleTime, sessionTime = 15 * time.Minute, 7 * 24 * time.Hour
	// idleBudget bounds the servers kept loaded while nobody calls them. Each
	// counts as its tools and serverWeight more.
	idleBudget, serverWeight = 5000, 10
	// quietTime is how soon after heavy work its memory goes back to the system.
	quietTime = 2 * time.Second
)

// fleet holds the hosted servers that this process has served. The database
// alone says which revision is current, so replicas need not tell each other.
type fleet struct {
	start   func(context.Context, store.Server) (*app.App, error)
	options mcp.Options
	// blank stands in for the app of a server that is not loaded.
	blank *app.App
	tidy  *time.Timer
	// closing waits for replaced apps to close.
	closing sync.WaitGroup

	mu    sync.Mutex
	slots map[slotKey]*slot
}

type slotKey struct{ owner, id string }

// slot is one server's place. Its handler, and so its clients' sessions, outlive
// each revision's app.
type slot struct {
	// loading is held while an app starts. The fleet's lock guards the rest.
	loading sync.Mutex

	handler *mcp.HTTP
	// app is nil, and revision 0, while the server is not loaded.
	app      *app.App
	revision int64
	weight   int
	// replaced apps close once no request is running.
	replaced []*app.App
	requests int
	lastUsed time.Time
	removed  bool
}

func newFleet(start func(context.Context, store.Server) (*app.App, error), options mcp.Options) (*fleet, error) {
	blank, err := app.New(&domain.Service{Name: "unloaded"}, domain.DefaultSettings())
	if err != nil {
		return nil, err
	}
	f := &fleet{start: start, options: options, blank: blank, slots: map[slotKey]*slot{}}
	f.tidy = time.AfterFunc(idleTime, f.sweep)
	return f, nil
}

// serve answers a request with a revision that is at least as new as server's.
// If it fails, it has written nothing.
func (f *fleet) serve(w http.ResponseWriter, r *http.Request, server store.Server) error {
	s := f.enter(slotKey{server.Owner, server.ID})
	leave := sync.OnceFunc(func() { f.leave(s) })
	defer leave()
	handler, err := f.load(r.Context(), s, server)
	if err != nil {
		return err
	}
	if r.Method == http.MethodGet {
		leave() // a stream can stay open for days, and uses no tools
	}
	handler.ServeHTTP(w, r)
	return nil
}

func (f *fleet) enter(key slotKey) *slot {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.slots[key] == nil {
		f.slots[key] = &slot{}
	}
	f.slots[key].requests++
	return f.slots[key]
}

func (f *fleet) leave(s *slot) {
	f.mu.Lock()
	defer f.mu.Unlock()
	s.requests--
	s.lastUsed = time.Now()
	f.settle(s)
}

func (f *fleet) load(ctx context.Context, s *slot, server store.Server) (*mcp.HTTP, error) {
	s.loading.Lock()
	defer s.loading.Unlock()
	f.mu.Lock()
	handler, current := s.handler, s.revision >= server.Revision
	f.mu.Unlock()
	if current {
		return handler, nil
	}
	started, err := f.start(ctx, server)
	if err != nil {
		return nil, err
	}
	if handler == nil {
		handler = mcp.Handler(started, f.options)
	} else {
		handler.Swap(started)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	s.setAside()
	s.handler, s.app, s.revision, s.weight = handler, started, server.Revision, server.ToolCount+serverWeight
	f.trim()
	f.worked()
	return handler, nil
}

func (s *slot) setAside() {
	if s.app != nil {
		s.replaced = append(s.replaced, s.app)
	}
	s.app, s.revision, s.weight = nil, 0, 0
}

// settle closes what a slot no longer needs, as far as running requests allow.
// The lock must be held.
func (f *fleet) settle(s *slot) {
	if s.removed && s.handler != nil {
		s.handler.Close()
	}
	if s.requests > 0 {
		return
	}
	if s.removed {
		s.setAside()
	}
	for _, old := range s.replaced {
		f.closing.Go(func() { _ = old.Close() }) // a browser is slow to quit
	}
	s.replaced = nil
}

// remove ends a server's streams now, and lets its running calls finish. The
// lock must be held.
func (f *fleet) remove(key slotKey) {
	if s := f.slots[key]; s != nil {
		delete(f.slots, key)
		s.removed = true
		f.settle(s)
	}
}

// forget removes a server that no longer exists.
func (f *fleet) forget(owner, id string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.remove(slotKey{owner, id})
}

// trim unloads the idle servers that are too old or too many. The lock must be held.
func (f *fleet) trim() {
	var idle []*slot
	for key, s := range f.slots {
		switch {
		case s.requests > 0:
		case time.Since(s.lastUsed) > sessionTime:
			f.remove(key)
		case s.app != nil:
			idle = append(idle, s)
		}
	}
	slices.SortFunc(idle, func(a, b *slot) int { return b.lastUsed.Compare(a.lastUsed) })
	newer := 0
	for _, s := range idle {
		keep := newer <= idleBudget && time.Since(s.lastUsed) < idleTime
		if newer += s.weight; !keep {
			s.handler.Swap(f.blank)
			s.setAside()
			f.settle(s)
		}
	}
}

// worked puts off the next sweep until things are quiet.
func (f *fleet) worked() { f.tidy.Reset(quietTime) }

func (f *fleet) sweep() {
	f.mu.Lock()
	f.trim()
	if len(f.slots) > 0 {
		f.tidy.Reset(idleTime)
	}
	f.mu.Unlock()
	debug.FreeOSMemory()
}

// stop removes every server.
func (f *fleet) stop() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.tidy.Stop()
	for key := range f.slots {
		f.remove(key)
	}
}

func (f *fleet) close() {
	f.stop()
	f.closing.Wait()
}
