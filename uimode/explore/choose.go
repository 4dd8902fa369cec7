package explore

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/shape"
)

const (
	mostSheets = 40
	deepest    = 7
	// mostSiblings bounds the kinds under one parent that no menu vouches for.
	// Beyond it they are surely records that the model has not recognised.
	mostSiblings   = 24
	siblingsAtOnce = 6
)

var (
	assetPath = regexp.MustCompile(`(?i)\.(css|js|mjs|map|json|xml|rss|atom|ics|csv|tsv|png|jpe?g|gif|svg|webp|avif|ico|pdf|zip|gz|tgz|bz2|xz|7z|tar|bundle|iso|exe|dmg|deb|rpm|mp[34]|webm|mov|ogg|woff2?|ttf|docx?|xlsx?|pptx?|patch|diff)$`)
	exporting = regexp.MustCompile(`(?i)(^|[/=_])(feed|rss2?|atom|raw|download|export\w*|swagger|api|backup|dump)($|[/&?.])`)
	// In /feed/3/edit, a feed is one of the site's records.
	numbered  = regexp.MustCompile(`/feeds?/\d+`)
	pagedPath = regexp.MustCompile(`/page/\d+/?$`)
	// Pages about the site's own set-up matter less than those about its records.
	backstage = regexp.MustCompile(`(?i)setting|preference|config|option|admin|profile|account|monitor|plugin|theme|about|help|\bdocs?/`)
)

// skipRules each give one reason why a link is not worth following.
var skipRules = []func(*page.Link) bool{
	func(l *page.Link) bool {
		return assetPath.MatchString(l.URL.Path) && l.Text != l.URL.Path[strings.LastIndex(l.URL.Path, "/")+1:]
	},
	func(l *page.Link) bool {
		return exporting.MatchString(numbered.ReplaceAllString(l.URL.RequestURI(), "/"))
	},
	func(l *page.Link) bool { return pagedPath.MatchString(l.URL.Path) },
	func(l *page.Link) bool { return page.Enters(l.URL.Path) || len(l.Text) < 20 && page.Enters(l.Text) },
	func(l *page.Link) bool { return strings.Count(l.URL.Path, "/") > 12 || len(l.URL.RequestURI()) > 600 },
}

// Backstage counts the words of a pattern, beyond those of the entry's, that are
// about the site's set-up.
func Backstage(pattern, entry string) int {
	return max(0, len(backstage.FindAllString(pattern, -1))-len(backstage.FindAllString(entry, -1)))
}

type kind struct {
	shape   shape.Shape
	waiting []*Lead
	tried   []shape.Shape
	listed  bool
	menu    bool
	depth   int
}

// choose gives the next lead of each kind that wants a sample, the most promising first.
func (e *explorer) choose() []*Lead {
	kinds, order := map[string]*kind{}, []*kind(nil)
	shapes, fame := map[*Lead]shape.Shape{}, map[string]int{}
	for _, lead := range e.Leads {
		s := e.Model.Of(lead.URL)
		if shapes[lead] = s; kinds[s.Pattern] == nil {
			kinds[s.Pattern] = &kind{shape: s, depth: lead.Depth}
			order = append(order, kinds[s.Pattern])
		}
		k := kinds[s.Pattern]
		k.listed, k.menu, k.depth = k.listed || lead.Listed, k.menu || lead.Menu, min(k.depth, lead.Depth)
		if lead.tried {
			k.tried = append(k.tried, s)
		} else if lead.Depth <= deepest && !e.losses.kinds[s.Pattern] {
			k.waiting = append(k.waiting, lead)
		}
		for _, value := range s.Values {
			fame[value]++
		}
	}
	entry := e.Entries[0].URL.Path
	cost := func(k *kind) int {
		cost := k.depth + 3*len(k.tried) + 2*Backstage(k.shape.Pattern, entry) + max(0, len(k.shape.Vars)-2) + max(0, strings.Count(k.shape.Pattern, "="+shape.Slot)-1)
		if k.listed && len(k.shape.Vars) > 0 {
			cost -= 1 + len(k.tried)
		}
		return cost
	}
	slices.SortStableFunc(order, func(a, b *kind) int { return cost(a) - cost(b) })
	siblings, now := map[string]int{}, map[string]int{}
	for _, k := range order {
		if len(k.tried) > 0 && !k.menu {
			siblings[parent(k.shape.Pattern)]++
		}
	}
	var chosen []*Lead
	for _, k := range order {
		// Another sample must be another record, not the same one sorted or filtered.
		k.waiting = slices.DeleteFunc(k.waiting, func(lead *Lead) bool {
			return slices.ContainsFunc(k.tried, func(s shape.Shape) bool {
				return slices.Equal(s.Values, shapes[lead].Values) && (len(s.Extras) == 0 || len(shapes[lead].Extras) > 0)
			})
		})
		if len(k.tried) == 0 {
			k.waiting = slices.DeleteFunc(k.waiting, e.ruts.holds)
		}
		if len(k.waiting) == 0 || len(k.tried) >= k.quota() {
			continue
		}
		if above := parent(k.shape.Pattern); len(k.tried) == 0 && !k.menu {
			if now[above]++; now[above] > siblingsAtOnce || siblings[above]+now[above] > mostSiblings {
				continue
			}
		}
		// The records that are linked to most are likely to have the most to show.
		renown := func(lead *Lead) (total int) {
			for _, value := range shapes[lead].Values {
				total += fame[value]
			}
			return total
		}
		best := slices.MinFunc(k.waiting, func(a, b *Lead) int {
			return cmp.Or(len(shapes[a].Extras)-len(shapes[b].Extras), renown(b)-renown(a))
		})
		best.first, chosen = len(k.tried) == 0, append(chosen, best)
	}
	return chosen
}

func (k *kind) quota() int {
	if k.listed && len(k.shape.Vars) > 0 {
		return 3
	}
	return 2
}

func parent(pattern string) string {
	return pattern[:strings.LastIndexAny(strings.TrimSuffix(pattern, "/"), "/=")+1]
}
