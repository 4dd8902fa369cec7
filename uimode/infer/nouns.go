package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
)

func among(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

const (
	fillers   = "the a an this all my your our selected new view show see browse manage list of to"
	creating  = "add new create insert compose write register neu neue neuer neues hinzufügen ajouter nouveau nouvelle créer nuevo nueva añadir crear agregar novo nova adicionar nuovo aggiungi nieuw toevoegen"
	editing   = "edit change update modify save bearbeiten ändern modifier editar modifica bewerken"
	scripting = "php html htm aspx asp jsp cgi do index main default detail details display controller"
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
	all := topics(k.Telling())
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
		if all := topics(k.Telling()); len(all) > 0 && all[0][0] != plan.Singular(all[0][0]) {
			return strings.Join(all[0], " ")
		}
	}
	if k.target == k && in.owner(k) == k {
		return "child " + plan.Plural(in.recordNoun(k))
	}
	if k.target != nil && len(k.Vars) > 0 && (k.listed || k.endsInVar()) {
		return plan.Plural(in.varNoun(k.target.Vars[len(k.target.Vars)-1].Root()))
	}
	if len(k.Vars) > 0 && k.endsInVar() {
		return in.recordNoun(k) + " items"
	}
	title := in.titleOf(k)
	// A site's front page is called anything but what it lists.
	front := len(k.Telling()) == 0 && !slices.ContainsFunc(in.order, func(other *kind) bool {
		return other != k && other.list != nil && other.target == k.target && len(other.Vars) == 0 && len(other.list.Items) > 5
	})
	if k.target != nil && (title == in.recordNoun(k.target) || strings.HasPrefix(in.recordNoun(k.target), title+" ") || front && title == plan.Singular(title)) {
		return plan.Plural(in.recordNoun(k.target))
	}
	return cmp.Or(title, "items")
}

// recordNoun names the thing that one page of a kind shows.
func (in *inference) recordNoun(k *kind) string {
	if len(k.Vars) > 0 && (in.owner(k) == k || len(k.samples) == 0) {
		return in.varNoun(k.Vars[len(k.Vars)-1].Root())
	}
	if len(k.Vars) > 0 && (k.listed || k.endsInVar()) {
		noun := in.varNoun(k.Vars[len(k.Vars)-1].Root())
		for _, words := range topics(k.Telling()) {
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
