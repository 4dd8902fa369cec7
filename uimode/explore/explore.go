// Package explore walks a site without changing it. It samples a few pages of
// each kind, and goes wide before it goes deep.
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"golang.org/x/sync/errgroup"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/shape"
	"mcpgen/uimode/style"
)

// Options say where and how far to go.
type Options struct {
	Session *login.Session
	// Entries are the pages to start from.
	Entries  []*page.Page
	MaxPages int
	// Allowed, if set, is asked before each page is fetched.
	Allowed  func(*url.URL) bool
	Progress func(string)
}

// Site is what exploring found.
type Site struct {
	Model   *shape.Model
	Samples []*Sample
	// Leads are the addresses that were seen, in the order of their first sight.
	Leads []*Lead
	// Styles are in the form of domain.Site.Styles.
	Styles []string
	Notes  []string
}

// Lead is an address that some page links to.
type Lead struct {
	URL *url.URL
	// Depth counts the clicks from an entry.
	Depth int
	// Labels are the texts of the links to it, other than an item's own.
	Labels []string
	// Listed is set if it is an item's own link, and Menu if a menu has it.
	Listed, Menu bool

	tried bool
}

// Sample is a page that was fetched.
type Sample struct {
	*Lead
	Page *page.Page
	// Browser is set if the page showed its content only in a browser.
	Browser bool
	// Search is the parameter that was filled in to get the page, and Word what with.
	Search, Word string
	// Pinned are the parameters that the search form always gives the same value.
	Pinned []string
}

const (
	atOnce   = 4
	waveSize = 24
)

type explorer struct {
	Options
	Site
	leads    map[string]*Lead
	fetched  int
	excluded int

	sheet  style.Sheet
	sheets map[string]bool
	styles *page.Styles

	searched map[string]bool
	drawing  drawing
}

// Run explores until no kind of page is left unsampled, or up to MaxPages.
func Run(ctx context.Context, o Options) (*Site, error) {
	e := &explorer{Options: o, leads: map[string]*Lead{}, sheets: map[string]bool{}, searched: map[string]bool{}, Site: Site{Model: shape.Learn(nil)}}
	var wave []*Sample
	for _, entry := range o.Entries {
		if lead := e.lead(entry.URL, 0); !lead.tried {
			lead.tried, wave = true, append(wave, &Sample{Lead: lead, Page: entry})
			e.fetched++
		}
	}
	for {
		if err := e.take(ctx, wave); err != nil {
			return nil, err
		}
		e.Progress(fmt.Sprintf("explored %d pages", e.fetched))
		chosen := e.choose()
		if len(chosen) > 0 && e.fetched >= e.MaxPages {
			e.Notes = append(e.Notes, fmt.Sprintf("stopped at %d pages with kinds of page left unseen; --max-pages raises the limit", e.MaxPages))
		}
		var err error
		if wave, err = e.fetch(ctx, chosen[:min(len(chosen), waveSize, max(e.MaxPages-e.fetched, 0))]); err != nil {
			return nil, err
		}
		if wave = append(wave, e.search(ctx, len(chosen) == 0)...); len(wave) == 0 && (len(chosen) == 0 || e.fetched >= e.MaxPages) {
			break
		}
	}
	if e.excluded > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("robots.txt excluded %d of the pages to sample", e.excluded))
	}
	e.Styles = style.Needed(e.sheet.Selectors(), e.pages())
	return &e.Site, ctx.Err()
}

func (e *explorer) pages() []*page.Page {
	pages := make([]*page.Page, len(e.Samples))
	for i, sample := range e.Samples {
		pages[i] = sample.Page
	}
	return pages
}

func (e *explorer) lead(target *url.URL, depth int) *Lead {
	key := target.Path + "?" + target.Query().Encode()
	if e.leads[key] == nil {
		e.leads[key] = &Lead{URL: target, Depth: depth}
		e.Leads = append(e.Leads, e.leads[key])
	}
	e.leads[key].Depth = min(e.leads[key].Depth, depth)
	return e.leads[key]
}

// take adds a wave of pages to what is known.
func (e *explorer) take(ctx context.Context, wave []*Sample) error {
	if e.readStyles(ctx, wave) {
		for _, sample := range wave {
			sample.Page = sample.Page.Restyled(e.styles)
		}
	}
	if err := e.draw(ctx, wave); err != nil {
		return err
	}
	for _, sample := range wave {
		e.Samples = append(e.Samples, sample)
		e.lead(sample.Page.URL, sample.Depth).tried = true
		listed := map[*page.Link]bool{}
		for _, c := range sample.Page.Collections() {
			for _, item := range c.Items {
				listed[item.Link] = true
			}
		}
		for _, link := range sample.Page.Links() {
			if !e.Session.Home(link.URL) || slices.ContainsFunc(skipRules, func(rule func(*page.Link) bool) bool { return rule(link) }) {
				continue
			}
			lead := e.lead(link.URL, sample.Depth+1)
			lead.Listed, lead.Menu = lead.Listed || listed[link], lead.Menu || link.Zone != page.Content || link.Button
			if !listed[link] && link.Text != "" && len(lead.Labels) < 20 {
				lead.Labels = append(lead.Labels, link.Text)
			}
		}
	}
	e.Model = shape.Learn(e.pages())
	return ctx.Err()
}

// fetch gets pages a few at a time. Those that fail, or are not pages, are left out.
func (e *explorer) fetch(ctx context.Context, leads []*Lead) ([]*Sample, error) {
	samples := make([]*Sample, len(leads))
	failures := make([]error, len(leads))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, lead := range leads {
		lead.tried = true
		if e.Allowed != nil && !e.Allowed(lead.URL) {
			e.excluded++
			continue
		}
		e.fetched++
		group.Go(func() error {
			var p *page.Page
			if p, failures[i] = e.get(ctx, lead.URL); p != nil {
				samples[i] = &Sample{Lead: lead, Page: p}
			}
			return nil
		})
	}
	_ = group.Wait() // each failure is judged below
	for _, failure := range failures {
		if known, ok := errors.AsType[*domain.Error](failure); ok && known.Code == domain.Blocked {
			return nil, failure
		}
	}
	return slices.DeleteFunc(samples, func(s *Sample) bool { return s == nil }), ctx.Err()
}

func (e *explorer) get(ctx context.Context, target *url.URL) (*page.Page, error) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	reply, err := e.Session.Get(ctx, target)
	if err == nil && e.Session.Site.LoginURL != "" && e.Session.Lapsed(reply) {
		reply, err = e.Session.Open(ctx, target)
	}
	if err != nil || reply.Page == nil || reply.Elsewhere != nil || reply.Status >= http.StatusBadRequest || e.Session.Lapsed(reply) {
		return nil, err
	}
	reply.Page.Collections() // the costly part, done while other pages load
	return reply.Page, nil
}

// readStyles reads the style sheets that a wave is the first to use, and reports
// whether there were any.
func (e *explorer) readStyles(ctx context.Context, wave []*Sample) bool {
	before := len(e.sheets)
	var read func(*url.URL)
	read = func(address *url.URL) {
		if address == nil || !e.Session.Home(address) || e.sheets[address.Path] || len(e.sheets) >= mostSheets || page.Acts(address) && !assetPath.MatchString(address.Path) {
			return
		}
		e.sheets[address.Path] = true
		ctx, cancel := context.WithTimeout(ctx, pageTimeout)
		defer cancel()
		if reply, err := e.Session.Get(ctx, address); err == nil && reply.Status == http.StatusOK {
			for _, imported := range e.sheet.Add(string(reply.Body)) {
				next, _ := address.Parse(imported)
				read(next)
			}
		}
	}
	for _, sample := range wave {
		for _, s := range sample.Page.Document().Find("link[rel=stylesheet], style").Not("noscript *").EachIter() {
			if media := cmp.Or(s.AttrOr("media", ""), "all"); media != "all" && media != "screen" {
				continue
			}
			if href, linked := s.Attr("href"); linked {
				read(sample.Page.Resolve(href))
			} else if text := s.Text(); !e.sheets[text] && len(e.sheets) < mostSheets {
				e.sheets[text] = true
				e.sheet.Add(text)
			}
		}
	}
	if len(e.sheets) == before {
		return false
	}
	e.styles = page.NewStyles(e.sheet.Selectors())
	e.Session.SetStyles(e.styles)
	return true
}
