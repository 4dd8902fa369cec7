package openapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"mcpgen/apimode"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// content is one way to send a request body.
type content struct {
	media, description string
	required           bool
	schema, encoding   value
	example            domain.JSON
}

func (r *reader) requestBody(op *apimode.Operation, body value) error {
	body, err := r.resolve(body)
	medias, entries := r.offers(body)
	if err != nil || len(medias) == 0 {
		return err
	}
	i := preferred(medias)
	// Only multipart can carry a file beside other fields.
	if m := slices.IndexFunc(medias, domain.IsMultipart); m >= 0 && r.requiresFile(r.shape(entries[m].get("schema"))) {
		i = m
	}
	return r.body(op, content{
		media: medias[i], description: body.Str("description"), required: body.flag("required"),
		schema: wholeSchema(entries[i]), encoding: entries[i].get("encoding"), example: r.example(entries[i]),
	})
}

// swaggerBody settles a body that is given among the parameters.
func (r *reader) swaggerBody(op *apimode.Operation, node, body value) error {
	isField := func(param apimode.Param) bool { return param.In == domain.InField }
	if body.Node == nil && !slices.ContainsFunc(op.Params, isField) {
		return nil
	}
	consumes := cmp.Or(node.Get("consumes"), r.spec.Get("consumes")).Strings()
	if body.Node != nil {
		op.Params = slices.DeleteFunc(op.Params, isField)
		if len(consumes) == 0 {
			consumes = []string{"*/*"}
		}
		c := content{media: consumes[preferred(consumes)], description: body.Str("description"), required: body.flag("required"), schema: body.get("schema")}
		if err := r.body(op, c); err != nil {
			return fmt.Errorf("body parameter: %w", err)
		}
		return nil
	}
	op.Media = formMedia
	hasFile := slices.ContainsFunc(op.Params, func(param apimode.Param) bool { return param.File })
	if hasFile || slices.ContainsFunc(consumes, domain.IsMultipart) && !slices.ContainsFunc(consumes, domain.IsForm) {
		op.Media = multipartMedia
	}
	op.OptionalBody = !slices.ContainsFunc(op.Params, func(param apimode.Param) bool { return isField(param) && param.Required })
	return nil
}

func (r *reader) body(op *apimode.Operation, c content) error {
	s := r.shape(c.schema)
	if s.fault != nil {
		return s.fault
	}
	op.Media, op.OptionalBody = concrete(c.media, s), !c.required
	whole := apimode.Param{Name: "body", In: domain.InBody, Required: c.required, Example: cmp.Or(c.example, s.example)}
	form := domain.IsForm(op.Media) || domain.IsMultipart(op.Media)
	switch {
	case (form || domain.IsJSON(op.Media)) && !s.binary || domain.IsJSONLines(op.Media) && s.is("array"):
		expanded := r.expand(s)
		if expanded.fault != nil {
			return expanded.fault
		}
		fields := r.fields(s, expanded.schema, c, op.Media)
		if s.flat() {
			op.Params = append(op.Params, fields...)
			return nil
		}
		whole.Schema = expanded.schema
		if form {
			whole.Schema = wholeForm(op, expanded.schema, fields)
		}
	case isText(op.Media) || domain.IsJSONLines(op.Media) || s.is("string") && !s.binary && op.Media != "application/octet-stream":
		whole.Schema = textSchema(s, op.Media)
	default:
		whole.File, whole.Example, whole.Schema = true, "", r.fileSchema(s)
	}
	whole.Schema = described(whole.Schema, c.description)
	op.Params = append(op.Params, whole)
	return nil
}

// fields gives a parameter for each top-level field of a body.
func (r *reader) fields(s *shape, schema *plan.Schema, c content, media string) []apimode.Param {
	params := make([]apimode.Param, 0, len(schema.Properties))
	required := make(map[string]bool, len(schema.Required))
	for _, name := range schema.Required {
		required[name] = true
	}
	var examples domain.Args
	if example := cmp.Or(c.example, s.example); len(required) > 0 && example != "" {
		_ = json.Unmarshal([]byte(example), &examples) // an example of another shape is of no use
	}
	shapes := s.byName()
	for _, property := range schema.Properties {
		param := apimode.Param{Name: property.Name, In: domain.InField, Required: required[property.Name], Schema: property.Schema}
		field := r.shape(shapes[property.Name])
		param.Example = cmp.Or(examples[property.Name], field.example)
		if !domain.IsJSON(media) {
			r.encode(&param, field, c.encoding.get(property.Name), domain.IsMultipart(media))
		}
		params = append(params, param)
	}
	return params
}

// encode applies a form's Encoding Object to one field.
func (r *reader) encode(param *apimode.Param, field *shape, encoding value, multipart bool) {
	media := encoding.Str("contentType")
	opaque := media != "" && !domain.IsJSON(media) && !isText(media) && len(field.schema.Type) == 0
	switch first, _, _ := strings.Cut(media, ","); {
	case multipart && (r.isFile(field) || opaque):
		param.File, param.Media, param.Schema, param.Example = true, media, r.fileSchema(field), ""
	case encoding.Get("style") != nil || encoding.Get("explode") != nil:
		param.Style = r.style(encoding, domain.InField)
	case !isWildcard(first) && (multipart || domain.IsJSON(first)):
		param.Media = strings.TrimSpace(first)
	}
}

// wholeForm keeps the fields' encodings for a form that is one argument.
func wholeForm(op *apimode.Operation, schema *plan.Schema, fields []apimode.Param) *plan.Schema {
	form := *schema
	form.Properties = slices.Clone(schema.Properties)
	for i, field := range fields {
		form.Properties[i].Schema = field.Schema
		if field.File || field.Style != "" || field.Media != "" {
			op.Parts = append(op.Parts, domain.Param{In: domain.InField, Name: field.Name, Style: field.Style, Media: field.Media, File: field.File})
		}
	}
	return &form
}

func textSchema(s *shape, media string) *plan.Schema {
	if !s.binary && (s.is("string") || s.is("integer") || s.is("number") || s.is("boolean")) {
		return &s.schema
	}
	description := "The body as " + domain.MediaType(media) + " text."
	if names := s.names(); len(names) > 0 {
		description += " Its fields: " + strings.Join(names, ", ") + "."
	}
	return &plan.Schema{Type: typeLists["string"], Description: apimode.Prose(description, fieldBytes)}
}

func (r *reader) isFile(s *shape) bool {
	return s.binary || s.is("array") && r.shape(s.items).binary
}

func (r *reader) requiresFile(s *shape) bool {
	return slices.ContainsFunc(s.properties, func(field value) bool {
		return slices.Contains(s.schema.Required, field.Key) && r.isFile(r.shape(field))
	})
}

// fileForms are the ways to give a file. MCP has no standard one.
var fileForms = []*plan.Schema{
	{Type: typeLists["object"], Properties: plan.Properties{
		{Name: "filename", Schema: &plan.Schema{Type: typeLists["string"]}},
		{Name: "text", Schema: &plan.Schema{Type: typeLists["string"], Description: "The content, if it is text."}},
		{Name: "base64", Schema: &plan.Schema{Type: typeLists["string"], Description: "The content, if it is not."}},
		{Name: "media_type", Schema: &plan.Schema{Type: typeLists["string"]}},
	}},
	{Type: typeLists["string"], Description: "The content as text; not a path."},
}

func (r *reader) fileSchema(s *shape) *plan.Schema {
	if s.is("array") && r.isFile(s) {
		return &plan.Schema{Type: typeLists["array"], Description: s.schema.Description, Items: &plan.Schema{AnyOf: fileForms}}
	}
	return &plan.Schema{Description: cmp.Or(s.schema.Description, "A file."), AnyOf: fileForms}
}
