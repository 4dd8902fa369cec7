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

// kindOf is a shape's pattern with the other parameters, any of which may be what makes a link act.
func kindOf(s shape.Shape) string {
	extras := maps.Clone(s.Extras)
	maps.DeleteFunc(extras, func(name string, _ []string) bool { return harmless(name) })
	return s.Pattern + " " + extras.Encode()
}

// harmless reports whether a parameter only arranges a page. A state may be one to set.
func harmless(name string) bool {
	return shape.Adjusts(name) && !strings.Contains(name, "stat") && name != "dir" && name != "type" || calendar.MatchString(name)
}

var calendar = regexp.MustCompile(`^((year|month|week|day)s?|date|zoom)$`)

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
		if isNonce(values[0]) && !h.known.keys[values[0][:8]] && !shape.NamesKey(name) && !harmless(name) && !h.on.Page.URL.Query().Has(name) && !h.distinct && !h.addressViews() && !h.everywhere(values[0]) {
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
	forms := len(said) > 1 && words.IsPlace(said[len(said)-1]) && h.item == nil && len(h.from.Vars) == 0
	return words.Views(h.Text) || adds && (forms || !h.keyed() || strings.HasSuffix(strings.TrimSuffix(h.URL.Path, "/"), "/add")) || len(said) == 0 && slices.ContainsFunc(h.Icon, words.IsViewingIcon) && !slices.Contains(h.Icon, "slash")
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
	if len(literals) == 0 || h.URL.Query().Get("tab") == literals[len(literals)-1] {
		return len(literals) > 0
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

// count matches a number, a number of things, or a time.
var count = regexp.MustCompile(`^#?\d[\d.,]*( \pL+)?$|^\d{1,4}[:/-]\d\d`)

func (h hearing) counts() bool {
	return count.MatchString(h.Text) && !h.Button && !h.NoFollow && len(h.Icon) == 0
}

var ordering = regexp.MustCompile(`(?i)^(do|action|act|op|cmd|command|task|aktion|accion|acao|azione|actie|akcja)$`)

// orders reports whether a record's address has an action that is not known to
// show anything. A menu may well hold such links, though a row of tabs does not.
func (h hearing) orders() bool {
	said, verb, own := words.Of(h.Text), action(h.URL), action(h.on.Page.URL)
	// On the page of one action, the menu of all of them looks like tabs.
	if verb == "" || verb == own || words.Common(verb) || h.Tabs && h.URL.Path == h.on.Page.URL.Path && (own == "" || words.IsViewing(own)) {
		return false
	}
	return h.keyed() && (!h.distinct || h.bare) && !h.saysView() && (len(said) != 1 || !words.IsPlace(said[0]))
}

// action gives the first word of what an address tells its script to do.
func action(target *url.URL) string {
	query := target.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if verb := words.Of(query.Get(name)); ordering.MatchString(name) && len(verb) > 0 {
			return verb[0]
		}
	}
	return ""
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
