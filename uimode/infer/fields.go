package infer

import (
	"cmp"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

const mostFields = 60

var formats = map[string]string{"email": "email", "date": "date"}

func (in *inference) addField(c *Candidate, control *page.Control, updating bool) {
	if len(c.Args) >= mostFields || slices.ContainsFunc(c.Route.Web.Inputs, func(input domain.Input) bool { return input.Name == control.Name }) {
		return
	}
	if control.Type == "checkbox" && in.isRecord(control.Label) {
		return // one box for each record
	}
	schema := in.schemaOf(control)
	input := domain.Input{Arg: c.freeName(schema.Title, control.Name), Name: control.Name, Label: schema.Title}
	c.add(input, schema, control.Required && !updating && control.Shown() == "")
}

func (c *Candidate) add(input domain.Input, schema *plan.Schema, required bool) {
	c.Args, c.Route.Web.Inputs = append(c.Args, Arg{Name: input.Arg, Schema: schema, Required: required}), append(c.Route.Web.Inputs, input)
}

func (in *inference) schemaOf(control *page.Control) *plan.Schema {
	label, help := control.Label, control.Help
	if in.isRecord(label) {
		label = ""
	}
	if in.isRecord(help) || len(help) > 120 {
		help = ""
	}
	schema := &plan.Schema{Type: plan.Types{"string"}, Title: label, Description: help, MaxLength: control.MaxLength, Format: formats[control.Type]}
	switch control.Type {
	case "checkbox":
		schema.Type = plan.Types{"boolean"}
	case "number", "range":
		if schema.Type, schema.MaxLength = (plan.Types{"number"}), 0; control.Step == "" || control.Step == "1" {
			schema.Type = plan.Types{"integer"}
		}
	case "textarea":
		if label == "" {
			schema.Description = "The text in the form's editor."
		}
	case "select":
		options := slices.DeleteFunc(slices.Clone(control.Options), func(o domain.Choice) bool { return o.Value == "" })
		if len(options) == 0 || in.areRecords(options, control.Label, control.Name) {
			schema.Description = strings.TrimSpace(ByText + " " + help)
		} else {
			schema.Enum = enum(options)
		}
		if control.Multiple {
			schema.Type, schema.Items, schema.Enum = plan.Types{"array"}, &plan.Schema{Type: plan.Types{"string"}, Enum: schema.Enum}, nil
		}
	}
	return schema
}

const mostUploads = 2

// addUploads takes each file whole, so that no call can name one on the server's machine.
func (in *inference) addUploads(c *Candidate, form *page.Form, pressed page.Button) {
	text := func(description string) *plan.Schema {
		return &plan.Schema{Type: plan.Types{"string"}, Description: description}
	}
	uploads := slices.CompactFunc(form.Uploads(), func(a, b *page.Control) bool { return a.Name == b.Name })
	for _, control := range uploads[:min(len(uploads), mostUploads)] {
		schema := &plan.Schema{
			Type: plan.Types{"object"}, Title: in.schemaOf(control).Title, Description: "A file to upload.", Required: []string{"name"},
			Properties: plan.Properties{{Name: "name", Schema: text("")}, {Name: "text", Schema: text("Its content, if that is text.")}, {Name: "base64", Schema: text("Any other content.")}},
		}
		needed := control.Required || len(uploads) == 1 && (len(form.Fields()) == 0 || uploading.MatchString(pressed.Text))
		c.add(domain.Input{Arg: c.freeName(cmp.Or(schema.Title, "file"), control.Name), Name: control.Name}, schema, needed && !form.Filled())
	}
}

// addGrids takes the rows of each table of controls as a list.
func (in *inference) addGrids(c *Candidate, p *page.Page, form *page.Form) {
	for _, grid := range p.Grids(form) {
		if slices.ContainsFunc(grid.Columns, func(name string) bool { return in.isRecord(strings.ReplaceAll(name, "_", " ")) }) {
			continue
		}
		row := &plan.Schema{Type: plan.Types{"object"}, Properties: plan.Properties{{Name: "row", Schema: &plan.Schema{
			Type: plan.Types{"integer"}, Description: "The row to change, counted from 1. Leave it out to add a row.",
		}}}}
		for i, name := range grid.Columns {
			if schema := in.schemaOf(grid.Sample[i]); name != "row" {
				schema.Title, row.Properties = "", append(row.Properties, plan.Property{Name: name, Schema: schema})
			}
		}
		name := grid.Name
		if in.isRecord(name) {
			name = ""
		}
		schema := &plan.Schema{Type: plan.Types{"array"}, Title: name, Items: row, Description: "Rows to add or change. The others stay as they are."}
		c.add(domain.Input{Arg: c.freeName(name, "rows"), Name: "rows", Label: name, Columns: grid.Columns}, schema, false)
	}
}

func firstName(fields []*page.Control) string {
	if len(fields) == 0 {
		return ""
	}
	return fields[0].Name
}

// addRarer adds the fields that another record's form has besides. Those whose names
// count something are the rows of that one record.
func (in *inference) addRarer(c *Candidate, fields []*page.Control) {
	usual := len(c.Args)
	others := slices.DeleteFunc(slices.Clone(fields), func(control *page.Control) bool {
		return slices.ContainsFunc(c.Route.Web.Inputs, func(input domain.Input) bool { return input.Name == control.Name })
	})
	if len(others)*2 > len(fields) {
		return // the fields are that record's data
	}
	for _, control := range others {
		if len(c.Route.Web.Inputs) < 2*c.usual && !strings.ContainsAny(control.Name, "0123456789") {
			in.addField(c, control, true)
		}
	}
	for i := usual; i < len(c.Args); i++ {
		c.Args[i].Rare = true
	}
}
