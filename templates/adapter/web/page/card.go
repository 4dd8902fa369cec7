package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// meanings are the class names that say what a value is, and the field that each gives.
var meanings = func() map[string]string {
	names := map[string]string{"sum": "summary", "desc": "description", "byline": "author", "tag": "tags", "labels": "labels", "body": "text", "content": "text", "qty": "quantity"}
	for name := range newSet(`title name author user username owner date time price amount total status state category tags summary snippet excerpt
		description message subject size location address email phone rating score count version company brand sku stock quantity genre year role sender`) {
		names[name] = name
	}
	return names
}()

// meaning gives the name that an element's markup has for its value.
func meaning(n *html.Node) string {
	if name := attr(n, "itemprop"); name != "" {
		return Key(name)
	}
	if attr(n, "rel") == "author" {
		return "author"
	}
	for _, class := range classes(n) {
		// In "text-size" and "tw-size" the word is about looks.
		if words := Words(class); len(words) > 0 && !slices.Contains([]string{"text", "font", "tw", "fa", "col"}, words[0]) {
			if name := meanings[words[len(words)-1]]; name != "" {
				return name
			}
		}
	}
	return ""
}

// readCard names the values of an item that has no column headers: by their
// labels, by their markup, and else as its title and its text.
func (p *Page) readCard(item *Item) {
	used := map[*html.Node]bool{}
	find := func(match func(*html.Node) bool) *html.Node {
		for _, root := range item.nodes {
			if n := first(root, func(n *html.Node) bool { return p.isContent(n) && match(n) }); n != nil {
				return n
			}
		}
		return nil
	}
	title := find(func(n *html.Node) bool { return isHeading(n) && p.text(n) != "" })
	if title == nil && item.Link != nil && !item.Link.Button && !slices.Contains(item.nodes, item.Link.node) &&
		first(item.Link.node, isMoment) == nil && !slices.Contains([]string{"author", "user"}, meaning(item.Link.node)) && !p.inSentence(item.Link.node) {
		title = item.Link.node
	}
	if title != nil {
		item.Fields.Add("title", quote(p.text(title)))
		used[title] = true
	}
	if moment := find(isMoment); moment != nil && !used[moment] {
		item.Fields.Add("date", quote(attr(moment, "datetime")))
		used[moment] = true
	}
	var rest []string
	for _, root := range item.nodes {
		for _, pair := range p.pairs(root, used) {
			item.Fields.Add(Key(pair.label), pair.value)
		}
		p.walkContent(root, func(n *html.Node) bool {
			if link := p.link(n); link != nil && (link.Button || link.Acts && link != item.Link) && n != root {
				used[n] = true
			}
			name := meaning(n)
			if used[n] || n == root && len(item.nodes) == 1 || name == "" || name == "text" || item.Fields.Get(name) != "" {
				return !used[n]
			}
			if first(n, func(inner *html.Node) bool {
				return used[inner] || inner != n && meaning(inner) != "" && meaning(inner) != "text" && meaning(inner) != name
			}) != nil {
				return true
			}
			if text := strings.TrimLeft(p.text(n), "–—·•| "); hasWord(text) {
				item.Fields.Add(name, quote(text))
				item.hinted, used[n] = append(item.hinted, name), true
			}
			return false
		})
		rest = append(rest, p.lines(root, used)...)
	}
	if len(item.Fields) == 0 && len(rest) > 1 && len(rest[0]) <= 120 {
		item.Fields.Add("title", quote(rest[0]))
		rest = rest[1:]
	}
	item.Fields.Add("text", quote(strings.Join(rest, " · ")))
}

// lines gives the text that is left in an element, a block at a time.
func (p *Page) lines(root *html.Node, used map[*html.Node]bool) []string {
	var lines []string
	var line strings.Builder
	end := func() {
		if text := strings.Trim(tidy(line.String()), "–—·•|,/ "); hasWord(text) {
			lines = append(lines, text)
		}
		line.Reset()
	}
	var read func(*html.Node)
	read = func(n *html.Node) {
		switch {
		case used[n]:
			line.WriteByte(' ')
		case n.Type == html.TextNode:
			line.WriteString(n.Data)
		case n.Type != html.ElementNode || !p.isContent(n) || isControl(n) || is(n, "svg", "button"):
		default:
			if block := !inlineTags[n.Data]; block {
				end()
				defer end()
			} else if is(n.PrevSibling, "a", "span") {
				line.WriteByte(' ')
			}
			for child := range n.ChildNodes() {
				read(child)
			}
		}
	}
	read(root)
	end()
	return lines
}

// inSentence reports whether a link has words on both sides, which would make no sense without it.
func (p *Page) inSentence(n *html.Node) bool {
	for n.Parent != nil && inlineTags[n.Parent.Data] && p.facts[n.Parent].letters == p.facts[n].letters {
		n = n.Parent
	}
	says := func(n *html.Node) bool { return n != nil && n.Type == html.TextNode && hasWord(n.Data) }
	return says(n.PrevSibling) && says(n.NextSibling)
}
