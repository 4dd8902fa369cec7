package web

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// place is one page of a list. A cursor names it by an address and, where the pager
// goes by POST, by how often its button was pressed from there, as in "/orders#2".
type place struct {
	page *page.Page
	// address is empty for the page that the call's own arguments lead to.
	address string
	presses int
}

// resume goes to the place that the call's cursor names. first loads the first page.
func (r *run) resume(ctx context.Context, first func() (*page.Page, error)) (at place, err error) {
	address, count, _ := strings.Cut(r.Page, "#")
	if address == "" {
		at.page, err = first()
	} else {
		at, err = r.goTo(ctx, address)
	}
	for presses, _ := strconv.Atoi(count); err == nil && presses > 0; presses-- {
		at, err = r.turn(ctx, at)
	}
	return at, err
}

func (r *run) goTo(ctx context.Context, address string) (place, error) {
	target, err := r.resolve(address)
	if err != nil {
		return place{}, err
	}
	p, err := r.openPage(ctx, target)
	return place{page: p, address: address}, err
}

// after names the place that follows, and notes a list that goes on with no way to get there.
func (r *run) after(at place) string {
	if len(r.web.Steps) > 0 {
		r.unfinished = r.unfinished || at.page.Next() == nil && at.page.GoesOn()
		return ""
	}
	if next := at.page.Next(); next != nil {
		return next.RequestURI()
	}
	if form, _ := at.page.NextForm(); form != nil && at.presses < mostTurns && !r.Route.InBrowser() {
		return at.address + "#" + strconv.Itoa(at.presses+1)
	}
	r.unfinished = r.unfinished || at.page.GoesOn()
	return ""
}

// turn loads the following page.
func (r *run) turn(ctx context.Context, at place) (place, error) {
	if next := at.page.Next(); next != nil {
		return r.goTo(ctx, next.RequestURI())
	}
	form, pressed := at.page.NextForm()
	if form == nil {
		return at, domain.Errorf(domain.ValidationError, "the list is shorter now; call again without the cursor")
	}
	request, err := login.Submission(ctx, at.page, form, pressed)
	if err != nil {
		return at, err
	}
	p, err := r.ask(request)
	return place{p, at.address, at.presses + 1}, err
}

// ask sends a form that only reads, and gives the page that answers it.
func (r *run) ask(request *http.Request) (*page.Page, error) {
	reply, err := r.send(request)
	if err == nil {
		err = r.checkStatus(reply)
	}
	if err != nil {
		return nil, err
	}
	if reply.Page == nil {
		return nil, changed("%s gives %s, not a page", request.URL.Path, reply.Media)
	}
	return reply.Page, nil
}
