package mcp

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

const questionID = "approval"

// prompt asks the person behind one request, by elicitation.
type prompt struct {
	*bridge
	// reply holds the answer to an earlier question, if this request is a repeat.
	reply mcp.MultiRoundTripParams
	// question is set if the request is to be answered with one.
	question atomic.Pointer[mcp.CallToolResult]
}

func (p *prompt) Approve(ctx context.Context, request domain.ApprovalRequest) error {
	// Accepting is the answer, so the form has no fields.
	form := mcp.ElicitationParams{Message: request.Question, RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
	info := server.RequestProtocolInfoFromContext(ctx)
	if err := p.canAsk(ctx, info); err != nil {
		return err
	}
	switch {
	case info == nil || !info.Modern:
		answer, err := p.server.RequestElicitation(ctx, mcp.ElicitationRequest{Params: form})
		if errors.Is(err, server.ErrElicitationNotSupported) {
			return app.ErrCannotAsk
		} else if err != nil {
			return fmt.Errorf("the client could not ask: %w", err)
		}
		return verdict(answer)
	case p.reply.RequestState != "":
		if !p.questions.redeem(p.reply.RequestState, request) {
			return errors.New("the answer is for another call, was used already, or came too late; call again")
		}
		// A repeat that lacks the answer is asked again.
		if answer := server.ElicitationResponse(p.reply.InputResponses, questionID); answer != nil {
			return verdict(answer)
		}
	}
	deadline, _ := ctx.Deadline()
	state := p.questions.open(request, deadline)
	p.question.Store(server.NewInputRequestBuilder(state).Elicit(questionID, form).ToolResult())
	return domain.ErrAsked
}

// canAsk returns nil if the client declared that it can show a form.
func (p *prompt) canAsk(ctx context.Context, info *server.RequestProtocolInfo) error {
	var declared *mcp.ElicitationCapability
	if info != nil && info.Modern {
		if info.ClientCapabilities != nil {
			declared = info.ClientCapabilities.Elicitation
		}
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok && session.GetClientInfo().Name != "" {
		declared = session.GetClientCapabilities().Elicitation
	} else if agreed := p.greeting(ctx); agreed.version != "" {
		declared = agreed.elicitation
	} else {
		// Asking from a replica that did not open the session could get another question's answer.
		return errors.New("this server does not know what the client can do; reconnect it (replicas need sticky routing), " +
			"or have the operator set MCPGEN_APPROVAL=client")
	}
	if declared == nil || declared.Form == nil && declared.URL != nil {
		return app.ErrCannotAsk
	}
	return nil
}

func verdict(answer *mcp.ElicitationResult) error {
	switch {
	case answer != nil && answer.Action == mcp.ElicitationResponseActionAccept:
		return nil
	case answer != nil && answer.Action == mcp.ElicitationResponseActionDecline:
		return errors.New("the person declined")
	}
	return errors.New("the person gave no answer")
}

// questions are those that are out with clients of the stateless protocol. They
// stay here, and are not sealed into the request's state, so that an answer
// counts once, even across a restart.
type questions struct {
	recent[question]
}

type question struct {
	digest  [sha256.Size]byte
	expires time.Time
}

func digest(r domain.ApprovalRequest) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %q %s", r.Caller.Tenant, r.Caller.Client, r.Tool.Name, r.Arguments))
}

func (q *questions) open(request domain.ApprovalRequest, expires time.Time) string {
	state := rand.Text()
	q.put(state, question{digest(request), expires})
	return state
}

// redeem reports whether a state belongs to this very call, and uses it up.
func (q *questions) redeem(state string, request domain.ApprovalRequest) bool {
	asked, _ := q.get(state)
	return asked.digest == digest(request) && q.take(state) && time.Now().Before(asked.expires)
}
