package page

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

// Collection is a table, or a run of elements that are alike.
type Collection struct {
	// Name is the caption or heading over the collection, if it has one.
	Name string
	// Columns are a table's headers, as field names. Other collections have none.
	Columns []string
	Items   []*Item
	// Selector matches the items of a collection that is not a table.
	Selector string
	// Editable is set where the rows are part of a form.
	Editable bool

	nodes []*html.Node
}

// Item is one member of a collection.
type Item struct {
	Fields Object
	// Link leads to the item's own page, and is one of Links.
	Link  *Link
	Links []*Link
	Text  string

	nodes []*html.Node
	// hinted names the fields that only a class name speaks for.
	hinted []string
}

// Collections lists the collections of the content, the weightiest first.
func (p *Page) Collections() []*Collection { return p.collections() }

func (p *Page) findCollections() []*Collection {
	var found []*Collection
	for _, c := range p.gather(p.main) {
		// A list that is broken up by headings or into rows is still one list.
		at := slices.IndexFunc(found, func(other *Collection) bool {
			return other.Selector == c.Selector && slices.Equal(other.Columns, c.Columns) && other.Bare() == c.Bare() &&
				(len(c.Columns) > 0 || c.skeleton() == other.skeleton()) && !c.Editable
		})
		if at < 0 {
			found = append(found, c)
			continue
		}
		found[at].Items, found[at].nodes = append(found[at].Items, c.Items...), append(found[at].nodes, c.nodes...)
	}
	for _, c := range found {
		c.Name = cmp.Or(c.Name, p.caption(c.nodes[0]))
	}
	slices.SortStableFunc(found, func(a, b *Collection) int { return b.weight() - a.weight() })
	return found
}

// gather finds the collections from n down. Of two nested ones it keeps the
// outer, unless that is only a layout around the inner.
func (p *Page) gather(n *html.Node) []*Collection {
	if tables := p.tables(n); tables != nil {
		return tables
	}
	var inner []*Collection
	for _, child := range children(n) {
		if p.isContent(child) && !is(child, "svg", "select", "pre", "code", "button") {
			inner = append(inner, p.gather(child)...)
		}
	}
	for _, run := range p.runs(n) {
		inside := func(c *Collection) bool {
			return closest(c.nodes[0], func(n *html.Node) bool { return slices.Contains(run.nodes, n) }) != nil
		}
		listed := 0
		for _, c := range inner {
			if (len(c.Columns) > 0 || c.skeleton() != "") && inside(c) {
				listed += c.Size()
			}
		}
		if listed*10 <= run.Size()*6 {
			inner = append(slices.DeleteFunc(inner, inside), run)
		}
	}
	return inner
}

// Size counts the letters in the items.
func (c *Collection) Size() int {
	size := 0
	for _, item := range c.Items {
		size += len(item.Text)
	}
	return size
}

func (c *Collection) weight() int {
	weight := 10 * len(c.Columns)
	for _, item := range c.Items {
		weight += min(len(item.Text), 120)
	}
	if len(c.Columns) > 0 || c.skeleton() != "" {
		weight *= 3
	}
	if c.Bare() {
		weight /= 3
	}
	return weight
}

// Bare reports whether the items are nothing but links, as in a menu or an index.
func (c *Collection) Bare() bool {
	// A second link whose text differs from item to item is a value, not a command.
	if len(c.Items) > 1 && len(c.Columns) > 1 && len(c.Items[0].Links) > 1 && len(c.Items[1].Links) > 1 && c.Items[0].Links[1].Text != c.Items[1].Links[1].Text &&
		c.Items[0].Links[1].Text != c.Items[1].Links[len(c.Items[1].Links)-1].Text {
		return false
	}
	return len(c.Items) > 0 && !slices.ContainsFunc(c.Items, func(item *Item) bool {
		text := item.Text
		for _, link := range item.Links {
			text = strings.Replace(text, link.Text, "", 1)
		}
		return hasWord(text)
	})
}

// skeleton is the form of address that most items lead to, each to its own.
func (c *Collection) skeleton() string {
	counts, seen := map[string]int{}, map[string]bool{}
	for _, item := range c.Items {
		if item.Link == nil || seen[item.Link.URL.String()] {
			continue
		}
		seen[item.Link.URL.String()] = true
		form := outline(item.Link.URL)
		if counts[form]++; counts[form]*10 >= len(c.Items)*6 {
			return form
		}
	}
	return ""
}

func outline(target *url.URL) string {
	return strconv.Itoa(strings.Count(strings.TrimSuffix(target.Path, "/"), "/")) + strconv.FormatBool(target.RawQuery != "")
}

// caption finds the heading that stands right over an element.
func (p *Page) caption(n *html.Node) string {
	if n.Data == "table" {
		if caption := first(n, tag("caption")); caption != nil {
			return p.text(caption)
		}
		if said := cmp.Or(attr(n, "aria-label"), attr(n, "summary")); said != "" {
			return said
		}
	}
	for depth := 0; n != nil && n != p.main && depth < 4; n, depth = n.Parent, depth+1 {
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			if before.Type != html.ElementNode || !p.isContent(before) || p.facts[before].letters == 0 {
				continue
			}
			if heading := first(before, func(n *html.Node) bool { return isHeading(n) || n.Data == "legend" }); heading != nil && p.text(heading) == p.text(before) {
				return p.text(heading)
			}
			return ""
		}
	}
	return ""
}

// chooseLinks gives each item the link, in the same place in all of them, that
// best tells them apart.
func (p *Page) chooseLinks(items []*Item) {
	type place struct {
		links       map[*Item]*Link
		urls, texts set
		headed      bool
	}
	places, order := map[string]*place{}, []*place(nil)
	for _, item := range items {
		taken := map[string]int{}
		for _, link := range item.Links {
			path := pathTo(link.node, item.nodes)
			taken[path]++
			path += strconv.Itoa(taken[path])
			if places[path] == nil {
				places[path] = &place{links: map[*Item]*Link{}, urls: set{}, texts: set{}}
				order = append(order, places[path])
			}
			if at := places[path]; !Acts(link.URL) && link.Method == "" && !link.Scripted && !p.narrows(link) && !p.facts[link.node].hidden {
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

// Main gives the collection that the page is about, or nil if it has none.
func (p *Page) Main() *Collection {
	for _, c := range p.Collections() {
		if len(c.Items) > 0 && (!c.Editable || c.Items[0].Link != nil) && (c.Size()*5 >= p.Size() || (len(c.Items) >= 5 || len(c.Columns) > 1 && c.skeleton() != "") && !c.Bare()) {
			return c
		}
	}
	return nil
}
