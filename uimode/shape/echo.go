package shape

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
)

// echo finds, in a page's links, the values of its own address, and in an item's
// links those of the item's.
func (l *learner) echo(p *page.Page) {
	own := l.Of(p.URL)
	for _, link := range p.Links() {
		l.echoIn(p, own, p.URL, link.URL)
	}
	for _, form := range p.Forms() {
		l.echoIn(p, own, p.URL, form.Action)
	}
	for _, c := range p.Collections() {
		for _, item := range c.Items[:min(len(c.Items), 30)] {
			if item.Link == nil || len(item.Links) < 2 {
				continue
			}
			own := l.Of(item.Link.URL)
			for _, link := range item.Links {
				l.echoIn(p, own, item.Link.URL, link.URL)
			}
		}
	}
}

func (l *learner) echoIn(p *page.Page, own Shape, from, target *url.URL) {
	if len(own.Vars) == 0 || !p.Local(target) {
		return
	}
	parts, theirs := segments(target), segments(from)
	shared := 0
	for shared < min(len(parts), len(theirs)) && parts[shared] == theirs[shared] {
		shared++
	}
	used, _ := l.path(parts[:shared])
	for i, v := range own.Vars {
		if slices.Contains(used.Vars, v) {
			continue
		}
		value := own.Values[i]
		for at := shared; at < len(parts); at++ {
			if (unescape(parts[at]) == value || v.Rest && unescape(strings.Join(parts[at:], "/")) == value) && l.repeats(v, parts[:at+1], theirs) {
				l.claims = append(l.claims, claim{parts: parts, at: at, same: v})
				break
			}
		}
		for name, values := range target.Query() {
			if path, _ := l.path(parts); values[0] == value && v.Param == "" && !page.IsIdentifier(value) && from == p.URL {
				// The same record, named in a path on one page and in a query on another.
				if key := l.vars[[2]string{path.Pattern, name}]; key != nil && key.Same == nil && v.Root() != key && v.Prefix == path.Pattern {
					key.Same = v.Root()
				}
			}
			// A small number is too likely to be something else.
			if values[0] == value && !adjusts.MatchString(name) && !page.Pages(name) && (!page.Dispatches(name) || l.vars[l.keyOf(target, name)] != nil) && (name == v.Param || keyName.MatchString(name) && (len(value) > 2 || mayName(name, v)) || page.Acts(target) && len(value) > 1 || len(value) > 2 && !page.IsNumber(value) && from != p.URL) {
				key := l.keyOf(target, name)
				l.alias(l.at(key[0], name), v)
			}
		}
	}
}

// mayName reports whether a key's parameter could be for a variable's records, as user_id is not for an album.
func mayName(name string, v *Var) bool {
	words := page.Words(name)
	return len(words) < 2 || v.Param == "" && len(page.Words(v.Prefix)) == 0 || strings.Contains(strings.ToLower(v.Prefix+v.Param), strings.TrimSuffix(words[len(words)-2], "y"))
}

var verbs = regexp.MustCompile(`(?i)^(edit|update|change|delete|remove|view|show|details?|history|print)$`)

// repeats reports whether the last of some segments, which has a variable's value,
// has it by more than chance. theirs are the segments of the variable's own address.
func (l *learner) repeats(v *Var, parts, theirs []string) bool {
	value, path := parts[len(parts)-1], strings.Join(parts, "/")
	switch {
	case v.Rest:
		return true
	case page.IsIdentifier(value) && len(value) < 4:
		if len(parts) < 2 {
			return false
		}
		before := strings.TrimSuffix(parts[len(parts)-2], "s")
		// In /users/edit/1 it is a user's, whatever page links to it.
		sameSection := len(parts) < 3 || slices.ContainsFunc(theirs, func(part string) bool {
			return strings.TrimSuffix(part, "s") == strings.TrimSuffix(parts[len(parts)-3], "s")
		})
		if verbs.MatchString(before) || verbs.MatchString(parts[len(parts)-2]) {
			return sameSection
		}
		return slices.ContainsFunc(theirs, func(part string) bool { return strings.TrimSuffix(part, "s") == before })
	case v.Param != "":
		return !l.menus[path]
	}
	return !l.framed[path] || page.IsIdentifier(value)
}
