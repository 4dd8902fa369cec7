package openapi

import (
	"cmp"
	"encoding/json"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"mcpgen/apimode"
	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

const (
	// fieldBytes bounds the description of one argument or field.
	fieldBytes = 400
	// maxChoices is the longest enum that is listed. Clients refuse schemas with
	// a thousand choices in all, and a model learns as much from a few.
	maxChoices = 250
)

// typeLists are shared by all schemas of one type, under each name that specs
// give that type.
var typeLists = func() map[string]plan.Types {
	lists := map[string]plan.Types{}
	for kind, names := range map[string]string{
		"string": "file date datetime text", "integer": "int long int32 int64", "number": "float double decimal",
		"boolean": "bool", "array": "list", "object": "dict map", "null": "",
	} {
		for name := range strings.FieldsSeq(kind + " " + names) {
			lists[name] = plan.Types{kind}
		}
	}
	return lists
}()

// readKeywords reads what a schema says by itself, in any dialect.
func readKeywords(v value) *shape {
	s := &shape{}
	var title string
	for member := range v.children() {
		switch schema := &s.schema; member.Key {
		case "type":
			s.readType(member.Node)
		case "title":
			title = member.Text
		case "description":
			schema.Description = apimode.Prose(member.Text, fieldBytes)
		case "format":
			schema.Format, s.binary = member.Text, s.binary || member.Text == "binary"
		case "enum":
			s.readEnum(member.Items())
		case "const":
			s.readEnum([]tree.Node{*member.Node})
		case "default":
			schema.Default = small(member.Node)
		case "example":
			s.example = small(member.Node)
		case "examples":
			if items := member.Items(); len(items) > 0 {
				s.example = small(&items[0])
			}
		case "nullable", "x-nullable":
			s.nullable = s.nullable || member.Text == "true"
		case "readOnly":
			s.readOnly = member.Text == "true"
		case "contentEncoding":
			schema.ContentEncoding = member.Text
		case "contentMediaType":
			s.binary = v.Get("contentEncoding") == nil && !isText(member.Text) && !domain.IsJSON(member.Text)
		case "pattern":
			// A pattern that cannot be compiled loses that one check.
			if _, err := syntax.Parse(member.Text, syntax.Perl); err == nil && portable(member.Text) {
				schema.Pattern = member.Text
			}
		default:
			s.readBound(member, v)
			s.readContents(member, v)
		}
	}
	if s.schema.Description == "" && strings.Contains(title, " ") && domain.Squash(title) != domain.Squash(v.Key) {
		s.schema.Description = apimode.Prose(title, fieldBytes)
	}
	return s
}

// portable is false for a pattern that is wrapped in slashes, or that means one
// thing to Go and another to the JavaScript of a client.
func portable(pattern string) bool {
	wrapped := strings.HasPrefix(pattern, "/^") || strings.HasPrefix(pattern, "/") && strings.HasSuffix(strings.TrimRight(pattern, "gimu"), "/")
	return !wrapped && !slices.ContainsFunc([]string{`\A`, `\z`, `\Q`, `(?i`, `(?s`, `(?m`, `(?P`, `[:`, `\p`, `\P`}, func(mark string) bool {
		return strings.Contains(pattern, mark)
	})
}

func (s *shape) readType(node *tree.Node) {
	for _, name := range node.Strings() {
		name = strings.ToLower(strings.TrimSpace(name))
		s.binary, s.nullable = s.binary || name == "file", s.nullable || name == "null"
		switch list := typeLists[name]; {
		case len(s.schema.Type) == 0 || s.is("null"):
			s.schema.Type = list
		case list != nil && name != "null" && !s.is(list[0]):
			s.schema.Type = slices.Concat(s.schema.Type, list)
		}
	}
}

func (s *shape) readEnum(choices []tree.Node) {
	s.schema.Enum = make([]domain.JSON, 0, len(choices))
	for i := range choices {
		if choices[i].Kind == tree.Null {
			s.nullable = true
		} else {
			s.schema.Enum = append(s.schema.Enum, domain.JSON(choices[i].JSON()))
		}
	}
}

func (s *shape) readBound(member, v value) {
	if !member.Is(tree.Number) {
		return
	}
	number := json.Number(member.Text)
	count, err := strconv.ParseInt(member.Text, 10, 32)
	if err != nil || count < 0 {
		count = 0
	}
	switch schema := &s.schema; {
	case member.Key == "exclusiveMinimum", member.Key == "minimum" && v.flag("exclusiveMinimum"):
		schema.ExclusiveMinimum = number
	case member.Key == "exclusiveMaximum", member.Key == "maximum" && v.flag("exclusiveMaximum"):
		schema.ExclusiveMaximum = number
	case member.Key == "minimum":
		schema.Minimum = number
	case member.Key == "maximum":
		schema.Maximum = number
	case member.Key == "minLength":
		schema.MinLength = int(count)
	case member.Key == "maxLength":
		schema.MaxLength = int(count)
	case member.Key == "minItems":
		schema.MinItems = int(count)
	case member.Key == "maxItems":
		schema.MaxItems = int(count)
	}
}

func (s *shape) readContents(member, v value) {
	switch member.Key {
	case "properties":
		if member.Is(tree.Object) {
			s.properties = slices.AppendSeq(make([]value, 0, len(member.Children)), member.children())
		}
	case "required":
		if member.Is(tree.Array) {
			s.schema.Required = member.Strings()
		}
	case "items":
		if v.Get("prefixItems") == nil {
			s.items = member
		}
	case "additionalProperties":
		if (member.Is(tree.Object) || member.Text == "true") && v.Get("patternProperties") == nil {
			s.values = member
		}
	case "patternProperties":
		s.values = value{&tree.Node{Kind: tree.Object}, v.doc}
	}
}

// settle makes a shape's keywords agree, as specs written by hand often do not.
func (s *shape) settle() {
	schema := &s.schema
	switch {
	case len(schema.Type) > 0:
	case len(s.properties) > 0 || s.values.Node != nil:
		schema.Type = typeLists["object"]
	case s.items.Node != nil:
		schema.Type = typeLists["array"]
	case len(schema.Enum) > 0 && !slices.ContainsFunc(schema.Enum, func(choice domain.JSON) bool { return choice[0] != '"' }):
		schema.Type = typeLists["string"]
	}
	if len(schema.Type) > 0 && !s.is("object") {
		s.properties, s.values, schema.Required = nil, value{}, nil
	}
	if len(schema.Type) > 0 && !s.is("array") {
		s.items = value{}
	}
	if s.nullable && len(schema.Type) > 0 && !s.is("null") {
		schema.Type = slices.Concat(schema.Type, typeLists["null"])
	}
	s.settleChoices()
	if schema.Default = s.conform(schema.Default); len(schema.Enum) > 0 && !slices.Contains(schema.Enum, schema.Default) {
		schema.Default = ""
	}
	s.example = s.conform(s.example)
	if schema.Format == "byte" {
		schema.Format, schema.ContentEncoding = "", cmp.Or(schema.ContentEncoding, "base64")
	}
	if !s.is("string") || s.binary {
		schema.Format = "" // "int64" tells a model nothing, and strict clients refuse it
	}
}

func (s *shape) settleChoices() {
	schema := &s.schema
	if len(schema.Enum) == 0 {
		return
	}
	var choices []domain.JSON
	for _, choice := range schema.Enum {
		if choice = s.conform(choice); choice != "" && choice != "null" {
			choices = append(choices, choice)
		}
	}
	if choices = distinct(choices); len(choices) > maxChoices {
		hint := "One of " + strconv.Itoa(len(choices)) + " values, such as " + string(choices[0]+", "+choices[1]+" or "+choices[2]) + "."
		schema.Description, choices = strings.TrimSpace(schema.Description+" "+apimode.Prose(hint, fieldBytes)), nil
	}
	if s.nullable && len(choices) > 0 {
		choices = append(choices, "null")
	}
	schema.Enum = choices
}

// conform gives a value in the shape's type, as with "10" for an integer or 10
// for a string, and nothing where that cannot be done.
func (s *shape) conform(v domain.JSON) domain.JSON {
	if v == "" || len(s.schema.Type) == 0 || s.holds(v) {
		return v
	}
	if v[0] == '"' {
		if inner := strings.TrimSpace(v.Text()); json.Valid([]byte(inner)) && s.holds(domain.JSON(inner)) {
			return domain.JSON(inner)
		}
	} else if s.is("string") && v[0] != '{' && v[0] != '[' && v != "null" {
		return domain.Quote(string(v))
	}
	return ""
}

func (s *shape) holds(v domain.JSON) bool {
	switch v[0] {
	case '"':
		return s.is("string")
	case '{':
		return s.is("object")
	case '[':
		return s.is("array")
	case 't', 'f':
		return s.is("boolean")
	case 'n':
		return s.is("null")
	}
	return s.is("number") || s.is("integer") && !strings.Contains(string(v), ".")
}
