package interact

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"mcpgen/apimode/traffic"
	"mcpgen/plan"
	"mcpgen/templates/adapter/httpapi"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web"
	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/domain"
)

// checker runs read tools with the same code that a server runs them with.
type checker struct {
	Request
	plan      *plan.Plan
	transport *http.Transport
	ports     domain.Ports
}

func newChecker(p *plan.Plan, r Request, held domain.Login) (*checker, error) {
	transport, err := upstream.Transport(r.Settings.Network)
	if err != nil {
		return nil, err
	}
	c := &checker{Request: r, plan: p, transport: transport}
	service := &domain.Service{BaseURL: p.BaseURL, Origins: p.Origins, Site: p.Site}
	keeper, err := login.New(service, r.Settings, c, r.Browser)
	if err != nil {
		return nil, err
	}
	keeper.Session(domain.Caller{}).Adopt(held)
	c.ports = domain.Ports{Upstream: keeper, Web: web.Runner{Keeper: keeper}}
	return c, httpapi.Attach(service, r.Settings, &c.ports)
}

func (c *checker) close() { c.transport.CloseIdleConnections() }

// Client makes the checker a domain.Upstream, which adds no credential of its own.
func (c *checker) Client(context.Context, domain.Caller) (*http.Client, error) {
	return &http.Client{Transport: c}, nil
}

// Secrets makes the checker a domain.Upstream.
func (c *checker) Secrets(domain.Caller) []string { return nil }

// RoundTrip keeps replays to the explorer's pace.
func (c *checker) RoundTrip(request *http.Request) (*http.Response, error) {
	if c.Pace != nil {
		if err := c.Pace(request.Context(), request.URL); err != nil {
			return nil, err
		}
	}
	return c.transport.RoundTrip(request)
}

// sift keeps the reads that give what the page got, and notes the others as
// dropped. What the page was not let send cannot be tried, so it is kept unless no read works at all.
func (c *checker) sift(ctx context.Context, findings []traffic.Finding) (kept, failed []traffic.Finding) {
	for _, finding := range findings {
		if api := finding.Tool.Routes[0].API; finding.Tool.Risk != domain.Read || api != nil && api.Seen.Unanswered {
			kept = append(kept, finding)
			continue
		}
		if reason := c.replay(ctx, finding); reason != "" {
			route := finding.Tool.Routes[0]
			c.plan.Dropped = append(c.plan.Dropped, plan.Dropped{Name: finding.Tool.Name, Method: route.Method, Path: route.Path, Reason: reason})
			failed = append(failed, finding)
			continue
		}
		finding.Tool.Verified = true
		kept = append(kept, finding)
	}
	if len(failed) > 0 && failed[0].Tool.Routes[0].API != nil && !slices.ContainsFunc(kept, func(f traffic.Finding) bool { return f.Tool.Verified }) {
		return nil, append(failed, kept...)
	}
	return kept, failed
}

// replay gives the reason that a tool fails, in words that quote no record.
func (c *checker) replay(ctx context.Context, finding traffic.Finding) string {
	route, runner := &finding.Tool.Routes[0], c.ports.API
	if route.Web != nil {
		runner = c.ports.Web
	}
	reason := "it was never seen with all its arguments"
	for _, trial := range finding.Trials {
		limited, cancel := context.WithTimeout(ctx, c.Settings.Timeout)
		reply, err := runner.Run(limited, domain.Call{Tool: &domain.Tool{Risk: domain.Read}, Route: route, Args: trial.Args})
		cancel()
		expected := strings.Trim(string(domain.Quote(trial.Expect)), `"`)
		if failure, ok := errors.AsType[*domain.Error](err); ok {
			reason = "its replay failed with " + string(failure.Code)
		} else if err != nil || !strings.Contains(string(reply.Data), expected) || route.Web != nil && reply.Data == "[]" {
			reason = "its replay gave other data than the page got"
		} else {
			return ""
		}
	}
	return reason
}
