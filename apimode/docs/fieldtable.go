package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
	"mcpgen/templates/domain"
)

var (
	nameColumn = lazily(`(?i)\b(param\w*|arg\w*|name|field|attribute|property|key|option|header|filter|variable|element|input)s?\b`)
	yes        = lazily(`(?i)^(\{[\w-]+\} |[✓✔✅]\S* )?(yes|y|true|required|mandatory|x|✓|✔️?|✅|\*)\.?$`)
	places     = map[string]domain.Place{
		"query": domain.InQuery, "querystring": domain.InQuery, "url": domain.InQuery, "path": domain.InPath, "header": domain.InHeader,
		"body": domain.InField, "form": domain.InField, "formdata": domain.InField, "json": domain.InField,
	}
)

// columns read a table's cells by their heading. The first that matches wins,
// and a cell under any other heading is description.
var columns = []struct {
	heading *expression
	read    func(f *field, cell string)
}{
	{lazily(`^(in|kind|location|located in|place|where|source|(param\w*|request) type)$`), func(f *field, cell string) {
		if f.in = places[strings.ToLower(strings.ReplaceAll(plain(cell), " ", ""))]; f.in == "" {
			f.setType(cell)
		}
	}},
	{lazily(`^(is )?(req|mandatory|necess)`), func(f *field, cell string) {
		f.required = f.required || yes.MatchString(plain(cell))
		f.optional = !f.required
	}},
	{lazily(`^optional`), func(f *field, cell string) {
		f.required = slices.Contains([]string{"no", "false", "required"}, strings.ToLower(plain(cell)))
		f.optional = !f.required
	}},
	{lazily(`\b(type|schema|format)\b`), func(f *field, cell string) {
		if place := places[strings.ToLower(plain(cell))]; place != "" && place != domain.InField && !strings.EqualFold(plain(cell), "url") {
			f.in = place
		}
		f.setType(cell)
		f.qualify(cell)
	}},
	{lazily(`^default`), func(f *field, cell string) {
		if cell = unquote(cell); !absent.MatchString(cell) && !strings.ContainsAny(cell, " `") && cell != "unset" && cell != "null" {
			f.fallback = cell
		}
	}},
	{lazily(`^(example|sample)`), func(f *field, cell string) { f.example = exampleValue(unquote(cell)) }},
	{lazily(`^((valid|allowed|possible|accepted) values|choices|enum)$`), func(f *field, cell string) { f.describe("One of: " + cell + ".") }},
}

// tableFields reads a table with a row for each parameter. stated reports
// whether its own heading calls them parameters.
func tableFields(table document.Block) (fields []field, stated bool) {
	header, rows := table.Header, table.Rows
	if header == nil && len(rows) > 1 && nameColumn.MatchString(rows[0][0]) && rows[0][0] != strings.ToLower(rows[0][0]) {
		header, rows = rows[0], rows[1:]
	}
	nameAt := 0
	if len(header) == 1 {
		header = nil
	}
	if strings.Join(header, "") != "" {
		if nameAt = slices.IndexFunc(header, func(h string) bool { return nameColumn.MatchString(h) && !strings.Contains(strings.ToLower(h), "type") }); nameAt < 0 {
			return nil, false
		}
		stated = paramsColumn.MatchString(header[nameAt])
	}
	readers := make([]func(*field, string), len(header))
	for i, heading := range header {
		for _, column := range columns {
			if readers[i] == nil && column.heading.MatchString(strings.ToLower(plain(heading))) {
				readers[i] = column.read
			}
		}
	}
	for _, row := range rows {
		if len(row) == 1 && header == nil && strings.HasPrefix(row[0], "`") {
			fields = append(fields, entry(document.Block{Text: row[0]})...)
			continue
		}
		if len(row) <= max(nameAt, min(1, len(header)-1)) {
			continue
		}
		for _, f := range cellFields(row[nameAt]) {
			for i, cell := range row {
				switch {
				case i == nameAt:
				case i < len(readers) && readers[i] != nil:
					readers[i](&f, cell)
				case typeWords.FindString(plain(cell)) == plain(cell):
					f.setType(cell)
					f.qualify(cell)
				default:
					f.describe(cell)
				}
			}
			if f.name == "body" && f.in == domain.InField && !slices.Contains([]string{"string", "file"}, f.kind) {
				continue // a table that was made from a spec has a row for the body as a whole
			}
			if len(header) > 0 && f.in == "" {
				f.in = labelRole(header[nameAt]).place()
			}
			fields = append(fields, f)
		}
	}
	return fields, stated
}

// cellFields reads a name cell, which may add a type or list several names.
func cellFields(cell string) []field {
	if names, _, _ := strings.Cut(cell, "="); strings.Contains(names, ",") && !strings.Contains(cell, "(") {
		return namedFields(cell)
	}
	name, rest, _ := strings.Cut(strings.Join(strings.Fields(strings.TrimLeft(plain(cell), "↳└├─»›>•- ")), " "), " ")
	name, _, valued := strings.Cut(name, "=")
	f, ok := newField(name)
	if !ok || rest != "" && !valued && !strings.Contains(cell, "`") && !typeWords.MatchString(rest) && !strings.ContainsAny(rest[:1], "([*") {
		return nil
	}
	f.required = f.required || rest == "*"
	f.setType(rest)
	f.qualify(rest)
	return []field{f}
}

func (r role) place() domain.Place {
	return map[role]domain.Place{ofHeaders: domain.InHeader, ofPath: domain.InPath, ofQuery: domain.InQuery, ofBody: domain.InField}[r]
}
