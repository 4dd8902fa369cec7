package explore

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"mcpgen/templates/adapter/web/page"
)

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
		ctx, cancel := context.WithTimeout(ctx, e.Timeout)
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
