package docs

import (
	"cmp"
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

var (
	// baseStart also finds an address whose host is a placeholder.
	baseStart = lazily("(?:^|[\\s`(\"'])(/[\\w{:<$\\[]|https?://|localhost:\\d+/|[<{]+[\\w -]+[>}]+/)")
	// namedBase leaves no doubt that the path after it is the base, whatever its words.
	namedBase = lazily(`(?i)\bbase[ _-]?(url|uri|path|endpoint)\s*(:|is:?)?$`)
)

// supposing leads into an address that some set-ups have, or that is not the API's.
var supposing = lazily(`\b([Ii]f|proxy|something like|UI|[Ww]eb interface|[Dd]ashboard)\b`)

// statement is a base URL, and the block that states it.
type statement struct {
	target
	page *page
	at   int
}

// statedBases lists the addresses that the docs call the base URL.
func statedBases(pages []*page) []statement {
	var bases []statement
	for _, p := range pages {
		if p.foreign {
			continue
		}
		for at, block := range p.Blocks {
			for _, t := range append(baseRows(block), p.baseVariables(block)...) {
				bases = append(bases, statement{t, p, at})
			}
			if !strings.Contains(block.Text, "/") || block.Kind == document.Table || len(block.Text) > 600 {
				continue
			}
			for _, sentence := range sentences(block.Text) {
				start := baseStart.FindStringSubmatchIndex(sentence)
				if start == nil || methodWord.MatchString(sentence) || strings.Contains(sentence, "curl") {
					continue
				}
				address, _ := cutTarget(sentence[start[2]:])
				t, ok := parseTarget(address, true)
				led := start[2] < 16 && (p.statesBase(at) || at > 1 && p.Blocks[at-2].Kind == document.Heading && baseLabel.MatchString(p.Blocks[at-2].Text))
				if ok && len(t.query) == 0 && (led || baseLabel.MatchString(plain(sentence[:start[2]]))) {
					for len(t.segments) > 0 && variable(t.segments[len(t.segments)-1]) {
						t.segments = t.segments[:len(t.segments)-1]
					}
					if t.origin == "" && namedBase.MatchString(plain(sentence[:start[2]])) {
						t.origin = anyHost
					}
					if len(rootOf(t.segments)) > 0 || !supposing.MatchString(sentence[:start[2]]) {
						bases = append(bases, statement{t, p, at})
					}
				}
			}
		}
	}
	return bases
}

// scope is the section that a statement holds for.
func (s statement) scope() *section {
	scope := s.page.under[s.at]
	if scope.parent != nil && len(span{s.page, scope.start, scope.end}.mentions()) <= len(span{s.page, s.at, s.at + 2}.mentions()) {
		return scope.parent // a section on the base URL alone
	}
	return scope
}

// localBases gives the prefix of each part of a reference that states its own.
func localBases(stated []statement, origin string) map[*section][]string {
	local := map[*section][]string{}
	for _, base := range stated {
		if scope := base.scope(); local[scope] == nil && base.isPrefix(origin) && len(rootOf(base.segments)) > 0 {
			local[scope] = base.segments
		}
	}
	if len(local) < 2 {
		return nil
	}
	return local
}

// isPrefix reports whether a stated base is a path on the API's own host.
func (t target) isPrefix(origin string) bool {
	own := t.origin == "" || standIn(t.origin) || t.origin == origin
	return own && len(t.segments) > 0 && (t.origin != "" || slices.ContainsFunc(t.segments, rootWord.MatchString))
}

// openingBase is the URL of an API's folder that stands, with no method and no
// word on what it is, before paths that are all written short.
func openingBase(all []*mention) *mention {
	first := all[0]
	root := len(rootOf(first.segments))
	if len(all) < 3 || !first.guessed || first.origin == "" || first.templated() || len(first.query) > 0 || root == 0 || !first.slash && root < len(first.segments) {
		return nil
	}
	if slices.ContainsFunc(all[1:], declaresRoot) || all[1].form > listed {
		return nil
	}
	return first
}

// baseRows finds the base URL in a table of facts, or first in a table of environments.
func baseRows(table document.Block) []target {
	var bases []target
	column := slices.IndexFunc(table.Header, func(name string) bool { return namedBase.MatchString(plain(name) + ":") })
	for i, row := range table.Rows {
		cell := ""
		if i == 0 && column >= 0 && column < len(row) && len(table.Rows) < manyBranches {
			cell = row[column]
		} else if len(row) == 2 && len(row[0]) <= 20 && namedBase.MatchString(plain(row[0])) {
			cell = row[1]
		}
		address, _ := cutTarget(plain(cell))
		if t, ok := parseTarget(address, true); ok && !t.templated() {
			t.origin = cmp.Or(t.origin, anyHost)
			bases = append(bases, t)
		}
	}
	return bases
}

var assignment = lazily(`(?m)^(?:\$ )?(?:export |set )?([A-Za-z_]+)=["']?(https?://[^\s"']+)`)

// baseVariables finds the address that a listing gives to the variable which
// examples start with.
func (p *page) baseVariables(block document.Block) []target {
	if block.Kind != document.Code || !strings.Contains(block.Text, "http") || !slices.ContainsFunc(p.mentions[:min(len(p.mentions), near)], func(m *mention) bool { return m.origin == anyHost }) {
		return nil
	}
	var bases []target
	for _, set := range assignment.FindAllStringSubmatch(block.Text, 4) {
		if t, ok := parseTarget(set[2], true); ok && hostSymbol.MatchString("{"+set[1]+"}/") {
			bases = append(bases, t)
		}
	}
	return bases
}

var aboutRequests = lazily(`(?i)\b(requests|calls|paths|endpoints|routes|urls)\b`)

// passingBase is an address such as `/api/v1` in a sentence about all requests,
// ahead of the first endpoint, where no endpoint's path has such a root.
func passingBase(pages []*page, all []*mention) []target {
	first := slices.IndexFunc(all, func(m *mention) bool { return m.form <= listed })
	if first < 0 || slices.ContainsFunc(all, declaresRoot) {
		return nil
	}
	for _, p := range pages {
		for at, block := range p.Blocks {
			if p == all[first].page && at >= all[first].at {
				return nil
			}
			if p.foreign || block.Kind != document.Paragraph || !strings.Contains(block.Text, "/") || !aboutRequests.MatchString(block.Text) || negation.MatchString(block.Text) {
				continue
			}
			for _, address := range codeSpans(block.Text) {
				if t, ok := parseTarget(address, true); ok && len(t.segments) > 0 && len(rootOf(t.segments)) == len(t.segments) && !t.templated() {
					return []target{t}
				}
			}
		}
	}
	return nil
}

// declaresRoot reports whether an endpoint is declared with its host or its root.
func declaresRoot(m *mention) bool {
	return m.form <= listed && (!m.short() || len(rootOf(m.segments)) > 0)
}
