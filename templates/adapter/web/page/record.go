package page

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

// Record is what a page says about one thing.
type Record struct {
	Title string
	// Fields are the labelled values, and Labels their names, with those that are empty.
	Fields Object
	Labels []string
	// Children are the collections that belong to it.
	Children Object
	// Text is the rest of the content, as Markdown.
	Text string

	// uses counts the values of each name.
	uses map[string]int
}

// Object gives the whole record.
func (r Record) Object() Object {
	var object Object
	if !slices.ContainsFunc(r.Fields, func(f Field) bool { return f.Name == "title" || f.Value.Text() == r.Title }) {
		object.Add("title", quote(r.Title))
	}
	object = slices.Concat(object, r.Fields, r.Children)
	object.Add("text", quote(r.Text))
	return object
}

// put is Object.Add for the whole record, in constant time.
func (r *Record) put(into *Object, name string, value domain.JSON) {
	if value == "" || r.uses[name+" "+string(value)] > 0 {
		return
	}
	r.uses[name+" "+string(value)]++
	free := name
	for r.uses[free] > 0 {
		r.uses[name]++
		free = name + "_" + strconv.Itoa(r.uses[name])
	}
	r.uses[free]++
	*into = append(*into, Field{free, value})
}

func (r *Record) add(name string, value domain.JSON) {
	if key := Key(name); key != "" && !Secret(key) {
		r.put(&r.Fields, key, value)
		r.Labels = append(r.Labels, key)
	}
}

// Record reads the page as one thing.
func (p *Page) Record(site *domain.Site) Record {
	r := Record{uses: map[string]int{}}
	used := map[*html.Node]bool{}
	forms := p.readForms(&r, used)
	edited := len(r.Fields) > 0
	p.readTitle(&r, used, edited)
	var tables []*Collection
	for _, c := range p.Collections() {
		if len(c.Columns) > 0 {
			tables = append(tables, c)
		}
		if len(c.Columns) > 0 || p.isChild(c) {
			for _, n := range c.nodes {
				used[n] = true
			}
		}
	}
	for _, pair := range p.pairs(p.main, used) {
		r.add(pair.label, pair.value)
	}
	for _, c := range p.Collections() {
		// In a document, a table means little without the words around it.
		if len(c.Columns) > 0 && len(r.Fields) == 0 && len(tables) > 1 && c.skeleton() == "" && !c.Editable {
			for _, n := range c.nodes {
				used[n] = false
			}
		} else if (len(c.Columns) > 0 || p.isChild(c)) && len(c.Items) > 0 {
			p.readChild(&r, c, site, used)
		}
	}
	for _, form := range forms {
		used[form] = true
	}
	p.readLinkedData(&r)
	r.Text = p.markdown(used)
	return r
}

// readTitle takes the heading. Over an edit form that says what the form is for,
// and the record's own name may follow it.
func (p *Page) readTitle(r *Record, used map[*html.Node]bool, edited bool) {
	heading := p.heading()
	// A minor heading names the page only if the window's title agrees.
	if heading == nil || heading.Data > "h2" && p.Title() != "" && !strings.Contains(p.Title(), p.text(heading)) {
		r.Title = p.Title()
		return
	}
	r.Title, used[heading] = p.text(heading), true
	if siblings := children(heading.Parent); edited {
		if at := slices.Index(siblings, heading) + 1; at < len(siblings) && isHeading(siblings[at]) {
			r.Title, used[siblings[at]] = p.text(siblings[at]), true
		}
	}
}

// readForms takes the values that are shown only in edit forms. It gives the forms
// whose other text is only headings and help.
func (p *Page) readForms(r *Record, used map[*html.Node]bool) (read []*html.Node) {
	for _, form := range p.Forms() {
		if form.Hidden || form.Zone != Content {
			continue
		}
		filled := form.Method == http.MethodPost && form.Filled()
		// Some forms wrap a whole page, whose text is still wanted.
		if wraps := p.facts[form.node].letters-p.facts[form.node].linked > 200*(1+len(form.Fields())) || p.facts[form.node].headed; !filled && !wraps && p.holder(form.node) == nil {
			used[form.node] = true
		} else if filled && !wraps && p.holder(form.node) == nil {
			read = append(read, form.node)
		}
		for _, c := range form.Controls {
			if !filled || c.Hidden || c.InRow || c.Type == "password" || c.Type == "file" {
				continue
			}
			if !Secret(Key(c.Name)) {
				r.add(cmp.Or(c.Label, c.Name), c.Shown())
			}
			row := c.node
			for row.Parent != form.node && row.Parent != nil && row.Parent.Type == html.ElementNode && p.facts[row.Parent].letters < 600+p.facts[c.node].letters && first(row.Parent, func(n *html.Node) bool {
				return isControl(n) && p.holdsValue(n) && attr(n, "name") != c.Name || isHeading(n)
			}) == nil {
				row = row.Parent
			}
			used[row] = true
		}
	}
	return read
}

// Filled reports whether the form shows something that exists, ready to be edited.
func (f *Form) Filled() bool {
	return slices.ContainsFunc(f.Controls, func(c *Control) bool {
		return !c.Hidden && !c.InRow && c.Options == nil && c.Type != "password" && c.Type != "select" && c.Type != "color" && c.Shown() != ""
	})
}

// isChild tells a list of comments or events from the sections and bullets of a text.
func (p *Page) isChild(c *Collection) bool {
	dated := 0
	for _, item := range c.Items {
		if first(item.nodes[0], tag("pre", "table", "h1")) != nil || len(item.Text) > 4000 {
			return false // it needs the layout that Markdown keeps
		}
		if item.Fields.Get("date") != "" || item.Fields.Get("author") != "" {
			dated++
		}
	}
	return dated*2 > len(c.Items) || c.skeleton() != "" && closest(c.nodes[0], tag("p")) == nil && (c.Bare() || len(c.Items[0].Text) < 300 && c.nodes[0].Data != "li")
}

var childNames = newSet("comments replies reviews history timeline activity events attachments files messages posts")

func (p *Page) readChild(r *Record, c *Collection, site *domain.Site, used map[*html.Node]bool) {
	name := Key(tally.ReplaceAllString(c.Name, "$1$2"))
	if name == "title" || c.Name == r.Title || len(c.Name) > longestLabel {
		name = ""
	}
	if name != "" {
		used[c.heading] = true
	}
	for n, depth := c.nodes[0], 0; name == "" && n != nil && depth < 3; n, depth = n.Parent, depth+1 {
		if at := slices.IndexFunc(hints(n), func(word string) bool { return childNames[word] }); at >= 0 {
			name = hints(n)[at]
		}
	}
	var objects []Object
	for _, item := range c.Items {
		if len(item.Fields) > 0 {
			objects = append(objects, p.Object(item, site, nil))
		}
	}
	r.put(&r.Children, cmp.Or(name, "items"), Array(objects))
}

var siteTypes = newSet("WebSite WebPage BreadcrumbList Organization SiteNavigationElement SearchAction ImageObject")

// readLinkedData adds what the page's JSON-LD says and its labels do not.
func (p *Page) readLinkedData(r *Record) {
	p.document.Find(`script[type="application/ld+json"]`).Each(func(_ int, s *goquery.Selection) {
		for _, entity := range entities(domain.JSON(s.Text())) {
			if siteTypes[entity["@type"].Text()] {
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(entity)) {
				key := strings.Join(Words(name), "_")
				if value := plain(entity[name]); name[0] != '@' && r.uses[key] == 0 && !Secret(key) && key != "article_body" && key != "main_entity_of_page" {
					r.put(&r.Fields, key, value)
				}
			}
		}
	})
}

func entities(value domain.JSON) []map[string]domain.JSON {
	var list []map[string]domain.JSON
	if json.Unmarshal([]byte(value), &list) != nil {
		var one map[string]domain.JSON
		if json.Unmarshal([]byte(value), &one) != nil {
			return nil
		}
		if graph := one["@graph"]; graph != "" {
			return entities(graph)
		}
		list = append(list[:0], one)
	}
	for _, entity := range list {
		delete(entity, "")
	}
	return list
}

// plain gives a JSON-LD value without its keywords.
func plain(value domain.JSON) domain.JSON {
	if !strings.HasPrefix(string(value), "{") {
		return value
	}
	var object Object
	for _, entity := range entities(value) {
		for _, name := range slices.Sorted(maps.Keys(entity)) {
			if name[0] != '@' {
				object.Add(strings.Join(Words(name), "_"), plain(entity[name]))
			}
		}
	}
	if len(object) == 0 {
		return ""
	}
	return object.JSON()
}
