package uimode

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/domain"
	"mcpgen/uimode/explore"
)

// gate is the only way out for the explorer's requests. Apart from signing in and
// declining cookies, it lets nothing but a GET or a HEAD through, whatever the code above it does.
type gate struct {
	next http.RoundTripper
	// allowed, if set, says what robots.txt permits.
	allowed func(*url.URL) bool
	// signsIn tells the request that carries the password.
	signsIn func(*http.Request) bool
}

func (g *gate) RoundTrip(request *http.Request) (*http.Response, error) {
	reads := request.Method == http.MethodGet || request.Method == http.MethodHead
	if !reads && !login.Declines(request) && (g.signsIn == nil || !g.signsIn(request)) {
		return nil, fmt.Errorf("exploring sends no %s", request.Method)
	}
	if g.allowed != nil && !g.allowed(request.URL) {
		return nil, fmt.Errorf("robots.txt excludes it")
	}
	response, err := g.next.RoundTrip(request)
	if err != nil || !strings.Contains(cmp.Or(response.Header.Get("Content-Type"), "html"), "html") {
		return response, err
	}
	body, err := upstream.ReadBody(response, mostPageBytes)
	if err != nil {
		return nil, err
	}
	body = opening(body)
	response.Header.Del("Content-Encoding")
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return response, nil
}

// mostTags is as much of a page as it takes to learn how the page is built.
const mostTags = 60_000

// opening gives the start of a huge page, since every sample stays in memory as a tree.
func opening(markup []byte) []byte {
	tags := 0
	for i, b := range markup {
		if b == '<' {
			if tags++; tags > mostTags {
				return markup[:i]
			}
		}
	}
	return markup
}

// Client makes the gate a domain.Upstream.
func (g *gate) Client(context.Context, domain.Caller) (*http.Client, error) {
	return &http.Client{Transport: g}, nil
}

// Secrets makes the gate a domain.Upstream. It adds no credential of its own.
func (g *gate) Secrets(domain.Caller) []string { return nil }

// guarded is the browser as the explorer uses it: paced, and sending no write
// other than a sign-in.
type guarded struct{ *visit }

func (g guarded) Visit(ctx context.Context, visit domain.Visit) (domain.Snapshot, error) {
	if target, err := url.Parse(visit.URL); err == nil {
		if err := g.polite.Wait(ctx, target); err != nil {
			return domain.Snapshot{}, err
		}
	}
	if len(visit.Steps) != 1 || visit.Steps[0].Do != domain.SignIn {
		visit.Write, visit.Allow = false, explore.OnlyReads
	}
	return g.browser.Visit(ctx, visit)
}
