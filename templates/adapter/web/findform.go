package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// findForm gives a copy of the one form that the route means. It never guesses
// between two that fit equally.
func (r *run) findForm(p *page.Page) (*page.Form, page.Button, error) {
	var best *page.Form
	var pressed page.Button
	bestScore, tied := 0, false
	for _, form := range p.Forms() {
		if form.Method != http.MethodPost || slices.ContainsFunc(r.web.Inputs, func(input domain.Input) bool { return input.Picks && !r.isFor(form, input) }) {
			continue
		}
		fields := 0
		for _, input := range r.web.Inputs {
			if form.Find(input) != nil || input.Picks || input.Columns != nil {
				fields++
			}
		}
		button, named := r.findButton(form)
		aimed := r.isTarget(cmp.Or(button.Action, form.Action))
		switch {
		case !named && (len(form.Buttons) != 1 || len(r.web.Inputs) == 0 || !aimed || page.Destroys(button.Text)):
			continue // only the sole button of a known form may change its text
		case fields*2 < len(r.web.Inputs), !aimed && (len(r.web.Inputs) == 0 || r.aimsAtItem()):
			continue
		}
		score := 1 + fields*4
		if aimed {
			score += 2
		}
		if named {
			score++
		}
		if score > bestScore {
			best, pressed, bestScore, tied = form, button, score, false
		} else if score == bestScore && !slices.Equal(form.Entries(button), best.Entries(pressed)) {
			tied = true
		}
	}
	switch {
	case tied:
		return nil, pressed, changed("%s has several forms with the button %q", p.URL.Path, r.web.Form.Button)
	case best == nil:
		return nil, pressed, domain.Errorf(domain.SiteChanged, "%s has no form with the button %q%s; the record may not allow it now, or else the site has changed, so run: mcpgen refresh",
			p.URL.Path, r.web.Form.Button, said(p.Notices()))
	}
	return best.Clone(), pressed, nil
}

func (r *run) findButton(form *page.Form) (button page.Button, named bool) {
	if at := slices.IndexFunc(form.Buttons, func(b page.Button) bool { return strings.EqualFold(b.Text, r.web.Form.Button) }); at >= 0 {
		return form.Buttons[at], true
	}
	if len(form.Buttons) > 0 {
		button = form.Buttons[0]
		// "Save page" on one record is "Save changes" on another.
		now, then := page.Words(button.Text), page.Words(r.web.Form.Button)
		if len(r.web.Inputs) > 0 && len(now) > 0 && len(then) > 0 && now[0] == then[0] && !page.Destroys(button.Text) && r.isTarget(cmp.Or(button.Action, form.Action)) {
			return button, true
		}
	}
	return button, r.web.Form.Button == "" && len(form.Buttons) == 0
}
