package docs

import (
	"cmp"
	"slices"
	"strings"

	"mcpgen/crawl/document"
	"mcpgen/templates/domain"
)

func hasBody(method string) bool { return method == "POST" || method == "PUT" || method == "PATCH" }

// gather collects an endpoint's own parameters: first those that its text
// describes, then those that its examples show.
func (e *endpoint) gather() {
	var stated, shown []field
	lent := map[string]domain.JSON{}
	for i, s := range e.spans {
		// Later mentions are tutorials, where lists are seldom of parameters.
		described, seen := s.fields(e.method, i > 0 && len(stated) > 0)
		stated, shown = append(stated, described...), append(shown, seen...)
	}
	for _, m := range e.mentions {
		stated = append(stated, m.fields...)
		shown = append(shown, m.sent()...)
	}
	for _, m := range e.examples() {
		for _, f := range m.sent() {
			if m.endpoint != e {
				lent[f.name] = cmp.Or(lent[f.name], f.example)
			}
		}
	}
	// Many templates head every table "Query parameters". The examples know better.
	seen := map[string]domain.Place{}
	for _, f := range shown {
		if f.shown && seen[f.name] != domain.InQuery {
			seen[f.name] = f.in
		}
	}
	for i, f := range stated {
		stated[i].example = cmp.Or(f.example, lent[f.name])
		if f.in == domain.InQuery && seen[f.name] == domain.InField && hasBody(e.method) {
			stated[i].in = domain.InField
		}
	}
	e.fields = slices.DeleteFunc(merge(nil, append(stated, shown...)), func(f field) bool { return e.besideWrite && f.in == domain.InField })
}

// fields reads the parameters that a span describes, and those that it only
// names or shows. strict leaves out lists that have no label.
func (s span) fields(method string, strict bool) (stated, shown []field) {
	p := s.page
	answered, facts := false, s.evidence()
	for at := s.start; at < s.end; {
		block, r, next := p.Blocks[at], p.roles[at], at+1
		// A reply that is shown before the endpoint is declared ends nothing.
		answered = r == ofResponse || answered && !slices.ContainsFunc(span{p, at, next}.mentions(), func(m *mention) bool { return m.form == declared })
		loose := !strict && !answered && (r == unlabelled || r == ofRequest || r == ofFields)
		var found []field
		switch {
		case block.Kind == document.Table && !strict && p.outlastsLabel(at) && len(span{p, at, next}.mentions()) == 0:
			if fields, named := tableFields(block); facts.accept(fields, method, named || saysNeed(fields)) {
				found, r = fields, unlabelled
			}
		case r == ofResponse || r == ofOther || block.Kind == document.Table && len(span{p, at, next}.mentions()) > 0:
		case block.Kind == document.Table:
			if r.input() && at > 0 && isLabel(p.Blocks[at-1]) && len(block.Header) > 1 && !slices.ContainsFunc(block.Header, nameColumn.MatchString) {
				block.Header = append([]string{"Name"}, block.Header[1:]...) // the label has said what the rows are
			}
			fields, named := tableFields(block)
			follows := at > 0 && len(span{p, at - 1, at}.mentions()) > 0 && p.Blocks[at-1].Kind != document.Heading
			if r.input() || r == ofRequest && placed(fields) || named && (!answered || r != ofFields) || loose && (r == ofRequest || facts.accept(fields, method, hasBody(method) || follows || saysNeed(fields))) || !strict && facts.sends(fields) {
				found = fields
			}
		case block.Kind == document.Code:
			if hasBody(method) && (r == ofBody || r == ofParams || (!answered || r == ofRequest) && p.showsRequest(at) || !answered && at == facts.body) {
				shown = append(shown, bodyFields(block.Text)...)
			}
			if r.input() && r != ofHeaders && !strings.HasPrefix(block.Text, "{") && isLabel(p.Blocks[max(at-1, 0)]) {
				found = listingFields(block.Text)
			}
		case r == ofBody && hasBody(method) && strings.HasPrefix(block.Text, "`{"):
			shown = append(shown, bodyFields(plain(block.Text))...)
		case labelledEntry.MatchString(block.Text):
			found = labelledFields(block)
		case inlineList.MatchString(block.Text):
			found = inlineFields(block.Text)
		case p.opensEntry(at):
			fields, after := p.wholeList(at, s.end)
			if r.input() || loose && facts.accept(fields, method, saysNeed(fields) || r == ofRequest || hasBody(method) && r != unlabelled) {
				found, next = fields, after
			} else if fields != nil {
				for _, f := range fields {
					shown = append(shown, field{name: f.name, description: f.description, readOnly: true})
				}
				next = after
			}
			if fields == nil {
				shown = append(shown, proseFields(block.Text, hasBody(method) && !answered)...)
			}
		default:
			shown = append(shown, proseFields(block.Text, hasBody(method) && !answered)...)
			if label, list, ok := strings.Cut(block.Text, ":"); ok && len(label) < 30 && stockHeading.MatchString(label) && labelRole(label).input() && !strings.Contains(list, ". ") {
				found, r = cellInputs(list, ""), labelRole(label)
			}
		}
		if found != nil {
			p.applyLabel(at, r, found)
		}
		stated, at = append(stated, found...), next
	}
	// An unlabelled list only lends its descriptions to parameters known otherwise.
	notes := map[string]string{}
	shown = slices.DeleteFunc(shown, func(f field) bool {
		if f.readOnly {
			notes[f.name] = f.description
		}
		return f.readOnly
	})
	for i, f := range stated {
		stated[i].description = cmp.Or(f.description, notes[f.name])
	}
	for _, m := range s.mentions() {
		for _, f := range pairFields(m.query, domain.InQuery) {
			if f.description = notes[f.name]; f.description != "" && m.method == method {
				shown = append(shown, f)
			}
		}
	}
	return slices.DeleteFunc(stated, func(f field) bool { return f.readOnly }), shown
}

func (s span) mentions() []*mention {
	find := func(at int) int {
		i, _ := slices.BinarySearchFunc(s.page.mentions, at, func(m *mention, at int) int { return m.at - at })
		return i
	}
	return s.page.mentions[find(s.start):find(s.end)]
}

// outlastsLabel reports whether a table follows all that the label above it was
// for, such as an example or the name of a permission.
func (p *page) outlastsLabel(at int) bool {
	r := p.roles[at]
	if at < 2 || r != ofExample && r != ofOther && r != ofResponse || !slices.ContainsFunc(p.Blocks[at].Header, nameColumn.MatchString) {
		return false
	}
	before, label := p.Blocks[at-1], p.Blocks[at-2]
	if r == ofOther {
		return before.Kind == document.Paragraph && !isLabel(before) && !strings.HasSuffix(before.Text, ":") && label.Kind != document.Heading
	}
	return before.Kind == document.Code && (r == ofExample || label.Kind != document.Heading && illustration.MatchString(label.Text))
}

// placed reports whether fields say where in a request they go.
func placed(fields []field) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return f.in != "" })
}

// saysNeed reports whether fields are marked required or optional, as inputs are.
func saysNeed(fields []field) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return f.required || f.optional })
}

// applyLabel gives fields the place and the need that the label above them states.
func (p *page) applyLabel(at int, r role, fields []field) {
	label := ""
	for i := at; i >= max(p.under[at].start, at-near) && label == ""; i-- {
		if block := p.Blocks[i]; (block.Kind == document.Heading || block.Kind != document.Table && isLabel(block)) && labelRole(block.Text) != unlabelled {
			label = strings.ToLower(block.Text)
		}
	}
	optional := strings.Contains(label, "optional")
	for i := range fields {
		f := &fields[i]
		f.in = cmp.Or(f.in, r.place())
		f.optional = f.optional || optional && !strings.Contains(label, "required")
		f.required = f.required || !optional && strings.Contains(label, "required")
	}
}

// showsRequest reports whether a listing is of what a request sends.
func (p *page) showsRequest(at int) bool {
	if at == 0 {
		return false
	}
	before := p.Blocks[at-1]
	if before.Kind == document.Code {
		return p.roles[at] == ofRequest && requestStart.MatchString(before.Text)
	}
	lead := strings.ToLower(before.Text)
	return !strings.Contains(lead, "return") && slices.ContainsFunc([]string{"request", "body", "payload", "post", "send", "input", "expects"}, func(word string) bool { return strings.Contains(lead, word) })
}

// placeByExample settles the place of the writes' parameters that have none, for
// an API whose examples send its other such parameters in the query alone.
func placeByExample(endpoints []*endpoint) {
	inQuery, inBody := 0, 0
	for _, e := range endpoints {
		for _, m := range e.mentions {
			if m.body != "" || m.parts != nil && m.media != multipartMedia {
				inBody++
			} else if hasBody(e.method) && m.form == example && len(m.query) > 0 {
				inQuery++
			}
		}
	}
	for _, e := range endpoints {
		if inQuery <= 4*inBody || e.media() != "" {
			continue
		}
		for i, f := range e.fields {
			if f.in == "" {
				e.fields[i].in = domain.InQuery
			}
		}
	}
}
