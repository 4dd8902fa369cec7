package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// act follows a link that changes something, and confirms if the site then asks.
func (r *run) act(ctx context.Context) (domain.Reply, error) {
	p, err := r.search(ctx, func(p *page.Page) bool { return r.findLink(p) != nil })
	if err != nil {
		return domain.Reply{}, err
	}
	link := r.findLink(p)
	if link == nil {
		return domain.Reply{}, domain.Errorf(domain.SiteChanged, "%s has no link %q; the record may not allow it now, or else the site has changed, so run: mcpgen refresh", p.URL.Path, r.web.Action.Text)
	}
	ready := filled{page: p}
	if ready.request, err = follow(ctx, p, link); err != nil {
		return domain.Reply{}, err
	}
	reply, err := r.send(ready.request)
	if err != nil {
		return domain.Reply{}, err
	}
	if form, pressed := confirmation(reply); form != nil && r.session.Home(cmp.Or(pressed.Action, form.Action)) {
		ready = filled{page: reply.Page, form: form}
		if ready.request, err = login.Submission(ctx, reply.Page, form, pressed); err != nil {
			return domain.Reply{}, err
		}
		if reply, err = r.send(ready.request); err != nil {
			return domain.Reply{}, err
		}
	}
	return r.outcome(ctx, ready, reply)
}

// findLink gives the link that the route means. It never guesses between two addresses.
func (r *run) findLink(p *page.Page) *page.Link {
	links, ofRecord := p.Links(), r.web.Action.OfRecord
	if ofRecord && r.aimsAtItem() {
		links = nil
		for _, c := range p.Collections() {
			for _, item := range c.Items {
				if item.Link != nil && r.isTarget(item.Link.URL) {
					links = append(links, item.Links...)
				}
			}
		}
	} else if ofRecord {
		links = p.OwnLinks()
	}
	links = slices.DeleteFunc(slices.Clone(links), func(link *page.Link) bool {
		return !r.session.Home(link.URL) || !strings.EqualFold(link.Text, r.web.Action.Text) || !ofRecord && !r.isTarget(link.URL)
	})
	if len(links) == 0 || ofRecord && slices.ContainsFunc(links, func(link *page.Link) bool { return link.URL.String() != links[0].URL.String() }) {
		return nil
	}
	return links[0]
}

// follow makes the request that a click on a link sends. For a link that names a
// method, that is the form which the page's script would make.
func follow(ctx context.Context, p *page.Page, link *page.Link) (*http.Request, error) {
	if link.Method == "" || link.Method == http.MethodGet {
		return login.Once(ctx, p, http.MethodGet, link.URL)
	}
	form := &page.Form{Action: link.URL, Method: http.MethodPost, Controls: []*page.Control{{Name: "_method", Values: []string{strings.ToLower(link.Method)}}}}
	if name, token := p.Token(); name != "" {
		form.Controls = append(form.Controls, &page.Control{Name: name, Values: []string{token}})
	}
	return login.Submission(ctx, p, form, page.Button{})
}

// confirmation finds the form of a page that asks "are you sure?".
func confirmation(reply *login.Reply) (*page.Form, page.Button) {
	if reply.Page == nil || reply.Redirected || reply.Status != http.StatusOK {
		return nil, page.Button{}
	}
	var found *page.Form
	var pressed page.Button
	for _, form := range reply.Page.Forms() {
		at := slices.IndexFunc(form.Buttons, func(b page.Button) bool { return page.Confirms(b.Text) })
		if form.Method != http.MethodPost || form.Hidden || form.Zone == page.Frame || at < 0 || form.Action.Path != reply.URL.Path && !strings.HasPrefix(reply.URL.Path, form.Action.Path+"/") {
			continue
		}
		if found != nil {
			return nil, page.Button{}
		}
		found, pressed = form, form.Buttons[at]
	}
	return found, pressed
}
