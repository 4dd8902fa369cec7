package web

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// filled is a form that is ready to be sent.
type filled struct {
	page    *page.Page
	form    *page.Form
	request *http.Request
}

// Rehearse fills a write's form and gives the request that would be sent, unsent.
func (r Runner) Rehearse(ctx context.Context, call domain.Call) (*http.Request, error) {
	ready, err := r.start(call).fill(ctx)
	return ready.request, err
}

func (r *run) submit(ctx context.Context) (domain.Reply, error) {
	ready, err := r.fill(ctx)
	if err != nil {
		return domain.Reply{}, err
	}
	reply, err := r.send(ready.request)
	if err == nil && r.web.Form.Previews {
		ready, reply, err = r.storePreviewed(ctx, ready, reply)
	}
	if err != nil {
		return domain.Reply{}, err
	}
	return r.outcome(ctx, ready, reply)
}

var storing = regexp.MustCompile(`(?i)^(submit|save|post|publish|send|create|confirm|speichern|absenden|enregistrer|envoyer|guardar|enviar)\b`)

// storePreviewed presses the button that a preview's page has for storing what it shows.
func (r *run) storePreviewed(ctx context.Context, sent filled, preview *login.Reply) (filled, *login.Reply, error) {
	var notices page.Notices
	if preview.Page != nil {
		notices = preview.Page.Notices().Since(sent.page.Notices())
		for _, form := range preview.Page.Forms() {
			at := slices.IndexFunc(form.Buttons, func(b page.Button) bool { return storing.MatchString(b.Text) && b.Action == nil })
			if at < 0 || form.Method != http.MethodPost || !r.session.Home(form.Action) || form.Action.Path != sent.form.Action.Path {
				continue
			}
			request, err := login.Submission(ctx, preview.Page, form, form.Buttons[at])
			if err != nil {
				return sent, nil, err
			}
			reply, err := r.send(request)
			return filled{preview.Page, form, request}, reply, err
		}
	}
	if len(notices.Errors)+len(notices.Fields) > 0 {
		return sent, nil, r.rejection(notices, sent.form)
	}
	return sent, nil, domain.Errorf(domain.FormRejected, "the preview did not offer to store the form%s", excerpt(preview))
}

// source loads afresh the page that a form or an action is on.
func (r *run) source(ctx context.Context) (*page.Page, error) {
	target, err := r.address(cmp.Or(r.web.Page, r.Route.Path))
	if err != nil {
		return nil, err
	}
	return r.openPage(ctx, target)
}

func (r *run) fill(ctx context.Context) (filled, error) {
	p, err := r.search(ctx, func(p *page.Page) bool {
		_, _, err := r.findForm(p)
		return err == nil
	})
	if err != nil {
		return filled{}, err
	}
	form, pressed, err := r.findForm(p)
	if err != nil {
		return filled{}, err
	}
	if p.HasCaptcha() {
		return filled{}, domain.Errorf(domain.Blocked, "the form has a CAPTCHA, so a person must send it at %s", shown(p.URL))
	}
	for _, fixed := range r.web.Form.Set {
		control := form.Find(domain.Input{Name: fixed.Value})
		if control == nil || control.Set(domain.Quote(fixed.Text)) != nil {
			return filled{}, changed("the form on %s does not offer %q", p.URL.Path, fixed.Text)
		}
	}
	for _, input := range r.web.Inputs {
		value, given := r.Args[input.Arg]
		if !given || value == "null" || input.Picks {
			continue
		}
		if input.Columns != nil {
			grid := findGrid(p, form, input)
			if grid == nil {
				return filled{}, changed("the form on %s has no rows of %s", p.URL.Path, strings.Join(input.Columns, ", "))
			}
			if err := grid.Set(value); err != nil {
				return filled{}, err
			}
			continue
		}
		control := form.Find(input)
		if control == nil {
			return filled{}, changed("the form on %s has no field %q", p.URL.Path, cmp.Or(input.Label, input.Name))
		}
		if err := control.Set(value); err != nil {
			return filled{}, err
		}
	}
	added, _ := url.ParseQuery(r.web.Form.Added)
	for _, name := range slices.Sorted(maps.Keys(added)) {
		form.Controls = append(form.Controls, &page.Control{Name: name, Type: "hidden", Hidden: true, Values: added[name]})
	}
	request, err := login.Submission(ctx, p, form, pressed)
	if err == nil && r.web.Form.Scripted {
		request.Header.Set("X-Requested-With", "XMLHttpRequest")
	}
	if err == nil && !r.session.Home(request.URL) {
		err = changed("the form on %s now goes to %s", p.URL.Path, upstream.Origin(request.URL))
	}
	return filled{p, form, request}, err
}

// findGrid gives the form's table that has the most of an input's columns.
func findGrid(p *page.Page, form *page.Form, input domain.Input) (best *page.Grid) {
	fewest := len(input.Columns)/2 + 1
	for _, grid := range p.Grids(form) {
		missing := slices.DeleteFunc(slices.Clone(input.Columns), func(name string) bool { return slices.Contains(grid.Columns, name) })
		if len(missing) < fewest || len(missing) == fewest && grid.Name == input.Label && best != nil {
			best, fewest = grid, len(missing)
		}
	}
	return best
}

// isFor reports whether a form holds the key that picks it from among those of other items.
func (r *run) isFor(form *page.Form, input domain.Input) bool {
	return slices.ContainsFunc(form.Controls, func(c *page.Control) bool {
		return c.Type == "hidden" && c.Name == input.Name && c.Values[0] == r.Args[input.Arg].Text()
	})
}

// isTarget reports whether an address is the route's own, for the call's arguments.
func (r *run) isTarget(target *url.URL) bool {
	keys, matches := page.Address(r.Route.Path).Match(target)
	return matches && !slices.ContainsFunc(keys, func(key page.Field) bool {
		return r.Args[key.Name] != "" && r.Args[key.Name].Text() != key.Value.Text()
	})
}

// aimsAtItem reports whether the route picks one of a page's items, by an argument
// that the page's own address lacks.
func (r *run) aimsAtItem() bool {
	own := page.Address(cmp.Or(r.web.Page, r.Route.Path)).Args()
	return slices.ContainsFunc(page.Address(r.Route.Path).Args(), func(name string) bool { return !slices.Contains(own, name) }) ||
		slices.ContainsFunc(r.web.Inputs, func(input domain.Input) bool { return input.Picks })
}

// search gives the first page of a list for which holds is true, or else its last.
func (r *run) search(ctx context.Context, holds func(*page.Page) bool) (*page.Page, error) {
	p, err := r.source(ctx)
	for turns := 0; err == nil && turns < mostTurns && r.aimsAtItem() && !holds(p) && p.Next() != nil; turns++ {
		p, err = r.openPage(ctx, p.Next())
	}
	return p, err
}

// mostTurns bounds the pages of a list that are searched for an item's own form or link.
const mostTurns = 50

// send makes a write, once.
func (r *run) send(request *http.Request) (*login.Reply, error) {
	reply, err := r.session.Send(request, func(next *url.URL) bool { return r.session.Home(next) && !page.Leaves(next.RequestURI()) })
	if err != nil {
		failure := *upstream.Failure(err)
		failure.Retryable = false
		failure.Message += "; the write may have reached the site, so check before you repeat it"
		return nil, &failure
	}
	if r.session.Lapsed(reply) {
		return nil, login.LapsedInWrite()
	}
	return reply, nil
}
