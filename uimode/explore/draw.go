package explore

import (
	"context"
	"errors"
	"net/url"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

const (
	// mostMisses bounds the visits in which the browser showed nothing new.
	mostMisses = 3
	mostDrawn  = 60
)

// drawing is what is known of the site's need for a browser.
type drawing struct {
	// needs says, for each pattern that was compared, whether the browser showed more.
	needs         map[string]bool
	misses, drawn int
	unavailable   bool
}

// draw shows in the browser the pages that may need their scripts, and keeps what
// it shows wherever that is more than plain HTTP gave.
func (e *explorer) draw(ctx context.Context, wave []*Sample) error {
	d := &e.drawing
	if d.needs == nil {
		d.needs = map[string]bool{}
	}
	for _, sample := range wave {
		pattern := e.Model.Of(sample.Page.URL).Pattern
		needs, compared := d.needs[pattern]
		spare := d.misses < mostMisses && Backstage(pattern, e.Entries[0].URL.Path) == 0
		if d.unavailable || d.drawn >= mostDrawn || !needs && (compared || !spare || !sample.Page.AwaitsScript()) {
			continue
		}
		drawn, err := e.show(ctx, sample.Page.URL)
		if failure, ok := errors.AsType[*domain.Error](err); ok && failure.Code == domain.BrowserUnavailable {
			d.unavailable = true
			e.Notes = append(e.Notes, "pages that need their scripts, such as "+pattern+", are left out: "+failure.Message)
		} else if ok && failure.Code == domain.Blocked {
			return err
		}
		if d.needs[pattern] = needs || drawn != nil && showsMore(drawn, sample.Page); d.needs[pattern] && drawn != nil {
			sample.Page, sample.Browser = drawn, true
			d.drawn++
		} else {
			d.misses++
		}
	}
	return nil
}

func (e *explorer) show(ctx context.Context, target *url.URL) (*page.Page, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*e.Timeout)
	defer cancel()
	reply, err := e.Session.Visit(ctx, domain.Visit{URL: target.String(), Allow: OnlyReads})
	if err != nil || reply.Elsewhere != nil || e.Session.Lapsed(reply) {
		return nil, err
	}
	return reply.Page, nil
}

// OnlyReads lets a page's request leave the browser if it changes nothing.
func OnlyReads(exchange domain.Exchange) bool {
	target, err := url.Parse(exchange.URL)
	return err == nil && exchange.Reads() && (!page.Acts(target) || assetPath.MatchString(target.Path))
}

func showsMore(drawn, plain *page.Page) bool {
	return drawn.Main() != nil && plain.Main() == nil || drawn.Size() > 2*plain.Size()+60
}
