package app

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"mcpgen/templates/domain"
)

var errQueueFull = errors.New("too many calls are waiting for approval; try again later")

// queue holds the calls that wait for another client's decision, oldest first.
type queue struct {
	capacity domain.Capacity

	mu    sync.Mutex
	calls []*pendingCall
}

// pendingCall is a waiting call, as an approver sees it.
type pendingCall struct {
	ID        string      `json:"id"`
	Tool      string      `json:"tool"`
	Risk      domain.Risk `json:"risk"`
	Client    string      `json:"client"`
	Arguments domain.JSON `json:"arguments"`
	Expires   time.Time   `json:"expires"`

	tenant   string
	decision chan error
}

func newQueue(capacity domain.Capacity) *queue { return &queue{capacity: capacity} }

func (q *queue) add(call *pendingCall) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	var ofTenant, ofClient int
	for _, other := range q.calls {
		if other.tenant == call.tenant {
			ofTenant++
			if other.Client == call.Client {
				ofClient++
			}
		}
	}
	if len(q.calls) >= q.capacity.Total || ofTenant >= q.capacity.PerTenant || ofClient >= q.capacity.PerClient {
		return errQueueFull
	}
	q.calls = append(q.calls, call)
	return nil
}

// remove reports whether the call was still waiting, which it is for only one remover.
func (q *queue) remove(call *pendingCall) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	before := len(q.calls)
	q.calls = slices.DeleteFunc(q.calls, func(other *pendingCall) bool { return other == call })
	return len(q.calls) < before
}

func (q *queue) of(tenant string) []*pendingCall {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.DeleteFunc(append([]*pendingCall{}, q.calls...), func(call *pendingCall) bool { return call.tenant != tenant })
}

// awaitDecision is the approver of the pending mode.
func (a *App) awaitDecision(ctx context.Context, request domain.ApprovalRequest) error {
	if request.Caller.Tenant == "" {
		return errors.New("the pending mode needs callers that are told apart: serve over HTTP with MCPGEN_CLIENT_KEYS, " +
			"or set MCPGEN_APPROVAL to elicit or client")
	}
	deadline, _ := ctx.Deadline()
	call := &pendingCall{
		ID: rand.Text(), Tool: request.Tool.Name, Risk: request.Tool.Risk, Client: request.Caller.Client,
		Arguments: domain.JSON(visible(string(request.Arguments))), Expires: deadline.UTC().Truncate(time.Second),
		tenant: request.Caller.Tenant, decision: make(chan error, 1),
	}
	if err := a.waiting.add(call); err != nil {
		return err
	}
	defer a.waiting.remove(call)
	domain.Progress(ctx, "Waiting for an approver to decide "+call.ID)
	select {
	case err := <-call.decision:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *App) approvalTools() []builtin {
	return []builtin{{
		tool: domain.Tool{
			Name: "approvals_list", Risk: domain.Read,
			Description: "List the calls that wait for approval, with their exact arguments. For clients with the approver role.",
			Input:       `{"type":"object","properties":{}}`,
		},
		run: forApprovers(func(_ context.Context, c *call) (domain.Result, error) {
			return successOf(a.waiting.of(c.caller.Tenant))
		}),
	}, {
		tool: domain.Tool{
			Name: "approvals_decide", Risk: domain.Destructive,
			Description: "Approve or deny another client's call from approvals_list. For clients with the approver role.",
			Input: `{"type":"object","properties":{"id":{"type":"string"},"approve":{"type":"boolean"},` +
				`"reason":{"type":"string","maxLength":500,"description":"Shown to the caller of a denied call."}},"required":["id","approve"]}`,
		},
		run: forApprovers(a.decide),
	}}
}

func forApprovers(run handler) handler {
	return func(ctx context.Context, c *call) (domain.Result, error) {
		if !c.caller.Approver {
			return domain.Result{}, domain.Errorf(domain.ApprovalDenied, "%s is only for clients whose key has the approver role", c.tool.Name)
		}
		return run(ctx, c)
	}
}

// decision is what an approver decided.
type decision struct {
	ID       string `json:"id"`
	Approved bool   `json:"approved"`
}

func (a *App) decide(_ context.Context, c *call) (domain.Result, error) {
	made := decision{ID: c.args["id"].Text(), Approved: c.args["approve"] == "true"}
	calls := a.waiting.of(c.caller.Tenant)
	i := slices.IndexFunc(calls, func(call *pendingCall) bool { return call.ID == made.ID })
	if i >= 0 && calls[i].Client == c.caller.Client {
		return domain.Result{}, domain.Errorf(domain.ApprovalDenied, "a client cannot decide its own call; a different approver must")
	}
	if i < 0 || !a.waiting.remove(calls[i]) {
		return domain.Result{}, domain.Errorf(domain.ValidationError, "no call with that id is waiting; see approvals_list")
	}
	a.settings.Log.Info("decision", "server", a.service.Name, "tool", calls[i].Tool, "tenant", c.caller.Tenant,
		"client", calls[i].Client, "approver", c.caller.Client, "approved", made.Approved)
	switch reason := c.args["reason"].Text(); {
	case made.Approved:
		calls[i].decision <- nil
	case reason != "":
		calls[i].decision <- errors.New("the approver denied it: " + reason)
	default:
		calls[i].decision <- errors.New("the approver denied it")
	}
	return successOf(made)
}
