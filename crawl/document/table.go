package document

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// tableRoles are the parts of a table that is built of plain boxes.
var tableRoles = map[string]atom.Atom{"table": atom.Table, "row": atom.Tr, "cell": atom.Td, "columnheader": atom.Th}

func rowsOf(n *html.Node) []*html.Node {
	var rows []*html.Node
	for child := range n.ChildNodes() {
		if child.DataAtom == atom.Tr {
			rows = append(rows, child)
		} else if child.DataAtom != atom.Table {
			rows = append(rows, rowsOf(child)...)
		}
	}
	return rows
}

func (l *lowering) table(n *html.Node) {
	l.begin(n)
	if forLayout(n) || rowsOf(n) == nil {
		l.children(n)
		return
	}
	for child := range n.ChildNodes() {
		if child.DataAtom == atom.Caption {
			l.node(child)
		}
	}
	rows := rowsOf(n)
	if listsFacts(rows) {
		l.definitions(rows)
		return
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

var (
	addressFact = regexp.MustCompile(`(?i)^(url|uri|endpoint|path|route|address|request):?$`)
	fieldLabel  = regexp.MustCompile(`^([A-Z]\w+ )*(Parameters|Object|Objects|Headers):$`)
	inputFact   = regexp.MustCompile(`(?i)^(\w+ ){0,2}(param(eter)?s|arguments|body|payload):?$`)
)

func cellsOf(row *html.Node) []*html.Node {
	var cells []*html.Node
	for cell := range row.ChildNodes() {
		if cell.DataAtom == atom.Td || cell.DataAtom == atom.Th {
			cells = append(cells, cell)
		}
	}
	return cells
}

// listsFacts tells a table with a row for one endpoint's inputs, beside one for
// its address or with a colon after its label. Its cells hold lists of their own.
func listsFacts(rows []*html.Node) bool {
	address, input := false, false
	for _, row := range rows {
		cells := cellsOf(row)
		if len(cells) > 2 {
			return false
		}
		if len(cells) > 0 && cells[0].DataAtom == atom.Th && fieldLabel.MatchString(squeeze(verbatim(cells[0]))) {
			return true
		}
		if len(cells) == 2 {
			label := squeeze(verbatim(cells[0]))
			address = address || addressFact.MatchString(label) && strings.Contains(verbatim(cells[1]), "/")
			input = input || inputFact.MatchString(label) && label != strings.ToLower(label)
		}
	}
	return address && input
}

// definitions lowers each row as a term and what it defines.
func (l *lowering) definitions(rows []*html.Node) {
	for _, row := range rows {
		for i, cell := range cellsOf(row) {
			if i == 0 {
				l.whole(cell, Term, 0)
			} else {
				l.nested(cell)
			}
		}
	}
}

// span is a cell that reaches down into later rows.
type span struct {
	text string
	rows int
}

func (l *lowering) cells(row *html.Node, spans map[int]span) (cells []string, header bool) {
	header = true
	for _, cell := range cellsOf(row) {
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
