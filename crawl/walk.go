package crawl

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"hash"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"mcpgen/crawl/document"
)

// MaxPages is the stated limit on the pages of one reference.
const MaxPages = 500

// Reader is what a walk asks of whoever reads its pages.
type Reader interface {
	// Read is given each page once, in an order that does not depend on timing.
	Read(page *document.Document)
	// Enough reports whether the pages so far hold a reference.
	Enough() bool
	// Calls reports whether following a link would call the documented API.
	Calls(link *url.URL) bool
}

// Walk reads the pages of one reference.
type Walk struct {
	Fetcher *Fetcher
	// MaxPages is 0 for the stated limit.
	MaxPages int
	// Render gives a page's HTML once its scripts have run. It may be nil.
	Render   func(ctx context.Context, address string) (string, error)
	Progress func(string)

	scope   *scope
	seen    map[string]bool
	bodies  map[[sha256.Size]byte]bool
	digest  hash.Hash
	fetched int
	obey    bool
	// outside holds links that leave the root but speak of an API.
	outside []*url.URL
	skipped skipped
}

// Run gives the reader the entry page and the rest of its reference. It returns
// notes on what it skipped.
func (w *Walk) Run(ctx context.Context, entry *Page, reader Reader) ([]string, error) {
	first, err := w.Document(ctx, entry)
	if err != nil {
		return nil, err
	}
	w.MaxPages = cmp.Or(w.MaxPages, MaxPages)
	w.scope, w.digest, w.fetched = newScope(entry.URL), sha256.New(), 1
	w.seen, w.bodies = map[string]bool{pageKey(entry.URL): true}, map[[sha256.Size]byte]bool{}
	// A private host that shuts out all crawlers does not mean its own users.
	w.obey = !w.Fetcher.Offline() && (Public(entry.URL) || w.Fetcher.polite.Allowed(ctx, entry.URL))
	w.fresh(first)
	reader.Read(first)
	w.follow(ctx, first.Links, reader)
	w.follow(ctx, w.listed(ctx), reader)
	if outside := w.outside; !reader.Enough() {
		// The entry was a front page, and the reference is elsewhere on the site.
		for _, u := range outside {
			if !reader.Enough() && !w.seen[pageKey(u)] {
				w.scope.root = referenceRoot(u.Path)
				w.follow(ctx, []document.Link{{URL: u.String()}}, reader)
			}
		}
	} else if at := slices.IndexFunc(outside, w.scope.introduces); at >= 0 {
		w.scope.root = outside[at].Path
		w.follow(ctx, []document.Link{{URL: outside[at].String()}}, reader)
	}
	return w.skipped.notes(w.MaxPages), ctx.Err()
}

// follow reads breadth first, so that the page limit cuts off what is farthest.
func (w *Walk) follow(ctx context.Context, links []document.Link, reader Reader) {
	for len(links) > 0 && ctx.Err() == nil {
		level := w.choose(ctx, links, reader)
		links = nil
		for _, page := range w.fetchAll(ctx, level) {
			if w.fresh(page) {
				reader.Read(page)
				links = append(links, page.Links...)
			}
		}
	}
}

// fresh reports whether a page says something that no earlier one did.
func (w *Walk) fresh(page *document.Document) bool {
	sum := sha256.Sum256([]byte(page.Text()))
	known := w.bodies[sum] && len(page.Blocks) > 0
	w.bodies[sum] = true
	_ = gob.NewEncoder(w.digest).Encode(page) // writing to a hash cannot fail
	return !known
}

// Digest stands for all that the last run read.
func (w *Walk) Digest() []byte { return w.digest.Sum(nil) }

// choose picks the links to fetch next.
func (w *Walk) choose(ctx context.Context, links []document.Link, reader Reader) []*url.URL {
	var found []*url.URL
	tried := map[string]bool{}
	for _, link := range links {
		if tried[link.URL] {
			continue
		}
		tried[link.URL] = true
		u, err := url.Parse(link.URL)
		if err != nil || w.seen[pageKey(u)] || !w.scope.readable(u) || showsItself(link, u) || reader.Calls(u) {
			continue
		}
		if w.scope.inside(u) {
			found = append(found, u)
		} else if apiWord.MatchString(u.Path) || apiWord.MatchString(link.Text) {
			w.outside = append(w.outside, u)
		}
	}
	slices.SortStableFunc(found, func(a, b *url.URL) int { return slices.Compare(newness(b), newness(a)) })
	found = slices.DeleteFunc(found, func(u *url.URL) bool { return !w.scope.inVersion(u) })
	var likely, others []*url.URL
	for _, u := range found {
		if apiWord.MatchString(strings.TrimPrefix(u.Path, w.scope.root)) {
			likely = append(likely, u)
		} else {
			others = append(others, u)
		}
	}
	var level []*url.URL
	for _, u := range append(likely, others...) {
		key := pageKey(u)
		switch {
		case w.seen[key]:
		case w.obey && !w.Fetcher.polite.Allowed(ctx, u):
			w.skipped.robots = append(w.skipped.robots, u.Path)
		case w.fetched >= w.MaxPages:
			w.skipped.unread++
		default:
			w.fetched++
			level = append(level, u)
		}
		w.seen[key] = true
	}
	return level
}

// showsItself tells a live example, whose text is its own address, from a link
// to a page.
func showsItself(link document.Link, u *url.URL) bool {
	return len(u.Path) > 1 && strings.Contains(link.Text, u.Path) && path.Ext(u.Path) == ""
}

func (w *Walk) fetchAll(ctx context.Context, level []*url.URL) []*document.Document {
	pages, failures := make([]*document.Document, len(level)), make([]error, len(level))
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, u := range level {
		group.Go(func() error {
			pages[i], failures[i] = w.fetch(ctx, u)
			return nil
		})
		if n := w.fetched - len(level) + i + 1; n%25 == 0 && w.Progress != nil {
			w.Progress(fmt.Sprintf("reading page %d of the %d found so far", n, w.fetched))
		}
	}
	_ = group.Wait() // each failure is kept beside its page
	for i, err := range failures {
		if err != nil && !errors.Is(err, errNotAPage) {
			w.skipped.broken = append(w.skipped.broken, fmt.Sprintf("%s (%s)", level[i].Path, strings.SplitN(err.Error(), ";", 2)[0]))
		}
	}
	return slices.DeleteFunc(pages, func(page *document.Document) bool { return page == nil })
}

var errNotAPage = errors.New("it is not a page of text")

func (w *Walk) fetch(ctx context.Context, u *url.URL) (*document.Document, error) {
	page, err := w.Fetcher.Get(ctx, u, MaxPageBytes)
	// Markdown that is served as it was written links to pages as they would be published.
	if suffix := path.Ext(w.scope.entry.Path); errors.Is(err, StatusError(http.StatusNotFound)) && strings.HasPrefix(suffix, ".md") && !strings.HasSuffix(u.Path, suffix) {
		written := *u
		written.Path = strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), ".html") + suffix
		if !w.obey || w.Fetcher.polite.Allowed(ctx, &written) {
			page, err = w.Fetcher.Get(ctx, &written, MaxPageBytes)
		}
	}
	if err != nil {
		return nil, err
	}
	if !w.scope.readable(page.URL) || !page.Prose() {
		return nil, errNotAPage
	}
	if strings.Contains(pageKey(u), "#") {
		page.URL.Fragment = u.Fragment
	}
	return w.Document(ctx, page)
}

// Prose reports whether the page is HTML, Markdown or plain text.
func (p *Page) Prose() bool {
	media := p.Media()
	return strings.Contains(media, "html") || strings.Contains(media, "markdown") || media == "text/plain" || media == "" ||
		strings.HasPrefix(path.Ext(p.URL.Path), ".md")
}

// Document parses a page, in a browser if it is empty without its scripts.
func (w *Walk) Document(ctx context.Context, page *Page) (*document.Document, error) {
	doc, err := w.Fetcher.Parse(page)
	if err != nil {
		return nil, err
	}
	if doc.Redirect != "" {
		doc.Links = append(doc.Links, document.Link{URL: doc.Redirect})
	}
	if !doc.Shell() || doc.Redirect != "" || w.Render == nil {
		return doc, nil
	}
	// What scripts show cannot be revalidated, so it is kept only for use offline.
	key, rendered := "rendered "+doc.URL, ""
	if w.Fetcher.Offline() {
		saved := load[string](w.Fetcher.cache, key)
		if saved == nil {
			return nil, ErrNotCached
		}
		rendered = *saved
	} else {
		if err := w.Fetcher.polite.Wait(ctx, page.URL); err != nil {
			return nil, err
		}
		if rendered, err = w.Render(ctx, page.URL.String()); err != nil {
			return nil, err
		}
		if repeatsSecret([]byte(rendered), page.URL.String()) {
			w.Fetcher.sawSecret.Store(true)
		} else {
			store(w.Fetcher.cache, key, rendered)
		}
	}
	return w.Fetcher.Parse(&Page{URL: page.URL, Type: "text/html; charset=utf-8", Body: []byte(rendered)})
}

// Parse lowers a page as it was served.
func (f *Fetcher) Parse(page *Page) (*document.Document, error) {
	if len(page.Body) > MaxPageBytes {
		return nil, TooLarge(MaxPageBytes)
	}
	address, err := url.Parse(Clean(page.URL.String()))
	if err != nil {
		return nil, err
	}
	return Analysed(f, page.Type+" "+address.String(), page.Body, func() (*document.Document, error) {
		return document.Parse(page.Text(), page.Media(), address)
	})
}

// skipped is what a walk left unread.
type skipped struct {
	broken, robots []string
	unread         int
}

func (s skipped) notes(limit int) []string {
	var notes []string
	list := func(what string, items []string) {
		if len(items) > 0 {
			shown := strings.Join(items[:min(len(items), 5)], ", ")
			if len(items) > 5 {
				shown += ", ..."
			}
			notes = append(notes, fmt.Sprintf("skipped %d page(s) that %s: %s", len(items), what, shown))
		}
	}
	list("could not be read", s.broken)
	list("robots.txt excludes", s.robots)
	if s.unread > 0 {
		notes = append(notes, fmt.Sprintf("stopped at the limit of %d pages with %d link(s) unread; raise it with --max-pages", limit, s.unread))
	}
	return notes
}
