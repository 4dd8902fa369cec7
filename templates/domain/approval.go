package domain

import (
	"context"
	"errors"
)

// Approver decides whether a call that is not a read may run.
type Approver interface {
	// Approve returns nil to allow the call. Any error denies it, and the
	// caller reads its text. The context ends when the approval times out.
	Approve(ctx context.Context, request ApprovalRequest) error
}

// ApproverFunc makes a function an Approver.
type ApproverFunc func(ctx context.Context, request ApprovalRequest) error

// Approve calls the function.
func (f ApproverFunc) Approve(ctx context.Context, request ApprovalRequest) error {
	return f(ctx, request)
}

// ApprovalRequest is a validated call that has not run.
type ApprovalRequest struct {
	Caller Caller
	Tool   *Tool
	// Arguments is the object of arguments that the call will run with.
	Arguments JSON
	// Question puts the tool and its exact arguments to a person.
	Question string
}

// ErrAsked is an approver's answer when the question is on its way to a
// person, and the client will repeat the call with the reply.
var ErrAsked = errors.New("the call is waiting for a person's approval")
