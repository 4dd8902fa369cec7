package explore

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"mcpgen/templates/domain"
)

func menu(prefix string, count int) string {
	var links strings.Builder
	for i := range count {
		name := string([]rune{'k' + rune(i%10), 'k' + rune(i/10), 'x'})
		fmt.Fprintf(&links, `<a href="%s/%s">%[2]s</a> `, prefix, name)
	}
	return "<nav>" + links.String() + "</nav>"
}

func TestEndlessWaysLeaveTheBudgetToTheRest(t *testing.T) {
	site, asked := walk(t, func(w http.ResponseWriter, r *http.Request) {
		switch depth := strings.Count(r.URL.Path, "/"); {
		case r.URL.Path == "/":
			fmt.Fprint(w, "<nav><a href=/maze>Maze</a> <a href=/hall>Hall</a></nav><h1>Gate</h1>")
		case strings.HasPrefix(r.URL.Path, "/maze"):
			fmt.Fprint(w, menu(r.URL.Path, 30), "<main><h1>A room</h1></main>")
		case depth < 5:
			fmt.Fprintf(w, `<nav><a href="%s/on">On</a></nav><form method=post><input name=field%d></form>`, r.URL.Path, depth)
		}
	})
	if len(asked) > 60 || !slices.Contains(asked, "/hall/on/on/on") || len(site.Notes) > 0 {
		t.Errorf("it asked for %d pages, and notes %q: %v", len(asked), site.Notes, asked)
	}
}

func TestPagesPastALimitAreReported(t *testing.T) {
	for want, c := range map[string]struct {
		handler http.HandlerFunc
		change  func(*Options, *domain.Settings)
		most    int
	}{
		"stopped at 5 pages": {func(http.ResponseWriter, *http.Request) {}, func(o *Options, _ *domain.Settings) { o.MaxPages = 5 }, 5},
		"over the limit": {func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				fmt.Fprint(w, strings.Repeat("<p>more", 1000))
			}
		}, func(_ *Options, s *domain.Settings) { s.MaxResponseBytes = 1 << 16 }, 21},
		"too many did not finish": {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
			func(o *Options, _ *domain.Settings) { o.Timeout = 50 * time.Millisecond }, 1 + mostStalls},
		"redirect without end": {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) },
			func(*Options, *domain.Settings) {}, 1 + 20*11},
	} {
		t.Run(want, func(t *testing.T) {
			site, asked := walk(t, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/" {
					fmt.Fprint(w, menu("", 20))
				} else {
					c.handler(w, r)
				}
			}, c.change)
			if !strings.Contains(strings.Join(site.Notes, "\n"), want) || len(asked) > c.most {
				t.Errorf("after %d requests the notes are %q", len(asked), site.Notes)
			}
		})
	}
}
