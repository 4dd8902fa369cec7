// Package interact explores a site by using it: it types in search boxes, turns
// pages, opens rows, menus and dialogs, and tries forms and buttons while the
// browser lets no write out. What the pages ask for meanwhile becomes tools.
package interact

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mcpgen/apimode/traffic"
	"mcpgen/plan"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

const (
	// appBudget is how many probes an app gets unless --max-pages says otherwise.
	appBudget = 200
	// pageBudget is the same for the scripted pages of a site that has others too.
	pageBudget = 32
)

// Request says what to explore.
type Request struct {
	// Entry is where a person starts.
	Entry string
	// App is set if all of the site is drawn by scripts. Otherwise only the pages
	// for which the plan has browser tools are explored.
	App bool
	// MaybeApp counts as App if the entry page turns out to call a JSON API.
	MaybeApp bool
	Options  plan.Options
	Settings domain.Settings
	Browser  *browser.Browser
	Login    domain.Login
	// Pace, if set, is asked before each page is loaded. It may wait, or refuse.
	Pace     func(ctx context.Context, address *url.URL) error
	Progress func(string)
}

// Extend adds to a website's draft the tools that only using the site reveals,
// and the general tool act. A tool that needed a browser gives way to one that
// gets the same data over plain HTTP.
func Extend(ctx context.Context, p *plan.Plan, r Request) error {
	origin, err := url.Parse(p.BaseURL)
	if err != nil {
		return err
	}
	x := &explorer{Request: r, origin: origin, login: r.Login, tried: map[string]int{}, effects: map[string][]string{}, posts: map[string]bool{}, names: map[string]bool{}, unsure: map[string]bool{}}
	for _, address := range x.starts(p) {
		if x.count("url "+address) == 1 {
			x.push(probe{state: state{url: address, kind: shapeOf(address)}})
		}
	}
	if len(x.queue) > 0 {
		if err := x.extend(ctx, p); err != nil {
			return err
		}
	}
	// A login that was made by hand can be renewed only in a browser.
	p.Site.Browser = p.Site.Browser || p.Site.LoginURL != "" && r.Settings.Password == ""
	p.Tools = append(p.Tools, actTool())
	return nil
}

func (x *explorer) starts(p *plan.Plan) []string {
	if _, err := browser.Find(x.Settings); err != nil {
		return nil
	}
	var starts []string
	if x.App || x.MaybeApp {
		starts = append(starts, x.Entry)
	}
	for _, tool := range p.Tools {
		if route := tool.Routes[0]; route.InBrowser() && tool.Risk == domain.Read && !strings.Contains(route.Path, "{") {
			starts = append(starts, p.BaseURL+route.Path)
		}
	}
	return starts
}

func (x *explorer) extend(ctx context.Context, p *plan.Plan) error {
	budget := pageBudget
	if x.App || x.MaybeApp {
		budget = appBudget
	}
	budget = cmp.Or(x.Options.MaxPages, budget)
	finished, err := x.run(ctx, budget)
	switch {
	case err != nil && (len(p.Tools) == 0 || ctx.Err() != nil):
		return err
	case err != nil:
		p.Notes = append(p.Notes, "The site's scripted controls were not tried: "+err.Error())
		return nil
	case len(x.outcomes) == 0 && len(p.Tools) > 0:
		return nil
	case len(x.outcomes) == 0 || parse(x.outcomes[0].html, x.outcomes[0].scene.Page).AsksToSignIn():
		return domain.Errorf(domain.LoginRequired, "%s asks to sign in; set MCPGEN_USERNAME and MCPGEN_PASSWORD, or run: mcpgen login %[1]s", p.BaseURL)
	case !finished:
		p.Notes = append(p.Notes, fmt.Sprintf("Stopped with %d of the site's controls still to try; a --max-pages above %d goes further.", len(x.queue), budget))
	}

	scenes := make([]*traffic.Scene, len(x.outcomes))
	for i, result := range x.outcomes {
		scenes[i] = result.scene
	}
	api := traffic.Learn(x.origin, scenes)
	p.Dropped = append(p.Dropped, api.Dropped...)
	p.Site.Carried = api.Carried
	for _, origin := range api.Origins {
		if !slices.Contains(p.Origins, origin) {
			p.Origins = append(p.Origins, origin)
		}
	}
	// Such tokens can be renewed only by the page itself.
	p.Site.Browser = p.Site.Browser ||
		slices.ContainsFunc(api.Carried, func(c domain.Carried) bool { return c.From == domain.InStorage || c.From == domain.InScript })

	x.Progress(fmt.Sprintf("replaying %d of the site's own requests", len(api.Findings)))
	check, err := newChecker(p, x.Request, scenes[len(scenes)-1].Login)
	if err != nil {
		return err
	}
	defer check.close()
	overHTTP, failed := check.sift(ctx, api.Findings)
	covered := coverage(overHTTP, failed)
	inPage, _ := check.sift(ctx, x.inBrowser(covered, slices.Concat(api.Unsendable, scenesOf(failed))))
	x.merge(p, slices.Concat(overHTTP, inPage), covered)
	return ctx.Err()
}

func scenesOf(findings []traffic.Finding) (scenes []*traffic.Scene) {
	for _, finding := range findings {
		scenes = append(scenes, finding.Scenes...)
	}
	return scenes
}

// coverage marks the scenes whose requests all became tools that work.
func coverage(working, failed []traffic.Finding) map[*traffic.Scene]bool {
	covered := map[*traffic.Scene]bool{}
	for _, scene := range scenesOf(working) {
		covered[scene] = true
	}
	for _, scene := range scenesOf(failed) {
		delete(covered, scene)
	}
	// A write needs no browser tool because of a read that came with it.
	for _, scene := range scenesOf(slices.DeleteFunc(slices.Clone(working), func(f traffic.Finding) bool { return f.Tool.Risk == domain.Read })) {
		covered[scene] = true
	}
	return covered
}

// merge puts new tools in the plan, ahead of those that they make needless.
func (x *explorer) merge(p *plan.Plan, found []traffic.Finding, covered map[*traffic.Scene]bool) {
	needless := func(tool plan.Tool) bool {
		route := tool.Routes[0]
		// A list that leads to pages of records stays, since their tools take its arguments.
		return route.InBrowser() && tool.Risk == domain.Read && (route.Web.List == nil || route.Web.List.Link == "") &&
			slices.ContainsFunc(x.outcomes, func(result outcome) bool {
				address, _ := url.Parse(result.probe.url) // it was loaded
				_, same := page.Address(route.Path).Match(address)
				return same && covered[result.scene] && len(result.probe.moves) == 0
			})
	}
	at := slices.IndexFunc(p.Tools, needless)
	if p.Tools = slices.DeleteFunc(p.Tools, needless); x.App {
		at = 0
	} else if at < 0 {
		at = len(p.Tools)
	}
	var tools []plan.Tool
	for _, finding := range found {
		route := finding.Tool.Routes[0]
		known := func(tool plan.Tool) bool {
			return route.Web != nil && (tool.Name == finding.Tool.Name || tool.Routes[0].Key() == route.Key() && !clicks(route))
		}
		if !slices.ContainsFunc(p.Tools, known) && !slices.ContainsFunc(tools, func(tool plan.Tool) bool { return tool.Name == finding.Tool.Name }) {
			tools = append(tools, finding.Tool)
		}
	}
	p.Tools = slices.Insert(p.Tools, at, tools...)
}

// clicks reports whether a route does more than load its page and scroll.
func clicks(route domain.Route) bool {
	return slices.ContainsFunc(route.Web.Steps, func(step domain.Step) bool { return step.Do != domain.Scroll })
}
