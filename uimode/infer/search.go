package infer

import (
	"cmp"
	"regexp"
	"slices"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/explore"
)

// searchButton must be all that a button says: "Search and replace" is a write.
var searchButton = regexp.MustCompile(`(?i)^\s*(search|find|suchen?|rechercher|chercher|buscar|pesquisar|cerca|zoeken|szukaj|найти|поиск|搜索|検索)\s*$`)

// postedSearch makes a read tool of a form with one box and a search button. It
// reports whether that is all there is to the form.
func (in *inference) postedSearch(k *kind, sample *explore.Sample, form *page.Form) bool {
	at := slices.IndexFunc(form.Buttons, func(b page.Button) bool { return searchButton.MatchString(b.Text) })
	boxes := slices.DeleteFunc(form.Fields(), func(c *page.Control) bool { return c.Options != nil })
	if at < 0 || form.Hidden || len(boxes) != 1 || !among(boxes[0].Type, "text search") || page.Acts(cmp.Or(form.Buttons[at].Action, form.Action)) {
		return false
	}
	// A box in the frame of every page is one search, wherever the form is sent.
	identity := "search\x00" + boxes[0].Name
	if form.Zone != page.Frame {
		identity += "\x00" + in.model.Of(form.Action).Pattern
	}
	if !in.written[identity] {
		in.written[identity] = true
		c := in.candidate(k, sample)
		c.verb, c.noun, c.Route.Web.List = "search", "site", &domain.List{}
		if k.list != nil && form.Zone != page.Frame && in.model.Of(form.Action).Pattern == k.Pattern {
			whole := in.list(k)
			c.noun, c.shows, c.Route.Web.List = whole.noun, whole.shows, whole.Route.Web.List
		}
		c.Route.Web.Form = &domain.Form{Button: form.Buttons[at].Text}
		c.Route.Web.Inputs = []domain.Input{{Arg: "query", Name: boxes[0].Name}}
		c.Args = append(c.Args, Arg{Name: "query", Required: true, Schema: &plan.Schema{Type: plan.Types{"string"}, Description: "Words to search for."}})
		in.Candidates = append(in.Candidates, c)
	}
	return len(form.Buttons) == 1
}
