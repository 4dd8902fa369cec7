package explore

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/shape"
	"mcpgen/uimode/words"
)

// cameBack reports whether a link was answered as a command is: with nothing, or
// with a page that was seen before it.
func (e *explorer) cameBack(lead *Lead, reply *login.Reply) bool {
	if lead.seen == nil || reply.Page == nil {
		return lead.seen != nil && reply.Status == http.StatusNoContent
	}
	from, landed := lead.seen.on.Page, reply.Page
	left, linked, reached := e.Model.Of(from.URL), e.Model.Of(lead.URL), e.Model.Of(landed.URL)
	if !reply.Redirected {
		return len(landed.Notices().Since(from.Notices()).Successes) > 0 && landed.Heading() == from.Heading() && len(linked.Vars) >= len(left.Vars) && !lead.seen.distinct
	}
	// A folder that leads to its first page, or an old name of a section, is an alias.
	keyed := slices.ContainsFunc(pieces(lead.URL), page.IsIdentifier) || len(linked.Vars) > 0
	if lead.URL.RawQuery == "" && strings.HasPrefix(landed.URL.Path, lead.URL.Path) || !keyed && (lead.seen.verdict == byWords || lead.URL.Path == landed.URL.Path && lead.URL.RawQuery == "") {
		return false
	}
	at := kindOf(reached)
	if at == kindOf(linked) || lead.seen.distinct && len(reached.Vars) > len(left.Vars) {
		return false
	}
	return landed.URL.RequestURI() == from.URL.RequestURI() || at == kindOf(left) ||
		keyed && len(reached.Vars) == 0 && slices.ContainsFunc(e.Samples, func(s *Sample) bool { return s.Page.URL.Path == landed.URL.Path })
}

// bar keeps the explorer from the whole kind of a link that came back. A link to
// a record that is gone comes back too, so a kind that says it is a page gets a second try.
func (e *explorer) bar(lead *Lead) {
	kind := kindOf(e.Model.Of(lead.URL))
	same := func(other *Lead) bool { return kindOf(e.Model.Of(other.URL)) == kind }
	if slices.ContainsFunc(e.Samples, func(s *Sample) bool { return same(s.Lead) }) || lead.seen.verdict == byWords && !slices.ContainsFunc(e.Leads, func(other *Lead) bool { return other != lead && other.tried && same(other) }) {
		return
	}
	e.barred[kind], e.barred[lead.seen.Text] = true, lead.seen.verdict != byWords
	e.Leads = slices.DeleteFunc(e.Leads, func(other *Lead) bool {
		if other.seen == nil || !same(other) && (other.tried || other.seen.Text == "" || !e.barred[other.seen.Text]) {
			return false
		}
		other.seen.verdict, other.seen.Doubted, e.held = bounced, true, append(e.held, other.seen)
		return true
	})
	e.losses.add(cameBack, e.Model.Of(lead.URL).Pattern)
}

// refusals gives the addresses of the links that were left, where the address
// itself does not give them away.
func (e *explorer) refusals() []string {
	followed := map[string]*url.URL{}
	for _, lead := range e.Leads {
		followed[kindOf(e.Model.Of(lead.URL))] = lead.URL
	}
	// Links that read the same and are built the same differ only in their records.
	groups := map[string][]*sighting{}
	for _, s := range e.held {
		if !page.Acts(s.URL) && followed[kindOf(e.Model.Of(s.URL))] == nil {
			names := strings.Join(slices.Sorted(maps.Keys(s.URL.Query())), "&")
			key := s.Text + " " + strings.Join(s.Icon, " ") + s.Image + strings.Repeat("/", strings.Count(s.URL.Path, "/")) + names
			groups[key] = append(groups[key], s)
		}
	}
	found, pages := map[string]bool{}, slices.Collect(maps.Values(followed))
	for _, group := range groups {
		for _, s := range group {
			// A pattern that would also refuse a page is tried again with its numbers.
			for _, numbers := range []bool{false, true} {
				pattern := e.generalise(s, group, numbers)
				if _, judged := found[pattern]; !judged {
					found[pattern] = !slices.ContainsFunc(pages, page.Address(pattern).Covers)
				}
				if found[pattern] {
					break
				}
			}
		}
	}
	maps.DeleteFunc(found, func(_ string, kept bool) bool { return !kept })
	return slices.Sorted(maps.Keys(found))
}

// generalise gives a link's address with a slot for each part that may be a record's.
func (e *explorer) generalise(s *sighting, group []*sighting, numbers bool) string {
	keys := slices.Concat(e.Model.Of(s.URL).Values, e.Model.Of(s.on.Page.URL).Values)
	if s.item != nil {
		keys = append(keys, slices.DeleteFunc(page.Words(strings.ReplaceAll(s.item.Text, s.Text, " ")), words.Common)...)
	}
	part := func(value string, of func(*url.URL) string, number bool) string {
		varies := slices.ContainsFunc(group[:min(len(group), 20)], func(other *sighting) bool { return of(other.URL) != value })
		if number && !varies && len(value) < 3 || !varies && constant.MatchString(value) && !page.IsIdentifier(value) && !isNonce(value) && !slices.Contains(keys, value) {
			return strings.ReplaceAll(url.PathEscape(value), "%2F", "/")
		}
		return shape.Slot
	}
	segments := strings.Split(s.URL.Path, "/")
	for i, segment := range segments {
		if segment != "" {
			segments[i] = part(segment, func(u *url.URL) string { return strings.Split(u.Path, "/")[i] }, false)
		}
	}
	var query []string
	given := s.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if value := given.Get(name); value == "" {
			query = append(query, url.QueryEscape(name)+"=")
		} else if page.Dispatches(name) && strings.Contains(e.Model.Of(s.URL).Pattern, name+"="+value) {
			query = append(query, url.QueryEscape(name)+"="+value)
		} else if !harmless(name) || len(given) == 1 {
			query = append(query, url.QueryEscape(name)+"="+part(value, func(u *url.URL) string { return u.Query().Get(name) }, numbers && !shape.NamesKey(name)))
		}
	}
	return strings.TrimSuffix(strings.Join(segments, "/")+"?"+strings.Join(query, "&"), "?")
}

// constant matches what a site's author, not its user, would put in an address.
var constant = regexp.MustCompile(`^[\pL\d_./-]{1,60}$`)
