package source

import (
	"context"
	"net/url"

	"mcpgen/crawl"
	"mcpgen/plan"
	"mcpgen/uimode"
)

// fromUI explores a website. A user and password in the URL sign in, unless the
// environment has its own.
func (r reading) fromUI(ctx context.Context, address *url.URL) (*plan.Plan, error) {
	u, settings := *address, r.Settings
	if u.User != nil && settings.Username == "" && settings.Password == "" {
		settings.Username = u.User.Username()
		settings.Password, _ = u.User.Password()
	}
	u.User = nil
	p, err := uimode.Draft(ctx, uimode.Request{URL: u.String(), Options: r.Options, Settings: settings, Progress: func(line string) { r.say("%s", line) }})
	if err != nil {
		return nil, err
	}
	p.Source.Location, p.BaseURL = crawl.Clean(p.Source.Location), crawl.Clean(p.BaseURL)
	if p.Site != nil {
		p.Site.LoginURL = crawl.Clean(p.Site.LoginURL)
	}
	return p, nil
}
