// Package uimode turns a website into a draft plan: it signs in, explores without
// changing anything, infers tools from what the pages show, and verifies them.
package uimode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"mcpgen/crawl"
	"mcpgen/plan"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web"
	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/explore"
	"mcpgen/uimode/infer"
	"mcpgen/uimode/interact"
	"mcpgen/uimode/words"
)

// Request says which site to draft, and how.
type Request struct {
	URL      string
	Options  plan.Options
	Settings domain.Settings
	// Progress, if set, is told what is happening.
	Progress func(string)
}

const (
	defaultMaxPages = 200
	mostPageBytes   = 20 << 20
)

// visit is one run over a site.
type visit struct {
	Request
	polite  *crawl.Polite
	gate    *gate
	browser *browser.Browser
	service *domain.Service
	keeper  *login.Keeper
	session *login.Session
}

// Draft explores a site and gives a plan of every tool that it found.
func Draft(ctx context.Context, r Request) (*plan.Plan, error) {
	if r.Progress == nil {
		r.Progress = func(string) {}
	}
	r.Settings.MaxResponseBytes = min(r.Settings.MaxResponseBytes, mostPageBytes)
	transport, err := upstream.Transport(r.Settings.Network)
	if err != nil {
		return nil, err
	}
	defer transport.CloseIdleConnections()
	v := &visit{Request: r, polite: crawl.NewPolite(transport), browser: browser.New(r.Settings)}
	defer v.browser.Close()
	v.gate = &gate{next: v.polite}
	p, err := v.draft(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if failure, ok := errors.AsType[*domain.Error](err); ok && failure.Code == domain.Blocked {
		return nil, fmt.Errorf("%s: %w", failure.Code, err)
	}
	return p, err
}

func (v *visit) draft(ctx context.Context) (*plan.Plan, error) {
	entries, err := v.enter(ctx)
	if err != nil {
		return nil, err
	}
	entry, site := entries[0], v.service.Site
	p := &plan.Plan{
		Name: siteName(entry), BaseURL: v.service.BaseURL, Origins: v.service.Origins, Site: site,
		Source: plan.Source{Kind: plan.UI, Location: crawl.Clean(v.URL)},
	}
	p.Description = "Tools for the website " + cmp.Or(p.Name, entry.URL.Host) + "."
	// An app that is an empty page without its scripts has no links to follow.
	shell := entry.AwaitsScript() && len(entry.Links()) < 3 && entry.Size() < 200
	if shell {
		if _, err := browser.Find(v.Settings); err != nil {
			return nil, fmt.Errorf("%s shows nothing without its scripts, and %w", p.Source.Location, err)
		}
	} else if err := v.findTools(ctx, p, entries); err != nil {
		return nil, err
	}
	if err := v.useControls(ctx, p, entry, shell); err != nil {
		return nil, err
	}
	if len(p.Tools) == 1 && entry.Size() == 0 && !shell {
		return nil, fmt.Errorf("found nothing to read at %s; give the address of a page with content, or the --login-url", p.Source.Location)
	}
	p.Tools = slices.Insert(p.Tools, min(len(p.Tools), 8), readPage(entry, shell))
	return p, nil
}

func (v *visit) findTools(ctx context.Context, p *plan.Plan, entries []*page.Page) error {
	options := explore.Options{Session: v.session, Entries: entries, MaxPages: cmp.Or(v.Options.MaxPages, defaultMaxPages), Timeout: v.Settings.Timeout / 2, User: v.Settings.Username, Progress: v.Progress}
	if p.Site.LoginURL == "" && crawl.Public(entries[0].URL) {
		options.Allowed = func(target *url.URL) bool { return v.polite.Allowed(ctx, target) }
		if !options.Allowed(entries[0].URL) {
			return fmt.Errorf("the robots.txt of %s does not let programs read %s; sign in, or ask the site's owner", p.BaseURL, entries[0].URL.Path)
		}
		v.gate.allowed = options.Allowed
	}
	explored, err := explore.Run(ctx, options)
	if err != nil {
		return err
	}
	inferred := infer.Tools(explored, v.Settings.Username)
	p.Site.Pages, p.Site.Numbers, p.Site.Styles = inferred.Pages, inferred.Numbers, explored.Styles
	if p.Site.Acting = inferred.Acting; v.Settings.Username != "" && strings.Contains(strings.ToLower(p.Name), strings.ToLower(v.Settings.Username)) && inferred.Quotes(p.Name) && words.Peculiar(v.Settings.Username) {
		p.Name, p.Description = "", "Tools for the website "+entries[0].URL.Host+"." // its title greets the user
	}
	v.keeper.SetStyles(page.NewStyles(explored.Styles))
	v.startAfresh(ctx)
	v.Progress(fmt.Sprintf("checking %d tools", len(inferred.Candidates)))
	kept, dropped := verify(ctx, web.Runner{Keeper: v.keeper}, v.Settings.Timeout, inferred.Candidates)
	v.startAfresh(ctx) // some sites remember the filters that were tried
	p.Tools, p.Dropped, p.Notes = infer.Draft(kept), slices.Concat(inferred.Dropped, dropped), append(p.Notes, explored.Notes...)
	return nil
}

// useControls adds the tools that only clicking and typing reveal, and act.
func (v *visit) useControls(ctx context.Context, p *plan.Plan, entry *page.Page, shell bool) error {
	start := *entry.URL
	if given, err := url.Parse(v.URL); err == nil && given.Path == start.Path {
		start.Fragment = given.Fragment
	}
	// A page with scripts that gave next to no tools may be an app's template.
	sparse := len(p.Tools) < 4 && entry.Document().Find("script[src]").Length() > 0
	return interact.Extend(ctx, p, interact.Request{
		Entry: start.String(), App: shell, MaybeApp: sparse, Options: v.Options, Settings: v.Settings,
		Browser: v.browser, Login: v.session.Login(), Progress: v.Progress,
		Pace: func(ctx context.Context, target *url.URL) error {
			if p.Site.LoginURL == "" && crawl.Public(target) && !v.polite.Allowed(ctx, target) {
				return fmt.Errorf("the robots.txt of %s does not let programs read %s; sign in, or ask the site's owner", p.BaseURL, target.Path)
			}
			return v.polite.Wait(ctx, target)
		},
	})
}

// siteName takes the name that the site gives itself, which follows a page's own in its title.
func siteName(entry *page.Page) string {
	if name := entry.Document().Find(`meta[property="og:site_name"], meta[name=application-name]`).AttrOr("content", ""); name != "" {
		return name
	}
	parts := strings.FieldsFunc(strings.ReplaceAll(entry.Title(), " - ", "|"), func(r rune) bool { return strings.ContainsRune("|[]–—·‹«»", r) })
	if len(parts) == 0 {
		return ""
	}
	words := slices.DeleteFunc(strings.Fields(parts[len(parts)-1]), func(word string) bool { return strings.ContainsAny(word, "0123456789") && strings.Contains(word, ".") })
	return strings.Join(words, " ") // without its version
}

func readPage(entry *page.Page, inBrowser bool) plan.Tool {
	path := &plan.Schema{Type: plan.Types{"string"}, Description: "The page's path and query on the site."}
	return plan.Tool{
		Name: "read_page", Risk: domain.Read, Paged: true, Pinned: true,
		Description: "Read any page of the site: its fields, lists, text, forms and links. Use it when no other tool fits. It refuses links that change something.",
		Input:       &plan.Schema{Type: plan.Types{"object"}, Properties: plan.Properties{{Name: "path", Schema: path}}, Required: []string{"path"}},
		Example:     page.Object{{Name: "path", Value: domain.Quote(cmp.Or(entry.URL.Path, "/"))}}.JSON(),
		Routes:      []domain.Route{{Method: http.MethodGet, Path: web.AnyPage, Web: &domain.Web{Browser: inBrowser}}},
	}
}
