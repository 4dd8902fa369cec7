package document

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func (l *lowering) table(n *html.Node) {
	l.begin(n)
	if forLayout(n) {
		l.children(n)
		return
	}
	var rows []*html.Node
	for child := range n.ChildNodes() {
		if child.DataAtom == atom.Caption {
			l.node(child)
		}
		for row := range child.ChildNodes() {
			if row.DataAtom == atom.Tr {
				rows = append(rows, row)
			}
		}
	}
	table := Block{Kind: Table}
	spans := map[int]span{}
	for i, row := range rows {
		cells, header := l.cells(row, spans)
		if header && i == 0 {
			table.Header = cells
		} else if len(cells) > 0 {
			table.Rows = append(table.Rows, cells)
		}
	}
	table.Anchors, table.Links = l.open.Anchors, l.open.Links
	l.open = table
	l.emit()
}

// forLayout tells a table that arranges a page, or numbers the lines of a
// listing, from one that holds data.
func forLayout(table *html.Node) bool {
	rows, listing := 0, false
	for n := range table.Descendants() {
		switch n.DataAtom {
		case atom.H1, atom.H2, atom.H3:
			return true
		case atom.H4, atom.H5, atom.H6:
			if attribute(n.Parent, "colspan") != "" && strings.HasPrefix(squeeze(verbatim(n)), "/") {
				return true // a card, titled with an endpoint's path
			}
		case atom.Tr:
			rows++
		case atom.Pre:
			listing = true
		}
	}
	return listing && rows == 1
}

// span is a cell that reaches down into later rows.
type span struct {
	text string
	rows int
}

func (l *lowering) cells(row *html.Node, spans map[int]span) (cells []string, header bool) {
	header = true
	for cell := range row.ChildNodes() {
		if cell.DataAtom != atom.Td && cell.DataAtom != atom.Th {
			continue
		}
		for above := spans[len(cells)]; above.rows > 0; above = spans[len(cells)] {
			spans[len(cells)] = span{above.text, above.rows - 1}
			cells = append(cells, above.text)
		}
		header = header && (cell.DataAtom == atom.Th || row.Parent.DataAtom == atom.Thead)
		l.flat(cell)
		text := l.line.take()
		if rows, _ := strconv.Atoi(attribute(cell, "rowspan")); rows > 1 {
			spans[len(cells)] = span{text, rows - 1}
		}
		cells = append(cells, text)
	}
	return cells, header
}
