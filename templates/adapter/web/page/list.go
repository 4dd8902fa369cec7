package page

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

// Finding says what became of the search for a list.
type Finding int

// The findings.
const (
	// Found means that the list is there, or that the page says it is empty.
	Found Finding = iota
	// Absent means that the page has no list, and does not say why.
	Absent
	// Changed means that the page has something else in the list's place.
	Changed
)

// sought is a list to find, on its site.
type sought struct {
	*domain.List
	site *domain.Site
	// words are those that were searched for, if any.
	words string
}

// listRules each find a known list in one way, surest first.
var listRules = []func(p *Page, want sought) *Collection{byWeight, byColumns, byLinks, bySelector, byFields, byLoneLink, byMention}

// List finds the items of a known list. Further items that lead to the same kind
// of page are added if they mention the words that were searched for.
func (p *Page) List(list *domain.List, site *domain.Site, words string) ([]Object, Finding) {
	want := sought{list, site, strings.ToLower(words)}
	for _, rule := range listRules {
		c := rule(p, want)
		if c == nil {
			continue
		}
		items := append(p.alsoFound(c, want, words), c.Items...)
		objects := make([]Object, len(items))
		linked := 0
		for i, item := range items {
			known := *item
			if link := p.linkTo(item, want); link != nil {
				linked++
				if item.Link == nil || p.Local(item.Link.URL) {
					known.Link = link
				}
			}
			objects[i] = p.Object(&known, site, want.Fields).Typed(want.Numbers)
		}
		if want.Link != "" && linked == 0 && len(items) > 2 && (c.Columns != nil || c != byMention(p, want)) {
			return nil, Changed // the items would not lead to their own pages
		}
		if len(items) == 0 && !p.SaysEmpty() {
			return nil, Absent // a script may have yet to fill the table
		}
		return objects, Found
	}
	if p.SaysEmpty() || want.Empty != "" && strings.Contains(p.Text(), want.Empty) {
		if !slices.ContainsFunc(p.Collections(), func(c *Collection) bool { return len(c.Items) > 2 && !c.Bare() && c.Size()*2 > p.Size() }) {
			return nil, Found
		}
	}
	if slices.ContainsFunc(p.Collections(), func(c *Collection) bool { return len(c.Items) > 0 && !c.Bare() && c.Size()*3 > p.Size() }) {
		return nil, Changed
	}
	// An item that was not understood must not pass for no item.
	if slices.ContainsFunc(p.Links(), func(link *Link) bool {
		return want.Link != "" && p.isContent(link.node) && !link.Button && !link.Prose && p.leads(link, want)
	}) || want.Link == "" && words != "" && strings.Contains(strings.ToLower(p.Text()), strings.ToLower(words)) {
		return nil, Changed
	}
	return nil, Absent
}

func (p *Page) linkTo(item *Item, want sought) *Link {
	if want.Link == "" {
		return nil
	}
	for _, link := range append([]*Link{item.Link}, item.Links...) {
		if link != nil && p.leads(link, want) {
			return link
		}
	}
	return nil
}

func (p *Page) leads(link *Link, want sought) bool {
	keys, matches := Address(want.Link).Match(link.URL)
	return matches && p.Local(link.URL) && fits(want.site, keys) && (len(keys) == 0 || !slices.Contains([]string{"new", "add", "create"}, keys[len(keys)-1].Value.Text()))
}

func shared(names, wanted []string) int {
	count := 0
	for _, name := range wanted {
		if slices.Contains(names, name) {
			count++
		}
	}
	return count
}

// byWeight serves a list that was empty when the plan was made, so that nothing is
// known of its items.
func byWeight(p *Page, want sought) *Collection {
	if want.Fields != nil {
		return nil
	}
	if c := p.Main(); c != nil && !c.Bare() {
		return c
	}
	return nil
}

func byColumns(p *Page, want sought) *Collection {
	var best *Collection
	for _, c := range p.Collections() {
		if count := shared(c.Columns, want.Fields); count*2 > len(want.Fields) && (best == nil || count > shared(best.Columns, want.Fields)) {
			best = c
		}
	}
	return best
}

func (p *Page) mostLead(c *Collection, want sought) bool {
	count := 0
	for _, item := range c.Items {
		if p.linkTo(item, want) != nil {
			count++
		}
	}
	return count > 0 && count*2 > len(c.Items)
}

func byLinks(p *Page, want sought) *Collection {
	var best *Collection
	for _, c := range p.Collections() {
		if !p.mostLead(c, want) || c.Bare() && len(want.Fields) > 1 && p.SaysEmpty() {
			continue
		}
		if want.Item != "" && c.Selector == want.Item {
			return c
		}
		if best == nil {
			best = c
		}
	}
	// A list of one is found only by its selector, and outranks a stranger.
	if best != nil && bySelector(p, want) != nil {
		return nil
	}
	return best
}

func bySelector(p *Page, want sought) *Collection {
	selector, err := cascadia.Parse(want.Item)
	if err != nil || !strings.Contains(want.Item, ".") {
		return nil
	}
	c := &Collection{Selector: want.Item}
	p.walkContent(p.main, func(n *html.Node) bool {
		if !selector.Match(n) {
			return true
		}
		item := p.newItem(withDefinitions(n)...)
		p.chooseLinks([]*Item{item})
		if item.Link = p.linkTo(item, want); item.Text != "" && (item.Link != nil || want.Link == "") {
			p.readCard(item)
			if want.Link != "" || shared(item.Fields.Names(), want.Fields)*2 > len(want.Fields) {
				c.Items = append(c.Items, item)
			}
		}
		return false
	})
	if len(c.Items) == 0 {
		return nil
	}
	return c
}

func byFields(p *Page, want sought) *Collection {
	for _, c := range p.Collections() {
		if want.Link == "" && len(c.Items) > 0 && !c.Bare() && shared(c.Items[0].Fields.Names(), want.Fields)*2 > len(want.Fields) {
			return c
		}
	}
	return nil
}

// byMention serves a search of the whole site, which may find another sort of
// record than it did when the plan was made.
func byMention(p *Page, want sought) *Collection {
	c := p.Main()
	if c == nil || want.words == "" || c.skeleton() == "" || p.SaysEmpty() ||
		slices.ContainsFunc(c.Items, func(item *Item) bool { return !strings.Contains(strings.ToLower(item.Text), want.words) }) {
		return nil
	}
	return c
}

// byLoneLink finds a list of one: the largest element around the only link to an
// item that holds nothing else of the page.
func byLoneLink(p *Page, want sought) *Collection {
	var lone *Link
	for _, link := range p.Links() {
		if want.Link == "" || !p.isContent(link.node) || link.Button || !p.leads(link, want) || closest(link.node, tag("p")) != nil {
			continue
		}
		if lone != nil && lone.URL.String() != link.URL.String() {
			return nil
		}
		if lone == nil {
			lone = link
		}
	}
	if lone == nil || p.SaysEmpty() {
		return nil
	}
	box := lone.node
	for !is(box, "li", "tr", "article") && box.Parent != p.main && first(box.Parent, func(n *html.Node) bool {
		return is(n, "h1", "form") && !within(lone.node, n) || attr(n, "type") == "search"
	}) == nil {
		box = box.Parent
	}
	item := p.newItem(box)
	item.Link = lone
	p.readCard(item)
	return &Collection{Items: []*Item{item}}
}

// alsoFound covers a search that lists matching names apart from matching texts.
func (p *Page) alsoFound(c *Collection, want sought, words string) []*Item {
	if words == "" || want.Link == "" || len(c.Columns) > 0 {
		return nil
	}
	listed := set{}
	note := func(item *Item) bool {
		link := p.linkTo(item, want)
		if link == nil {
			return false
		}
		keys, _ := Address(want.Link).Match(link.URL)
		fresh := !listed[string(keys.JSON())]
		listed[string(keys.JSON())] = true
		return fresh
	}
	for _, item := range c.Items {
		note(item)
	}
	var more []*Item
	for _, link := range p.Links() {
		if p.isContent(link.node) && is(link.node.Parent, "li") && strings.Contains(strings.ToLower(link.Text), strings.ToLower(words)) {
			if item := (&Item{Link: link, Fields: Object{{"title", quote(link.Text)}}}); note(item) {
				more = append(more, item)
			}
		}
	}
	return more
}
