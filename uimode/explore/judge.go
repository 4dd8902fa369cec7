package explore

import (
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/shape"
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
	// keys holds the starts of the hashes that name records.
	keys map[string]bool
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
	{"it tells a script what to do to a record", leave, hearing.orders},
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
	{"it is part of the text", follow, func(h hearing) bool {
		return h.item == nil && h.Value || len(page.Words(h.Text)) > 4 && (h.keyed() || !h.hasData())
	}},
	{"it is one of several ways on", follow, func(h hearing) bool { return !h.keyed() && (h.Beside > 1 || !h.hasData()) }},
	{"nothing shows that it is a page", leave, func(hearing) bool { return true }},
}

// admit makes leads of the held links that now pass for navigation.
func (e *explorer) admit() {
	known := &knowledge{kinds: map[string]bool{}, sections: map[string]bool{}, nouns: map[string]bool{}, keys: map[string]bool{}}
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
	for _, value := range s.Values {
		k.keys[value[:min(len(value), 8)]] = true
	}
	if s := lead.seen; s == nil || s.Navigation || s.Zone == page.Frame {
		k.sections[strings.TrimSuffix(lead.URL.Path, "/")] = true
		if s != nil && lead.URL.RawQuery == "" {
			k.nouns[strings.ToLower(s.Text)] = true
		}
	}
}
