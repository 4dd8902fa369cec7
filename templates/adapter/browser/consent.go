package browser

import (
	"context"
	"slices"

	"mcpgen/templates/domain"
)

// decline is the click that answers a consent banner. Unlike a step, the page may remember it.
const decline domain.Gesture = "decline"

// DeclineConsent answers a banner about cookies with its button that refuses them,
// so that it covers no control. It never accepts. A banner that stays is left alone.
func (p *Page) DeclineConsent(ctx context.Context) {
	type banner struct {
		Text     string
		Controls []Control
	}
	banners, _ := call[[]banner](ctx, p, "banners", 0) // the next step reports a page that has gone
	for _, found := range banners {
		if i := slices.IndexFunc(found.Controls, func(c Control) bool { return domain.Declines(c.Name) }); i >= 0 && domain.AboutCookies(found.Text) {
			_ = p.use(ctx, &found.Controls[i], decline, "")
			return
		}
	}
}
