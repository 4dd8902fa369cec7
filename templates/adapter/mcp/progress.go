package mcp

import (
	"context"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpgen/templates/domain"
)

// withProgress lets a call report progress, if its client asked, until stop.
// The protocol wants rising numbers, and no report after a call has ended or
// been cancelled, which a Go function can outlive.
func (b *bridge) withProgress(ctx context.Context, asked *mcp.Meta) (_ context.Context, stop func()) {
	if asked == nil || asked.ProgressToken == nil {
		return ctx, func() {}
	}
	var (
		turn    sync.Mutex
		steps   int
		stopped bool
	)
	report := func(message string) {
		turn.Lock()
		defer turn.Unlock()
		if stopped || ctx.Err() != nil {
			return
		}
		steps++
		const method = string(mcp.MethodNotificationProgress)
		params := map[string]any{"progressToken": asked.ProgressToken, "progress": steps, "message": message}
		if stdio, ok := server.ClientSessionFromContext(ctx).(*session); ok {
			stdio.notify(method, params)
			return
		}
		_ = b.server.SendNotificationToClient(ctx, method, params) // lost progress is no reason to fail a call
	}
	return domain.WithProgress(ctx, report), func() {
		turn.Lock()
		defer turn.Unlock()
		stopped = true
	}
}
