package infer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/shape"
)

func (in *inference) says(k *kind, verbs string) bool {
	literals := k.Literals()
	texts := append(in.labels(k), literals[max(0, len(literals)-1):]...)
	return slices.ContainsFunc(texts, func(text string) bool {
		words := page.Words(text)
		return len(words) > 0 && (among(words[0], verbs) || len(words) > 1 && len(words) <= 3 && among(words[len(words)-1], verbs))
	})
}

func (in *inference) creates(k *kind) bool {
	return !k.listed && in.says(k, creating) || k.passes("add new create") || in.editsNothing(k)
}
func (in *inference) edits(k *kind) bool { return in.says(k, editing) || k.passes("edit modify") }

// editsNothing reports whether a kind is a record's editor without the record's key.
func (in *inference) editsNothing(k *kind) bool {
	return len(k.Vars) == 0 && hasEditor(k.samples[0].Page) && slices.ContainsFunc(in.order, func(other *kind) bool {
		rest, found := strings.CutPrefix(other.Pattern, k.Pattern)
		return found && len(other.Vars) == 1 && other.Vars[0].Param != "" && strings.Count(rest, "=") == 1 && in.edits(other) &&
			(other.listed || other.commanded) && other.samples[0].Page.Build() == k.samples[0].Page.Build()
	})
}

// passes reports whether one of some words is a whole part of the kind's address.
func (k *kind) passes(words string) bool {
	return slices.ContainsFunc(k.Literals(), func(literal string) bool {
		stem, _, _ := strings.Cut(strings.ToLower(literal), ".")
		return among(strings.Trim(stem, "_-"), words)
	})
}

var genericButton = regexp.MustCompile(`(?i)^\W*(save|submit|ok|yes|go|apply|done|continue|update|confirm|publish|save draft|speichern|absenden|enregistrer|valider|guardar|salvar|salva|opslaan)?( (changes|settings|query))?\W*$`)

// generic reports whether a button's text does not say what it does.
func generic(text string) bool { return genericButton.MatchString(text) || plan.ToolName(text) == "" }

// command splits a label such as "Add book" into a verb and a noun.
func command(text, subject string) (verb, noun string) {
	words := page.Words(strings.ToLower(text))
	if len(words) > 1 && (among(words[len(words)-1], creating+" "+editing) || page.Destroys(words[len(words)-1])) && !plan.Acts(words[0]) {
		words = append(words[len(words)-1:], words[:len(words)-1]...) // the verb comes last in some languages
	}
	if len(words) == 0 {
		return "submit", subject
	}
	switch verb = plan.ToolName(words[0]); {
	case among(words[0], creating) && !slices.Contains(words, "to"):
		verb = "create"
	case among(words[0], editing) && !slices.Contains(words, "for"):
		verb = "update"
	case page.Destroys(words[0]) && !plan.Acts(words[0]), words[0] == "del":
		verb = "delete"
	}
	rest := phrase(strings.Join(words[1:], " "))
	if len(rest) == 1 && among(rest[0], "record row item") {
		rest = nil
	}
	if slices.Contains(words, "to") && len(rest) > 0 {
		rest = append([]string{"to"}, rest...)
	}
	return cmp.Or(verb, "submit"), cmp.Or(strings.Join(rest[:min(len(rest), 4)], " "), subject)
}

// aimOf gives what a form's address says beyond its page's.
func aimOf(k *kind, target shape.Shape) []string {
	own := topics(target.Telling())
	if len(own) == 0 || strings.Contains(strings.ToLower(k.Pattern), own[len(own)-1][0]) {
		return nil
	}
	if aim := own[len(own)-1]; page.Destroys(aim[0]) || strings.HasPrefix(target.Pattern, k.Pattern) {
		return aim
	}
	return nil
}

// formName names a form's tool after its button, or else after what its page is for.
func (in *inference) formName(k *kind, target shape.Shape, form *page.Form, button page.Button, updating bool) (verb, noun, label string) {
	subject := in.subjectNoun(k)
	if len(target.Vars) > len(k.Vars) {
		subject = in.varNoun(target.Vars[len(target.Vars)-1].Root())
	}
	aim := aimOf(k, target)
	switch {
	case len(aim) > 0 && page.Destroys(aim[0]) && !page.Destroys(button.Text):
		verb, noun = command(strings.Join(aim, " "), subject)
		return verb, noun, button.Text
	case in.edits(k) && !in.creates(k) && len(k.Vars) > 0 && target.Pattern == k.Pattern && len(form.Fields()) > 1 && strings.HasSuffix(strings.ToLower(button.Text), " changes") && !page.Destroys(button.Text):
		return "update", subject, button.Text
	case in.creates(k) && (generic(button.Text) || !plan.Acts(button.Text) || len(form.Fields()) > 1 && in.model.Of(form.Action).Pattern == k.Pattern && !page.Destroys(button.Text) && !among(page.Words(button.Text)[0], creating)):
		return "create", plan.Singular(subject), button.Text
	case !generic(button.Text):
		verb, noun = command(button.Text, subject)
		switch {
		case verb == "create" && noun == subject && len(aim) > 0:
			noun = subject + " " + plan.Singular(strings.Join(aim, " "))
		case verb == "create" && noun == subject:
			noun = plan.Singular(noun)
		case strings.HasPrefix(noun, verb+" "):
			noun = noun[len(verb)+1:]
		case verb == noun && len(k.Vars) > 0:
			noun = in.varNoun(k.Vars[len(k.Vars)-1].Root())
		case verb == noun:
			noun = "data"
		}
		return verb, noun, button.Text
	case len(aim) > 0 && plan.Acts(aim[0]):
		verb, noun = command(strings.Join(aim, " "), subject)
		return verb, noun, button.Text
	case len(aim) > 0:
		return "set", subject + " " + strings.Join(aim, " "), button.Text
	case updating:
		return "update", subject, button.Text
	case form.Caption != "" && !in.isRecord(form.Caption) && plan.Acts(form.Caption):
		verb, noun = command(form.Caption, subject)
		return verb, noun, button.Text
	}
	return "submit", subject, button.Text
}
