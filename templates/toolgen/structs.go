package toolgen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// field is a struct's field as encoding/json sees it.
type field struct {
	*types.Var
	name    string
	tag     reflect.StructTag
	options []string
	// depth counts the embedded structs above the field, and indirect says that one is a pointer.
	depth    int
	indirect bool
	tagged   bool
}

// jsonFields gives the fields that a struct has in JSON. Of those with the same
// name the shallowest wins, then the tagged one, and a tie hides them all.
func jsonFields(t *types.Struct) []field {
	all := candidates(t, []*types.Struct{t}, false)
	return slices.DeleteFunc(slices.Clone(all), func(f field) bool {
		rivals := 0
		for _, other := range all {
			if other.name == f.name && (other.depth < f.depth || other.depth == f.depth && (other.tagged || !f.tagged)) {
				rivals++
			}
		}
		return rivals > 1 // each field is its own rival
	})
}

func candidates(t *types.Struct, above []*types.Struct, indirect bool) []field {
	var fields []field
	for i := range t.NumFields() {
		v, tag := t.Field(i), reflect.StructTag(t.Tag(i))
		if tag.Get("json") == "-" {
			continue
		}
		options := strings.Split(tag.Get("json"), ",")
		target, pointer := dereference(v.Type())
		inner, isStruct := target.Underlying().(*types.Struct)
		embedded := v.Embedded() && isStruct
		switch {
		case embedded && options[0] == "":
			if !slices.Contains(above, inner) {
				fields = append(fields, candidates(inner, append(slices.Clip(above), inner), indirect || pointer)...)
			}
		case embedded || v.Exported():
			fields = append(fields, field{v, cmp.Or(options[0], v.Name()), tag, options[1:], len(above), indirect, options[0] != ""})
		}
	}
	return fields
}

func dereference(t types.Type) (target types.Type, isPointer bool) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem(), true
	}
	return t, false
}

func (m *mapper) newObject() *schema {
	s := &schema{Type: "object", Properties: members{}}
	if m.input {
		s.Values = &schema{never: true} // a misspelled field would otherwise be lost
	}
	return s
}

// add gives an object a property. As input, one that can be null is optional.
func (m *mapper) add(object *schema, name string, property *schema, optional bool) {
	optional = optional || m.input && property.nullable
	object.Properties = append(object.Properties, member{name, property})
	if !optional {
		object.Required = append(object.Required, name)
	}
}

func (m *mapper) object(t *types.Struct) (*schema, error) {
	defer func(was bool) { m.inField = was }(m.inField)
	m.inField = true
	object := m.newObject()
	for _, f := range jsonFields(t) {
		property, err := m.schemaOf(f.Type())
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name(), err)
		}
		if slices.Contains(f.options, "string") {
			property = m.quoted(f.Type(), property)
		}
		property.Description = strings.TrimSpace(m.function.pkg.program.noteOn(f.Var).text() + " " + property.Description)
		if m.input {
			if err := limit(property, f.tag.Get("jsonschema")); err != nil {
				return nil, fmt.Errorf("field %s: %w", f.Name(), err)
			}
		}
		m.add(object, f.name, property, f.indirect || slices.Contains(f.options, "omitempty") || slices.Contains(f.options, "omitzero"))
	}
	return object, nil
}

// quoted applies the "string" option, which puts the JSON of a basic value inside a string.
func (m *mapper) quoted(t types.Type, s *schema) *schema {
	target, _ := dereference(t)
	_, basic := target.Underlying().(*types.Basic)
	if !basic || m.marshaled(target) != nil || typeName(target) == "time.Duration" {
		return s
	}
	description := "The " + s.Type + ", as a string."
	if s.Type == "string" {
		description = "The text as JSON, so with quotes of its own."
	}
	return &schema{Type: "string", Description: description, sample: domain.Quote(string(s.example(1))), nullable: s.nullable}
}

var (
	decimal = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?$`)
	count   = regexp.MustCompile(`^(0|[1-9][0-9]{0,8})$`)
)

// limit applies a tag such as `jsonschema:"minimum=1,maximum=50"`. Other
// libraries use the same tag, so what is not known here is let pass.
func limit(s *schema, tag string) error {
	limits := map[string]struct {
		value *json.Number
		form  *regexp.Regexp
	}{
		"minimum": {&s.Minimum, decimal}, "maximum": {&s.Maximum, decimal},
		"minLength": {&s.MinLength, count}, "maxLength": {&s.MaxLength, count},
		"minItems": {&s.MinItems, count}, "maxItems": {&s.MaxItems, count},
	}
	for part := range strings.SplitSeq(tag, ",") {
		key, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		if l, known := limits[key]; known {
			if !l.form.MatchString(value) {
				return fmt.Errorf("%s in its jsonschema tag must be a plain number, not %q", key, value)
			}
			*l.value = json.Number(value)
		}
	}
	return nil
}
