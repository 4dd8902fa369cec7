package explore

import (
	"cmp"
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
	// bare is set if its collection has nothing but links.
	bare bool
	// verdict names the rule that decided on it.
	verdict string
}

// sightings lists the links of a page that are worth judging.
func (e *explorer) sightings(sample *Sample) []*sighting {
	settings, at := sample.Page.Settings(), map[*page.Link]*sighting{}
	var all []*sighting
	for _, link := range sample.Page.Links() {
		at[link] = &sighting{Link: link, Setting: settings[link], on: sample}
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
	type column struct{ links, repeated int }
	targets, columns, bare := map[string]map[string]bool{}, map[[2]int]*column{}, c.Bare()
	for _, item := range c.Items {
		for _, link := range item.Links {
			at[link].item, at[link].bare = item, bare
			look := at[link].look()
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
				columns[place] = cmp.Or(columns[place], &column{})
				visit(at[link], columns[place])
			}
		}
	}
	each(func(s *sighting, in *column) {
		if in.links++; len(targets[s.look()]) > 1 {
			s.repeated = true
			in.repeated++
		}
	})
	// The one "Reopen" in a column of "Close" is a command too.
	each(func(s *sighting, in *column) {
		s.repeated = s.repeated || in.repeated*2 > in.links
		s.distinct = !s.repeated && (in.links > 1 || !s.Tool && (s.Link == s.item.Link || s.Value && s.Link == s.item.Links[0]))
	})
}

// look is what a person sees of a link, without the name of its item.
func (s *sighting) look() string {
	text := s.Text
	if own := s.item.Link; own != nil && own != s.Link && len(own.Text) > 2 && own.Text != text {
		text = strings.ReplaceAll(text, own.Text, "")
	}
	if said := words.Of(text); s.Tool || len(said) == 0 && !page.IsNumber(strings.TrimPrefix(text, "#")) && strings.IndexAny(text, "0123456789") > 0 {
		text = strings.Join(said, " ") // a tally is no part of a button's name
	}
	return cmp.Or(text, s.Image)
}
