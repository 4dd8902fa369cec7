// Package crawl reads other people's sites politely: it paces requests, obeys
// robots.txt, caches what it fetched, walks a set of documentation pages, and
// finds the spec behind a page.
package crawl

import (
	"context"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/temoto/robotstxt"
	"golang.org/x/time/rate"

	"mcpgen/templates/adapter/upstream"
)

const (
	// parallel is how many requests one origin gets at once, as from a browser.
	parallel = 6
	// publicRate is how many requests a second a public origin gets.
	publicRate = 10
	retries    = 3
	// longestWait bounds Retry-After and Crawl-delay. A server that asks for
	// more is not asked again early: its refusal goes to the caller.
	longestWait = 30 * time.Second
	robotsBytes = 512 << 10
	robotsAgent = "mcpgen"
)

// Polite is an http.RoundTripper that is easy on the servers that it talks to.
type Polite struct {
	next    http.RoundTripper
	mu      sync.Mutex
	origins map[string]*origin
}

type origin struct {
	slots chan struct{}
	pace  *rate.Limiter
	// quietUntil is guarded by Polite.mu.
	quietUntil time.Time

	readRobots sync.Once
	robots     *robotstxt.RobotsData
}

// NewPolite wraps a transport.
func NewPolite(next http.RoundTripper) *Polite {
	return &Polite{next: next, origins: map[string]*origin{}}
}

// Public reports whether a URL names a host on the internet, as opposed to the
// user's own machine or network.
func Public(u *url.URL) bool {
	host := strings.ToLower(u.Hostname())
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsGlobalUnicast() && !address.IsPrivate()
	}
	for _, suffix := range []string{".localhost", ".local", ".internal", ".lan", ".home.arpa"} {
		if strings.HasSuffix(host, suffix) {
			return false
		}
	}
	return strings.Contains(host, ".")
}

func (p *Polite) origin(u *url.URL) *origin {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := upstream.Origin(u)
	if p.origins[key] == nil {
		limit := rate.Inf
		if Public(u) {
			limit = publicRate
		}
		p.origins[key] = &origin{slots: make(chan struct{}, parallel), pace: rate.NewLimiter(limit, parallel)}
	}
	return p.origins[key]
}

// Wait returns when the next request to a URL's origin is due.
func (p *Polite) Wait(ctx context.Context, u *url.URL) error {
	o := p.origin(u)
	p.mu.Lock()
	quiet := time.Until(o.quietUntil)
	p.mu.Unlock()
	if quiet > 0 {
		select {
		case <-time.After(quiet):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return o.pace.Wait(ctx)
}

// RoundTrip sends a request when it is due. It repeats a GET or HEAD that the
// server asked to have later, and nothing else.
func (p *Polite) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, o := request.Context(), p.origin(request.URL)
	if request.Header.Get("User-Agent") == "" {
		request = request.Clone(ctx)
		request.Header.Set("User-Agent", upstream.UserAgent)
	}
	select {
	case o.slots <- struct{}{}:
		defer func() { <-o.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	for attempt := 0; ; attempt++ {
		if err := p.Wait(ctx, request.URL); err != nil {
			return nil, err
		}
		response, err := p.next.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		wait, later := backoff(response, attempt)
		if !later {
			return response, nil
		}
		p.mu.Lock()
		if until := time.Now().Add(wait); until.After(o.quietUntil) {
			o.quietUntil = until
		}
		p.mu.Unlock()
		if attempt == retries || request.Method != http.MethodGet && request.Method != http.MethodHead {
			return response, nil
		}
		_ = response.Body.Close()
	}
}

// backoff says whether a reply asks for a pause, and for how long.
func backoff(response *http.Response, attempt int) (time.Duration, bool) {
	tooMany := response.StatusCode == http.StatusTooManyRequests
	if !tooMany && response.StatusCode != http.StatusServiceUnavailable {
		return 0, false
	}
	if wait, given := upstream.RetryAfter(response); given {
		return wait, wait <= longestWait
	}
	return time.Second / 2 << attempt, tooMany
}

// Allowed reports whether robots.txt lets a crawler fetch a URL. From the first
// such question on, the origin's Crawl-delay sets the pace.
func (p *Polite) Allowed(ctx context.Context, u *url.URL) bool {
	robots := p.robots(ctx, u)
	return robots == nil || robots.TestAgent(u.RequestURI(), robotsAgent)
}

// Sitemaps lists the sitemaps that an origin's robots.txt names.
func (p *Polite) Sitemaps(ctx context.Context, u *url.URL) []string {
	if robots := p.robots(ctx, u); robots != nil {
		return robots.Sitemaps
	}
	return nil
}

// robots is nil for an origin with no readable robots.txt.
func (p *Polite) robots(ctx context.Context, u *url.URL) *robotstxt.RobotsData {
	o := p.origin(u)
	o.readRobots.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, longestWait)
		defer cancel()
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.Scheme+"://"+u.Host+"/robots.txt", nil)
		if err != nil {
			return
		}
		response, err := (&http.Client{Transport: p}).Do(request)
		if err != nil {
			return
		}
		defer response.Body.Close()
		text, err := io.ReadAll(io.LimitReader(response.Body, robotsBytes))
		if err != nil || response.StatusCode != http.StatusOK {
			return
		}
		if o.robots, _ = robotstxt.FromBytes(text); o.robots == nil {
			return
		}
		if delay := min(o.robots.FindGroup(robotsAgent).CrawlDelay, longestWait); delay > 0 && rate.Every(delay) < o.pace.Limit() {
			o.pace.SetLimit(rate.Every(delay))
			o.pace.SetBurst(1)
		}
	})
	return o.robots
}
