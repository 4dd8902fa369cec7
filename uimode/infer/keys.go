package infer

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/shape"
)

// varNouns each know one source for the name of what a variable stands for.
var varNouns = []func(in *inference, v *shape.Var) string{
	func(_ *inference, v *shape.Var) string {
		if v.Rest || v.Param != "" && len(v.Param) < 3 && namesFiles(v) {
			return "file"
		}
		return ""
	},
	func(_ *inference, v *shape.Var) string { // ?table=book&id=1
		if _, subject, found := strings.Cut(v.Prefix, "="); found && len(topics([]string{subject})) > 0 {
			return plan.Singular(strings.Join(topics([]string{subject})[0], " "))
		}
		return ""
	},
	func(_ *inference, v *shape.Var) string { // post=1, user_id=2
		words := slices.DeleteFunc(page.Words(v.Param), func(word string) bool {
			return len(word) < 3 || among(word, "key name title slug uuid where") || among(word, editing)
		})
		return strings.Join(phrase(strings.Join(words, " ")), " ")
	},
	(*inference).headedAs,
	func(in *inference, v *shape.Var) string { // a script's name is its programmer's word, and a menu has the user's
		if script, _, _ := strings.Cut(v.Prefix, "?"); v.Param == "id" && numeric(v) && path.Ext(script) != "" {
			return in.listedAs(v)
		}
		return ""
	},
	func(_ *inference, v *shape.Var) string { // /books/1, /book.php?id=1
		parts := strings.Split(v.Prefix[strings.LastIndex(v.Prefix, shape.Slot)+1:], "/")
		if all := topics(parts); len(all) > 0 && !among(all[len(all)-1][0], "wiki w") && (v.Param == "" || numeric(v) || len(v.Param) < 3 && !strings.Contains(parts[len(parts)-1], ".")) {
			return plan.Singular(strings.Join(all[len(all)-1], " "))
		}
		return ""
	},
	func(in *inference, v *shape.Var) string { // /index.php?show=book&id=1
		for _, k := range in.order {
			if all := topics(k.Telling()); k.listed && len(k.Vars) == 1 && k.Vars[0] == v && v.Param != "" && numeric(v) && !k.endsInVar() && len(all) > 0 {
				return plan.Singular(strings.Join(all[len(all)-1], " "))
			}
		}
		return ""
	},
	func(in *inference, v *shape.Var) string { // /2024/03/title
		for _, k := range in.order {
			if last := len(k.Vars) - 1; k.listed && last > 1 && k.Vars[last] == v && !numeric(v) && year.MatchString(k.Values[0]) && numericish(k.Values[1:last]) {
				return "post"
			}
		}
		return ""
	},
	func(_ *inference, v *shape.Var) string {
		if v.Prose {
			return "page"
		}
		return ""
	},
	(*inference).listedAs,
	func(in *inference, v *shape.Var) string { // ?a=commit&h=1f3e
		for _, k := range in.order {
			if all := topics(k.Telling()); k.listed && len(k.Vars) > 1 && k.Vars[len(k.Vars)-1] == v && v.Param != "" && !k.endsInVar() && len(all) > 0 {
				return plan.Singular(strings.Join(all[len(all)-1], " "))
			}
		}
		return ""
	},
	func(in *inference, v *shape.Var) string { // the one plural in the title of the front page that lists them
		for _, k := range in.order {
			if k.list == nil || k.target == nil || k.depth > 0 || len(k.target.Vars) != 1 || k.target.Vars[0] != v || in.isRecord(k.from.Page.Title()) {
				continue
			}
			if words := slices.DeleteFunc(phrase(k.from.Page.Title()), func(word string) bool { return word == plan.Singular(word) }); len(words) == 1 {
				return plan.Singular(words[0])
			}
		}
		return ""
	},
	func(in *inference, v *shape.Var) string { // /{owner}/{name}
		if v.Param == "" && in.kinds[v.Prefix+"/"+shape.Slot+"/"+shape.Slot] != nil {
			return "owner"
		}
		return ""
	},
}

func (in *inference) varNoun(v *shape.Var) string {
	for _, rule := range varNouns {
		if noun := rule(in, v); noun != "" {
			// An address may run the site's word together with a programmer's, as in /bookmodelview/.
			if said := in.listedAs(v); said != "" && len(noun) > len(said)+3 && strings.HasPrefix(noun, said) && !strings.Contains(noun, " ") {
				return said
			}
			return noun
		}
	}
	return "page"
}

var year = regexp.MustCompile(`^(19|20)\d\d$`)

func (in *inference) varName(v *shape.Var, before string) string {
	values := slices.Collect(maps.Keys(v.Values))
	all := func(is func(string) bool) bool {
		return len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return !is(value) })
	}
	noun := strings.ReplaceAll(in.varNoun(v), " ", "_")
	switch {
	case v.Rest:
		return "path"
	case v.Param == "" && all(year.MatchString):
		return "year"
	case v.Param == "" && numericish(values) && (before == "year" || before == "month"):
		return map[string]string{"year": "month", "month": "day"}[before]
	case all(page.IsIdentifier) || among(noun, "path query limit cursor jq"):
		return noun + "_id"
	case v.Param != "" && noun == "page" && len(v.Param) < 4 && before != "":
		return plan.ToolName(v.Param)
	case len(v.Param) > 1 && !among(plan.ToolName(v.Param), "path query limit cursor jq "+editing):
		return cmp.Or(plan.ToolName(innermost(v.Param)), noun)
	}
	return noun
}

func numericish(values []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return len(value) > 2 || !page.IsIdentifier(value) })
}

// argNames gives the names of a shape's variables. One variable has one name
// everywhere, so that an item's keys fit every tool that takes them.
func (in *inference) argNames(s shape.Shape) []string {
	names := make([]string, len(s.Vars))
	for i, v := range s.Vars {
		if in.names[v.Root()] == "" {
			in.names[v.Root()] = in.varName(v.Root(), append([]string{""}, names...)[i])
		}
		names[i] = in.names[v.Root()]
		if slices.Contains(names[:i], names[i]) {
			names[i] += "_" + strconv.Itoa(i+1)
		}
	}
	return names
}

// listedAs names a variable after the list that leads to it, if that is a page of its own.
func (in *inference) listedAs(v *shape.Var) string {
	var best *kind
	for _, k := range in.order {
		if k.list != nil && k.target != nil && k.target.Vars[len(k.target.Vars)-1].Root() == v && !slices.Contains(k.Vars, v) && !k.listed && !k.endsInVar() && k.from.Search == "" &&
			(v.Param != "id" || !strings.Contains(k.Pattern, "?")) && k.backstage == 0 && in.titleOf(k) != "" && (best == nil || len(k.Vars)*9+k.backstage*3+k.depth < len(best.Vars)*9+best.backstage*3+best.depth) && in.titleOf(k) != plan.Singular(in.titleOf(k)) {
			best = k
		}
	}
	if best == nil {
		return ""
	}
	return plan.Singular(in.titleOf(best))
}

var fileName = regexp.MustCompile(`^[^@]+\.[a-z]{1,4}$`)

func namesFiles(v *shape.Var) bool {
	files := slices.DeleteFunc(slices.Collect(maps.Keys(v.Values)), func(value string) bool { return !fileName.MatchString(value) })
	return len(files)*2 > len(v.Values)
}

// headedAs names a variable after the heading over the cards whose titles are its values.
// An address in the plural says it better.
func (in *inference) headedAs(v *shape.Var) string {
	for _, k := range in.order {
		if k.list == nil || k.target == nil || k.target.Vars[len(k.target.Vars)-1] != v || v.Param != "" || strings.HasSuffix(v.Prefix, "s") || in.isRecord(k.list.Name) {
			continue
		}
		words, link := phrase(k.list.Name), k.list.Items[0].Link
		if len(words) == 1 && words[0] != plan.Singular(words[0]) && link != nil && v.Values[link.Text] && k.Pattern == v.Prefix {
			return plan.Singular(words[0])
		}
	}
	return ""
}
