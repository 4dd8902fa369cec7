package app_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

func counting(runs *atomic.Int32) runner {
	return func(context.Context, domain.Call) (domain.Reply, error) {
		runs.Add(1)
		return domain.Reply{}, nil
	}
}

func TestOnlyAnApproversYesRunsAWrite(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	for want, approver := range map[string]domain.ApproverFunc{
		"not today":       func(context.Context, domain.ApprovalRequest) error { return errors.New("not today") },
		"panicked":        func(context.Context, domain.ApprovalRequest) error { panic("crash") },
		"nobody answered": func(context.Context, domain.ApprovalRequest) error { <-release; return nil },
	} {
		var runs atomic.Int32
		settings := domain.Settings{Approval: domain.ApprovalClient}
		if want == "nobody answered" {
			settings.ApprovalTimeout = time.Millisecond
		}
		a := start(t, shop(), settings, counting(&runs).attach, app.WithApprover(approver))
		if wantError(t, callAs(t.Context(), a, domain.Caller{}, "create_order", "{}"), domain.ApprovalDenied, want); runs.Load() != 0 {
			t.Errorf("%s: the write ran", want)
		}
	}
}

func TestThePersonSeesTheExactArgumentsAndTheLogDoesNot(t *testing.T) {
	var log bytes.Buffer
	var question string
	a := start(t, shop(), domain.Settings{Log: slog.New(slog.NewTextHandler(&log, nil))}, answering("1").attach)
	ctx := app.WithPrompt(t.Context(), domain.ApproverFunc(func(_ context.Context, r domain.ApprovalRequest) error {
		question = r.Question
		return nil
	}))
	callAs(ctx, a, domain.Caller{}, "create_order", "{\"q\":\"first\", \"n\":9007199254740993, \"q\":\"private\u202e\"}")
	if want := "Allow shop to run create_order (write, POST /orders)?\n" + `Arguments: {"q":"private\u202e","n":9007199254740993,"shop":1}`; question != want {
		t.Errorf("asked %s", question)
	}
	if line := log.String(); !strings.Contains(line, "tool=create_order") || !strings.Contains(line, "approved=true outcome=success") || strings.Contains(line, "private") {
		t.Errorf("logged %s", line)
	}
}

func TestPendingApprovals(t *testing.T) {
	var runs atomic.Int32
	a := start(t, shop(), domain.Settings{Approval: domain.ApprovalPending, Pending: domain.Capacity{Total: 3, PerTenant: 2, PerClient: 1}}, counting(&runs).attach)
	as := func(tenant, client, tool, arguments string) domain.Envelope {
		return callAs(t.Context(), a, domain.Caller{Tenant: tenant, Client: client, Approver: client != "plain"}, tool, arguments)
	}
	submit := func(tenant, client string) <-chan domain.Envelope {
		result, waiting := make(chan domain.Envelope, 1), make(chan struct{})
		ctx := domain.WithProgress(t.Context(), func(string) { close(waiting) })
		go func() { result <- callAs(ctx, a, domain.Caller{Tenant: tenant, Client: client}, "create_order", "{}") }()
		<-waiting
		return result
	}
	first := submit("a", "one")
	wantError(t, as("a", "one", "create_order", "{}"), domain.ApprovalDenied, "too many")
	second := submit("a", "two")
	wantError(t, as("a", "three", "create_order", "{}"), domain.ApprovalDenied, "too many")
	submit("b", "one")
	wantError(t, as("c", "one", "create_order", "{}"), domain.ApprovalDenied, "too many")
	wantError(t, as("", "", "create_order", "{}"), domain.ApprovalDenied, "MCPGEN_CLIENT_KEYS")

	var waiting []struct{ ID string }
	if err := json.Unmarshal([]byte(as("a", "boss", "approvals_list", "").Data), &waiting); err != nil || len(waiting) != 2 {
		t.Fatalf("listed %v, %v", waiting, err)
	}
	yes := fmt.Sprintf(`{"id":%q,"approve":true}`, waiting[0].ID)
	wantError(t, as("a", "plain", "approvals_list", ""), domain.ApprovalDenied, "approver role")
	wantError(t, as("a", "plain", "approvals_decide", yes), domain.ApprovalDenied, "approver role")
	wantError(t, as("a", "one", "approvals_decide", yes), domain.ApprovalDenied, "its own call")
	wantError(t, as("b", "boss", "approvals_decide", yes), domain.ValidationError, "no call")
	as("a", "boss", "approvals_decide", fmt.Sprintf(`{"id":%q,"approve":false,"reason":"too dear"}`, waiting[1].ID))
	if wantError(t, <-second, domain.ApprovalDenied, "too dear"); runs.Load() != 0 {
		t.Fatal("a write ran with no approval")
	}
	if as("a", "boss", "approvals_decide", yes); (<-first).Error != nil || runs.Load() != 1 {
		t.Error("the approved write did not run once")
	}
	wantError(t, as("a", "boss", "approvals_decide", yes), domain.ValidationError, "no call")
}
