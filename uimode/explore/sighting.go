package explore

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/words"
)

// sighting is one link on one page.
type sighting struct {
	*page.Link
	page.Setting
	on *Sample
	// item is the item of a collection that holds the link, if any does.
	item *page.Item
	// repeated is set if other items have a link that looks the same and leads
	// elsewhere, and distinct if the link's look tells its item from the others.
	repeated, distinct bool
	// toggles is set if its look changes from item to item, and its address only in the key.
	toggles bool
	looks   string
	// bare is set if its collection has nothing but links.
	bare bool
	// verdict names the rule that decided on it.
	verdict string
}

// sightings lists the links of a page that are worth judging.
func (e *explorer) sightings(sample *Sample) []*sighting {
	settings, at := sample.Page.Settings(), map[*page.Link]*sighting{}
	var all []*sighting
	next := sample.Page.Next()
	for _, link := range sample.Page.Links() {
		at[link] = &sighting{Link: link, Setting: settings[link], on: sample}
		if next != nil && *next == *link.URL {
			at[link].Navigation = true
		}
		if e.Session.Home(link.URL) && !slices.ContainsFunc(skipRules, func(rule func(*page.Link) bool) bool { return rule(link) }) {
			all = append(all, at[link])
		}
	}
	for _, c := range sample.Page.Collections() {
		compareItems(c, at)
	}
	return all
}

// compareItems tells an item's values from its commands. A value's text says
// where it leads. A command reads the same in each item, and leads elsewhere in each.
func compareItems(c *page.Collection, at map[*page.Link]*sighting) {
	type column struct {
		links, repeated int
		// looks holds, by outline, the looks that are repeated.
		looks map[string][]string
	}
	targets, columns, bare := map[string]map[string]bool{}, map[[2]int]*column{}, c.Bare()
	for _, item := range c.Items {
		for _, link := range item.Links {
			at[link].item, at[link].bare = item, bare
			look := at[link].look()
			at[link].looks = look
			if targets[look] == nil {
				targets[look] = map[string]bool{}
			}
			targets[look][link.URL.String()] = true
		}
	}
	each := func(visit func(*sighting, *column)) {
		for _, item := range c.Items {
			for i, link := range item.Links {
				place := [2]int{i, len(item.Links)}
				columns[place] = cmp.Or(columns[place], &column{looks: map[string][]string{}})
				visit(at[link], columns[place])
			}
		}
	}
	each(func(s *sighting, in *column) {
		if in.links++; len(targets[s.looks]) > 1 {
			s.repeated = true
			in.repeated++
			if key := outline(s.URL); len(in.looks[key]) < 2 && !slices.Contains(in.looks[key], s.looks) && !strings.ContainsAny(s.Text, "0123456789") {
				in.looks[key] = append(in.looks[key], s.looks)
			}
		}
	})
	// The one "Reopen" in a column of "Close" is a command too.
	each(func(s *sighting, in *column) {
		s.repeated = s.repeated || in.repeated*2 > in.links
		s.toggles = s.repeated && s.Link != s.item.Link && len(in.looks[outline(s.URL)]) > 1
		s.distinct = !s.repeated && (in.links > 1 || s.standsOut())
	})
}

// standsOut reports whether a link is its item's name, where there is no other item to compare with.
func (s *sighting) standsOut() bool {
	before, _, _ := strings.Cut(s.item.Text, s.Text)
	return !s.Tool && s.Link == s.item.Links[0] && (len(words.Of(before)) == 0 || len(words.Of(s.Text)) > 2 || s.Beside == 0 && len(s.item.Links) > 1)
}

// look is what a person sees of a link, without the values of its item.
func (s *sighting) look() string {
	text, own := s.Text, s.item.Link
	if own != s.Link || s.Tool && s.Image == "" {
		for _, field := range s.item.Fields {
			if value := field.Value.Text(); len(value) > 2 && value != s.Text {
				text = strings.ReplaceAll(text, value, "")
			}
		}
	}
	// A tally is no part of the name of a button, or of something that is done to the item.
	said := words.Of(text)
	shares := func(other *page.Link) bool { return *other.URL != *s.URL && sameKeys(other.URL, s.URL) }
	if s.Tool || len(said) == 0 && !count.MatchString(text) || len(said) > 0 && own != s.Link && slices.ContainsFunc(s.item.Links[:min(len(s.item.Links), 12)], shares) {
		text = strings.Join(said, " ")
	}
	return cmp.Or(text, s.Image)
}

func sameKeys(a, b *url.URL) bool {
	keys := slices.DeleteFunc(pieces(a), func(piece string) bool { return !page.IsIdentifier(piece) })
	return len(keys) > 0 && slices.Contains(pieces(b), keys[len(keys)-1])
}

// outline is an address without its keys.
func outline(target *url.URL) string {
	return strings.Join(slices.Sorted(slices.Values(slices.DeleteFunc(pieces(target), page.IsIdentifier))), "/")
}
