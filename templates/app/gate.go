package app

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"mcpgen/templates/domain"
)

// WithApprover is an adapter that has every call that is not a read decided by
// approver, whatever the approval mode.
func WithApprover(approver domain.Approver) domain.Adapter {
	return func(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
		ports.Approver = approver
		return nil
	}
}

type promptKey struct{}

// WithPrompt says how the person behind a call is asked, in the elicit mode.
func WithPrompt(ctx context.Context, prompt domain.Approver) context.Context {
	return context.WithValue(ctx, promptKey{}, prompt)
}

// ErrCannotAsk is the answer of a prompt that has no way to reach a person.
var ErrCannotAsk = errors.New("this client cannot ask for approval (it lacks MCP elicitation); " +
	"to rely on the client's own prompt, the operator can set MCPGEN_APPROVAL=client")

// approve returns nil only if the call may run now.
func (a *App) approve(ctx context.Context, c *call) error {
	approver := a.approver(ctx)
	if approver == nil {
		return denied(c, ErrCannotAsk)
	}
	wait, cancel := context.WithTimeout(ctx, a.settings.ApprovalTimeout)
	defer cancel()
	arguments := c.sentObject()
	request := domain.ApprovalRequest{Caller: c.caller, Tool: c.tool, Arguments: arguments, Question: a.question(c, arguments)}
	answer := make(chan error, 1)
	go func() { answer <- a.shielded(c, func() error { return approver.Approve(wait, request) }) }()
	var err error
	select {
	case err = <-answer:
	case <-wait.Done():
	}
	switch {
	case ctx.Err() != nil:
		return denied(c, errors.New("the call was cancelled"))
	case wait.Err() != nil:
		return denied(c, fmt.Errorf("nobody answered within %v (MCPGEN_APPROVAL_TIMEOUT)", a.settings.ApprovalTimeout))
	case errors.Is(err, domain.ErrAsked):
		return errors.Join(denied(c, err), err)
	case err != nil:
		return denied(c, err)
	}
	return nil
}

func (a *App) approver(ctx context.Context) domain.Approver {
	switch {
	case a.ports.Approver != nil:
		return a.ports.Approver
	case a.service.Approval == domain.ApprovalClient:
		return domain.ApproverFunc(func(context.Context, domain.ApprovalRequest) error { return nil })
	case a.service.Approval == domain.ApprovalPending:
		return domain.ApproverFunc(a.awaitDecision)
	}
	prompt, _ := ctx.Value(promptKey{}).(domain.Approver)
	return prompt
}

func denied(c *call, cause error) error {
	denial := domain.Errorf(domain.ApprovalDenied, "%s was not approved, and nothing was sent: %v", c.tool.Name, cause)
	denial.Retryable = errors.Is(cause, errQueueFull)
	return denial
}

func (a *App) question(c *call, arguments domain.JSON) string {
	effect := string(c.tool.Risk)
	if c.route != nil {
		effect += ", " + c.route.Key()
	}
	return visible(fmt.Sprintf("Allow %s to run %s (%s)?", a.service.Name, c.tool.Name, effect)) +
		"\nArguments: " + visible(string(arguments))
}

// visible writes as JSON escapes the characters that could hide or reorder
// what a person is asked to approve.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
