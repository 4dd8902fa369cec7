package crawl

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// robotsOnly answers every request from memory, with one robots.txt.
type robotsOnly string

func (r robotsOnly) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(r)))}, nil
}

// The clock is synctest's, so the times are exact under any load.
func TestPace(t *testing.T) {
	const requests = 26
	for _, c := range []struct {
		host, robots string
		want         time.Duration
	}{
		{"localhost", "", 0},
		{"docs.test", "", (requests + 1 - parallel) * time.Second / publicRate},
		{"docs.test", "User-agent: *\nCrawl-delay: 2", (requests - 1) * 2 * time.Second},
		{"localhost", "User-agent: mcpgen\nCrawl-delay: 9999", (requests - 1) * longestWait},
	} {
		synctest.Test(t, func(t *testing.T) {
			polite, page, start := NewPolite(robotsOnly(c.robots)), &url.URL{Scheme: "https", Host: c.host, Path: "/"}, time.Now()
			if !polite.Allowed(t.Context(), page) {
				t.Fatal("the page is excluded")
			}
			for range requests {
				if err := polite.Wait(t.Context(), page); err != nil {
					t.Fatal(err)
				}
			}
			if got := time.Since(start); got < c.want-time.Millisecond || got > c.want+c.want/requests*2 {
				t.Errorf("%s with %q took %v, want %v", c.host, c.robots, got, c.want)
			}
		})
	}
}
