package crawl

import (
	"context"
	"encoding/json"
	"html"
	"iter"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"mcpgen/crawl/document"
	"mcpgen/templates/adapter/upstream"
)

// Hiding is how a page leads to a spec, in words that can follow "a spec".
type Hiding string

// The ways to a spec, the surest first.
const (
	Shown  Hiding = "shown by the page's viewer"
	Linked Hiding = "linked from the page"
	Usual  Hiding = "at a usual path"
)

// Spec is a spec that was found by way of a page.
type Spec struct {
	// URL is the page's own for a spec that is written into it.
	URL  *url.URL
	Body []byte
	How  Hiding
}

var (
	viewer = regexp.MustCompile(`(?i)swagger-?ui|<redoc|redoc\.(init|standalone)|__redoc_state|<rapi-doc|@scalar/|scalar\.createApiReference|id=["']api-reference["'][^>]*(data-|type=)|<elements-api`)
	// setting is a viewer's option, as an attribute, a property or an argument.
	setting = regexp.MustCompile("(?i)(?:url|data-source|data-spec|redoc\\.init\\(|fetch\\()\\\\?[\"']?\\s*[:=]?\\s*(?:[\\w.]+\\s*\\+\\s*)?\\\\?[\"'`]([^\"'`\\s<>]+?)\\\\?[\"'`]|(?:spec-url|data-url)=([^\"'\\s>]+)")
	quoted  = regexp.MustCompile("[\"'`]([^\"'`\\s<>]+\\.(?:json|ya?ml))[\"'`]")
	script  = regexp.MustCompile(`(?i)<script[^>]+src=["']?([^"'\s>]+)`)
	library = regexp.MustCompile(`(?i)bundle|preset|standalone|\.min\.|jquery|swagger-ui\.js`)
	// written is the start of a spec inside a page or script.
	written    = regexp.MustCompile(`(?:\b(?:spec|swaggerDoc|data|content|schema)["']?\s*[:=]|json["'][^<>]*>)\s*\{`)
	specName   = regexp.MustCompile(`(?i)(openapi|swagger|api-?docs?|\boas\d?\b|\bspec\b|\bapi\b)[^?]*\.(json|ya?ml)$|/(api-docs|openapi)$`)
	specText   = regexp.MustCompile(`(?i)openapi|swagger`)
	viewerLink = regexp.MustCompile(`(?i)^(the )?((rest|http|web) )?api (reference|docs|documentation|explorer)$|^(swagger( ui)?|redoc|openapi)$`)
	viewerPath = regexp.MustCompile(`(?i)/(swagger(-ui)?|redoc|rapidoc)(/|\.html|/index\.html)?$`)
	asset      = regexp.MustCompile(`(?i)\.(png|svg|ico|css|js|html|woff2?)$`)
)

// usualPaths are where web frameworks serve their specs.
var usualPaths = []string{
	"openapi.json", "openapi.yaml", "swagger.json", "swagger.yaml", "swagger.v1.json",
	"api/openapi.json", "api/swagger.json", "api/v1/openapi.json", "api/v1/swagger.json",
	"api/schema/", "schema/", "swagger/?format=openapi", "apispec_1.json", "openapi/openapi.json", "schema/openapi.json",
	"v3/api-docs", "v2/api-docs", "q/openapi", "swagger/v1/swagger.json", "openapi/v1.json", "swagger/docs/v1",
	"openapi", "api-docs",
}

// maxLeads bounds the addresses tried from one page or script.
const maxLeads = 12

// Specs yields the specs that a page leads to, the surest first. isSpec tells a
// spec from any other reply. doc is nil if the page is not one of text.
func (f *Fetcher) Specs(ctx context.Context, page *Page, doc *document.Document, isSpec func([]byte) bool) iter.Seq[Spec] {
	return func(yield func(Spec) bool) {
		search := specSearch{f, page.URL, isSpec, yield, map[string]bool{}, Shown}
		_ = (doc == nil || search.shown(ctx, page) && search.try(ctx, linkedSpecs(doc), Linked) && search.viewers(ctx, doc)) && search.try(ctx, usualSpecs(page.URL), Usual)
	}
}

// specSearch's methods return false once the caller has seen enough.
type specSearch struct {
	fetcher *Fetcher
	page    *url.URL
	isSpec  func([]byte) bool
	yield   func(Spec) bool
	tried   map[string]bool
	// viewed is how a spec that the page's viewer shows was reached.
	viewed Hiding
}

func (s specSearch) shown(ctx context.Context, page *Page) bool {
	text := page.Text()
	if !viewer.MatchString(text) {
		return true
	}
	if !s.configured(ctx, text) {
		return false
	}
	for _, match := range script.FindAllStringSubmatch(text, maxLeads) {
		u, err := s.page.Parse(html.UnescapeString(match[1]))
		if err != nil || library.MatchString(u.Path) || upstream.Origin(u) != upstream.Origin(s.page) {
			continue
		}
		if code, err := s.fetcher.Get(ctx, u, MaxPageBytes); err == nil && !s.configured(ctx, code.Text()) {
			return false
		}
	}
	// Some viewers ask their own address for the spec.
	return s.try(ctx, []string{"?format=openapi"}, s.viewed)
}

// maxViewers bounds the pages that are opened in the hope of a viewer.
const maxViewers = 3

// viewers looks for a viewer in the page that this one forwards to, frames, or
// links to as its API reference.
func (s specSearch) viewers(ctx context.Context, doc *document.Document) bool {
	leads := append([]string{doc.Redirect}, doc.Frames...)
	for _, link := range doc.Links {
		if viewerLink.MatchString(link.Text) || viewerPath.MatchString(link.URL) {
			leads = append(leads, link.URL)
		}
	}
	opened := map[string]bool{pageKey(s.page): true}
	for _, lead := range leads {
		u, err := url.Parse(lead)
		if err != nil || lead == "" || upstream.Origin(u) != upstream.Origin(s.page) || opened[pageKey(u)] || len(opened) > maxViewers || !s.allowed(ctx, u) {
			continue
		}
		opened[pageKey(u)] = true
		if page, err := s.fetcher.Get(ctx, u, MaxPageBytes); err == nil && upstream.Origin(page.URL) == upstream.Origin(s.page) {
			there := s
			if there.page, there.viewed = page.URL, Linked; !there.shown(ctx, page) {
				return false
			}
		}
	}
	return true
}

func (s specSearch) allowed(ctx context.Context, u *url.URL) bool {
	return !Public(u) || s.fetcher.Offline() || s.fetcher.polite.Allowed(ctx, u)
}

// configured looks in a viewer's set-up for a spec or the address of one.
func (s specSearch) configured(ctx context.Context, text string) bool {
	for _, at := range written.FindAllStringIndex(text, maxLeads) {
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(text[at[1]-1:])).Decode(&value) == nil && s.isSpec(value) && !s.yield(Spec{s.page, value, s.viewed}) {
			return false
		}
	}
	return s.try(ctx, append(s.page.Query()["url"], settings(text)...), s.viewed)
}

func settings(text string) []string {
	text = strings.NewReplacer("&quot;", `"`, "&amp;", "&", `\/`, "/", `\u002D`, "-", `\u002F`, "/").Replace(text)
	var leads []string
	for _, match := range append(setting.FindAllStringSubmatch(text, -1), quoted.FindAllStringSubmatch(text, -1)...) {
		// A viewer that nobody has set up shows its maker's pet shop sample.
		lead := strings.Join(match[1:], "")
		if sample := strings.Contains(lead, "://petstore"); !sample && !asset.MatchString(lead) && len(leads) < maxLeads {
			leads = append(leads, lead)
		}
	}
	return leads
}

func linkedSpecs(doc *document.Document) []string {
	var leads []string
	for _, link := range doc.Links {
		address, _, _ := strings.Cut(link.URL, "?")
		named := specText.MatchString(link.Text) && slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(address))
		if (named || specName.MatchString(address)) && len(leads) < maxLeads {
			leads = append(leads, link.URL)
		}
	}
	return leads
}

// usualSpecs looks beside the page, under its top folder, and at the root.
func usualSpecs(page *url.URL) []string {
	var leads []string
	folder := strings.TrimSuffix(page.Path, "/")
	if path.Ext(folder) != "" {
		folder = strings.TrimSuffix(path.Dir(folder), "/")
	}
	for ; ; folder = folder[:strings.LastIndex(folder, "/")] {
		paths := usualPaths
		if strings.Count(folder, "/") > 1 {
			paths = paths[:3]
		}
		for _, usual := range paths {
			leads = append(leads, folder+"/"+usual)
		}
		if !strings.Contains(folder, "/") {
			return leads
		}
	}
}

func (s specSearch) try(ctx context.Context, leads []string, how Hiding) bool {
	for batch := range slices.Chunk(leads, parallel) {
		pages := make([]*Page, len(batch))
		var group errgroup.Group
		for i, lead := range batch {
			u, err := s.page.Parse(lead)
			// A page on the internet has no say over what is asked of private hosts.
			if err != nil || s.tried[u.String()] || Public(s.page) && !Public(u) {
				continue
			}
			s.tried[u.String()] = true
			if how == Usual && !s.allowed(ctx, u) {
				continue
			}
			group.Go(func() error {
				if page, err := s.fetcher.Get(ctx, u, MaxSpecBytes); err == nil {
					pages[i] = page
				}
				return nil
			})
		}
		_ = group.Wait() // a lead that fails is no spec
		for _, page := range pages {
			switch {
			case page == nil:
			case s.isSpec(page.Body):
				if !s.yield(Spec{page.URL, page.Body, how}) {
					return false
				}
			case how == s.viewed && strings.Contains(page.URL.Path, "config") && len(s.tried) < 4*maxLeads:
				if !s.try(ctx, settings(page.Text()), how) {
					return false
				}
			}
		}
	}
	return true
}
