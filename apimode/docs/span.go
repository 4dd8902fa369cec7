package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

// span is a stretch of a page's blocks.
type span struct {
	page       *page
	start, end int
}

// run is mentions that stand together and so share the text after them.
type run struct {
	first, last int
	endpoints   []*endpoint
	// remarked is set if the last is a list item that says what it is, and so stands alone.
	remarked bool
}

func (r run) within(other run) bool {
	return !slices.ContainsFunc(r.endpoints, func(e *endpoint) bool { return !slices.Contains(other.endpoints, e) })
}

// owns reports whether the text around a mention is about its endpoint. A
// cross-reference or a row of an overview is not, if anything firmer exists.
func (m *mention) owns() bool {
	if m.endpoint == nil {
		return false
	}
	if m.form == listed {
		return m == m.endpoint.main && len(m.page.Blocks[m.at].Rows) < 3
	}
	return m.form == m.endpoint.main.form || m.form == bare
}

// widens reports whether the sections around a run's own can be about it. They
// are not about an example, or about a list of several endpoints.
func (r run) widens() bool {
	return r.endpoints[0].main.form != example && r.endpoints[0].main.form != listed && len(r.endpoints) <= 4
}

// maxRun bounds the endpoints that share one description. More are an index.
const maxRun = 12

// assignSpans gives each endpoint the widest section that is about it alone, or
// else the text from its mention to the next endpoint's.
func (p *page) assignSpans() {
	var runs []run
	for _, m := range p.mentions {
		if !m.owns() {
			continue
		}
		last := len(runs) - 1
		if last < 0 || m.at > runs[last].last+1 || m.at > runs[last].last && runs[last].remarked || p.under[m.at] != p.under[runs[last].last] && !p.twinTitles(runs[last].last, m.at) || len(runs[last].endpoints) > maxRun {
			runs, last = append(runs, run{first: m.at}), last+1
		}
		runs[last].last, runs[last].remarked = m.at, p.Blocks[m.at].Kind == document.Item && strings.Contains(m.note, " ")
		if !slices.Contains(runs[last].endpoints, m.endpoint) {
			runs[last].endpoints = append(runs[last].endpoints, m.endpoint)
		}
	}
	// before and after give, for each run, the nearest block of another subject.
	before, after := make([]int, len(runs)), make([]int, len(runs))
	for i := range runs {
		if before[i] = -1; i > 0 {
			if before[i] = runs[i-1].last; runs[i-1].within(runs[i]) {
				before[i] = before[i-1]
			}
		}
		j := len(runs) - 1 - i
		if after[j] = len(p.Blocks); i > 0 {
			if after[j] = runs[j+1].first; runs[j+1].within(runs[j]) {
				after[j] = after[j+1]
			}
		}
	}
	for i, r := range runs {
		s := p.under[r.last]
		for s.parent != nil && s.parent.start > before[i] && s.parent.end <= after[i] && r.widens() {
			s = s.parent
		}
		own := span{p, min(s.start, r.first), min(s.end, after[i])}
		// A long introduction to several endpoints is not about the first of them.
		if s.start <= before[i] || own.end < s.end && r.first-s.start > 8 && p.under[own.end] == s {
			own.start = r.first
		}
		if own.end < s.end && p.under[own.end].start > r.last {
			own.end = p.under[own.end].start
		}
		if r.endpoints[0].main.form == listed && i > 0 && runs[i-1].last+1 == r.first {
			own.end = min(own.end, p.ownEnd(s)) // the sections after an overview are not about its last row
		}
		writes := slices.ContainsFunc(r.endpoints, func(e *endpoint) bool { return hasBody(e.method) })
		own.end = max(own.start, own.end)
		for _, e := range r.endpoints {
			e.besideWrite = e.besideWrite || writes && !hasBody(e.method)
			if e.twin == nil {
				if at := slices.IndexFunc(r.endpoints, func(other *endpoint) bool { return other != e && other.path() == e.path() }); at >= 0 {
					e.twin = r.endpoints[at]
				}
			}
			if n := len(e.spans); n == 0 || e.spans[n-1].page != p || e.spans[n-1].end < own.end {
				e.spans = append(e.spans, own)
			}
		}
	}
}

// twinTitles reports whether two headings in a row are of one rank.
func (p *page) twinTitles(a, b int) bool {
	return p.under[a].start == a && p.under[a].level == p.under[b].level
}
