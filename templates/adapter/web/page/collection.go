package page

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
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

	nodes   []*html.Node
	heading *html.Node
}

// Item is one member of a collection.
type Item struct {
	Fields Object
	// Link leads to the item's own page, and is one of Links.
	Link  *Link
	Links []*Link
	// Commands lead to the item's other pages, such as its editor, each under the name of its place.
	Commands []Command
	Text     string

	nodes []*html.Node
	// hinted names the fields that only a class name speaks for.
	hinted []string
}

// Command is a link that every item has in the same place, each to a page of its own.
type Command struct {
	*Link
	Place string
}

// Holds reports whether a form is part of the item.
func (item *Item) Holds(form *Form) bool {
	return slices.ContainsFunc(item.nodes, func(n *html.Node) bool { return within(form.node, n) })
}

// Collections lists the collections of the content, the weightiest first.
func (p *Page) Collections() []*Collection { return p.collections() }

func (p *Page) findCollections() []*Collection {
	var found []*Collection
	alike := map[string]*Collection{}
	for _, c := range p.gather(p.main) {
		// A list that is broken up by headings or into rows is still one list.
		sort := fmt.Sprint(c.Selector, c.Columns, c.Bare())
		if c.Columns == nil {
			sort += c.skeleton()
		}
		if whole := alike[sort]; whole != nil && !c.Editable {
			whole.Items, whole.nodes = append(whole.Items, c.Items...), append(whole.nodes, c.nodes...)
		} else {
			found, alike[sort] = append(found, c), c
		}
	}
	weights := map[*Collection]int{}
	p.holders = map[*html.Node]*Collection{}
	for _, c := range found {
		var name string
		name, c.heading = p.caption(c.nodes[0])
		c.Name, weights[c] = cmp.Or(c.Name, name), c.weight()
		for _, n := range c.nodes {
			for ; n != nil && p.holders[n] == nil; n = n.Parent {
				p.holders[n] = c
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *Collection) int { return weights[b] - weights[a] })
	return found
}

// holder gives a collection that an element is or holds, or nil.
func (p *Page) holder(n *html.Node) *Collection {
	p.collections()
	return p.holders[n]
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
		members := map[*html.Node]bool{}
		for _, member := range run.nodes {
			members[member] = true
		}
		inside := func(c *Collection) bool {
			return closest(c.nodes[0], func(n *html.Node) bool { return members[n] }) != nil
		}
		listed := 0
		for _, c := range inner {
			if len(c.Columns) > 1 && len(c.Items) > 1 && len(run.Items) <= mostPanels && !run.linksByHeading() && inside(c) {
				listed += run.Size()
			}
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

// mostPanels bounds the boxes that a page may be laid out in.
const mostPanels = 6

// linksByHeading reports whether every item has a heading that leads to its own page.
func (c *Collection) linksByHeading() bool {
	return !slices.ContainsFunc(c.Items, func(item *Item) bool { return item.Link == nil || closest(item.Link.node, isHeading) == nil })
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
func (p *Page) caption(n *html.Node) (text string, heading *html.Node) {
	if n.Data == "table" {
		if caption := first(n, tag("caption")); caption != nil {
			return p.text(caption), nil
		}
		if said := cmp.Or(attr(n, "aria-label"), attr(n, "summary")); said != "" {
			return said, nil
		}
	}
	for depth := 0; n != nil && n != p.main && depth < 4; n, depth = n.Parent, depth+1 {
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			if before.Type != html.ElementNode || !p.isContent(before) || p.facts[before].letters == 0 {
				continue
			}
			if heading := first(before, func(n *html.Node) bool { return isHeading(n) || n.Data == "legend" }); heading != nil && p.text(heading) == p.text(before) {
				return p.text(heading), heading
			}
			return "", nil
		}
	}
	return "", nil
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
