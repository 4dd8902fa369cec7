package shape

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
)

// A parameter with such a name says what sort of record a page is about, not which.
var sorts = regexp.MustCompile(`(?i)(^|_)(type|kind|taxonomy|mode|tab)$`)

// manyValues is more things than a script has ways to act.
const manyValues = 15

func (l *learner) pathOf(target *url.URL) string {
	s, _ := l.path(segments(target))
	return s.Pattern
}

func (l *learner) keyOf(target *url.URL, name string) [2]string {
	return l.key(l.pathOf(target), target.Query(), name)
}

// localLinks yields each link that stays on the site, with its page.
func (l *learner) localLinks(yield func(*page.Page, *page.Link) bool) {
	for _, p := range l.pages {
		for _, link := range p.Links() {
			if p.Local(link.URL) && !yield(p, link) {
				return
			}
		}
	}
}

func (l *learner) learnQueries() {
	framed := l.learnSelectors()
	l.learnOrders()
	l.learnFlags()
	l.learnLoneKeys()
	for _, p := range l.pages {
		for _, c := range p.Collections() {
			for _, place := range places(p, c) {
				l.learnKeys(p, c, place, framed)
			}
		}
	}
}

// learnSelectors takes the parameters by which the site's frame chooses among pages,
// and gives the frame's addresses.
func (l *learner) learnSelectors() (framed map[string]bool) {
	framed = map[string]bool{}
	// A link that is the same on every page but for one value says by it where it was clicked.
	values, varies := map[[3]string]string{}, map[[2]string]bool{}
	from := map[[3]string]*page.Page{}
	for p, link := range l.localLinks {
		if link.Zone != page.Frame {
			continue
		}
		framed[link.URL.RequestURI()] = true
		for name, given := range link.URL.Query() {
			value, key, same := given[0], [2]string{l.pathOf(link.URL), name}, [3]string{link.URL.Path, name, link.Text}
			if !wordlike.MatchString(value) || page.IsIdentifier(value) || name != "s" && adjusts.MatchString(name) || page.IsToken(name) || link.Acts ||
				link.URL.Path == p.URL.Path && path.Ext(link.URL.Path) == "" || p.URL.Query().Get(name) == value || value == p.URL.Path {
				continue
			}
			if l.selectors[key] = true; from[same] == nil {
				values[same], from[same] = value, p
			}
			varies[key] = varies[key] || from[same] != p && values[same] != value && path.Ext(link.URL.Path) == "" && len(link.URL.Path) > 1 && len(link.URL.Query()) == 1
		}
	}
	maps.DeleteFunc(l.selectors, func(key [2]string, _ bool) bool { return varies[key] })
	return framed
}

// learnOrders takes the parameters that have several plain verbs for their values.
func (l *learner) learnOrders() {
	first := map[[2]string]string{}
	for _, link := range l.localLinks {
		for name, values := range link.URL.Query() {
			if !slices.Contains([]string{"edit", "new", "add", "create", "delete", "view", "show", "list"}, values[0]) || keyName.MatchString(name) {
				continue
			}
			key := [2]string{l.pathOf(link.URL), name}
			if first[key] = cmp.Or(first[key], values[0]); first[key] != values[0] && !adjusts.MatchString(name) {
				l.orders[key], l.selectors[key] = true, true
			}
		}
	}
}

// learnFlags takes the parameters that end an address with no value, as in "?db=a&users".
// The blank filters that links carry along come several at a time, and anywhere.
func (l *learner) learnFlags() {
	stray := map[[2]string]bool{}
	for _, link := range l.localLinks {
		if link.URL.RawQuery == "" {
			continue
		}
		query := link.URL.Query()
		blank := slices.DeleteFunc(slices.Collect(maps.Keys(query)), func(name string) bool { return query.Get(name) != "" })
		for _, name := range blank {
			key := [2]string{l.pathOf(link.URL), name}
			l.flags[key] = true
			stray[key] = stray[key] || len(blank) > 1 || !strings.HasSuffix(strings.TrimSuffix(link.URL.RawQuery, "="), name) ||
				!wordlike.MatchString(name) || adjusts.MatchString(name) || page.Pages(name) || page.Dispatches(name) || keyName.MatchString(name)
		}
	}
	maps.DeleteFunc(l.flags, func(key [2]string, _ bool) bool { return stray[key] })
}

// learnLoneKeys takes the keys that no list shows to vary.
func (l *learner) learnLoneKeys() {
	// seen counts the links to each path.
	seen := map[string]int{}
	var named [][2]string
	for p, link := range l.localLinks {
		at, query := l.pathOf(link.URL), link.URL.Query()
		seen[at]++
		for name, values := range query {
			key := l.key(at, query, name)
			l.uses[[2]string{at, name}]++
			says := link.Text == values[0] && link.Zone == page.Content && !page.Pages(name) && !page.Dispatches(name)
			// One number that every link to a script has is its key, whatever its name.
			says = says || page.IsIdentifier(values[0]) && link.Zone != page.Frame && !page.Pages(name) && !adjusts.MatchString(name) && link.URL.Path != p.URL.Path && !link.Acts
			if values[0] != "" && !page.IsToken(name) && (says || keyName.MatchString(name) && (page.IsIdentifier(values[0]) || name == "id")) {
				named = append(named, key)
			}
		}
	}
	for _, key := range named {
		if l.uses[key] == seen[key[0]] && l.uses[key] > 0 || key[1] == "id" {
			l.at(key[0], key[1])
		}
	}
}

// learnKeys takes the parameters in which the items of a list differ.
func (l *learner) learnKeys(p *page.Page, c *page.Collection, place place, framed map[string]bool) {
	values, links := map[[2]string]map[string]bool{}, place.links
	// shown counts the links whose value is one that their item shows.
	inFrame, shown := 0, map[[2]string]int{}
	for i, link := range links {
		if framed[link.URL.RequestURI()] {
			inFrame++
		}
		for name, given := range link.URL.Query() {
			key := l.keyOf(link.URL, name)
			if p.URL.Query().Get(name) != given[0] && slices.ContainsFunc(place.items[i].Fields, func(f page.Field) bool { return f.Value.Text() == given[0] }) {
				shown[key]++
			}
			if values[key] == nil {
				values[key] = map[string]bool{}
			}
			values[key][given[0]] = true
		}
	}
	beside := slices.ContainsFunc(p.Collections(), func(other *page.Collection) bool { return !other.Bare() && len(other.Items) > 0 })
	for key, distinct := range values {
		name := key[1]
		filters := beside && key[0] == l.pathOf(p.URL) && !p.URL.Query().Has(name)
		switch {
		case sorts.MatchString(name) && !page.IsIdentifier(links[0].URL.Query().Get(name)):
		case len(distinct) < 2 && (len(c.Items) > 1 || shown[key] == 0 || c.Columns == nil) || len(distinct)*2 < len(links) || page.IsToken(name) || adjusts.MatchString(name) || strings.Contains(links[0].URL.Query().Get(name), "://"):
		case !place.own:
			if !page.Pages(name) && (shown[key]*2 > len(links) || keyName.MatchString(name)) {
				l.at(key[0], name)
			}
		case page.Dispatches(name) && len(distinct) >= manyValues && !filters && !l.selectors[key]:
			l.at(key[0], name).listed = true
		case c.Bare() && (filters || page.Dispatches(name) || inFrame*10 >= len(links)*7 || page.Pages(name) && page.IsNumber(links[0].Text)):
		case page.Dispatches(name) && !page.IsIdentifier(links[0].URL.Query().Get(name)):

		default:
			l.at(key[0], name).listed = true
		}
	}
}
