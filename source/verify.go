package source

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mcpgen/crawl"
	"mcpgen/host"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// Verify runs each read tool of a finished API plan once, with its example, and
// marks those that answer. No other tool is run.
func Verify(ctx context.Context, p *plan.Plan, r Request) error {
	service, err := p.Service()
	if err != nil {
		return err
	}
	settings := r.Settings
	settings.RateLimit = 0
	server, err := host.New(service, settings)
	if err != nil {
		return fmt.Errorf("cannot verify the tools: %w", err)
	}
	defer server.Close()
	base, err := url.Parse(cmp.Or(settings.BaseURL, p.BaseURL))
	if err != nil {
		return err
	}
	pace := crawl.NewPolite(nil)
	var failed []string
	answered := 0
	for i := range p.Tools {
		tool := &p.Tools[i]
		if tool.Risk != domain.Read || server.Tool(tool.Name) == nil {
			continue
		}
		if err := pace.Wait(ctx, base); err != nil {
			return err
		}
		failure := server.Call(ctx, domain.Caller{}, tool.Name, json.RawMessage(cmp.Or(tool.Example, "{}"))).Err
		if tool.Verified = failure == nil; tool.Verified {
			answered++
			continue
		}
		if answered == 0 && slices.Contains(hopeless, failure.Code) {
			p.Notes = append(p.Notes, "no tool was verified: "+failure.Message)
			return ctx.Err()
		}
		failed = append(failed, fmt.Sprintf("%s (%s)", tool.Name, failure.Code))
	}
	note := fmt.Sprintf("verified %d of %s", answered, plan.Count(answered+len(failed), "read tool"))
	if failed != nil {
		note += "; no answer to the example of " + plan.OneLine(strings.Join(failed, ", "), 400)
	}
	p.Notes = append(p.Notes, note)
	return ctx.Err()
}

// hopeless failures would be the same for every tool.
var hopeless = []domain.Code{domain.UpstreamUnreachable, domain.UpstreamInsecure}
