// Package interact explores a site by using it: it types in search boxes, turns
// pages, opens rows, menus and dialogs, and tries forms and buttons while the
// browser lets no write out. What the pages ask for meanwhile becomes tools.
package interact

import (
	"cmp"
	"context"
	"net/url"

	"mcpgen/apimode/traffic"
	"mcpgen/plan"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/domain"
)

// defaultBudget is how many pages are loaded unless --max-pages says otherwise.
const defaultBudget = 200

// Request says what to explore.
type Request struct {
	// URLs are the pages to start from. All are on one origin.
	URLs     []string
	Options  plan.Options
	Settings domain.Settings
	Browser  *browser.Browser
	Login    domain.Login
	// Pace, if set, is asked before each page is loaded. It may wait, or refuse.
	Pace     func(ctx context.Context, address string) error
	Progress func(string)
}

func Explore(ctx context.Context, r Request) (traffic.API, error) {
	origin, _ := url.Parse(r.URLs[0])
	x := &explorer{Request: r, origin: origin, login: r.Login, tried: map[string]int{}, effects: map[string][]string{}, posts: map[string]bool{}}
	for _, address := range r.URLs {
		x.count("url " + address)
		x.push(probe{state: state{url: address, kind: shapeOf(address)}})
	}
	if _, err := x.run(ctx, cmp.Or(r.Options.MaxPages, defaultBudget)); err != nil {
		return traffic.API{}, err
	}
	var scenes []*traffic.Scene
	for _, o := range x.outcomes {
		scenes = append(scenes, o.scene)
	}
	return traffic.Learn(origin, scenes), nil
}
