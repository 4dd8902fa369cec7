package mcptest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcpgen/templates/domain"
)

// Recorder is an adapter that notes each call and does nothing else.
type Recorder struct {
	mu       sync.Mutex
	calls    []domain.Call
	requests []*http.Request
}

// Attach makes the recorder the runner of every route, and the network of any
// adapter that attaches after it.
func (r *Recorder) Attach(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
	ports.API, ports.Web, ports.Upstream = r, r, r
	return nil
}

// Client gives an HTTP client that sends nothing.
func (r *Recorder) Client(context.Context, domain.Caller) (*http.Client, error) {
	return &http.Client{Transport: r}, nil
}

// Secrets gives none.
func (r *Recorder) Secrets(domain.Caller) []string { return nil }

// RoundTrip notes a request, and answers with an empty object.
func (r *Recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, request)
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}},
		Body: io.NopCloser(strings.NewReader("{}")), ContentLength: 2, Request: request,
	}, nil
}

// TakeRequests gives the HTTP requests since the last TakeRequests.
func (r *Recorder) TakeRequests() []*http.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	requests := r.requests
	r.requests = nil
	return requests
}

var placeholder = regexp.MustCompile(`\{[^}]*\}`)

// Follows reports whether a request has a route's method and the fixed parts of its path.
func Follows(request *http.Request, route domain.Route) bool {
	path, _, _ := strings.Cut(route.Path, "?")
	path, _, _ = strings.Cut(path, "#")
	parts := placeholder.Split(path, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	pattern := regexp.MustCompile("(?s)" + strings.Join(parts, ".*") + "$")
	return request.Method == route.Method && (pattern.MatchString(request.URL.Path) || pattern.MatchString(request.URL.EscapedPath()))
}

// Run notes a call, and answers with an empty object.
func (r *Recorder) Run(_ context.Context, call domain.Call) (domain.Reply, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, call)
	return domain.Reply{Data: "{}"}, nil
}

// Take gives the calls since the last Take.
func (r *Recorder) Take() []domain.Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	calls := r.calls
	r.calls = nil
	return calls
}

// replaceFuncs gives the tools with the recorder in place of each Go function,
// which could do anything if it ran.
func (r *Recorder) replaceFuncs(tools []domain.Tool) []domain.Tool {
	tools = slices.Clone(tools)
	for i := range tools {
		if tools[i].Func == nil {
			continue
		}
		tools[i].Func = func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			call := domain.Call{Tool: &tools[i], Route: &domain.Route{}}
			if err := json.Unmarshal(arguments, &call.Args); err != nil {
				return nil, err
			}
			reply, err := r.Run(ctx, call)
			return json.RawMessage(reply.Data), err
		}
	}
	return tools
}
