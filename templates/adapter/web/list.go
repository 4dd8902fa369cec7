package web

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

func (r *run) list(ctx context.Context) (domain.Reply, error) {
	whole, err := r.address(r.Route.Path)
	if err != nil {
		return domain.Reply{}, err
	}
	target := whole
	at, err := r.resume(ctx, func() (*page.Page, error) {
		if target, err = r.narrow(ctx, whole); err != nil {
			return nil, err
		}
		return r.openPage(ctx, target)
	})
	if err == nil {
		err = r.checkFilters(at.page)
	}
	if err != nil {
		return domain.Reply{}, err
	}
	p := at.page
	// Some searches go straight to the record when only one matches.
	if keys, matches := page.Address(r.web.List.Link).Match(p.URL); matches && r.web.List.Link != "" && r.words() != "" && r.Page == "" && p.URL.String() != target.String() && len(keys) > 0 {
		keys = keys.Typed(r.site.Numbers)
		keys.Add("title", domain.Quote(p.Heading()))
		return domain.Reply{Data: page.Array([]page.Object{keys}), URL: shown(p.URL)}, nil
	}
	items, finding := p.List(r.web.List, r.site, r.words())
	// With no word from the site, an empty result is true only if the same
	// reading finds items in the whole list.
	if finding == page.Absent && (r.Page != "" || target.String() != whole.String()) && r.hasItems(ctx, whole) {
		finding = page.Found
	}
	if finding != page.Found {
		return domain.Reply{}, r.lostList(p)
	}
	if words := strings.Fields(strings.ToLower(r.Args["query"].Text())); r.web.List.Sift && len(words) > 0 {
		return r.sift(ctx, at, items, words)
	}
	return r.listed(at, items), nil
}

func (r *run) lostList(p *page.Page) error {
	return changed("%s does not show the list of %s", p.URL.Path, strings.Join(r.web.List.Fields, ", "))
}

// listed gives the items of one page, and the way to the next.
func (r *run) listed(at place, items []page.Object) domain.Reply {
	reply := domain.Reply{Data: page.Array(items), URL: shown(at.page.URL)}
	if len(items) > 0 {
		reply.Next = r.after(at)
	}
	if total := at.page.Total(); reply.Next != "" && total > len(items) {
		reply.Total = total
	}
	return reply
}

// enoughFound is as many items as a call gives unless asked for more.
const enoughFound = 10

// sift searches a list that the site has no search box for, page by page.
func (r *run) sift(ctx context.Context, at place, items []page.Object, words []string) (domain.Reply, error) {
	reply := domain.Reply{URL: shown(at.page.URL)}
	var found []page.Object
	for turns, started := 1, time.Now(); len(items) > 0; turns++ {
		for _, item := range items {
			if item.Shows(words) {
				found = append(found, item)
			}
		}
		// Half of the call's time is kept for the page that is being loaded.
		deadline, timed := ctx.Deadline()
		if reply.Next = r.after(at); reply.Next == "" || len(found) >= enoughFound || turns == mostTurns || timed && time.Until(deadline) < time.Since(started) {
			break
		}
		var err error
		if at, err = r.turn(ctx, at); err != nil {
			return domain.Reply{}, err
		}
		next, finding := at.page.List(r.web.List, r.site, "")
		if finding == page.Changed {
			return domain.Reply{}, r.lostList(at.page)
		}
		if reply.Next = ""; page.Array(next) == page.Array(items) {
			break // a pager that goes on past its end
		}
		items = next
	}
	reply.Data = page.Array(found)
	return reply, nil
}

func (r *run) hasItems(ctx context.Context, whole *url.URL) bool {
	p, err := r.openPage(ctx, whole)
	if err != nil {
		return false
	}
	items, _ := p.List(r.web.List, r.site, "")
	return len(items) > 0
}

// words gives what the call asks the site to search for.
func (r *run) words() string {
	if r.web.List.Sift {
		return ""
	}
	return r.Args["query"].Text()
}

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
