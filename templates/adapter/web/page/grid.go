package page

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

// Grid is a table of controls inside a form, such as the lines of an order.
type Grid struct {
	// Name is the heading over the table, if it has one.
	Name string
	// Columns names the controls of a row, and Sample holds one control for each.
	Columns []string
	Sample  []*Control

	form *Form
	// taken are the rows that show something, as a record lists them, and blank those that are free.
	taken, blank []gridRow
	// model is the hidden row that the page's script copies to make another.
	model gridRow
}

type gridRow map[string]*Control

// rowSlot matches what stands for the row's number in the names of a model row.
var rowSlot = regexp.MustCompile(`(?i)__(prefix|name|index)__|NEW_RECORD`)

// Grids finds a form's tables of things to type in or choose.
func (p *Page) Grids(form *Form) []*Grid {
	var tables, order []*html.Node
	byRow := map[*html.Node][]*Control{}
	for _, c := range form.Controls {
		if !c.InRow || c.Type == "hidden" || c.Fixed || c.Type == "file" || c.Type == "password" {
			continue
		}
		row := closest(c.node, isRow)
		if byRow[row] == nil {
			order = append(order, row)
		}
		byRow[row] = append(byRow[row], c)
	}
	grids, headers := map[*html.Node]*Grid{}, map[*html.Node][]string{}
	for _, row := range order {
		table := closest(row, isTable)
		if grids[table] == nil {
			grids[table], tables = &Grid{Name: p.holder(table).Name, form: form}, append(tables, table)
			if at := slices.IndexFunc(rows(table), func(row *html.Node) bool { return p.namesColumns(cells(row)) }); at >= 0 {
				headers[table] = p.columns(cells(rows(table)[at]))
			}
		}
		grids[table].add(p, row, headers[table], byRow[row])
	}
	var found []*Grid
	for _, table := range tables {
		if slices.ContainsFunc(grids[table].Sample, func(c *Control) bool { return c.Type != "checkbox" && !c.Multiple }) {
			found = append(found, grids[table])
		}
	}
	return found
}

func (g *Grid) add(p *Page, node *html.Node, headers []string, controls []*Control) {
	row, own := gridRow{}, cells(node)
	for _, c := range controls {
		at := slices.IndexFunc(own, func(cell *html.Node) bool { return within(c.node, cell) })
		if at < 0 || at >= len(headers) || headers[at] == "" || row[headers[at]] != nil {
			continue
		}
		if row[headers[at]] = c; !slices.Contains(g.Columns, headers[at]) {
			g.Columns, g.Sample = append(g.Columns, headers[at]), append(g.Sample, c)
		}
	}
	typed := slices.ContainsFunc(controls, func(c *Control) bool { return c.Options == nil && c.Shown() != "" })
	keyed := first(node, func(n *html.Node) bool {
		return attr(n, "type") == "hidden" && strings.HasSuffix(attr(n, "name"), "id") && attr(n, "value") != ""
	}) != nil
	switch {
	case rowSlot.MatchString(controls[0].Name):
		g.model = row
	case p.facts[node].hidden:
	case typed || keyed || p.text(node) != "":
		g.taken = append(g.taken, row)
	default:
		g.blank = append(g.blank, row)
	}
}

// Set changes the rows that are given with their number, and adds the others.
func (g *Grid) Set(value domain.JSON) error {
	var given []map[string]domain.JSON
	if err := json.Unmarshal([]byte(value), &given); err != nil {
		return domain.Errorf(domain.ValidationError, "rows are a list of objects")
	}
	for _, values := range given {
		row, err := g.row(values["row"])
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if name == "row" {
				continue
			}
			if row[name] == nil {
				return domain.Errorf(domain.ValidationError, "that row has no %s to set; leave it out", name)
			}
			if err := row[name].Set(values[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Grid) row(number domain.JSON) (gridRow, error) {
	switch at, _ := strconv.Atoi(number.Text()); {
	case number != "" && (at < 1 || at > len(g.taken)):
		return nil, domain.Errorf(domain.ValidationError, "there is no row %s; the form has %d, so leave out row to add one", number, len(g.taken))
	case number != "":
		return g.taken[at-1], nil
	case len(g.blank) > 0:
		row := g.blank[0]
		g.blank = g.blank[1:]
		return row, nil
	case len(g.model) > 0:
		return g.grow(), nil
	}
	return nil, domain.Errorf(domain.ValidationError, "the form has no more blank rows; add fewer at a time")
}

// grow copies the model row as the page's script would, and keeps the form's count of rows.
func (g *Grid) grow() gridRow {
	var stem string
	for _, c := range g.model {
		stem = c.Name[:rowSlot.FindStringIndex(c.Name + "__index__")[0]]
	}
	number := 0
	for slices.ContainsFunc(g.form.Controls, func(c *Control) bool { return strings.HasPrefix(c.Name, stem+strconv.Itoa(number)) }) {
		number++
	}
	row := gridRow{}
	for _, c := range slices.Clone(g.form.Controls) {
		if !strings.HasPrefix(c.Name, stem) {
			continue
		}
		if c.Type == "hidden" && strings.Contains(strings.ToLower(c.Name[len(stem):]), "total") && !rowSlot.MatchString(c.Name) {
			c.Values = []string{strconv.Itoa(number + 1)}
		}
		if !rowSlot.MatchString(c.Name) {
			continue
		}
		copied := *c
		copied.Name = rowSlot.ReplaceAllString(c.Name, strconv.Itoa(number))
		g.form.Controls = append(g.form.Controls, &copied)
		for name, model := range g.model {
			if model == c {
				row[name] = &copied
			}
		}
	}
	return row
}
