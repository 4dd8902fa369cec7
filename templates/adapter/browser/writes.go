package browser

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// Sent reports whether the last gesture sent a message on a socket, or tried to.
func (p *Page) Sent(ctx context.Context) bool {
	sent, _ := call[bool](ctx, p, "sent", 0) // a page that has gone sent nothing that is known
	return sent
}

// checkWrites fails a step whose write the site refused, or that should have sent one and did not.
func (p *Page) checkWrites(ctx context.Context, step domain.Step, traffic []domain.Exchange) error {
	var refused *domain.Exchange
	sent := false
	for i, exchange := range traffic {
		switch {
		case exchange.Reads() || exchange.Blocked:
		case exchange.Status >= http.StatusBadRequest:
			refused = &traffic[i]
		default:
			sent = true
		}
	}
	switch {
	case refused != nil && (sameOrigin(refused.URL, p.visit.URL) || step.Writes && !sent):
		failure := domain.Errorf(domain.UpstreamError, "the site answered the write with %d %s", refused.Status, http.StatusText(refused.Status))
		if failure.Status = refused.Status; refused.Status == http.StatusBadRequest || refused.Status == http.StatusUnprocessableEntity {
			failure.Code = domain.FormRejected
		}
		return failure
	case step.Writes && !sent && !p.Sent(ctx):
		return changed("the page sent nothing, so nothing was changed; it may have refused a value")
	}
	return nil
}

// follow does steps that a caller wrote, on the origin where they began.
func (p *Page) follow(ctx context.Context, list domain.JSON) error {
	var steps []struct {
		Do                     domain.Gesture
		Role, Name, Row, Value string
	}
	if err := json.Unmarshal([]byte(list), &steps); err != nil {
		return domain.Errorf(domain.ValidationError, `steps must be a list such as [{"do":"click","role":"button","name":"Save"}]`)
	}
	p.mu.Lock()
	p.confined = true
	p.mu.Unlock()
	for i, given := range steps {
		step := domain.Step{Do: given.Do, Role: given.Role, Name: given.Name, Value: given.Value}
		if given.Row != "" {
			step.Row = "row"
		}
		err := error(domain.Errorf(domain.ValidationError, "do must be click, double_click, right_click, fill, choose or press"))
		switch given.Do {
		case domain.Click, domain.DoubleClick, domain.RightClick, domain.Fill, domain.Choose, domain.Press:
			err = p.Do(ctx, step, domain.Args{"row": domain.Quote(given.Row)})
		}
		if known, ok := errors.AsType[*domain.Error](err); ok {
			// The steps are the caller's own, so a wrong one says nothing about the site.
			code := known.Code
			if code == domain.SiteChanged {
				code = domain.ValidationError
			}
			return domain.Errorf(code, "step %d failed, after %d were done: %s", i+1, i, strings.TrimSuffix(known.Message, refreshHint))
		} else if err != nil {
			return err
		}
	}
	return nil
}

func sameOrigin(a, b string) bool {
	first, err := url.Parse(a)
	second, otherErr := url.Parse(b)
	return err == nil && otherErr == nil && upstream.Origin(first) == upstream.Origin(second)
}
