package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
	"mcpgen/templates/domain"
)

// references follows each "same parameters as" to its endpoint. Where it leads
// to a section that is no endpoint's, that section's fields are taken at once.
func (l library) references(e *endpoint) []*endpoint {
	var others []*endpoint
	for _, s := range e.spans {
		for at := s.start; at < s.end; at++ {
			block := s.page.Blocks[at]
			if block.Kind > document.Item || s.page.roles[at] == ofResponse || block.Kind == document.Item && s.page.roles[at].input() && entry(block) != nil {
				continue
			}
			for _, sentence := range sentences(block.Text) {
				if len(block.Links) > 0 && hasBody(e.method) && (bodyIs.MatchString(sentence) || s.page.roles[at] == ofBody) && !returned.MatchString(sentence) && e.lacksBody() {
					if linked := l.linkedBody(block, sentence); e.fits(linked) {
						e.fields = merge(linked, e.fields)
					}
				}
				if hintsReference(sentence) && sameAs.MatchString(sentence) && !strings.Contains(sentence, "same response") {
					others = append(others, l.resolve(e, span{s.page, at, at + 1}, sentence)...)
				}
			}
		}
	}
	return slices.DeleteFunc(others, func(other *endpoint) bool { return other == nil || other == e })
}

// fits reports whether a record's fields are those of the body that examples
// show, if they show one. They may instead be of a record inside it.
func (e *endpoint) fits(record []field) bool {
	shown := map[string]bool{}
	for _, f := range e.fields {
		if f.shown && f.in == domain.InField {
			shown[f.name] = true
		}
	}
	return len(shown) == 0 || share(record, shown) > 0
}

func hintsReference(sentence string) bool {
	sentence = strings.ToLower(sentence)
	return slices.ContainsFunc([]string{"param", "argument", "same", "identical", "equivalent", "option", "field", "filter", "pagina", "query str"}, func(word string) bool { return strings.Contains(sentence, word) })
}

var afterAs = lazily(`(?i)\b(?:as|of|to|see) (?:for |in )?(?:the )?["“]?([\w ./-]+?)["”]?(?: (?:endpoint|method|call|request|above|api))*[.,]?$`)

func (l library) resolve(e *endpoint, block span, sentence string) (others []*endpoint) {
	for _, m := range block.mentions() {
		others = append(others, m.endpoint)
	}
	for _, address := range codeSpans(sentence) {
		if t, ok := parseTarget(address, true); ok && others == nil && t.query == nil {
			others = append(others, l.byPath[e.method+shape(t.path())])
		}
	}
	others = slices.DeleteFunc(others, func(other *endpoint) bool { return other == nil })
	for _, link := range block.page.Blocks[block.start].Links {
		p, at := l.follow(link)
		if p == nil || !strings.Contains(sentence, link.Text) {
			continue
		}
		s := p.under[at]
		inside := span{p, s.start, s.end}.mentions()
		if owners := l.owners[p][at]; owners != nil {
			others = append(others, owners[0])
		} else if first := slices.IndexFunc(inside, (*mention).owns); first >= 0 {
			others = append(others, inside[first].endpoint)
		} else {
			e.fields = merge(e.fields, l.fieldsOf(span{p, s.start, s.end}, e.method))
		}
	}
	if name := afterAs.FindStringSubmatch(plain(sentence)); len(others) == 0 && name != nil {
		others = append(others, l.titled[strings.ToLower(name[1])])
	}
	if (len(others) == 0 || others[0] == nil) && asAbove.MatchString(sentence) {
		return []*endpoint{l.previous[e]}
	}
	// An update that is "the same" as something unnamed is the same as the creation.
	if n := len(e.segments); (len(others) == 0 || others[0] == nil) && hasBody(e.method) && n > 1 && variable(e.segments[n-1]) && strings.Contains(sentence, "same") {
		return []*endpoint{l.byPath["POST"+shape("/"+strings.Join(e.segments[:n-1], "/"))]}
	}
	return others
}

// follow gives the block that a link leads to. The page is nil if it was not read.
func (l library) follow(link document.Link) (*page, int) {
	key, fragment := pageAddress(link.URL)
	p := l.pages[key]
	if p == nil || len(p.Blocks) == 0 {
		return nil, 0
	}
	at, found := p.anchors[fragment]
	if !found && fragment != "" {
		return nil, 0
	}
	return p, at
}

// linkedBody gives the fields of the record that a sentence says the body is.
func (l library) linkedBody(block document.Block, sentence string) []field {
	for _, link := range block.Links {
		p, at := l.follow(link)
		if p == nil || l.owners[p][at] != nil || !strings.Contains(sentence, link.Text) {
			continue
		}
		fields := slices.Clone(l.fieldsOf(span{p, p.under[at].start, p.ownEnd(p.under[at])}, "POST"))
		for i := range fields {
			fields[i].in = domain.InField
		}
		if fields != nil {
			return fields
		}
	}
	return nil
}
