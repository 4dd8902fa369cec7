package infer

import (
	"cmp"
	"net/url"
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
		if input.Lookup = !alone || in.areRecords(options); input.Lookup {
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

const mostChoices = 24

// areRecords reports whether choices are the user's data, which a plan must not
// hold, and which change.
func (in *inference) areRecords(options []domain.Choice) bool {
	if len(options) > mostChoices {
		return true
	}
	return slices.ContainsFunc(options, func(o domain.Choice) bool {
		id, err := strconv.Atoi(o.Value)
		yesOrNo := err == nil && id <= 1 && len(options) == 2 && (options[0].Value == "0" || options[1].Value == "0") && len(page.Words(options[0].Text+" "+options[1].Text)) <= 3
		return in.isRecord(o.Text) || in.isRecord(o.Value) || page.IsIdentifier(o.Value) && !yesOrNo
	})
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

// freeName gives an argument the name of its label or, failing that, of its control.
func (c *Candidate) freeName(label, name string) string {
	words := page.Words(strings.ToLower(label))
	own := plan.ToolName(strings.TrimSuffix(name, "__exact"))
	free := func(name string) bool {
		return name != "" && c.arg(name) == nil && !slices.Contains([]string{"limit", "cursor", "jq", "query"}, name)
	}
	for _, candidate := range []string{plan.ToolName(strings.Join(words, " ")), own} {
		if free(candidate) && (len(words) <= 4 || candidate == own) {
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
