package shape

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/words"
)

// mention is one segment of a link's address.
type mention struct {
	*page.Link
	on *page.Page
	// parent is the segment before it, and last is set if none follows.
	parent, value string
	last          bool
}

var (
	// An address, a handle, a date, or a number with a title after it.
	keyLike = regexp.MustCompile(`@|^~.|^\d{4}-\d\d(-\d\d)?$|^\d+-\pL{2}`)
	month   = regexp.MustCompile(`(?i)^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|tember|ober|ember)?$`)
)

// personalRules each know a record in an address where no list shows it to be one.
var personalRules = []func(*learner, mention) bool{
	func(_ *learner, m mention) bool {
		return keyLike.MatchString(m.value) && !strings.HasPrefix(m.value, "@@")
	},
	func(_ *learner, m mention) bool { return page.IsNumber(m.parent) && month.MatchString(m.value) },
	func(_ *learner, m mention) bool { // the file that its page is about
		return m.last && m.parent != "" && fileName.MatchString(m.value) && !notFile.MatchString(m.value) && strings.Contains(m.on.URL.RawQuery, "="+m.value)
	},
	func(l *learner, m mention) bool { // the user's own name
		return slices.Contains(l.users, strings.ToLower(m.value)) && !words.Common(m.value)
	},
	func(l *learner, m mention) bool { // the text or an item names it, and no menu does
		return m.named() && m.Zone == page.Content && !m.Button && !l.menus[strings.Join(segments(m.URL), "/")] && (m.Prose && len(page.Words(m.value)) > 1 || onlyItem(m))
	},
	func(l *learner, m mention) bool { // one of the user's people or projects, even in a menu
		shown := l.byPath[m.URL.Path]
		return m.named() && !m.Button && words.Holds(m.parent) && shown != nil && spells(shown.Heading(), m.value) && hasData(shown)
	},
	func(l *learner, m mention) bool { // a profile, which shows an e-mail address of that name
		shown := l.byPath[m.URL.Path]
		return m.last && shown != nil && words.Peculiar(m.value) && spells(m.Text, m.value) && spells(shown.Heading(), m.value) && len(shown.Heading()) > len(m.value) &&
			strings.Contains(strings.ToLower(shown.Text()), " "+strings.ToLower(m.value)+"@")
	},
}

// named reports whether the segment is the link's text, and no word that a section would have.
func (m mention) named() bool {
	return m.last && m.parent != "" && !m.Acts && m.URL.RawQuery == "" && spells(m.Text, m.value) && slices.ContainsFunc(page.Words(m.value), words.Peculiar)
}

func spells(text, slug string) bool {
	return strings.Contains(strings.Join(page.Words(text), ""), strings.Join(page.Words(slug), ""))
}

func onlyItem(m mention) bool {
	return slices.ContainsFunc(m.on.Collections(), func(c *page.Collection) bool { return len(c.Items) == 1 && c.Items[0].Link == m.Link && !c.Bare() })
}

// hasData reports whether a page has data, and is not just a form.
func hasData(p *page.Page) bool {
	return p.Main() != nil || !slices.ContainsFunc(p.Forms(), func(form *page.Form) bool { return form.Zone == page.Content && len(form.Fields()) > 0 })
}

// claimPersonal keeps out of patterns the records that are seen only one at a time.
// What the entry's address holds is the user's own choice.
func (l *learner) claimPersonal() {
	l.byPath = map[string]*page.Page{}
	for _, p := range l.pages {
		l.byPath[p.URL.Path] = p
	}
	judged := map[string]bool{}
	for _, p := range l.pages {
		for _, link := range slices.Concat(p.Links(), destinations(p)) {
			if key := fmt.Sprint(link.Zone, link.Text, link.URL.Path); p.Local(link.URL) && !judged[key] {
				judged[key] = true
				l.claimMentions(p, link)
			}
		}
	}
}

// destinations gives, as links, the page's own address and those of its forms.
func destinations(p *page.Page) []*page.Link {
	links := []*page.Link{{URL: p.URL, Acts: true}}
	for _, form := range p.Forms() {
		links = append(links, &page.Link{URL: form.Action, Acts: true})
	}
	return links
}

func (l *learner) claimMentions(p *page.Page, link *page.Link) {
	parts, entry := segments(link.URL), segments(l.pages[0].URL)
	for i, part := range parts {
		if i < len(entry) && slices.Equal(parts[:i+1], entry[:i+1]) {
			continue
		}
		m := mention{Link: link, on: p, value: unescape(part), last: i == len(parts)-1}
		if i > 0 && (i > len(entry) || !slices.Equal(parts[:i], entry[:i]) || words.Holds(parts[i-1])) {
			m.parent = parts[i-1]
		}
		if slices.ContainsFunc(personalRules, func(rule func(*learner, mention) bool) bool { return rule(l, m) }) {
			l.claims = append(l.claims, claim{parts: parts, at: i, term: true, target: link.URL})
		}
	}
}

// learnPersonalKeys does the same for parameters, by their names and values.
func (l *learner) learnPersonalKeys() {
	take := func(target *url.URL) {
		query := target.Query()
		for name, values := range query {
			value := values[0]
			if l.pages[0].URL.Query().Has(name) || !slices.ContainsFunc(page.Words(value), words.Peculiar) || len(query) > 3 {
				continue
			}
			if words.NamesRecord(name) || !Adjusts(name) && (strings.Contains(value, "@") || slices.Contains(l.users, strings.ToLower(value))) {
				key := l.key(l.pathOf(target), query, name)
				l.at(key[0], key[1])
			}
		}
	}
	for _, p := range l.pages {
		for _, link := range p.Links() {
			// On a link back to its own list, such a parameter is a filter.
			if link.URL.RawQuery != "" && p.Local(link.URL) && (link.URL.Path != p.URL.Path || p.Main() == nil) {
				take(link.URL)
			}
		}
	}
}

// mostInCommon is as many parts as a section may share with a record by chance.
const mostInCommon = 3

// claimTwins takes a segment that has the same pages under it as the records beside it.
func (l *learner) claimTwins() {
	under, literals := map[string]map[string]bool{}, map[string]claim{}
	for _, p := range l.pages {
		for _, link := range p.Links() {
			parts := segments(link.URL)
			for at := 0; at < min(len(parts)-1, 3) && p.Local(link.URL); at++ {
				s, _ := l.path(parts[:at+1])
				if under[s.Pattern] == nil {
					under[s.Pattern] = map[string]bool{}
				}
				under[s.Pattern][parts[at+1]] = !page.IsIdentifier(parts[at+1])
				if !strings.HasSuffix(s.Pattern, Slot) {
					literals[s.Pattern] = claim{parts: parts, at: at, term: true, target: link.URL}
				}
			}
		}
	}
	l.claims = nil
	for _, pattern := range slices.Sorted(maps.Keys(literals)) {
		c, common := literals[pattern], 0
		for part, counts := range under[strings.TrimSuffix(pattern, c.parts[c.at])+Slot] {
			if counts && under[pattern][part] {
				common++
			}
		}
		if c.at > 0 && words.Holds(c.parts[c.at-1]) {
			common = len(under[pattern]) // it needs no other record beside it
		}
		if common > mostInCommon && words.Peculiar(c.parts[c.at]) {
			l.claims = append(l.claims, c)
		}
	}
	l.settle()
}
