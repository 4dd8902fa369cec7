package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcpgen/apimode"
	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

var places = map[string]domain.Place{
	"path": domain.InPath, "query": domain.InQuery, "header": domain.InHeader, "cookie": domain.InCookie,
	"querystring": domain.InQueryString, "formdata": domain.InField, "body": domain.InBody,
}

// maxNotes is how many unusable parameters are named to the user.
const maxNotes = 5

// transportHeaders are set by the request itself, whatever a spec lists.
var transportHeaders = []string{"accept", "content-type", "content-length", "host", "accept-encoding", "transfer-encoding", "connection"}

// parameters reads a path's parameters and then its operation's, which override them.
func (r *reader) parameters(op *apimode.Operation, shared, node value) error {
	var body value
	positions := map[[2]string]int{}
	op.Params = make([]apimode.Param, 0, len(shared.Items())+len(node.Get("parameters").Items()))
	for _, list := range []value{shared, node.get("parameters")} {
		list, err := r.resolve(list)
		if err != nil {
			return fmt.Errorf("parameters: %w", err)
		}
		i := -1
		for entry := range list.children() {
			i++
			param, definition, err := r.parameter(entry)
			if err != nil {
				return fmt.Errorf("parameters[%d]: %w", i, err)
			}
			if param.In == domain.InQueryString {
				op.Parts = r.queryParts(definition)
			}
			key := [2]string{string(param.In), param.Name}
			if param.In == domain.InHeader {
				key[1] = strings.ToLower(param.Name)
			}
			switch at, overrides := positions[key]; {
			case param.In == domain.InBody:
				body = definition
			case param.In == "" || param.In == domain.InHeader && slices.Contains(transportHeaders, key[1]):
			case overrides:
				op.Params[at] = param
			default:
				positions[key], op.Params = len(op.Params), append(op.Params, param)
			}
		}
	}
	return r.swaggerBody(op, node, body)
}

// parameter reads one parameter. One that is both unusable and optional comes
// back with no place, since the operation works without it.
func (r *reader) parameter(entry value) (apimode.Param, value, error) {
	definition, err := r.resolve(entry)
	if err != nil {
		return apimode.Param{}, definition, err
	}
	param, known := r.params[definition.Node]
	if !known {
		if param, err = r.define(definition); err != nil {
			if param.Required || param.In == domain.InPath {
				return param, definition, err
			}
			if r.skipped++; r.skipped <= maxNotes {
				r.notes = append(r.notes, fmt.Sprintf("The optional parameter %q is left out: %v.", param.Name, err))
			}
			param, err = apimode.Param{}, nil
		}
		if definition != entry {
			r.params[definition.Node] = param
		}
	}
	if definition != entry && param.Schema != nil {
		param.Schema = described(param.Schema, entry.Str("description"))
	}
	return param, definition, err
}

func (r *reader) define(v value) (apimode.Param, error) {
	param := apimode.Param{
		Name: strings.TrimSpace(v.Str("name")), In: places[strings.ToLower(strings.TrimSpace(v.Str("in")))], Required: v.flag("required"),
		Reserved: v.flag("allowReserved") || v.flag("x-multi-segment") || v.flag("x-ms-skip-url-encoding"),
	}
	switch {
	case param.In == domain.InBody:
		return param, nil
	case param.In == "":
		return param, fmt.Errorf(`%q is no place for a parameter`, v.Str("in"))
	case param.Name == "":
		return param, errors.New("the parameter has no name")
	case (param.In == domain.InHeader || param.In == domain.InCookie) && !httpguts.ValidHeaderFieldName(param.Name):
		return param, fmt.Errorf("%q cannot be the name of a %s", param.Name, param.In)
	}
	schema := v.get("schema")
	if medias, entries := r.offers(v); len(medias) > 0 {
		param.Media, schema = medias[0], entries[0].get("schema")
	}
	if schema.Node == nil && param.Media == "" {
		schema = v // Swagger puts the schema's keywords in the parameter
	}
	s := r.shape(schema)
	if s.fault != nil {
		param.Required = true
		return param, s.fault
	}
	param.Schema = r.expand(s).schema
	if param.File = param.In == domain.InField && r.isFile(s); param.File {
		param.Schema = r.fileSchema(s)
	}
	if schema != v {
		param.Schema = described(param.Schema, v.Str("description"))
	}
	if param.Required {
		param.Example = cmp.Or(r.example(v), s.example)
	}
	if s.is("array") || s.is("object") || len(s.schema.Type) == 0 || param.In == domain.InPath {
		param.Style = r.style(v, param.In)
	}
	return param, nil
}

// queryParts reads the encodings of a form that is the whole query string.
func (r *reader) queryParts(definition value) (parts []domain.Param) {
	_, entries := r.offers(definition)
	for _, entry := range entries {
		for encoding := range entry.get("encoding").children() {
			var field apimode.Param
			r.encode(&field, anything, encoding, false)
			parts = append(parts, domain.Param{In: domain.InQueryString, Name: encoding.Key, Style: field.Style, Media: field.Media})
		}
	}
	return parts
}

// described gives a schema with another description, if there is one.
func described(schema *plan.Schema, description string) *plan.Schema {
	if description = apimode.Prose(description, fieldBytes); description == "" || description == schema.Description {
		return schema
	}
	changed := *schema
	changed.Description = description
	return &changed
}

// example gives the first example of a parameter or a media type.
func (r *reader) example(v value) domain.JSON {
	example := cmp.Or(v.Get("example"), v.Get("x-example"))
	for named := range v.get("examples").children() {
		named, _ = r.resolve(named) // a lost example costs nothing
		example = cmp.Or(example, named.Get("dataValue"), named.Get("value"))
		break
	}
	return small(example)
}

var delimiters = map[string]domain.Style{
	"spaceDelimited": domain.StyleSpace, "pipeDelimited": domain.StylePipe,
	"ssv": domain.StyleSpace, "pipes": domain.StylePipe, "tsv": domain.StyleTab,
}

// style turns style and explode, or collectionFormat, into one value.
func (r *reader) style(v value, in domain.Place) domain.Style {
	name, explode := v.Str("style"), v.flag("explode")
	if v.Get("explode") == nil {
		explode = name == "form" || name == "cookie" || name == "" && in != domain.InPath && in != domain.InHeader
	}
	if format := v.Str("collectionFormat"); format != "" || r.swagger {
		name, explode = format, format == "multi"
	}
	switch single := in == domain.InPath || in == domain.InHeader; {
	case name == "deepObject":
		return domain.StyleDeep
	case name == "label" && explode:
		return domain.StyleLabelExploded
	case name == "label":
		return domain.StyleLabel
	case name == "matrix" && explode:
		return domain.StyleMatrixExploded
	case name == "matrix":
		return domain.StyleMatrix
	case explode && (single || in == domain.InField):
		return domain.StyleExploded
	case explode:
		return ""
	case single:
		return delimiters[name]
	}
	return cmp.Or(delimiters[name], domain.StyleComma)
}

// small gives a value as JSON, unless it is too long to be worth a model's tokens.
func small(node *tree.Node) domain.JSON {
	const limit = 300
	if text := node.JSON(); len(text) <= limit && !node.Is(tree.Null) {
		return domain.JSON(text)
	}
	return ""
}
