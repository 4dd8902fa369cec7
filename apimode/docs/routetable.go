package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
	"mcpgen/templates/domain"
)

var (
	addressColumn = lazily(`(?i)\b(endpoint|url|uri|path|route|resource|request|call|api)s?\b`)
	paramsColumn  = lazily(`(?i)\b(param|arg)`)
)

// inTable finds endpoints in rows, in a grid with a column for each method, or
// in a table of one endpoint's facts.
func inTable(p *page, at int) []*mention {
	table := p.Blocks[at]
	if table.Kind != document.Table {
		return nil
	}
	rows := table.Rows
	if len(table.Header) > 1 {
		rows = append([][]string{table.Header}, rows...)
	}
	if found := inFacts(rows); found != nil {
		return found
	}
	var all []*mention
	for _, row := range rows {
		all = append(all, inRow(table.Header, row)...)
	}
	if len(table.Rows) <= 2 {
		for _, m := range all {
			if !m.guessed && (m.note == "" || len(m.note) < 25 && strings.Contains(m.note, "/")) {
				m.form = declared
			}
		}
	}
	return all
}

func inFacts(rows [][]string) []*mention {
	var methods []string
	var address string
	for _, row := range rows {
		if len(row) != 2 {
			continue
		}
		label := plain(row[0])
		if methodLabel.MatchString(label) {
			methods = methodsOnly(row[1])
		} else if label != "" && addressLabel.ReplaceAllString(label, "") == "" {
			address = plain(row[1])
		}
	}
	if methods == nil {
		return nil
	}
	address, _ = cutTarget(address)
	return mentions(methods, parseTargets(address, false), declared)
}

func inRow(header, row []string) []*mention {
	var found []*mention
	var methods []string
	var targets []target
	var fields []field
	hasMethod := slices.ContainsFunc(row, isMethod)
	note, noted := "", ""
	for i, cell := range row {
		column := ""
		if i < len(header) {
			column = header[i]
		}
		text := plain(cell)
		if inColumn := methodsOnly(column); inColumn != nil && !addressStart.MatchString(strings.Join(header, " ")) {
			if !absent.MatchString(text) && cell != column {
				methods = append(methods, inColumn...)
			}
			continue
		}
		if only := methodsOnly(cell); only != nil {
			methods = append(methods, only...)
			continue
		}
		lines, addresses := cellEndpoints(text, addressColumn.MatchString(column) && hasMethod && cell != column)
		switch {
		case lines != nil && found == nil:
			found = lines
		case addresses != nil && targets == nil && (column == "" || i < 2 || addressColumn.MatchString(column)):
			targets = addresses
			if !hasMethod && !slices.ContainsFunc(header, isMethod) && (i > 1 || !addressColumn.MatchString(column) || i > 0 && !namesRows(header[0])) {
				targets = nil
			}
		case paramsColumn.MatchString(column) || labelRole(column).input():
			fields = append(fields, cellInputs(cell, labelRole(column).place())...)
		case len(text) > len(note):
			note, noted = text, cell
		}
	}
	if found == nil {
		found = mentions(methods, targets, listed)
	}
	for _, m := range found {
		m.form, m.note, m.fields = listed, note, slices.Concat(fields, proseFields(noted, hasBody(m.method)))
	}
	return found
}

// cellInputs reads a cell or a phrase that lists an endpoint's inputs, or shows its body.
func cellInputs(cell string, in domain.Place) []field {
	if shown := bodyFields(plain(cell)); shown != nil {
		return shown
	}
	fields := namedFields(parenthesis.ReplaceAllString(cell, ""))
	for i := range fields {
		fields[i].in = in
	}
	return fields
}

var absent = lazily(`(?i)^(|[-–—✗✘❌]|no|n/?a|none|error|not .*|40[45].*)$`)

// cellEndpoints reads a cell that holds request lines, or else addresses alone.
func cellEndpoints(text string, unrooted bool) (lines []*mention, addresses []target) {
	if !strings.Contains(text, "/") && !unrooted {
		return nil, nil
	}
	for line := range strings.SplitSeq(text, "\n") {
		if found, _ := requestLine(strings.TrimSpace(line)); found != nil {
			lines = append(lines, found...)
			continue
		}
		for line = strings.TrimSpace(line); line != ""; line = strings.TrimLeft(line, ", ") {
			var address string
			address, line = cutTarget(line)
			targets := parseTargets(address, !unrooted || line != "" || addresses != nil)
			if targets == nil {
				break
			}
			addresses = append(addresses, targets...)
		}
	}
	return lines, addresses
}

func isMethod(cell string) bool { return methodsOnly(cell) != nil }

var namesRows = lazily(`(?i)name|action|operation|function|task|description|purpose|resource`).MatchString
