package web

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

func (r *run) list(ctx context.Context) (domain.Reply, error) {
	whole, err := r.address(r.Route.Path)
	if err != nil {
		return domain.Reply{}, err
	}
	var target *url.URL
	if r.Page != "" {
		target, err = r.resolve(r.Page)
	} else {
		target, err = r.narrow(ctx, whole)
	}
	if err != nil {
		return domain.Reply{}, err
	}
	p, err := r.openPage(ctx, target)
	if err != nil {
		return domain.Reply{}, err
	}
	if err := r.checkFilters(p); err != nil {
		return domain.Reply{}, err
	}
	// Some searches go straight to the record when only one matches.
	if keys, matches := page.Address(r.web.List.Link).Match(p.URL); matches && r.web.List.Link != "" && r.words() != "" && p.URL.String() != target.String() && len(keys) > 0 {
		keys = keys.Typed(r.site.Numbers)
		keys.Add("title", domain.Quote(p.Heading()))
		return domain.Reply{Data: page.Array([]page.Object{keys}), URL: shown(p.URL)}, nil
	}
	items, finding := p.List(r.web.List, r.site, r.words())
	// With no word from the site, an empty result is true only if the same
	// reading finds items in the whole list.
	if finding == page.Absent && target.String() != whole.String() && r.hasItems(ctx, whole) {
		finding = page.Found
	}
	if finding != page.Found {
		return domain.Reply{}, changed("%s does not show the list of %s", p.URL.Path, strings.Join(r.web.List.Fields, ", "))
	}
	reply := domain.Reply{Data: page.Array(items), URL: shown(p.URL)}
	if next := r.nextPage(p, items); next != nil && len(r.web.Steps) == 0 {
		if reply.Next = next.RequestURI(); p.Total() > len(items) {
			reply.Total = p.Total()
		}
	}
	return reply, nil
}

// nextPage gives the address of the page after a list's items, if it has one,
// and notes a list that goes on without one.
func (r *run) nextPage(p *page.Page, items []page.Object) *url.URL {
	if len(items) == 0 {
		return nil
	}
	next := p.Next()
	r.unfinished = r.unfinished || next == nil && p.GoesOn()
	return next
}

// postSearch sends a search form that goes by POST, and reads the list in its answer.
func (r *run) postSearch(ctx context.Context) (domain.Reply, error) {
	p, err := r.searchResults(ctx)
	if err != nil {
		return domain.Reply{}, err
	}
	items, finding := p.List(r.web.List, r.site, r.words())
	if finding != page.Found {
		return domain.Reply{}, domain.Errorf(domain.UpstreamError, "the search gave no list that could be read%s", excerpt(&login.Reply{Page: p}))
	}
	reply := domain.Reply{Data: page.Array(items), URL: shown(p.URL)}
	if next := r.nextPage(p, items); next != nil {
		reply.Next = next.RequestURI()
	}
	return reply, nil
}

func (r *run) searchResults(ctx context.Context) (*page.Page, error) {
	if r.Page != "" {
		target, err := r.resolve(r.Page)
		if err != nil {
			return nil, err
		}
		return r.openPage(ctx, target)
	}
	ready, err := r.fill(ctx)
	if err != nil {
		return nil, err
	}
	reply, err := r.send(ready.request)
	if err == nil {
		err = r.checkStatus(reply)
	}
	if err != nil {
		return nil, err
	}
	if reply.Page == nil {
		return nil, changed("the search on %s gives %s, not a page", ready.page.URL.Path, reply.Media)
	}
	// Exploring could not try this search, so a page that ignored it must not pass for its result.
	if text := reply.Page.Text(); text == ready.page.Text() && !strings.Contains(strings.ToLower(text), strings.ToLower(r.words())) {
		return nil, domain.Errorf(domain.UpstreamError, "%s shows the same with the search as without it; use a list tool", ready.page.URL.Path)
	}
	return reply.Page, nil
}

func (r *run) hasItems(ctx context.Context, whole *url.URL) bool {
	p, err := r.openPage(ctx, whole)
	if err != nil {
		return false
	}
	items, _ := p.List(r.web.List, r.site, "")
	return len(items) > 0
}

// words gives what the call searches for.
func (r *run) words() string { return r.Args["query"].Text() }

func (r *run) given() []domain.Input {
	return slices.DeleteFunc(slices.Clone(r.web.Inputs), func(input domain.Input) bool { return r.Args[input.Arg].Text() == "" })
}

// checkFilters catches a search box that has a new name. The site would ignore
// the old one, and the whole list would pass for what was found.
func (r *run) checkFilters(p *page.Page) error {
	for _, input := range r.given() {
		offered, renamed := false, false
		for _, filter := range p.Filters(func(string) bool { return false }) {
			offered = offered || filter.Name == input.Name
			renamed = renamed || input.Arg == "query" && filter.Type == "search" || input.Label != "" && filter.Label == input.Label
		}
		if renamed && !offered && !slices.ContainsFunc(p.Forms(), func(f *page.Form) bool { return f.Find(domain.Input{Name: input.Name}) != nil }) {
			return changed("%s no longer takes %s as %q", p.URL.Path, input.Arg, input.Name)
		}
	}
	return nil
}

// narrow adds the search and the filters to a list's address.
func (r *run) narrow(ctx context.Context, whole *url.URL) (*url.URL, error) {
	given := r.given()
	if len(given) == 0 {
		return whole, nil
	}
	query, besides := whole.Query(), url.Values{}
	var offered []page.Filter
	for _, input := range given {
		value := r.Args[input.Arg]
		options, links := input.Choices, false
		if input.Lookup {
			if offered == nil {
				p, err := r.openPage(ctx, whole)
				if err != nil {
					return nil, err
				}
				offered = p.Filters(func(name string) bool { return whole.Query().Has(name) })
			}
			at := slices.IndexFunc(offered, func(f page.Filter) bool { return f.Name == input.Name })
			if at < 0 {
				return nil, domain.Errorf(domain.ValidationError, "%s offers no choice of %s; leave it out", whole.Path, input.Arg)
			}
			options, links = offered[at].Options, offered[at].Links
		}
		if options == nil && !input.Lookup {
			query.Set(input.Name, value.Text())
			continue
		}
		chosen, err := page.Choose(input.Arg, options, value.Text())
		if err != nil {
			return nil, err
		}
		if links {
			linked, _ := url.ParseQuery(chosen.Value)
			chosen.Value = linked.Get(input.Name)
			maps.Copy(besides, linked)
		}
		if chosen.Value != "" {
			query.Set(input.Name, chosen.Value)
		}
	}
	// A link's other parameters hold only where no argument speaks.
	for name, values := range besides {
		if !query.Has(name) && !slices.ContainsFunc(given, func(input domain.Input) bool { return input.Name == name }) {
			query[name] = values
		}
	}
	narrowed := *whole
	narrowed.RawQuery = query.Encode()
	return &narrowed, nil
}
