package builder

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"testing"

	"mcpgen/builder/store"
	"mcpgen/templates/adapter/mcp"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// tally counts the apps that are open.
type tally struct{ atomic.Int64 }

func (t *tally) Close() error {
	t.Add(-1)
	return nil
}

func TestFleetKeepsBusyAndRecentServers(t *testing.T) {
	var open tally
	f, err := newFleet(func(context.Context, store.Server) (*app.App, error) {
		open.Add(1)
		return app.New(&domain.Service{Name: "empty"}, domain.DefaultSettings(), func(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
			ports.Closers = []io.Closer{&open}
			return nil
		})
	}, mcp.Options{})
	check(t, err)
	enter := func(id string, revision int64) *slot {
		s := f.enter(slotKey{id: id})
		_, err := f.load(t.Context(), s, store.Server{Revision: revision, Details: store.Details{ToolCount: idleBudget / 4}})
		check(t, err)
		return s
	}
	expect := func(when string, want int64) {
		t.Helper()
		f.sweep()
		f.closing.Wait()
		equal(t, "open apps "+when, open.Load(), want)
	}
	busy := enter("busy", 1)
	for i := range 20 {
		f.leave(enter(fmt.Sprint(i), 1))
	}
	expect("with four idle", 5)
	f.leave(enter("busy", 2))
	expect("while a call runs on an old revision", 6)
	f.leave(busy)
	expect("once it has finished", 4)
	f.close()
	equal(t, "open apps at the end", open.Load(), 0)
}
