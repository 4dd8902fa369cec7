package page

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var itemTags = newSet("li div article section tr a details figure")

// runs finds the groups of n's children that are alike.
func (p *Page) runs(n *html.Node) []*Collection {
	byTag, order := map[string][]*html.Node{}, []string(nil)
	for _, child := range children(n) {
		if p.isContent(child) && p.facts[child].letters > 0 && (itemTags[child.Data] || strings.Contains(child.Data, "-") && !isMoment(child) || child.Data == "dt") {
			if byTag[child.Data] == nil {
				order = append(order, child.Data)
			}
			byTag[child.Data] = append(byTag[child.Data], child)
		}
	}
	var found []*Collection
	for _, name := range order {
		members, class := sameClass(byTag[name])
		lone := len(members) == 1 && p.facts[n].children == 1 && (name == "li" || slices.Contains(hints(n), "list"))
		if len(members) < 2 && !lone || name == "a" && first(members[0], func(n *html.Node) bool { return !inlineTags[n.Data] && !is(n, "img", "svg", "path", "use") }) == nil {
			continue
		}
		if name != "li" && !lone && !p.alike(members) {
			continue
		}
		c := &Collection{Selector: name + class}
		if names := classes(n); class == "" && len(names) > 0 && plainClass.MatchString(names[0]) {
			c.Selector = "." + names[0] + " > " + name
		}
		for _, member := range members {
			item := p.newItem(withDefinitions(member)...)
			c.Items, c.nodes = append(c.Items, item), append(c.nodes, item.nodes...)
		}
		if p.finish(c); p.isData(c) && (!lone || len(c.Items[0].Fields) > 2 && c.Items[0].Link != nil) {
			found = append(found, c)
		}
	}
	return found
}

func (p *Page) finish(c *Collection) {
	p.chooseLinks(c.Items)
	for _, item := range c.Items {
		p.readCard(item)
	}
}

// isData tells a collection from the rows of a form, a list of labelled values,
// and the bullets of a text.
func (p *Page) isData(c *Collection) bool {
	linked, rich, controls, labelled := 0, 0, 0, 0
	for _, item := range c.Items {
		if item.Link != nil && !item.Link.Button {
			linked++
		}
		if len(item.Fields) > 1 {
			rich++
		}
		if first(item.nodes[0], func(n *html.Node) bool {
			return p.holdsValue(n) && (attr(n, "type") != "checkbox" && attr(n, "type") != "radio" || item.Link == nil) || n.Data == "label" && item.Link == nil
		}) != nil {
			controls++
		}
		if pairs := p.pairs(item.nodes[0], nil); len(pairs) == 1 && len(item.Text) <= len(pairs[0].label)+len(pairs[0].value.Text())+3 || item.nodes[0].Data == "dt" && first(item.nodes[0], tag("a")) == nil {
			labelled++
		}
	}
	if len(c.Items) > 1 && !slices.ContainsFunc(c.Items, func(item *Item) bool { return item.Text != c.Items[0].Text }) && c.skeleton() == "" {
		return false // a toolbar, above the content and again below it
	}
	most := func(count int) bool { return count*2 > len(c.Items) }
	return !most(controls) && !most(labelled) && (most(linked) && c.skeleton() != "" || most(rich))
}

// withDefinitions joins a term with the definitions that follow it.
func withDefinitions(n *html.Node) []*html.Node {
	nodes := []*html.Node{n}
	for next := n.NextSibling; n.Data == "dt" && next != nil && !is(next, "dt"); next = next.NextSibling {
		if is(next, "dd") {
			nodes = append(nodes, next)
		}
	}
	return nodes
}

var plainClass = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

// sameClass keeps the elements that have the commonest class among them.
func sameClass(nodes []*html.Node) ([]*html.Node, string) {
	counts, best, plain := map[string]int{}, "", 0
	for _, n := range nodes {
		if attr(n, "class") == "" {
			plain++
		}
		for _, class := range classes(n) {
			if counts[class]++; plainClass.MatchString(class) && counts[class] > counts[best] {
				best = class
			}
		}
	}
	// The rows of a list or table belong together, however they are striped.
	if listed := is(nodes[0], "li", "tr", "dt", "article"); listed && counts[best] < len(nodes) {
		return nodes, ""
	}
	if plain >= counts[best] {
		return slices.DeleteFunc(slices.Clone(nodes), func(n *html.Node) bool { return attr(n, "class") != "" }), ""
	}
	return slices.DeleteFunc(slices.Clone(nodes), func(n *html.Node) bool { return !slices.Contains(classes(n), best) }), "." + best
}

// alike reports whether most elements are built like a neighbour.
func (p *Page) alike(nodes []*html.Node) bool {
	nodes = nodes[:min(len(nodes), 12)]
	builds := make([]set, len(nodes))
	for i, n := range nodes {
		builds[i] = set{}
		p.build(n, "", 5, builds[i])
	}
	similar := 0
	for i, build := range builds {
		for j, other := range builds {
			shared := 0
			for path := range build {
				if other[path] {
					shared++
				}
			}
			if i != j && shared*10 >= max(len(build), len(other))*6 {
				similar++
				break
			}
		}
	}
	return similar*2 >= len(nodes) && similar >= 2
}

func (p *Page) build(n *html.Node, path string, depth int, into set) {
	for _, child := range children(n) {
		if depth > 0 && p.isContent(child) && child.Data != "svg" {
			step := path + "/" + child.Data
			if names := classes(child); len(names) > 0 && !strings.ContainsAny(names[0], "0123456789") {
				step += "." + names[0]
			}
			into[step] = true
			p.build(child, step, depth-1, into)
		}
	}
}
