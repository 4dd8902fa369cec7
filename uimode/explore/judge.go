package explore

import (
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/shape"
	"mcpgen/uimode/words"
)

// hearing is a link with what is known of the site when it is judged.
type hearing struct {
	*sighting
	// from and to are the shapes of its page's address and of its own.
	from, to shape.Shape
	known    *knowledge
}

// knowledge is what the links that are followed say of the site.
type knowledge struct {
	// kinds holds their kinds, sections the paths that menus lead to, and nouns what menus call those.
	kinds, sections, nouns map[string]bool
}

const (
	follow = true
	leave  = false
	// byWords is the verdict on a link that says it is a page.
	byWords = "it says that it shows something"
	marked  = "it is marked as acting"
	bounced = "it led back to where it was"
)

// rules judge a link, and the first that applies decides. A link is followed on a
// sign that it is navigation, not for want of a sign that it acts.
var rules = []struct {
	name    string
	follow  bool
	applies func(hearing) bool
}{
	{marked, leave, func(h hearing) bool { return h.Acts }},
	{"its kind is followed", follow, func(h hearing) bool { return h.known.kinds[kindOf(h.to)] }},
	{"it carries a one-time value", leave, hearing.carriesNonce},
	{"it shows a state, and so switches it", leave, func(h hearing) bool { return h.toggles && !h.addressViews() }},
	{byWords, follow, func(h hearing) bool { return h.saysView() || h.addressViews() }},
	{"it names a part of the site", follow, hearing.namesPlace},
	{"it gives its page's record a mark", leave, hearing.rates},
	{"it counts or pages", follow, hearing.counts},
	{"it is a record under its list", follow, hearing.underList},
	{"every item has it", leave, func(h hearing) bool { return h.repeated }},
	{"it is a tab or in a menu", follow, func(h hearing) bool { return h.Navigation && (!h.NoFollow || !h.keyed()) }},
	{"it rearranges its page", follow, hearing.rearranges},
	{"it is done to its page's record", leave, hearing.aboutRecord},
	{"it is an item's value", follow, func(h hearing) bool { return h.distinct && (!h.bare || !h.Tool || h.Image != "") }},
	{"crawlers are told to keep off it", leave, func(h hearing) bool { return h.NoFollow }},
	{"it is in the site's frame", follow, func(h hearing) bool { return h.Zone == page.Frame && (!h.Tool || !h.keyed()) }},
	{"it is a way in", follow, func(h hearing) bool { return h.on.Depth == 0 && !h.keyed() && !h.hasData() }},
	{"it is a button", leave, func(h hearing) bool { return h.Tool }},
	{"it is part of the text", follow, func(h hearing) bool { return h.item == nil && h.Value || len(page.Words(h.Text)) > 4 }},
	{"it is one of several ways on", follow, func(h hearing) bool { return !h.keyed() && (h.Beside > 1 || !h.hasData()) }},
	{"nothing shows that it is a page", leave, func(hearing) bool { return true }},
}

// admit makes leads of the held links that now pass for navigation.
func (e *explorer) admit() {
	known := &knowledge{kinds: map[string]bool{}, sections: map[string]bool{}, nouns: map[string]bool{}}
	for _, lead := range e.Leads {
		known.learn(lead, e.Model.Of(lead.URL))
	}
	// One link can vouch for another that came before it.
	for range 2 {
		shapes := map[*Sample]shape.Shape{}
		e.held = slices.DeleteFunc(e.held, func(s *sighting) bool {
			if _, found := shapes[s.on]; !found {
				shapes[s.on] = e.Model.Of(s.on.Page.URL)
			}
			h := hearing{s, shapes[s.on], e.Model.Of(s.URL), known}
			if s.verdict = bounced; e.barred[kindOf(h.to)] || s.Text != "" && !s.distinct && e.barred[s.Text] || !h.judge() {
				s.Doubted = !s.Acts
				return false
			}
			s.Doubted = false
			known.learn(e.follow(s), h.to)
			return true
		})
	}
}

func (h hearing) judge() bool {
	for _, rule := range rules {
		if rule.applies(h) {
			h.verdict = rule.name
			return rule.follow
		}
	}
	return leave
}

func (e *explorer) follow(s *sighting) *Lead {
	lead, listed := e.lead(s.URL, s.on.Depth+1), s.item != nil && s.item.Link == s.Link
	if lead.seen == nil && !lead.tried {
		lead.seen = s
	}
	lead.Listed, lead.Menu = lead.Listed || listed, lead.Menu || s.Zone != page.Content || s.Button
	if !listed && (!s.distinct || s.bare) && s.Text != "" && len(lead.Labels) < 20 {
		lead.Labels = append(lead.Labels, s.Text)
	}
	return lead
}

func (k *knowledge) learn(lead *Lead, s shape.Shape) {
	k.kinds[kindOf(s)] = true
	if s := lead.seen; s == nil || s.Navigation || s.Zone == page.Frame {
		k.sections[strings.TrimSuffix(lead.URL.Path, "/")] = true
		if s != nil && lead.URL.RawQuery == "" {
			k.nouns[strings.ToLower(s.Text)] = true
		}
	}
}

// kindOf is a shape's pattern with the other parameters, any of which may be what makes a link act.
func kindOf(s shape.Shape) string {
	extras := maps.Clone(s.Extras)
	maps.DeleteFunc(extras, func(name string, _ []string) bool { return harmless(name) })
	return s.Pattern + " " + extras.Encode()
}

// harmless reports whether a parameter only arranges a page. A state may be one to set.
func harmless(name string) bool {
	return shape.Adjusts(name) && !strings.Contains(name, "stat") && name != "dir" && name != "type"
}

// pieces lists the segments and parameter values of an address.
func pieces(target *url.URL) []string {
	all := strings.FieldsFunc(target.Path, func(r rune) bool { return r == '/' })
	for name, values := range target.Query() {
		if !harmless(name) {
			all = append(all, values...)
		}
	}
	return all
}

func (h hearing) keyed() bool {
	return len(h.to.Vars) > 0 || slices.ContainsFunc(pieces(h.URL), page.IsIdentifier)
}

// hasData reports whether the link's page shows something that a command could be for.
func (h hearing) hasData() bool {
	main := h.on.Page.Main()
	return len(h.from.Vars) > 0 || main != nil && !main.Bare()
}

var nonce = regexp.MustCompile(`^([0-9a-f]{8,}|[\w+/=-]{20,})$`)

func isNonce(value string) bool {
	return nonce.MatchString(value) && strings.ContainsAny(value, "0123456789") && strings.ContainsFunc(value, unicode.IsLetter) && strings.Count(value, "-")+strings.Count(value, "_") < 3
}

// carriesNonce looks for a random value that is no key, and not the page's own, as a session's would be.
func (h hearing) carriesNonce() bool {
	for name, values := range h.to.Extras {
		if isNonce(values[0]) && !shape.NamesKey(name) && !harmless(name) && !h.on.Page.URL.Query().Has(name) && !h.distinct && !h.addressViews() && !h.everywhere(values[0]) {
			return true
		}
	}
	return false
}

func (h hearing) everywhere(value string) bool {
	links := h.on.Page.Links()
	links = links[:min(len(links), 100)]
	with := slices.DeleteFunc(slices.Clone(links), func(link *page.Link) bool { return !strings.Contains(link.URL.RawQuery, value) })
	return len(with)*3 > len(links)*2
}

func (h hearing) saysView() bool {
	said := words.Of(h.Text)
	adds := len(said) > 0 && (words.IsAdding(said[0]) || words.IsAdding(said[len(said)-1]))
	return words.Views(h.Text) || adds && (!h.keyed() || strings.HasSuffix(strings.TrimSuffix(h.URL.Path, "/"), "/add")) || len(said) == 0 && slices.ContainsFunc(h.Icon, words.IsViewingIcon) && !slices.Contains(h.Icon, "slash")
}

// addressViews reports whether the last thing that the address says is a viewing
// verb or a place, and it has no parameter that could say more.
func (h hearing) addressViews() bool {
	literals := h.to.Literals()
	for name := range h.to.Extras {
		if !harmless(name) && !shape.NamesKey(name) {
			return false
		}
	}
	if len(literals) == 0 {
		return false
	}
	last := literals[len(literals)-1]
	said := words.Of(strings.TrimSuffix(last, path.Ext(last)))
	if len(said) == 0 || last == "read" || last == "start" || last == "open" || last == "status" {
		return false
	}
	adds := words.IsAdding(said[len(said)-1]) && strings.HasSuffix(strings.TrimSuffix(h.to.Pattern, "/"), last)
	// A list's script often takes its commands too, each as a parameter with the record's key.
	told := slices.ContainsFunc(h.to.Vars, func(v *shape.Var) bool { return v.Param != "" && !shape.NamesKey(v.Param) })
	return adds || words.IsViewing(said[0]) && (!told || len(h.to.Vars) == 1) || !told && !slices.ContainsFunc(said, func(word string) bool { return !words.IsPlace(word) && !words.IsViewing(word) })
}

func (h hearing) namesPlace() bool {
	said := words.Of(h.Text)
	return !h.NoFollow && len(said) > 0 && (h.known.nouns[strings.ToLower(h.Text)] && h.Zone != page.Frame || words.IsPlace(said[len(said)-1]) && !slices.ContainsFunc(said, func(word string) bool {
		return !words.IsPlace(word) && (len(word) < 6 || !strings.HasSuffix(word, "ed"))
	}))
}

var count = regexp.MustCompile(`^#?\d[\d.,]*( \pL+)?$`)

func (h hearing) counts() bool {
	return count.MatchString(h.Text) && !h.Button && !h.NoFollow && len(h.Icon) == 0
}

// rates reports whether the link is one of a row of numbers that is no pager.
func (h hearing) rates() bool {
	return len(h.Text) == 1 && page.IsNumber(h.Text) && h.Beside > 1 && !h.Navigation && h.to.Pattern != h.from.Pattern &&
		!strings.HasPrefix(h.URL.Path, h.on.Page.URL.Path+"/"+h.Text) && h.carriesKey()
}

func (h hearing) carriesKey() bool {
	return len(h.from.Values) > 0 && slices.Contains(pieces(h.URL), h.from.Values[len(h.from.Values)-1])
}

// underList reports whether the address is a section's and a key, or what the
// other links of its item start with.
func (h hearing) underList() bool {
	own := strings.TrimSuffix(h.URL.Path, "/")
	above := path.Dir(own)
	if h.URL.RawQuery != "" || !strings.HasSuffix(strings.TrimSuffix(h.to.Pattern, "/"), shape.Slot) {
		return false
	}
	return above != "/" && (h.known.sections[above] && h.Zone == page.Content && page.IsIdentifier(path.Base(own)) && (h.item == nil || h.item.Link == h.Link || !h.repeated) || above == strings.TrimSuffix(h.on.Page.URL.Path, "/") && h.item != nil && h.item.Link == h.Link) ||
		h.item != nil && slices.ContainsFunc(h.item.Links, func(other *page.Link) bool {
			return strings.HasPrefix(other.URL.Path, own+"/") && len(other.URL.Path) > len(own)+1
		})
}

// rearranges reports whether the link is its own page, sorted, paged or filtered.
func (h hearing) rearranges() bool {
	if h.to.Pattern != h.from.Pattern || !slices.Equal(h.to.Values, h.from.Values) {
		return false
	}
	unexplained, carried := 0, 0
	for name := range h.to.Extras {
		if shape.Adjusts(name) {
			carried++
		}
		if h.to.Extras.Get(name) != h.from.Extras.Get(name) && !harmless(name) && (!shape.Adjusts(name) || h.on.Page.Main() == nil || strings.HasSuffix(h.from.Pattern, shape.Slot)) {
			unexplained++
		}
	}
	// A filter keeps the list's other settings, and a command has no use for them.
	return unexplained == 0 || !h.Button && (carried > 1 || h.on.Search != "")
}

// aboutRecord reports whether the link repeats its page's key and names no further record.
func (h hearing) aboutRecord() bool {
	return (!h.distinct || h.bare) && h.carriesKey() && !slices.ContainsFunc(h.to.Values, func(value string) bool { return !slices.Contains(h.from.Values, value) })
}
