package infer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/explore"
)

// searchButton must be all that a button says: "Search and replace" is a write.
var searchButton = regexp.MustCompile(`(?i)^\s*(search|find|(apply )?filters?|suchen?|filtern|rechercher|chercher|filtrer|buscar|filtrar|pesquisar|cerca|zoeken|szukaj|найти|поиск|搜索|検索)\s*$`)

// searchOf gives the button that makes a search of a form which goes by POST. A lone
// box that is named as a search needs none.
func searchOf(form *page.Form) (pressed page.Button, found bool) {
	if at := slices.IndexFunc(form.Buttons, func(b page.Button) bool { return searchButton.MatchString(b.Text) }); at >= 0 {
		return form.Buttons[at], true
	}
	if fields := form.Fields(); len(fields) != 1 || len(form.Buttons) > 1 || fields[0].Type != "search" && !slices.Contains(page.Words(fields[0].Name), "search") {
		return pressed, false
	}
	if len(form.Buttons) == 1 {
		pressed = form.Buttons[0]
	}
	return pressed, among(strings.ToLower(cmp.Or(pressed.Text, "go")), "go ok")
}

// postedSearch makes a read tool of a search form that goes by POST. It reports
// whether that is all there is to the form.
func (in *inference) postedSearch(k *kind, sample *explore.Sample, form *page.Form) bool {
	pressed, found := searchOf(form)
	fields := slices.DeleteFunc(form.Fields(), func(c *page.Control) bool { return c.InRow })
	boxes := slices.DeleteFunc(slices.Clone(fields), func(c *page.Control) bool { return c.Options != nil })
	// In a form that also writes, "Search" looks something up for one of its fields.
	alone := !slices.ContainsFunc(form.Buttons, func(b page.Button) bool {
		return b != pressed && !sideButton.MatchString(b.Text) && !readButton.MatchString(b.Text) && !among(strings.ToLower(b.Text), "clear next previous")
	})
	if !found || form.Hidden || len(fields) == 0 || !alone && len(boxes) != 1 || page.Acts(cmp.Or(pressed.Action, form.Action)) ||
		slices.ContainsFunc(boxes, func(c *page.Control) bool { return c.Type == "password" || c.Type == "textarea" }) {
		return false
	}
	// A box in the frame of every page is one search, wherever the form is sent.
	identity := "search\x00" + fields[0].Name
	if form.Zone != page.Frame {
		identity += "\x00" + in.model.Of(form.Action).Pattern
	}
	if in.written[identity] {
		return alone
	}
	in.written[identity] = true
	c := in.candidate(k, sample)
	c.verb, c.noun, c.Route.Web.List = "search", "site", &domain.List{}
	if k.list != nil && form.Zone != page.Frame && in.model.Of(form.Action).Pattern == k.Pattern && !hasSeveralTables(k.from.Page) {
		whole := in.list(k)
		c.noun, c.shows, c.Route.Web.List = whole.noun, whole.shows, whole.Route.Web.List
	}
	c.Route.Web.Form = &domain.Form{Button: pressed.Text}
	if len(boxes) == 1 && among(boxes[0].Type, "text search") {
		c.Route.Web.Inputs = []domain.Input{{Arg: "query", Name: boxes[0].Name}}
		c.Args = append(c.Args, Arg{Name: "query", Required: len(fields) == 1 || !alone, Schema: &plan.Schema{Type: plan.Types{"string"}, Description: "Words to search for."}})
	}
	for _, control := range fields {
		if alone && !pageSize.MatchString(control.Name) {
			in.addField(c, control, true)
		}
	}
	in.Candidates = append(in.Candidates, c)
	return alone
}
