package source

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"mcpgen/apimode/openapi"
	"mcpgen/apimode/traffic"
	"mcpgen/crawl"
	"mcpgen/crawl/document"
	"mcpgen/plan"
)

// brokenScheme is a slip that would be looked up as a host called "http".
var brokenScheme = regexp.MustCompile(`(?i)^(https?)(?://|;//|:/\b|:\\)`)

// spellings gives the URLs that a source may mean, the likelier first. A public
// host with no scheme gets HTTPS alone, so that nothing is silently downgraded.
func spellings(src string) ([]*url.URL, error) {
	if typo := brokenScheme.FindStringSubmatch(src); typo != nil {
		return nil, plan.ExitUsage.Errorf("%q is not a URL; start it with %s://", typo[0]+"...", strings.ToLower(typo[1]))
	}
	given := strings.Contains(strings.SplitN(src, "?", 2)[0], "://")
	text := src
	if !given {
		text = "https://" + src
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, plan.ExitUsage.Errorf("%q is not a file or an http(s) URL; give a URL, a spec file, a plan or a project's folder", crawl.Clean(src))
	}
	if given || crawl.Public(u) {
		return []*url.URL{u}, nil
	}
	plain := *u
	plain.Scheme = "http"
	return []*url.URL{&plain, u}, nil
}

// open fetches the source. The page is not nil if the server answered at all.
func (r reading) open(ctx context.Context, candidates []*url.URL) (u *url.URL, page *crawl.Page, err error) {
	u = candidates[0]
	page, err = r.fetcher.Get(ctx, u, crawl.MaxSpecBytes)
	// A TLS port answers plain HTTP with a 400, or hangs up.
	if len(candidates) > 1 && (page == nil || page.Status == http.StatusBadRequest) {
		if secure, secureErr := r.fetcher.Get(ctx, candidates[1], crawl.MaxSpecBytes); secure != nil || page != nil {
			return candidates[1], secure, secureErr
		}
	}
	return u, page, err
}

func unreadable(address string, err error) error {
	if _, large := errors.AsType[crawl.TooLarge](err); large {
		return plan.ExitInvalid.Errorf("cannot read %s: %w", address, err)
	}
	fix := ""
	if status, answered := errors.AsType[crawl.StatusError](err); answered {
		switch {
		case status == http.StatusUnauthorized || status == http.StatusForbidden:
			fix = "; put user:password@ in the URL, download the spec and give the file, or use --mode ui to sign in"
		case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
			fix = "; try again later"
		default:
			fix = "; check the URL"
		}
	}
	return fmt.Errorf("cannot read %s: %w%s", address, err, fix)
}

// fromURL goes by content: first a spec, then docs, then the UI.
func (r reading) fromURL(ctx context.Context) (*plan.Plan, error) {
	candidates, err := spellings(r.Source)
	if err != nil {
		return nil, err
	}
	if r.mode() == plan.UI && len(candidates) == 1 {
		return r.fromUI(ctx, candidates[0])
	}
	u, page, failure := r.open(ctx, candidates)
	address := crawl.Clean(u.String())
	switch {
	case page == nil:
		return nil, unreadable(address, failure)
	case r.mode() == plan.UI:
		return r.fromUI(ctx, u)
	case failure != nil:
		return r.fromRefusal(ctx, u, page, failure)
	case openapi.Is(page.Body) && (r.mode() != plan.APIDocs || !page.Prose()):
		r.chose(plan.OpenAPI, "the URL is a spec")
		p, err := r.readSpec(ctx, page.Body, crawl.Clean(page.URL.String()))
		if err == nil {
			p.Source.Location = address
		}
		return p, err
	case r.mode() == plan.Auto && traffic.IsHAR(page.Body):
		return traffic.ReadHAR(page.Body, address)
	}
	var doc *document.Document
	if page.Prose() {
		if doc, err = r.fetcher.Parse(page); err != nil {
			return nil, unreadable(address, err)
		}
	}
	return r.choose(ctx, &entry{reading: r, given: u, page: page, doc: doc})
}

// fromRefusal handles an error page. An API's root often answers with one, and
// so does a site that wants its visitor to sign in.
func (r reading) fromRefusal(ctx context.Context, u *url.URL, page *crawl.Page, failure error) (*plan.Plan, error) {
	locked := page.Status == http.StatusUnauthorized || page.Status == http.StatusForbidden
	if r.mode() != plan.APIDocs && (page.Status == http.StatusNotFound || locked) && apiRoot.MatchString(u.Path) {
		if p, err := (&entry{reading: r, given: u, page: page}).hiddenSpec(ctx); p != nil || err != nil {
			return p, err
		}
	}
	if r.mode() == plan.Auto && locked && !r.CacheOnly && strings.Contains(page.Media(), "html") && !fileLike.MatchString(u.Path[strings.LastIndex(u.Path, "/")+1:]) {
		r.chose(plan.UI, "the page asks its visitor to sign in")
		return r.fromUI(ctx, u)
	}
	return nil, unreadable(crawl.Clean(u.String()), failure)
}

var apiRoot = regexp.MustCompile(`^(/api)?(/v\d+)?/?$`)

func (r reading) chose(kind plan.Kind, why string) {
	if r.mode() == plan.Auto {
		r.say("chose --mode %s: %s", kind, why)
	}
}

func (r reading) choose(ctx context.Context, e *entry) (*plan.Plan, error) {
	address := crawl.Clean(e.given.String())
	if r.mode() != plan.APIDocs {
		if p, err := e.hiddenSpec(ctx); p != nil || err != nil {
			return p, err
		}
	}
	if r.mode() == plan.OpenAPI || e.doc == nil {
		if flaw := specFlaw(e.page.Body); flaw != "" {
			return nil, plan.ExitInvalid.Errorf("cannot read the spec %s: %s", address, flaw)
		}
		return nil, plan.ExitInvalid.Errorf("%s is not a spec and leads to none; give the spec's own URL, or a page of the docs or the site with --mode api_docs or --mode ui", address)
	}
	if r.mode() == plan.APIDocs || e.looksLikeDocs() {
		found, err := e.reference(ctx)
		if err != nil {
			return nil, err
		}
		if n := len(found.api.Operations); n > openapi.MaxOperations {
			return nil, plan.ExitInvalid.Errorf("the docs at %s have %d endpoints, and a plan holds at most %d; give a page of one part, with a lower --max-pages", address, n, openapi.MaxOperations)
		} else if n >= e.fewestEndpoints() {
			r.chose(plan.APIDocs, fmt.Sprintf("found no spec, and %s in %s of docs", plan.Count(n, "endpoint"), plan.Count(len(found.pages), "page")))
			return e.draft(found), nil
		}
		if r.mode() == plan.APIDocs {
			return nil, fmt.Errorf("found no endpoints in %s at %s%s; give a page of the API reference, or use --mode ui to make tools from the site itself",
				plan.Count(len(found.pages), "page"), address, aside(found.notes))
		}
	}
	if r.CacheOnly {
		return nil, fmt.Errorf("the cache holds no spec and no endpoints for %s, and a website is explored live; run without --cache-only", address)
	}
	r.chose(plan.UI, "the page leads to no spec and documents no endpoints")
	return r.fromUI(ctx, e.given)
}

func aside(notes []string) string {
	if len(notes) == 0 {
		return ""
	}
	return " (" + plan.OneLine(strings.Join(notes, "; "), 300) + ")"
}
