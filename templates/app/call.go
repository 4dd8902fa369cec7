package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"mcpgen/templates/app/compact"
	"mcpgen/templates/app/jq"
	"mcpgen/templates/domain"
)

// call is one call on its way through the app.
type call struct {
	caller domain.Caller
	tool   *domain.Tool
	route  *domain.Route
	// args are the tool's own arguments, and object is the same in the caller's order.
	args   domain.Args
	object domain.JSON
	// limit is 0 where a list stops only at the size of a result.
	limit      int
	limitGiven bool
	jqSource   string
	filter     *jq.Filter
	at         position
	// approved is set once a write has passed the gate.
	approved bool
}

func (c *call) reads() bool { return c.tool.Risk == domain.Read }

// Call runs a tool, listed or not. Every failure is in the result.
func (a *App) Call(ctx context.Context, caller domain.Caller, name string, arguments json.RawMessage) domain.Result {
	if err := a.limiter.allow(caller); err != nil {
		return a.failure(caller, nil, err)
	}
	return a.dispatch(domain.WithCaller(ctx, caller), caller, name, domain.JSON(arguments))
}

func (a *App) dispatch(ctx context.Context, caller domain.Caller, name string, arguments domain.JSON) domain.Result {
	c := &call{caller: caller, tool: a.Tool(name)}
	if c.tool == nil {
		return a.failure(caller, nil, a.unknownTool(name))
	}
	start := time.Now()
	var result domain.Result
	err := a.shielded(c, func() (err error) {
		result, err = a.serve(ctx, c, arguments)
		return err
	})
	if err != nil {
		result = a.failure(caller, c.tool, err)
	}
	if !errors.Is(err, domain.ErrAsked) && a.builtin(name) == nil {
		a.log(ctx, c, result, time.Since(start))
	}
	return result
}

func (a *App) serve(ctx context.Context, c *call, arguments domain.JSON) (domain.Result, error) {
	if err := a.read(c, arguments); err != nil {
		return domain.Result{}, domain.AsError(fmt.Errorf("%s: %w", c.tool.Name, err), domain.ValidationError)
	}
	if own := a.builtin(c.tool.Name); own != nil {
		return own.run(ctx, c)
	}
	if err := a.prepare(c); err != nil {
		return domain.Result{}, err
	}
	if !c.reads() {
		if err := a.approve(ctx, c); err != nil {
			return domain.Result{}, err
		}
		c.approved = true
	}
	ctx, cancel := context.WithTimeout(ctx, a.settings.Timeout)
	defer cancel()
	switch {
	case c.tool.Func != nil:
		return a.runFunc(ctx, c)
	case c.reads():
		return a.runRead(ctx, c)
	}
	return a.runWrite(ctx, c)
}

// prepare picks the route, and finds what would stop the call after approval.
func (a *App) prepare(c *call) error {
	if !c.reads() {
		if mark := compact.FindMark(c.object); mark != "" {
			return domain.Errorf(domain.ValidationError,
				"an argument holds %q, which stands for text that a result left out, so this write would lose it; read the whole value first, or leave the argument out", mark)
		}
	}
	if c.tool.Func != nil {
		return nil
	}
	var choices []string
	for i := range c.tool.Routes {
		route := &c.tool.Routes[i]
		if !slices.ContainsFunc(route.When, func(name string) bool { return c.args[name] == "" }) {
			c.route = route
			break
		}
		choices = append(choices, strings.Join(route.When, " and "))
	}
	switch {
	case c.route == nil:
		return domain.Errorf(domain.ValidationError, "%s needs %s", c.tool.Name, strings.Join(choices, ", or "))
	case a.runner(c.route) == nil:
		return domain.Errorf(domain.InternalError, "the server has no adapter for %s; regenerate the project", c.tool.Name)
	case checkBaseURL(a.service.BaseURL) != nil:
		return domain.AsError(errNoBaseURL, domain.UpstreamAuthMissing)
	case a.ports.Access != nil:
		return a.ports.Access.Ready(c.caller, c.route)
	}
	return nil
}

// shielded turns a panic into an error, so that the server lives on.
func (a *App) shielded(c *call, step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = domain.Errorf(domain.InternalError, "%s panicked: %v", c.tool.Name, cause)
			a.settings.Log.Error(a.scrubber(c.caller).Text(err.Error()), "stack", string(debug.Stack()))
		}
	}()
	return step()
}

// log writes the audit line of a write. It names the arguments and leaves out
// their values, which are the user's records.
func (a *App) log(ctx context.Context, c *call, result domain.Result, took time.Duration) {
	level, message := slog.LevelInfo, "audit"
	if c.reads() {
		level, message = slog.LevelDebug, "read"
	}
	if !a.settings.Log.Enabled(ctx, level) {
		return
	}
	outcome := "success"
	if result.Err != nil {
		outcome = string(result.Err.Code)
	}
	a.settings.Log.Log(ctx, level, message, "server", a.service.Name, "tool", c.tool.Name, "risk", c.tool.Risk,
		"tenant", c.caller.Tenant, "client", c.caller.Client, "arguments", strings.Join(sortedNames(c.args), ","),
		"approved", c.approved, "outcome", outcome, "took", took.Round(time.Millisecond))
}
