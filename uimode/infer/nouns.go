package infer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/shape"
)

func among(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

const (
	fillers   = "the a an this all my your our selected new view show see browse manage list of to"
	creating  = "add new create compose write register neu neue neuer neues hinzufügen ajouter nouveau nouvelle créer nuevo nueva añadir crear agregar novo nova adicionar nuovo aggiungi nieuw toevoegen"
	editing   = "edit change update modify save bearbeiten ändern modifier editar modifica bewerken"
	scripting = "php html htm aspx asp jsp cgi do index main default detail details"
)

// phrase gives the words of a label that can go in a name.
func phrase(text string) []string {
	words := slices.DeleteFunc(strings.Split(plan.ToolName(strings.ToLower(text)), "_"), func(word string) bool {
		return word == "" || page.IsNumber(word) || among(word, fillers)
	})
	return words
}

// topics gives the words of each fixed part of an address that say what it is about.
func topics(literals []string) [][]string {
	var all [][]string
	for _, literal := range literals {
		words := slices.DeleteFunc(phrase(strings.Join(page.Words(literal), " ")), func(word string) bool {
			return len(word) < 2 || among(word, scripting) || among(word, creating) || among(word, editing)
		})
		if len(words) > 0 {
			all = append(all, words)
		}
	}
	return all
}

func related(a, b string) bool {
	a, b = strings.TrimSuffix(a, "s"), strings.TrimSuffix(b, "s")
	return a == b || min(len(a), len(b)) >= 3 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// labels gives what the site calls a kind of page, most used first: the texts of
// the links to it, then its heading. None is the name of a record.
func (in *inference) labels(k *kind) []string {
	counts := map[string]int{}
	for _, lead := range k.leads {
		for _, label := range lead.Labels {
			if len(in.model.Of(lead.URL).Extras) <= len(k.constants) {
				counts[label]++
			}
		}
	}
	labels := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	if k.listed || len(k.Vars) > 0 && k.endsInVar() {
		labels = nil
	}
	if heading := k.samples[0].Page.Heading(); in.headings[heading] <= 3 && (len(k.Vars) == 0 || len(k.samples) > 1 && k.samples[1].Page.Heading() == heading) {
		labels = append(labels, heading)
	}
	return slices.DeleteFunc(labels, func(label string) bool {
		return in.isRecord(label) || len(page.Words(label)) > 4 || label == "" || strings.Contains(label, ": ") || strings.Contains(strings.ToLower(label), "logo")
	})
}

// titleOf names a kind of page: by a label that agrees with its address if there
// is one, since that is neither a slogan nor a bare "more".
func (in *inference) titleOf(k *kind) string {
	var nouns [][]string
	for _, label := range in.labels(k) {
		if words := slices.DeleteFunc(phrase(label), func(word string) bool {
			return among(word, creating) || among(word, editing) || among(word, "select home back more")
		}); len(words) > 0 {
			nouns = append(nouns, words)
		}
	}
	all := topics(k.Literals())
	if len(all) > 0 {
		for _, words := range nouns {
			if slices.ContainsFunc(words, func(word string) bool {
				return slices.ContainsFunc(all[len(all)-1], func(topic string) bool { return related(word, topic) })
			}) {
				return strings.Join(words, " ")
			}
		}
	}
	switch {
	case len(all) == 0 && k.list != nil && len(phrase(k.list.Name)) == 1 && !in.isRecord(k.list.Name):
		return plan.Plural(phrase(k.list.Name)[0])
	case len(nouns) > 0:
		return strings.Join(nouns[0], " ")
	case len(all) > 0:
		return strings.Join(all[len(all)-1], " ")
	}
	return ""
}

func (in *inference) listNoun(k *kind) string {
	if len(k.Vars) > 0 && (k.listed || k.endsInVar()) && in.owner(k) != k {
		if all := topics(k.Literals()); len(all) > 0 && all[0][0] != plan.Singular(all[0][0]) {
			return strings.Join(all[0], " ")
		}
	}
	if k.target != nil && len(k.Vars) > 0 && (k.listed || k.endsInVar()) {
		return plan.Plural(in.varNoun(k.target.Vars[len(k.target.Vars)-1].Root()))
	}
	if len(k.Vars) > 0 && k.endsInVar() {
		return in.recordNoun(k) + " items"
	}
	return cmp.Or(in.titleOf(k), "items")
}

// recordNoun names the thing that one page of a kind shows.
func (in *inference) recordNoun(k *kind) string {
	if len(k.Vars) > 0 && (in.owner(k) == k || len(k.samples) == 0) {
		return in.varNoun(k.Vars[len(k.Vars)-1].Root())
	}
	if len(k.Vars) > 0 && (k.listed || k.endsInVar()) {
		noun := in.varNoun(k.Vars[len(k.Vars)-1].Root())
		for _, words := range topics(k.Literals()) {
			if topic := strings.Join(words, " "); in.owner(k) != nil && !strings.Contains(in.owner(k).Pattern, words[0]) && !related(topic, noun) {
				return noun + " " + topic
			}
		}
		return noun
	}
	return cmp.Or(in.titleOf(k), "home page")
}

// subjectNoun names what a form on a kind of page is about.
func (in *inference) subjectNoun(k *kind) string {
	if len(k.Vars) > 0 && !in.creates(k) && (k.listed || k.endsInVar() || in.edits(k)) {
		return in.varNoun(k.Vars[len(k.Vars)-1].Root())
	}
	return cmp.Or(in.titleOf(k), "form")
}

// varNouns each know one source for the name of what a variable stands for.
var varNouns = []func(in *inference, v *shape.Var) string{
	func(_ *inference, v *shape.Var) string {
		if v.Rest {
			return "file"
		}
		return ""
	},
	func(_ *inference, v *shape.Var) string { // post=1, user_id=2
		words := slices.DeleteFunc(page.Words(v.Param), func(word string) bool { return len(word) < 3 || among(word, "key name title slug uuid") })
		return strings.Join(phrase(strings.Join(words, " ")), " ")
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
			if all := topics(k.Literals()); k.listed && len(k.Vars) == 1 && k.Vars[0] == v && v.Param != "" && numeric(v) && !k.endsInVar() && len(all) > 0 {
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
	func(in *inference, v *shape.Var) string { // the list that leads to it, if that is a page of its own
		var best *kind
		for _, k := range in.order {
			if k.list != nil && k.target != nil && k.target.Vars[len(k.target.Vars)-1].Root() == v && !k.listed && !k.endsInVar() && k.from.Search == "" &&
				(v.Param != "id" || !strings.Contains(k.Pattern, "?")) && k.backstage == 0 && in.titleOf(k) != "" && (best == nil || len(k.Vars)*9+k.backstage*3+k.depth < len(best.Vars)*9+best.backstage*3+best.depth) && in.titleOf(k) != plan.Singular(in.titleOf(k)) {
				best = k
			}
		}
		if best == nil {
			return ""
		}
		return plan.Singular(in.titleOf(best))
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
	case len(v.Param) > 1 && !among(plan.ToolName(v.Param), "path query limit cursor jq"):
		return cmp.Or(plan.ToolName(v.Param), noun)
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
