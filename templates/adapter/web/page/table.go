package page

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

func isTable(n *html.Node) bool {
	role := attr(n, "role")
	return n.Data == "table" && role != "presentation" || role == "table" || role == "grid" || role == "treegrid"
}

func isRow(n *html.Node) bool { return n.Data == "tr" || attr(n, "role") == "row" }

func isHeader(n *html.Node) bool {
	return n.Data == "th" && attr(n, "scope") != "row" || attr(n, "role") == "columnheader" || closest(n, tag("thead", "table")) != nil && closest(n, tag("thead", "table")).Data == "thead"
}

// rows lists a table's own rows, without its footer.
func rows(table *html.Node) []*html.Node {
	var found []*html.Node
	walk(table, func(n *html.Node) bool {
		if isRow(n) {
			found = append(found, n)
		}
		return !isRow(n) && n.Data != "tfoot" && (n == table || !isTable(n))
	})
	return found
}

// cells lists a row's cells, one for each column that they span.
func cells(row *html.Node) []*html.Node {
	var found []*html.Node
	walk(row, func(n *html.Node) bool {
		role := attr(n, "role")
		if !is(n, "td", "th") && role != "cell" && role != "gridcell" && role != "columnheader" && role != "rowheader" {
			return true
		}
		span, _ := strconv.Atoi(attr(n, "colspan"))
		for range min(max(span, 1), 50) {
			found = append(found, n)
		}
		return false
	})
	return found
}

var headClass = regexp.MustCompile(`(?i)head(er|ing)?s?(row|cell|\d|$|[\s_-])`)

// headerRules each say that a row holds the names of the columns.
var headerRules = []func(p *Page, row []*html.Node) bool{
	func(_ *Page, row []*html.Node) bool {
		return !slices.ContainsFunc(row, func(cell *html.Node) bool { return !isHeader(cell) && hasWord(raw(cell)) }) && slices.ContainsFunc(row, isHeader)
	},
	func(p *Page, row []*html.Node) bool { // the row, or every cell, has a class that says so
		says := func(n *html.Node) bool { return headClass.MatchString(attr(n, "class")) }
		worded := slices.Compact(slices.DeleteFunc(slices.Clone(row), func(cell *html.Node) bool { return p.facts[cell].letters == 0 }))
		return len(worded) > 1 && (says(row[0].Parent) || !slices.ContainsFunc(worded, func(cell *html.Node) bool { return !says(cell) }))
	},
	func(p *Page, row []*html.Node) bool { // every cell is in bold
		return len(row) > 2 && !slices.ContainsFunc(row, func(cell *html.Node) bool { return p.text(first(cell, tag("b", "strong"))) != p.text(cell) }) && p.text(row[1]) != ""
	},
}

func (p *Page) namesColumns(row []*html.Node) bool {
	return slices.ContainsFunc(headerRules, func(rule func(*Page, []*html.Node) bool) bool { return rule(p, row) })
}

// tables reads an element as a table with a row of headers, or returns nil. Other
// headers further down start another collection.
func (p *Page) tables(n *html.Node) []*Collection {
	if !isTable(n) {
		return nil
	}
	var found []*Collection
	var c *Collection
	var above []*html.Node
	var spans []int
	var title string
	for _, row := range rows(n) {
		own := cells(row)
		if len(own) == 0 || len(own) > 1 && own[0] == own[len(own)-1] {
			if c == nil && len(own) > 0 {
				title = strings.Trim(p.text(own[0]), ": ")
			}
			continue // a title, a divider, or "nothing found"
		}
		begun := c != nil && len(c.Items) > 0
		if (c == nil || !begun && closest(row, tag("thead")) != nil || isHeader(own[len(own)-1])) && p.namesColumns(own) {
			switch named := p.columns(own); {
			case c == nil || begun && !slices.Equal(named, c.Columns):
				c = &Collection{Name: title, Columns: named, nodes: []*html.Node{n}}
				found = append(found, c)
			case !begun && len(named) >= len(c.Columns):
				c.Columns = named
			}
			continue
		}
		if c == nil {
			return nil
		}
		own, spans = spanRows(own, above, spans)
		above = own
		if !p.facts[row].hidden && (len(own) > 1 || len(c.Columns) == 1) {
			p.addRow(c, row, own)
		}
	}
	for i, c := range found {
		if p.finishTable(c); len(found) > 1 && len(c.Columns) > 0 {
			c.Name = c.Columns[0]
		}
		if len(c.Columns) == 0 || i > 0 && len(c.Items) == 0 {
			found[i] = nil
		}
	}
	if found = slices.DeleteFunc(found, func(c *Collection) bool { return c == nil }); len(found) == 0 {
		return nil
	}
	return found
}

// finishTable leaves in Columns the names that items can have.
func (p *Page) finishTable(c *Collection) {
	var names []string
	add := func(name string) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range c.Columns {
		if !commandColumns[name] {
			add(name)
		}
	}
	for _, item := range c.Items {
		for _, name := range item.Fields.Names() {
			add(name)
		}
	}
	c.Columns = names
	p.chooseLinks(c.Items)
	for _, item := range c.Items {
		if c.Editable && item.Link != nil && item.Link.Button {
			item.Link = nil // it belongs to a control
		}
	}
}

// spanRows puts back the cells that reach down from the row above.
func spanRows(own, above []*html.Node, left []int) ([]*html.Node, []int) {
	for i, count := range left {
		if count > 0 && i <= len(own) {
			own = slices.Insert(own, i, above[i])
		}
	}
	next := make([]int, len(own))
	for i, cell := range own {
		if i < len(left) && left[i] > 0 {
			next[i] = left[i] - 1
		} else if span, err := strconv.Atoi(attr(cell, "rowspan")); err == nil {
			next[i] = span - 1
		}
	}
	return own, next
}

func (p *Page) columns(headers []*html.Node) []string {
	names := make([]string, len(headers))
	for i, cell := range headers {
		if first(cell, func(n *html.Node) bool { return attr(n, "type") == "checkbox" }) != nil {
			continue
		}
		text := p.text(cell)
		if i > 0 && cell == headers[i-1] || i+1 < len(headers) && cell == headers[i+1] {
			if p.facts[cell].linked == p.facts[cell].letters {
				continue // a switch that stands over the rows' commands
			}
		}
		// What follows a sorting link is its rank or direction.
		if link := first(cell, func(n *html.Node) bool { return is(n, "a", "button") && hasWord(p.text(n)) }); link != nil {
			if before, _, _ := strings.Cut(text, p.text(link)); hasWord(before) {
				text = before
			} else {
				text = p.text(link)
			}
		}
		if text == "" {
			text = p.name(cell)
		}
		names[i] = Key(label(text))
	}
	return names
}

var commandColumns = newSet("action actions operations options delete links")

func (p *Page) addRow(c *Collection, row *html.Node, own []*html.Node) {
	columns := c.Columns
	item := p.newItem(row)
	typed, filled := false, false
	for i, cell := range own {
		if i >= len(columns) || i > 0 && cell == own[i-1] {
			continue
		}
		name, value := columns[i], p.value(cell)
		control := first(cell, p.holdsValue)
		switch f := p.facts[cell]; {
		case f.hidden, commandColumns[name] && (f.linked == f.letters || first(cell, tag("a", "button")) != nil), name == "" && control != nil:
			continue
		case name == "":
			if f.letters == 0 || f.linked == f.letters && (item.Fields != nil || len(item.Links) > 1) || first(row, p.holdsValue) != nil {
				continue
			}
			name = "name"
		}
		ticked := control != nil && attr(control, "type") == "checkbox"
		typed, filled = typed || control != nil && !ticked, filled || value != "" && !ticked
		item.Fields.Add(name, value)
	}
	c.Editable = c.Editable || typed
	if filled {
		c.Items = append(c.Items, item)
	}
}
