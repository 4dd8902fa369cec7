// Package explore walks a site without changing it. It samples a few pages of
// each kind, and goes wide before it goes deep.
package explore

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/shape"
	"mcpgen/uimode/style"
)

// Options say where and how far to go.
type Options struct {
	Session *login.Session
	// Entries are the pages to start from.
	Entries  []*page.Page
	MaxPages int
	// User is the name that exploring signed in with.
	User string
	// Timeout bounds the loading of one page.
	Timeout time.Duration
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
	// Acting is in the form of domain.Site.Acting.
	Acting []string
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

	// first is set if it is to be the first sample of its kind.
	tried, first bool
	// seen is the link that first led to it, and is nil for an entry.
	seen *sighting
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
	atOnce       = 4
	waveSize     = 24
	progressStep = 20
)

type explorer struct {
	Options
	Site
	leads    map[string]*Lead
	fetched  int
	excluded int
	// held are the links that are not followed, so far.
	held []*sighting
	// barred holds the kinds and labels of the links that turned out to act.
	barred map[string]bool
	losses losses
	ruts   ruts

	sheet  style.Sheet
	sheets map[string]bool
	styles *page.Styles

	searched map[string]bool
	drawing  drawing
}

// Run explores until no kind of page is left unsampled, or up to MaxPages.
func Run(ctx context.Context, o Options) (*Site, error) {
	e := &explorer{Options: o, leads: map[string]*Lead{}, sheets: map[string]bool{}, searched: map[string]bool{}, barred: map[string]bool{}, ruts: newRuts(), Site: Site{Model: shape.Learn(nil)}}
	var wave []*Sample
	for _, entry := range o.Entries {
		if lead := e.lead(entry.URL, 0); !lead.tried {
			lead.tried, wave = true, append(wave, &Sample{Lead: lead, Page: entry})
			e.fetched++
		}
	}
	e.Progress("exploring")
	for told := 0; ; {
		if err := e.take(ctx, wave); err != nil {
			return nil, err
		}
		if e.fetched >= told+progressStep {
			told = e.fetched
			e.Progress(fmt.Sprintf("explored %d pages", e.fetched))
		}
		chosen := e.choose()
		if why := e.losses.tooMany(); why != "" && len(chosen) > 0 {
			e.Notes = append(e.Notes, fmt.Sprintf("stopped at %d pages with kinds of page left unseen, since %s", e.fetched, why))
			break
		}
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
	e.Notes = append(e.Notes, e.losses.notes()...)
	e.Acting = e.refusals()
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
		e.held = append(e.held, e.sightings(sample)...)
	}
	e.Model = shape.Learn(e.pages(), e.User, strings.Split(e.User, "@")[0])
	e.admit()
	return ctx.Err()
}
