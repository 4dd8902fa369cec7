package app

import (
	"context"
	"encoding/json"
	"errors"

	"mcpgen/templates/app/compact"
	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

func (a *App) runner(route *domain.Route) domain.Runner {
	if route.Web != nil {
		return a.ports.Web
	}
	return a.ports.API
}

// fetch gets one page from the upstream, with its data tidy and free of secrets.
func (a *App) fetch(ctx context.Context, c *call, page string, wanted int) (domain.Reply, error) {
	reply, err := a.runner(c.route).Run(ctx, domain.Call{
		Caller: c.caller, Tool: c.tool, Route: c.route, Args: c.sent(), Page: page, Limit: wanted,
	})
	if err != nil {
		return reply, a.interrupted(ctx, c, err)
	}
	switch {
	case reply.Media != nil && len(reply.Media.Bytes) > maxMediaBytes && c.reads():
		return reply, domain.Errorf(domain.ResponseTooLarge, "the %s reply has %d bytes, too many for one message; ask for less", reply.Media.Type, len(reply.Media.Bytes))
	case reply.Data == "" && reply.Media != nil:
		reply.Data, _ = domain.Encode(mediaSummary{reply.Media.Type, len(reply.Media.Bytes)})
	case reply.Data == "":
		reply.Data = "null"
	}
	if !reply.Tidy {
		if reply.Data, reply.Tidy = rawjson.Tidy(reply.Data); !reply.Tidy {
			reply.Data = rawjson.Quote(string(reply.Data))
		}
	}
	scrubber := a.scrubber(c.caller)
	reply.Data, reply.URL = scrubber.JSON(reply.Data), scrubber.Text(reply.URL)
	return reply, nil
}

// mediaSummary is the data of a reply that is not text.
type mediaSummary struct {
	Type  string `json:"media_type"`
	Bytes int    `json:"bytes"`
}

// interrupted explains a failure that may have come from the call's deadline.
func (a *App) interrupted(ctx context.Context, c *call, err error) error {
	if _, known := errors.AsType[*domain.Error](err); !known && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		timeout := domain.Errorf(domain.UpstreamTimeout, "%s did not finish in %v; raise MCPGEN_TIMEOUT if it needs longer", c.tool.Name, a.settings.Timeout)
		timeout.Retryable = true
		err = timeout
	}
	failure := *domain.AsError(err, domain.UpstreamError)
	if !c.reads() && failure.Code == domain.UpstreamTimeout {
		failure.Retryable = false
		failure.Message += ". The write may have happened, so check before repeating it"
	}
	return &failure
}

func (a *App) runWrite(ctx context.Context, c *call) (domain.Result, error) {
	reply, err := a.fetch(ctx, c, "", 0)
	if err != nil {
		return domain.Result{}, err
	}
	envelope := domain.Envelope{URL: reply.URL}
	var rest []int
	if envelope.Data, rest = compact.Page(reply.Data, nil, dataRoom(reply)); rest != nil {
		envelope.Note = "The write is done, and its reply is cut where marked. Do not repeat it; use a read tool to see the rest."
	}
	if reply.Media != nil && len(reply.Media.Bytes) > maxMediaBytes {
		reply.Media, envelope.Note = nil, "The write is done, and its reply is too large to send. Do not repeat it."
	}
	return success(envelope, reply.Media), nil
}

// runFunc holds to the deadline even if the function ignores its context.
func (a *App) runFunc(ctx context.Context, c *call) (domain.Result, error) {
	report := ctx
	ctx = domain.WithProgress(ctx, func(message string) { domain.Progress(report, a.scrubber(c.caller).Text(message)) })
	var value json.RawMessage
	done := make(chan error, 1)
	go func() {
		done <- a.shielded(c, func() (err error) {
			value, err = c.tool.Func(ctx, json.RawMessage(c.sentObject()))
			return err
		})
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	switch {
	case err != nil:
		return domain.Result{}, a.interrupted(ctx, c, err)
	case len(value) == 0:
		value = json.RawMessage("null")
	case len(value) > MaxMessageBytes:
		return domain.Result{}, domain.Errorf(domain.ResponseTooLarge, "%s returned more than 16 MiB; ask for less", c.tool.Name)
	}
	tidy, valid := rawjson.Tidy(domain.JSON(value))
	if !valid {
		return domain.Result{}, domain.Errorf(domain.InternalError, "%s returned something that is not JSON", c.tool.Name)
	}
	clean := a.scrubber(c.caller).JSON(tidy)
	return domain.Result{JSON: clean, Structured: structured(c.tool, clean)}, nil
}
