package login

import (
	"context"
	"net/http"
	"net/url"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

type declining struct{}

// Declines reports whether a request is the answer "no" to a question about cookies.
func Declines(request *http.Request) bool { return request.Context().Value(declining{}) != nil }

// Decline says no to a page's question about cookies, and reports whether it could.
func (s *Session) Decline(ctx context.Context, p *page.Page) bool {
	consent, ctx := p.Consent(), context.WithValue(ctx, declining{}, true)
	if consent == nil || consent.Link == nil && consent.Form == nil {
		return false
	}
	var request *http.Request
	var err error
	if consent.Link != nil {
		request, err = Once(ctx, p, http.MethodGet, consent.Link.URL)
	} else {
		request, err = Submission(ctx, p, consent.Form, consent.Button)
	}
	if err == nil {
		_, err = s.Send(request, func(*url.URL) bool { return false })
	}
	return err == nil
}

// pastWall gets a page. If a question about cookies stands in its place, it
// declines and asks again, and never gives the question as the page.
func (s *Session) pastWall(ctx context.Context, get func() (*Reply, error)) (*Reply, error) {
	for declined := false; ; declined = true {
		reply, err := get()
		if err != nil || reply.Page == nil || !reply.walled() {
			return reply, err
		}
		if declined || !s.Decline(ctx, reply.Page) {
			return nil, domain.Errorf(domain.LoginRequired, "the site shows nothing until cookies are accepted, which is for you to decide; run: mcpgen login %s", s.Origin)
		}
	}
}

func (r *Reply) walled() bool {
	if r.Page.Size() > page.MostConsentLetters {
		return false
	}
	consent := r.Page.Consent()
	// A script may well draw the page behind its banner.
	return consent != nil && consent.Wall && !r.Page.AwaitsScript()
}
