// Package shape groups a site's addresses into kinds. From the pages seen so
// far it learns which segments and parameters name a record, which choose what a
// script does, and which only narrow a list.
package shape

import (
	"cmp"
	"maps"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
)

// Slot marks the place of a variable in a pattern.
const Slot = "{}"

// Var is a segment or parameter whose value names a record.
type Var struct {
	// Prefix is the pattern of the path up to the variable, and of the parameter that says
	// what sort of record it names, if one does.
	Prefix string
	// Param is the parameter's name, and is empty for a segment.
	Param  string
	Values map[string]bool
	// Rest is set on a segment that takes the rest of the path, as a file's name does.
	Rest bool
	// Prose is set if running text links to its values, as in a wiki.
	Prose bool
	// Same is another variable that always has this one's value.
	Same *Var
	// listed is set if the items of a list differ in the variable.
	listed bool
}

// Root follows Same to its end.
func (v *Var) Root() *Var {
	for v.Same != nil {
		v = v.Same
	}
	return v
}

// Shape is the kind of an address.
type Shape struct {
	// Pattern is the path and the query that matters, with Slot for each variable.
	Pattern string
	Vars    []*Var
	Values  []string
	// Extras are the parameters that are no part of the kind.
	Extras url.Values

	model *Model
}

// Model is what has been learned of a site's addresses. It is not safe for
// concurrent use.
type Model struct {
	vars      map[[2]string]*Var
	selectors map[[2]string]bool
	// orders are the parameters that tell a script what to do, whatever their names. No caller may fill one.
	orders map[[2]string]bool
	// flags are the parameters that choose a page by being there, with no value.
	flags map[[2]string]bool
	// uses counts the links to each path that have each parameter.
	uses map[[2]string]int
	// common holds the segments and values that nearly every page has.
	common map[string]bool
	// settled holds the paths whose last segment looks like a key, but is the same throughout the site.
	settled map[string]bool
}

func (m *Model) at(prefix, param string) *Var {
	key := [2]string{prefix, param}
	if m.vars[key] == nil {
		m.vars[key] = &Var{Prefix: prefix, Param: param, Values: map[string]bool{}}
	}
	return m.vars[key]
}

func segments(target *url.URL) []string {
	if path := strings.Trim(target.EscapedPath(), "/"); path != "" {
		return strings.Split(path, "/")
	}
	return nil
}

func unescape(segment string) string {
	if plain, err := url.PathUnescape(segment); err == nil {
		return plain
	}
	return segment
}

// path gives the shape of some segments, and whether a variable took them all.
func (m *Model) path(parts []string) (s Shape, rest bool) {
	for i, part := range parts {
		value, v := unescape(part), m.vars[[2]string{s.Pattern, ""}]
		switch {
		case v != nil && v.Rest:
			value, rest = unescape(strings.Join(parts[i:], "/")), true
		case page.IsIdentifier(value) && !m.settled[s.Pattern+"/"+part]:
			v = m.at(s.Pattern, "")
			v.Values[value] = true
		case v == nil || !v.Values[value]:
			s.Pattern += "/" + part
			continue
		}
		s.Pattern, s.Vars, s.Values = s.Pattern+"/"+Slot, append(s.Vars, v), append(s.Values, value)
		if rest {
			break
		}
	}
	return s, rest
}

// Of gives an address's shape.
func (m *Model) Of(target *url.URL) Shape {
	s, rest := m.path(segments(target))
	path, query := s.Pattern, target.Query()
	if path == "" || strings.HasSuffix(target.Path, "/") && !rest {
		s.Pattern += "/"
	}
	s.Extras, s.model = url.Values{}, m
	separator := "?"
	variable := func(name string) *Var {
		if m.orders[[2]string{path, name}] {
			return nil
		}
		return cmp.Or(m.vars[m.key(path, query, name)], m.vars[[2]string{path, name}])
	}
	// As in a path, a key comes after those of the records that it is part of, which more links have.
	rank := func(name string) int {
		if variable(name) == nil {
			return math.MinInt32
		}
		return -m.uses[[2]string{path, name}]
	}
	for _, name := range slices.SortedFunc(maps.Keys(query), func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) }) {
		value, key := query.Get(name), [2]string{path, name}
		switch v := variable(name); {
		case value == "" && m.flags[key]:
			s.Pattern += separator + url.QueryEscape(name) + "="
		case value == "" || name == "":
			continue
		case v != nil:
			v.Values[value] = true
			s.Pattern, s.Vars, s.Values = s.Pattern+separator+url.QueryEscape(name)+"="+Slot, append(s.Vars, v), append(s.Values, value)
		case m.selectors[key] || selects(name, value):
			s.Pattern += separator + url.QueryEscape(name) + "=" + strings.ReplaceAll(url.QueryEscape(value), "%2F", "/")
		default:
			s.Extras[name] = query[name]
			continue
		}
		separator = "&"
	}
	return s
}

var (
	// A parameter with such a name is the key of whatever the script is showing.
	anyKey = regexp.MustCompile(`(?i)^(id|pk|oid|key|uuid|edit)$`)
	// ofPart matches an action that says what it is done to, as "item_edit" does.
	ofPart = regexp.MustCompile(`^([a-z]+)_(?:edit|view|show|remove|delete)(?:_|$)|^(?:edit|view|show|remove|delete)_([a-z]+)$`)
	// subjects are the parameters by which one script may choose among sorts of record.
	subjects = []string{"table", "entity", "model", "object", "controller", "module", "mod", "section", "page"}
)

// key tells one variable from another. In a script that shows both books and authors,
// the id of a book is not that of an author.
func (m *Model) key(path string, query url.Values, name string) [2]string {
	for _, subject := range subjects {
		value, key := query.Get(subject), [2]string{path, subject}
		if anyKey.MatchString(name) && value != "" && m.vars[key] == nil && (m.selectors[key] || selects(subject, value)) {
			return [2]string{path + "?" + subject + "=" + url.QueryEscape(value), name}
		}
	}
	if match := ofPart.FindStringSubmatch(query.Get("action")); match != nil && anyKey.MatchString(name) {
		return [2]string{path + "?action=" + cmp.Or(match[1], match[2]), name}
	}
	return [2]string{path, name}
}

func selects(name, value string) bool {
	return (page.Dispatches(name) || name == "page" || name == "p") && wordlike.MatchString(value) || switchesOn(name, value)
}

// Adjusts reports whether a parameter orders, translates, narrows or pages what it is added to.
func Adjusts(name string) bool { return name != "s" && adjusts.MatchString(name) || page.Pages(name) }

// NamesKey reports whether a parameter is named as a record's key.
func NamesKey(name string) bool { return keyName.MatchString(name) }

// switchesOn reports whether a parameter turns an editor into a blank form, as "create=1" does.
func switchesOn(name, value string) bool {
	return (value == "1" || value == "true") && slices.Contains([]string{"create", "new", "add"}, strings.ToLower(name))
}

// Fixes reports whether a parameter is part of the shape.
func (s Shape) Fixes(name string) bool {
	name = url.QueryEscape(name) + "="
	return strings.Contains(s.Pattern, "?"+name) || strings.Contains(s.Pattern, "&"+name)
}

// Literals lists the fixed segments and parameter values, in order.
func (s Shape) Literals() []string {
	path, query, _ := strings.Cut(s.Pattern, "?")
	parts := strings.Split(path, "/")
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if switchesOn(name, value) {
			value = ""
		}
		parts = append(parts, cmp.Or(value, name))
	}
	for i, part := range parts {
		parts[i] = unescape(part)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == Slot })
}

// Telling is Literals without those that the whole site has, such as its one script's name.
func (s Shape) Telling() []string {
	return slices.DeleteFunc(s.Literals(), func(literal string) bool { return s.model != nil && s.model.common[literal] })
}

// Pinned gives the shape with some of its parameters held at their present values.
func (s Shape) Pinned(params []string) Shape {
	pinned := Shape{Pattern: s.Pattern, Extras: s.Extras, model: s.model}
	for i, v := range s.Vars {
		if name := url.QueryEscape(v.Param) + "="; v.Param != "" && slices.Contains(params, v.Param) {
			pinned.Pattern = strings.Replace(pinned.Pattern, name+Slot, name+url.QueryEscape(s.Values[i]), 1)
		} else {
			pinned.Vars, pinned.Values = append(pinned.Vars, v), append(pinned.Values, s.Values[i])
		}
	}
	return pinned
}
