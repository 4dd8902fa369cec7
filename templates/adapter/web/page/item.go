package page

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

// chooseLinks gives each item the link, in the same place in all of them, that
// best tells them apart.
func (p *Page) chooseLinks(items []*Item) {
	type place struct {
		links       map[*Item]*Link
		urls, texts set
		headed      bool
		path        string
	}
	places, order := map[string]*place{}, []*place(nil)
	for _, item := range items {
		taken := map[string]int{}
		for _, link := range item.Links {
			path := pathTo(link.node, item.nodes)
			taken[path]++
			path += strconv.Itoa(taken[path])
			if places[path] == nil {
				places[path] = &place{links: map[*Item]*Link{}, urls: set{}, texts: set{}, path: path}
				order = append(order, places[path])
			}
			if at := places[path]; (!link.Acts || !Acts(link.URL)) && link.Method == "" && !link.Scripted && !p.narrows(link) && !p.facts[link.node].hidden {
				at.links[item], at.urls[link.URL.String()] = link, true
				at.headed = at.headed || closest(link.node, isHeading) != nil || first(link.node, isHeading) != nil
				if text := p.text(link.node); hasWord(text) && !link.Button {
					at.texts[text] = true
				}
			}
		}
	}
	score := func(at *place) int {
		most := func(count int) bool { return count*10 >= len(items)*6 }
		score := 0
		for weight, met := range map[int]bool{16: most(len(at.urls)), 8: most(len(at.links)), 4: len(at.texts) > 0, 2: most(len(at.texts)), 1: at.headed} {
			if met {
				score += weight
			}
		}
		return score
	}
	slices.SortStableFunc(order, func(a, b *place) int { return score(b) - score(a) })
	if len(order) > 0 && len(items) > 1 && len(order[0].urls) == 1 {
		return // they all lead to the same page, such as their author's
	}
	for _, item := range items {
		for _, at := range order {
			if link := at.links[item]; link != nil && (at == order[0] || len(at.texts) > 0 && len(at.urls) == len(at.links)) {
				item.Link = link
				break
			}
		}
		// A bookmark leads off the site, so what is kept here is behind its other links.
		away := item.Link != nil && !p.Local(item.Link.URL)
		for _, at := range order {
			link := at.links[item]
			if link == nil || item.Link == nil || !p.Local(link.URL) || *link.URL == *item.Link.URL || len(at.urls) < len(at.links) {
				continue
			}
			if away || link.Button || len(at.links) > 1 && len(at.texts) == 1 || len(at.links) == 1 && command.MatchString(link.Text) {
				item.Commands = append(item.Commands, Command{link, at.path})
			}
		}
	}
}

// narrows reports whether a link only filters the list that it is in.
func (p *Page) narrows(link *Link) bool {
	return strings.HasPrefix(attr(link.node, "href"), "?") && link.URL.Query().Has("q")
}

// pathTo names the place of n in an item, by tags and, in a row, by column.
func pathTo(n *html.Node, roots []*html.Node) string {
	var path []string
	for ; n != nil && !slices.Contains(roots, n); n = n.Parent {
		path = append(path, n.Data)
		if is(n, "td", "th") {
			path = append(path, strconv.Itoa(slices.Index(children(n.Parent), n)))
		}
		if names := classes(n); len(names) > 0 && n.Data == "a" && !isRow(roots[0]) && !strings.ContainsAny(names[0], "0123456789") {
			path = append(path, names[0])
		}
	}
	return strings.Join(path, "/")
}

func (p *Page) newItem(nodes ...*html.Node) *Item {
	item := &Item{nodes: nodes}
	for _, n := range nodes {
		item.Text = strings.TrimSpace(item.Text + " " + p.text(n))
		walk(n, func(n *html.Node) bool {
			if link := p.link(n); link != nil {
				item.Links = append(item.Links, link)
			}
			return true
		})
	}
	return item
}

// Object gives an item with the arguments that its link holds. An item whose
// link no tool takes gets the link itself. If fields are given, they are the only
// names that a class may give to a value.
func (p *Page) Object(item *Item, site *domain.Site, fields []string) Object {
	var object Object
	if item.Link != nil && p.Local(item.Link.URL) {
		object = Keys(site, item.Link.URL)
	}
	keyed := len(object) > 0
	for _, other := range item.Commands {
		for _, key := range Keys(site, other.URL) {
			if object.Get(key.Name) == "" && item.Fields.Get(key.Name) == "" {
				object = append(object, key)
			}
		}
	}
	var unnamed []string
	for _, field := range item.Fields {
		switch {
		case Secret(field.Name):
		case field.Name == "text" && len(item.hinted) > 0, fields != nil && slices.Contains(item.hinted, field.Name) && !slices.Contains(fields, field.Name):
			unnamed = append(unnamed, field.Value.Text())
		default:
			object.Add(field.Name, field.Value)
		}
	}
	object.Add("text", quote(strings.Join(unnamed, " · ")))
	if !keyed && item.Link != nil {
		object.Add("url", quote(p.short(item.Link.URL)))
	}
	return object
}

// short gives an address without its origin, if that is the page's own.
func (p *Page) short(target *url.URL) string {
	if p.Local(target) {
		return target.RequestURI()
	}
	return target.String()
}
