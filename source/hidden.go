package source

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"mcpgen/apimode/openapi"
	"mcpgen/crawl"
	"mcpgen/plan"
)

// hiddenSpec gives the draft of the first spec behind the page that describes
// what the page is about, or nil.
func (e *entry) hiddenSpec(ctx context.Context) (*plan.Plan, error) {
	for spec := range e.fetcher.Specs(ctx, e.page, e.doc, openapi.Is) {
		location := crawl.Clean(spec.URL.String())
		p, err := e.readSpec(ctx, spec.Body, location)
		if err != nil && spec.How == crawl.Shown {
			return nil, err
		}
		if err != nil {
			e.say("passed over a spec %s: %v", spec.How, err)
			continue
		}
		if why := e.mismatch(ctx, spec, p); why != "" {
			e.say("passed over the spec at %s: %s", location, why)
			continue
		}
		e.chose(plan.OpenAPI, fmt.Sprintf("the spec at %s is %s", location, spec.How))
		return p, nil
	}
	return nil, ctx.Err()
}

// mismatch says why a spec is not about what the user pointed at, or nothing.
func (e *entry) mismatch(ctx context.Context, spec crawl.Spec, p *plan.Plan) string {
	if len(p.Tools)+len(p.Dropped) == 0 {
		return "it has no operations"
	}
	if spec.How == crawl.Shown || e.doc == nil {
		return ""
	}
	if e.looksLikeDocs() {
		if found, err := e.reference(ctx); err == nil && len(found.api.Operations) > 0 {
			if 2*covered(found, p) < len(found.api.Operations) {
				return "it lacks most of the endpoints that these docs describe"
			}
			return ""
		}
	}
	if e.sharesName(p) {
		return ""
	}
	home, server := e.page.URL, spec.URL
	if base, err := url.Parse(p.BaseURL); err == nil && base.Host != "" && e.Options.BaseURL == "" && crawl.Public(base) {
		server = base
	}
	if registered(server) != registered(home) {
		return "it describes another service"
	}
	// One host may serve several applications, each in a folder of its own.
	folder, _, nested := strings.Cut(strings.TrimPrefix(e.given.Path, "/"), "/")
	if spec.How == crawl.Usual && (nested || folder != "" && path.Ext(folder) == "") && !e.namedDocs() && !viewerFolder.MatchString(folder) && !strings.HasPrefix(spec.URL.Path, "/"+folder+"/") {
		return "nothing ties it to this part of the site"
	}
	return ""
}

var (
	placeholder  = regexp.MustCompile(`\{[^{}]*\}`)
	viewerFolder = regexp.MustCompile(`(?i)^(swagger|redoc|rapidoc|scalar|openapi)`)
)

// covered counts the documented endpoints that a spec has. Only the end of a
// path is compared, since the two may split the base URL differently.
func covered(found *reference, p *plan.Plan) int {
	ending := func(method, route string) string {
		route = strings.TrimSuffix(placeholder.ReplaceAllString(route, "{}"), "/")
		return method + " " + route[strings.LastIndex(strings.TrimRight(route, "{}/"), "/")+1:]
	}
	inSpec := map[string]bool{}
	for _, tool := range p.Tools {
		inSpec[ending(tool.Routes[0].Method, tool.Routes[0].Path)] = true
	}
	for _, dropped := range p.Dropped {
		inSpec[ending(dropped.Method, dropped.Path)] = true
	}
	n := 0
	for _, op := range found.api.Operations {
		if inSpec[ending(op.Method, op.Path)] {
			n++
		}
	}
	return n
}

// sharesName reports whether the page's title names the spec's product.
func (e *entry) sharesName(p *plan.Plan) bool {
	title := plan.Words(e.doc.Title)
	return slices.ContainsFunc(plan.Words(p.Name), func(word string) bool {
		return len(word) > 2 && !docsWord.MatchString(word) && !slices.Contains([]string{"the", "rest", "http", "web", "for", "and", "service", "server"}, word) && slices.Contains(title, word)
	})
}

// registered is the domain that a host belongs to.
func registered(u *url.URL) string {
	if name, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil && crawl.Public(u) {
		return name
	}
	return u.Host
}
