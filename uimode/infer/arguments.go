package infer

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// ByText describes an argument whose choices are read from the site at each call.
const ByText = "One of the site's choices, by its visible text."

func (in *inference) addFilter(c *Candidate, f page.Filter) {
	if pageSize.MatchString(f.Name) || f.Type == "select" && !f.Links && among(page.Words(f.Label + " x")[0], "change move bulk") {
		return // every list takes a limit, and what is done to ticked rows is no filter
	}
	if in.isRecord(f.Label) {
		f.Label = ""
	}
	input := domain.Input{Name: f.Name, Label: f.Label}
	schema := &plan.Schema{Type: plan.Types{"string"}, Title: f.Label}
	switch f.Type {
	case "search":
		input.Arg, input.Label, schema.Title, schema.Description = "query", "", "", "Words to search for."
	case "checkbox":
		schema.Type, input.Choices = plan.Types{"boolean"}, []domain.Choice{{Text: "true", Value: f.Options[0].Value}, {Text: "false"}}
	case "select":
		options, alone := slices.DeleteFunc(slices.Clone(f.Options), func(o domain.Choice) bool { return o.Value == "" && !f.Links }), true
		for i, option := range options {
			if query, _ := url.ParseQuery(option.Value); f.Links {
				options[i].Value = query.Get(f.Name)
				// The other parameters matter only if they are part of this one, as a year is of a month.
				stem, _, _ := strings.Cut(f.Name, "_")
				for name := range query {
					alone = alone && (name == f.Name || !strings.HasPrefix(name, stem+"_"))
				}
			}
		}
		if len(options) == 0 {
			return
		}
		if input.Lookup = !alone || in.areRecords(options, f.Label, f.Name); input.Lookup {
			schema.Description = ByText
		} else {
			input.Choices, schema.Enum = options, enum(options)
		}
	case "number":
		schema.Type = plan.Types{"number"}
	case "date":
		schema.Format = "date"
	}
	if input.Arg == "" || c.arg(input.Arg) != nil {
		input.Arg = c.freeName(f.Label, f.Name)
	}
	c.Args, c.Route.Web.Inputs = append(c.Args, Arg{Name: input.Arg, Schema: schema}), append(c.Route.Web.Inputs, input)
}

var pageSize = regexp.MustCompile(`(?i)(^|_)(per_?page|p(age)?_?size|limit|rows)(_|$)`)

// addSift gives a search to a list that the site has none for.
func (c *Candidate) addSift() {
	if c.long && c.Route.Web.Form == nil && c.arg("query") == nil {
		c.Route.Web.List.Sift = true
		c.Args = append(c.Args, Arg{Name: "query", Schema: &plan.Schema{Type: plan.Types{"string"}, Description: "Words that an item must show."}})
	}
}

func enum(options []domain.Choice) []domain.JSON {
	var texts []domain.JSON
	for _, option := range options {
		if text := domain.Quote(option.Text); option.Text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// example matches a placeholder that shows a value, where another would name the field.
var example = regexp.MustCompile(`(?i)^\d|^e\.g\b|^example\b|\byyyy\b|://`)

// innermost gives the last part of a name such as book[title].
func innermost(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '[' || r == ']' })
	if len(parts) == 0 || len(parts[len(parts)-1]) < 2 || page.IsNumber(parts[len(parts)-1]) {
		return name
	}
	return parts[len(parts)-1]
}

// freeName gives an argument the name of its label or, failing that, of its control.
func (c *Candidate) freeName(label, name string) string {
	if example.MatchString(label) {
		label = ""
	}
	words := page.Words(strings.ToLower(label))
	own := plan.ToolName(strings.TrimSuffix(name, "__exact"))
	inner := plan.ToolName(strings.TrimSuffix(innermost(name), "__exact"))
	free := func(name string) bool {
		return name != "" && c.arg(name) == nil && !slices.Contains([]string{"limit", "cursor", "jq", "query"}, name)
	}
	for _, candidate := range []string{plan.ToolName(strings.Join(words, " ")), inner, own} {
		if free(candidate) && (len(words) <= 4 || candidate == inner || candidate == own) {
			return candidate
		}
	}
	base := cmp.Or(own, "field")
	if c.Risk != domain.Read && free("new_"+base) {
		return "new_" + base
	}
	for i := 2; ; i++ {
		if numbered := base[:min(len(base), 60)] + "_" + strconv.Itoa(i); free(numbered) {
			return numbered
		}
	}
}
