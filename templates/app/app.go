// Package app is the path of one call: validate, limit, approve, run, filter
// and compact. It knows nothing of MCP, HTTP or browsers.
package app

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"mcpgen/templates/app/seal"
	"mcpgen/templates/app/search"
	"mcpgen/templates/domain"
)

// App is a running service. It is safe for concurrent use. Whatever a tool
// needs is prepared at its first call, so that a large service starts at once.
type App struct {
	service  *domain.Service
	settings domain.Settings
	ports    domain.Ports

	listed []domain.Tool
	// builtins are the tools that the runtime itself provides.
	builtins []builtin
	byName   func() map[string]*domain.Tool
	ranker   func() *search.Index
	// schemas holds a *validate.Schema for each *domain.Tool that has been called.
	schemas sync.Map
	sealer  func() *seal.Sealer
	limiter *limiter
	waiting *queue
}

// New checks a service against its settings and attaches the adapters, in order.
func New(service *domain.Service, settings domain.Settings, adapters ...domain.Adapter) (*App, error) {
	service, settings, err := resolve(service, settings)
	if err != nil {
		return nil, err
	}
	a := &App{service: service, settings: settings, limiter: newLimiter(settings.RateLimit), waiting: newQueue(settings.Pending)}
	a.byName = sync.OnceValue(a.index)
	a.ranker = sync.OnceValue(func() *search.Index { return search.New(service.Tools) })
	a.sealer = sync.OnceValue(a.newSealer)
	for _, attach := range adapters {
		if err := attach(service, settings, &a.ports); err != nil {
			return nil, errors.Join(err, a.Close())
		}
	}
	if err := a.list(); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// List gives the tools that a client sees. The caller must not change them.
func (a *App) List() []domain.Tool { return a.listed }

// Tool finds a tool, listed or not, or returns nil.
func (a *App) Tool(name string) *domain.Tool {
	if own := a.builtin(name); own != nil {
		return &own.tool
	}
	return a.byName()[name]
}

// Service gives the service as the settings changed it.
func (a *App) Service() *domain.Service { return a.service }

// Settings gives the settings, with defaults filled in.
func (a *App) Settings() domain.Settings { return a.settings }

// Access gives the port that identifies callers, or nil.
func (a *App) Access() domain.Access { return a.ports.Access }

// Close releases what the adapters hold.
func (a *App) Close() error {
	var failures []error
	for _, closer := range slices.Backward(a.ports.Closers) {
		failures = append(failures, closer.Close())
	}
	return errors.Join(failures...)
}

func (a *App) index() map[string]*domain.Tool {
	byName := make(map[string]*domain.Tool, len(a.service.Tools))
	for i := range a.service.Tools {
		byName[a.service.Tools[i].Name] = &a.service.Tools[i]
	}
	return byName
}

// directTools is the most tools that the automatic surface lists one by one.
const directTools = 40

func (a *App) list() error {
	tools := a.service.Tools
	searched := a.service.Surface == domain.SurfaceSearch || a.service.Surface != domain.SurfaceDirect && len(tools) > directTools
	if searched {
		a.builtins = a.searchTools()
		for i := range tools {
			if tools[i].Pinned || tools[i].Func != nil {
				a.listed = append(a.listed, tools[i])
			}
		}
	} else {
		a.listed = slices.Clip(tools)
	}
	if a.service.Approval == domain.ApprovalPending && a.ports.Approver == nil {
		a.builtins = append(a.builtins, a.approvalTools()...)
	}
	for _, own := range a.builtins {
		a.listed = append(a.listed, own.tool)
	}
	seen := make(map[string]bool, len(a.listed))
	for i := range a.listed {
		name := a.listed[i].Name
		if seen[name] {
			return fmt.Errorf("two tools are named %s; rename one", name)
		}
		seen[name] = true
	}
	return nil
}
