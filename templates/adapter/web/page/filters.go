package page

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

// Filter is one query parameter that narrows or orders a list.
type Filter struct {
	Name, Label string
	// Type is "search" for a search box, "select" for a choice, and else that of a control.
	Type string
	// Options, for a choice made by links, have whole queries as their values.
	Options []domain.Choice
	Links   bool
}

var searchName = regexp.MustCompile(`(?i)^(q|s|k|kw|query|search|keywords?|terms?|find|text|filter|searchterm|search[_\[-].*|.*[_\[]search\]?)$`)

// SearchBox gives the control of a GET form that takes words to look for, or nil.
func (f *Form) SearchBox() *Control {
	var typed []*Control
	for _, c := range f.Fields() {
		if c.Type == "text" || c.Type == "search" {
			typed = append(typed, c)
		}
	}
	for _, c := range typed {
		if c.Type == "search" || searchName.MatchString(c.Name) || len(typed) == 1 && !Pages(c.Name) &&
			(attr(f.node, "role") == "search" || strings.Contains(strings.ToLower(c.Label+attr(f.node, "class")+attr(f.node, "id")), "search")) {
			return c
		}
	}
	return nil
}

// Filters lists the ways to narrow the list on this page. Parameters that fixed
// reports true for choose another page, and are left out.
func (p *Page) Filters(fixed func(name string) bool) []Filter {
	var filters []Filter
	add := func(f Filter) {
		if !fixed(f.Name) && !Pages(f.Name) && !IsToken(f.Name) && !slices.ContainsFunc(filters, func(other Filter) bool { return other.Name == f.Name }) {
			filters = append(filters, f)
		}
	}
	for _, form := range p.Forms() {
		if form.Method != http.MethodGet || form.Hidden || form.Action.Path != p.URL.Path || slices.ContainsFunc(form.Controls, func(c *Control) bool {
			return c.Type == "hidden" && fixed(c.Name) && Dispatches(c.Name) && c.Values[0] != p.URL.Query().Get(c.Name)
		}) {
			continue
		}
		box := form.SearchBox()
		for _, c := range form.Fields() {
			f := Filter{Name: c.Name, Label: c.Label, Type: c.Type, Options: c.Options}
			if c == box {
				f.Type = "search"
			} else if c.Type == "search" {
				f.Type = "text"
			}
			bulk := c.Type == "select" && slices.ContainsFunc(c.Options, func(o domain.Choice) bool { return commands(o.Value, 3) })
			if !c.InRow && !c.Multiple && !bulk && c.Type != "password" && !Dispatches(c.Name) && !commands(c.Name, 3) {
				add(f)
			}
		}
	}
	for _, group := range p.linkGroups() {
		elsewhere := func(link *Link) bool {
			for name, values := range link.URL.Query() {
				if (fixed(name) || Dispatches(name) && name != "view" && name != "mode") && values[0] != p.URL.Query().Get(name) {
					return true
				}
			}
			for name := range p.URL.Query() {
				if fixed(name) && !link.URL.Query().Has(name) {
					return true
				}
			}
			return false
		}
		if f, found := p.linkFilter(slices.DeleteFunc(group, elsewhere)); found {
			add(f)
		}
	}
	return filters
}

// linkGroups gathers the links back to this page that stand side by side.
func (p *Page) linkGroups() [][]*Link {
	inItems := map[*Link]bool{}
	for _, c := range p.Collections() {
		bare := c.Bare()
		for _, item := range c.Items {
			for _, link := range item.Links {
				inItems[link] = inItems[link] || !bare
			}
		}
	}
	var groups [][]*Link
	at := map[*html.Node]int{}
	for _, link := range p.Links() {
		if !p.Local(link.URL) || link.URL.Path != p.URL.Path || Acts(link.URL) || link.Doubted || inItems[link] || link.Zone == Trail || closest(link.node, tag("th")) != nil {
			continue
		}
		box := link.node.Parent
		for box.Parent != nil && (is(box, "li", "span") || p.facts[box].children == 1 && p.facts[box].letters == p.facts[link.node].letters && !is(box, "ul", "nav")) {
			box = box.Parent
		}
		if _, known := at[box]; !known {
			at[box], groups = len(groups), append(groups, nil)
		}
		groups[at[box]] = append(groups[at[box]], link)
	}
	return groups
}

var tally = regexp.MustCompile(`^\d[\d,.]*k? +(\pL+)$|^(.+?) *\(\d[\d,.]*\)$`)

func (p *Page) linkFilter(group []*Link) (Filter, bool) {
	values := map[string]set{}
	for _, link := range group {
		for name := range link.URL.Query() {
			values[name] = set{}
		}
	}
	for name, seen := range values {
		for _, link := range group {
			seen[link.URL.Query().Get(name)] = true
		}
	}
	names := slices.SortedFunc(maps.Keys(values), func(a, b string) int { return cmp.Or(len(values[b])-len(values[a]), strings.Compare(a, b)) })
	if len(names) == 0 || len(values[names[0]]) < 2 {
		return Filter{}, false
	}
	f := Filter{Name: names[0], Type: "select", Links: true, Label: p.groupLabel(group[0].node)}
	for _, link := range group {
		if link.URL.Query().Get(f.Name) == "" || link.Text == "" {
			continue
		}
		option := domain.Choice{Text: tally.ReplaceAllString(link.Text, "$1$2"), Value: link.URL.RawQuery}
		// The link of the option in force may lead to its opposite.
		if isCurrent(link.node) {
			option.Value = p.URL.RawQuery
		}
		f.Options = append(f.Options, option)
	}
	return f, len(f.Options) > 0
}

func isCurrent(n *html.Node) bool {
	return has(n, "aria-current") || newSet("active selected current").any(classes(n))
}

var byWhat = regexp.MustCompile(`(?i)^(filter )?by `)

// groupLabel finds the short text that introduces a group of links.
func (p *Page) groupLabel(link *html.Node) string {
	for n, depth := link.Parent, 0; n != nil && depth < 3 && n != p.main; n, depth = n.Parent, depth+1 {
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			text := before.Data
			if before.Type == html.ElementNode {
				if text = p.text(before); first(before, tag("a", "input")) != nil && !is(before, "li") {
					return ""
				}
			}
			if before.Type != html.CommentNode && !is(before, "li") && hasWord(text) {
				if text = label(tidy(text)); len(Words(text)) > 4 || is(before, "h1") {
					return ""
				}
				return byWhat.ReplaceAllString(text, "")
			}
		}
	}
	return ""
}
