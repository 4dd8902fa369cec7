package httpapi

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

const (
	maxAttempts  = 4
	firstBackoff = 200 * time.Millisecond
	// longestWait bounds a Retry-After in a call that has no deadline.
	longestWait = time.Minute
)

// exchange sends a request until it succeeds, fails for good or runs out of time.
func (r *runner) exchange(ctx context.Context, call domain.Call, request *request) (*answer, error) {
	client, err := r.upstream.Client(ctx, call.Caller)
	if err != nil {
		return nil, err
	}
	if request.secret {
		client = stayOnOrigin(client)
	}
	for attempt := 1; ; attempt++ {
		answer, err := r.send(ctx, client, request)
		if err == nil && answer.status < http.StatusBadRequest && !answer.lost() {
			return answer, nil
		}
		var failure domain.Error
		wait := firstBackoff << (attempt - 1)
		wait += rand.N(wait / 2) // so that callers who failed together do not return together
		if err != nil {
			failure = *upstream.Failure(err)
		} else {
			failure = answer.failure(r.settings.ErrorExcerptChars, r.upstream.Secrets(call.Caller))
			wait = max(wait, answer.retryAfter)
		}
		if failure.Retryable && !request.repeatable(call.Tool.Risk) {
			if failure.Status != http.StatusTooManyRequests && !neverConnected(err) {
				failure.Retryable = false
				failure.Message += "; the request may have taken effect, so check before you repeat it"
			}
			return nil, &failure
		}
		if !failure.Retryable || attempt == maxAttempts || neverConnected(err) && attempt > 1 || !pause(ctx, wait) {
			return nil, &failure
		}
	}
}

func (r *runner) send(ctx context.Context, client *http.Client, request *request) (*answer, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.method, request.url.String(), bytes.NewReader(request.body))
	if err != nil {
		return nil, domain.Errorf(domain.InternalError, "the route cannot be sent: %v", err)
	}
	outgoing.Header = request.header.Clone()
	response, err := client.Do(outgoing)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	got := &answer{method: request.method, url: request.url, status: response.StatusCode, header: response.Header}
	got.retryAfter, _ = upstream.RetryAfter(response)
	if got.body, err = upstream.ReadString(response, r.settings.MaxResponseBytes); err != nil && got.status < http.StatusBadRequest {
		return nil, err
	}
	return got, nil
}

// repeatable reports whether sending the request twice does no more than once.
// The method alone does not say: some GETs act, and some POSTs only search.
func (r *request) repeatable(risk domain.Risk) bool {
	idempotent := r.method == http.MethodPut || r.method == http.MethodDelete
	return risk == domain.Read || r.keyed || idempotent && risk != domain.Financial
}

func neverConnected(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && failed.Op == "dial"
}

// pause waits, and reports false at once if that would outlast the call.
func pause(ctx context.Context, wait time.Duration) bool {
	deadline, bounded := ctx.Deadline()
	if bounded && time.Until(deadline) <= wait || !bounded && wait > longestWait {
		return false
	}
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}

// stayOnOrigin gives a client that follows no redirect to another origin.
func stayOnOrigin(client *http.Client) *http.Client {
	const maxRedirects = 10
	confined := *client
	confined.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if upstream.Origin(next.URL) != upstream.Origin(via[0].URL) || len(via) >= maxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return &confined
}
