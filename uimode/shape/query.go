package shape

import (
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

func (l *learner) learnQueries() {
	framed := map[string]bool{}
	// seen counts the links to each path, and with those that have each parameter.
	seen, with := map[string]int{}, map[[2]string]int{}
	var named [][2]string
	for _, p := range l.pages {
		for _, link := range p.Links() {
			if !p.Local(link.URL) {
				continue
			}
			at := l.pathOf(link.URL)
			seen[at]++
			framed[link.URL.RequestURI()] = framed[link.URL.RequestURI()] || link.Zone == page.Frame
			for name, values := range link.URL.Query() {
				key := [2]string{at, name}
				with[key]++
				says := link.Text == values[0] && link.Zone == page.Content && !page.Pages(name) && !page.Dispatches(name)
				// One number that every link to a script has is its key, whatever its name.
				says = says || page.IsIdentifier(values[0]) && link.Zone != page.Frame && !page.Pages(name) && !adjusts.MatchString(name) && link.URL.Path != p.URL.Path && !link.Acts
				if values[0] != "" && !page.IsToken(name) && (says || keyName.MatchString(name) && (page.IsIdentifier(values[0]) || name == "id")) {
					named = append(named, key)
				}
				if link.Zone == page.Frame && wordlike.MatchString(values[0]) && !page.IsIdentifier(values[0]) && (name == "s" || !adjusts.MatchString(name)) && !page.IsToken(name) &&
					(link.URL.Path != p.URL.Path || path.Ext(link.URL.Path) != "") && !link.Acts && p.URL.Query().Get(name) != values[0] {
					l.selectors[key] = true
				}
			}
		}
	}
	for _, key := range named {
		if with[key] == seen[key[0]] || key[1] == "id" {
			l.at(key[0], key[1])
		}
	}
	for _, p := range l.pages {
		for _, c := range p.Collections() {
			l.learnKeys(p, c, framed)
		}
	}
}

// learnKeys takes the parameters in which the items of a list differ.
func (l *learner) learnKeys(p *page.Page, c *page.Collection, framed map[string]bool) {
	values, links := map[[2]string]map[string]bool{}, ownLinks(p, c)
	inFrame := 0
	for _, link := range links {
		if framed[link.URL.RequestURI()] {
			inFrame++
		}
		for name, given := range link.URL.Query() {
			key := [2]string{l.pathOf(link.URL), name}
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
		case len(distinct) < 2 || len(distinct)*2 < len(links) || page.IsToken(name) || adjusts.MatchString(name) || strings.Contains(links[0].URL.Query().Get(name), "://"):
		case page.Dispatches(name) && len(distinct) >= manyValues && !filters && !l.selectors[key]:
			l.at(key[0], name).listed = true
		case c.Bare() && (filters || page.Dispatches(name) || inFrame*10 >= len(links)*7 || page.Pages(name) && page.IsNumber(links[0].Text)):
		case page.Dispatches(name) && !page.IsIdentifier(links[0].URL.Query().Get(name)):
		default:
			l.at(key[0], name).listed = true
		}
	}
}
