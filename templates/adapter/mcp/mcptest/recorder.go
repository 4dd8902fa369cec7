package mcptest

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"mcpgen/templates/domain"
)

// Recorder is an adapter that notes each call and does nothing else.
type Recorder struct {
	mu    sync.Mutex
	calls []domain.Call
}

// Attach makes the recorder the runner of every route.
func (r *Recorder) Attach(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
	ports.API, ports.Web = r, r
	return nil
}

// Run notes a call, and answers with an empty object.
func (r *Recorder) Run(_ context.Context, call domain.Call) (domain.Reply, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, call)
	return domain.Reply{Data: "{}"}, nil
}

// Take gives the calls since the last Take.
func (r *Recorder) Take() []domain.Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	calls := r.calls
	r.calls = nil
	return calls
}

// replaceFuncs gives the tools with the recorder in place of each Go function,
// which could do anything if it ran.
func (r *Recorder) replaceFuncs(tools []domain.Tool) []domain.Tool {
	tools = slices.Clone(tools)
	for i := range tools {
		if tools[i].Func == nil {
			continue
		}
		tools[i].Func = func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			call := domain.Call{Tool: &tools[i], Route: &domain.Route{}}
			if err := json.Unmarshal(arguments, &call.Args); err != nil {
				return nil, err
			}
			reply, err := r.Run(ctx, call)
			return json.RawMessage(reply.Data), err
		}
	}
	return tools
}
