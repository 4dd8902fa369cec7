package shape

import (
	"maps"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
)

// place is the links that the items of a collection have in one position.
type place struct {
	links []*page.Link
	// items are those that the links are in.
	items []*page.Item
	// own is set for the links to the items' own pages.
	own bool
}

// places gives a collection's links to its items' own pages, and those to each of their others.
func places(p *page.Page, c *page.Collection) []place {
	all, at := []place{{own: true}}, map[string]int{}
	add := func(i int, link *page.Link, item *page.Item) {
		all[i].links, all[i].items = append(all[i].links, link), append(all[i].items, item)
	}
	for _, item := range c.Items {
		if item.Link != nil && p.Local(item.Link.URL) {
			add(0, item.Link, item)
		}
		for _, command := range item.Commands {
			if at[command.Place] == 0 {
				at[command.Place], all = len(all), append(all, place{own: !p.Local(item.Link.URL)})
			}
			add(at[command.Place], command.Link, item)
		}
	}
	return all
}

// claimDifferences takes the segments in which the items of a list differ.
func (l *learner) claimDifferences(c *page.Collection, place place) {
	byLength := map[int][]*page.Link{}
	for _, link := range place.links {
		byLength[len(segments(link.URL))] = append(byLength[len(segments(link.URL))], link)
	}
	for _, length := range slices.Sorted(maps.Keys(byLength)) {
		links := byLength[length]
		var differing []int
		for i := range length {
			if slices.ContainsFunc(links, func(link *page.Link) bool { return segments(link.URL)[i] != segments(links[0].URL)[i] }) {
				differing = append(differing, i)
			}
		}
		if len(differing) == 0 || len(links)*2 < len(c.Items) && len(links) < 3 {
			continue
		}
		last, inMenus := differing[len(differing)-1], 0
		for _, link := range links {
			if l.menus[strings.Join(segments(link.URL)[:last+1], "/")] {
				inMenus++
			}
		}
		// Sections of the site are in its menus. Records may be too, but differ in more than a name.
		if inMenus*10 >= len(links)*7 && c.Bare() {
			continue
		}
		doubtful := inMenus*10 >= len(links)*7 || len(differing) > 1 && len(links) < 3
		// A dashboard's tiles lead to /orders and /customers, which are no two records.
		plurals := len(slices.DeleteFunc(slices.Clone(links), func(link *page.Link) bool { return plural.MatchString(segments(link.URL)[last]) }))*10 <= len(links)*3
		if l.askDifferently(links) {
			continue
		}
		for _, link := range links {
			parts := segments(link.URL)
			for _, i := range differing {
				if i == last || strings.Contains(link.Text, unescape(parts[i])) {
					l.claims = append(l.claims, claim{parts: parts, at: i, weak: c.Bare() || plurals || !place.own || doubtful && link.Text != unescape(parts[i]), listed: i == last && place.own, named: strings.Contains(link.Text, unescape(parts[i])), target: link.URL})
				}
			}
		}
	}
}

// claimNames takes a link in an item whose text is its last segment. That shows
// a variable even where all the items agree, as on their owner.
func (l *learner) claimNames(p *page.Page, c *page.Collection) {
	if c.Bare() {
		return
	}
	targets := map[string]map[string]bool{}
	var named []*page.Link
	for _, item := range c.Items {
		for _, link := range item.Links {
			if parts := segments(link.URL); p.Local(link.URL) && len(parts) > 0 && link.Text == unescape(parts[len(parts)-1]) && !link.Acts && !link.Button && link.URL.RawQuery == "" {
				if targets[link.Text] == nil {
					targets[link.Text] = map[string]bool{}
				}
				targets[link.Text][link.URL.Path], named = true, append(named, link)
			}
		}
	}
	for _, link := range named {
		if parts := segments(link.URL); len(targets[link.Text]) == 1 && !slices.Contains(ownPages, link.Text) {
			l.claims = append(l.claims, claim{parts: parts, at: len(parts) - 1, weak: c.Columns == nil && plural.MatchString(link.Text) && link.Text != strings.ToLower(link.Text), named: true, target: link.URL})
		}
	}
}

// claimProse takes the links in running text, by which a wiki's pages lead to each other.
func (l *learner) claimProse(p *page.Page) {
	for _, link := range p.Links() {
		parts := segments(link.URL)
		if link.Prose && link.Zone == page.Content && !link.Button && !link.Acts && p.Local(link.URL) && len(parts) > 0 && link.URL.RawQuery == "" {
			l.claims = append(l.claims, claim{parts: parts, at: len(parts) - 1, weak: true, prose: true, target: link.URL})
		}
	}
}

// groupings are the segments that the name of one of the user's own groups follows.
var groupings = []string{"tag", "tags", "tagged", "category", "categories", "author", "kategorie", "schlagwort", "categorie", "categoria", "etiqueta"}

// claimTerms takes a link that is named as its last segment, under a grouping.
// Such links are often in a menu, where they would pass for sections.
func (l *learner) claimTerms(p *page.Page) {
	for _, link := range p.Links() {
		parts := segments(link.URL)
		if last := len(parts) - 1; last > 0 && p.Local(link.URL) && !link.Acts && !link.Button && slices.Contains(groupings, parts[last-1]) &&
			slices.Equal(page.Words(link.Text), page.Words(unescape(parts[last]))) {
			l.claims = append(l.claims, claim{parts: parts, at: last, term: true, target: link.URL})
		}
	}
}

// askDifferently reports whether links lead to forms that have nothing in common, as
// those of a menu of settings do. Records of one kind are edited alike.
func (l *learner) askDifferently(links []*page.Link) bool {
	asked := map[string]int{}
	for _, link := range links {
		if name := l.asks[link.URL.Path]; name != "" && !slices.ContainsFunc(segments(link.URL), page.IsIdentifier) && !strings.Contains(link.URL.Path, link.Text) {
			asked[name]++
		}
	}
	return len(asked) > 1 && slices.Max(slices.Collect(maps.Values(asked))) <= len(asked)/2
}
