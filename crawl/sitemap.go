package crawl

import (
	"context"
	"encoding/xml"
	"net/url"
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

// maxSitemaps bounds the sitemaps read for one reference.
const maxSitemaps = 12

// listed gives the pages that the site lists for machines, in llms.txt and in
// its sitemaps.
func (w *Walk) listed(ctx context.Context) []document.Link {
	entry := w.scope.entry
	var links []document.Link
	var sitemaps []string
	top, _, _ := strings.Cut(strings.TrimPrefix(w.scope.root, "/"), "/")
	for _, folder := range slices.Compact([]string{strings.TrimSuffix("/"+top, "/") + "/", "/"}) {
		sitemaps = append(sitemaps, folder+"sitemap.xml")
		if page := w.optional(ctx, folder+"llms.txt"); page != nil && !strings.Contains(page.Media(), "html") {
			if doc, err := w.Fetcher.Parse(page); err == nil {
				links = append(links, doc.Links...)
			}
		}
	}
	// The names are cached so that an offline run reads the same sitemaps.
	key := "sitemaps " + entry.Host
	if !w.Fetcher.Offline() {
		store(w.Fetcher.cache, key, w.Fetcher.polite.Sitemaps(ctx, entry))
		sitemaps = append(sitemaps, w.Fetcher.polite.Sitemaps(ctx, entry)...)
	} else if saved := load[[]string](w.Fetcher.cache, key); saved != nil {
		sitemaps = append(sitemaps, *saved...)
	}
	for i := 0; i < min(len(sitemaps), maxSitemaps); i++ {
		var sitemap struct {
			Pages    []string `xml:"url>loc"`
			Sitemaps []string `xml:"sitemap>loc"`
		}
		if page := w.optional(ctx, sitemaps[i]); page == nil || xml.Unmarshal(page.Body, &sitemap) != nil {
			continue
		}
		sitemaps = append(sitemaps, sitemap.Sitemaps...)
		for _, address := range sitemap.Pages {
			if u, err := entry.Parse(strings.TrimSpace(address)); err == nil {
				// A copy of a site, or one behind a proxy, lists its pages under another host.
				u.Scheme, u.Host = entry.Scheme, entry.Host
				links = append(links, document.Link{URL: u.String()})
			}
		}
	}
	return links
}

// optional fetches, once, a file that the entry's site may not have.
func (w *Walk) optional(ctx context.Context, reference string) *Page {
	named, err := url.Parse(strings.TrimSpace(reference))
	if err != nil {
		return nil
	}
	u := w.scope.entry.ResolveReference(&url.URL{Path: named.Path, RawQuery: named.RawQuery})
	if w.seen[pageKey(u)] || w.obey && !w.Fetcher.polite.Allowed(ctx, u) {
		return nil
	}
	w.seen[pageKey(u)] = true
	page, err := w.Fetcher.Get(ctx, u, MaxPageBytes)
	if err != nil {
		return nil
	}
	return page
}
