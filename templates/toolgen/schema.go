package toolgen

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// schema is the part of JSON Schema that Go types need, while it is being built:
// a use of a named type stays a link until it is known whether to spell it out.
type schema struct {
	Ref             string        `json:"$ref,omitempty"`
	Type            string        `json:"type,omitempty"`
	Description     string        `json:"description,omitempty"`
	Format          string        `json:"format,omitempty"`
	ContentEncoding string        `json:"contentEncoding,omitempty"`
	Pattern         string        `json:"pattern,omitempty"`
	Enum            []domain.JSON `json:"enum,omitempty"`
	Minimum         json.Number   `json:"minimum,omitempty"`
	Maximum         json.Number   `json:"maximum,omitempty"`
	MinLength       json.Number   `json:"minLength,omitempty"`
	MaxLength       json.Number   `json:"maxLength,omitempty"`
	MinItems        json.Number   `json:"minItems,omitempty"`
	MaxItems        json.Number   `json:"maxItems,omitempty"`
	Items           *schema       `json:"items,omitempty"`
	Properties      members       `json:"properties,omitzero"`
	Required        []string      `json:"required,omitempty"`
	Keys            *schema       `json:"propertyNames,omitempty"`
	Values          *schema       `json:"additionalProperties,omitempty"`
	AnyOf           []*schema     `json:"anyOf,omitempty"`
	Defs            members       `json:"$defs,omitzero"`

	// never marks the schema that nothing fits.
	never    bool
	nullable bool
	// sample is a valid value, where the type alone does not suggest one.
	sample domain.JSON
	// definition is the named type that this schema is a use of.
	definition *definition
}

// members are named schemas, in the order of their declaration.
type members []member

type member struct {
	name   string
	schema *schema
}

// definition is a named Go type. It is spelled out at each use, which models
// read best, unless it is recursive or both large and repeated.
type definition struct {
	name   string
	schema *schema
	size   int
	shared bool
}

// largestRepeated is the most schemas that a type may hold and still be spelled out twice.
const largestRepeated = 40

// spelledOut gives a use of a named type with that type's content.
func (s *schema) spelledOut() *schema {
	if s.definition == nil {
		return s
	}
	whole := *s.definition.schema.spelledOut()
	whole.Description = cmp.Or(s.Description, whole.Description)
	whole.MinItems, whole.MaxItems = cmp.Or(s.MinItems, whole.MinItems), cmp.Or(s.MaxItems, whole.MaxItems)
	whole.nullable = whole.nullable || s.nullable
	return &whole
}

// json writes the schema, and is what its parents call.
func (s *schema) json() domain.JSON {
	if s.never {
		return "false"
	}
	type plain schema // without the MarshalJSON method
	out := plain(*s.spelledOut())
	if s.definition != nil && s.definition.shared {
		out = plain{Ref: "#/$defs/" + s.definition.name, Description: s.Description, nullable: s.nullable}
	}
	switch null := (&schema{Type: "null"}); {
	case !out.nullable:
	case out.Ref != "":
		out.Ref, out.AnyOf = "", []*schema{{Ref: out.Ref}, null}
	case out.AnyOf != nil:
		out.AnyOf = append(slices.Clip(out.AnyOf), null)
	case out.Enum != nil:
		out.Enum = append(slices.Clip(out.Enum), "null")
	}
	text, _ := domain.Encode(out) // every number and value in it was checked when it was set
	if out.nullable && out.Type != "" {
		own := `"` + out.Type + `"`
		return domain.JSON(strings.Replace(string(text), `"type":`+own, `"type":[`+own+`,"null"]`, 1))
	}
	return text
}

// MarshalJSON implements json.Marshaler.
func (s *schema) MarshalJSON() ([]byte, error) { return []byte(s.json()), nil }

// MarshalJSON writes an object that keeps the order.
func (m members) MarshalJSON() ([]byte, error) {
	var fields []string
	for _, member := range m {
		fields = append(fields, string(domain.Quote(member.name)+":"+member.schema.json()))
	}
	return []byte("{" + strings.Join(fields, ",") + "}"), nil
}

// example gives a small valid value, or nothing if there is none within depth.
func (s *schema) example(depth int) domain.JSON {
	s = s.spelledOut()
	switch {
	case depth == 0:
		return ""
	case s.sample != "":
		return s.sample
	case len(s.Enum) > 0:
		return s.Enum[0]
	case len(s.AnyOf) > 0:
		for _, variant := range s.AnyOf {
			if value := variant.example(depth - 1); value != "" {
				return value
			}
		}
		return ""
	}
	var parts []string
	switch s.Type {
	case "string":
		shortest, _ := s.MinLength.Int64()
		return domain.Quote(strings.Repeat("a", int(shortest)))
	case "integer", "number":
		if s.Minimum != "" && s.Minimum[0] != '-' {
			return domain.JSON(s.Minimum)
		}
		if strings.HasPrefix(string(s.Maximum), "-") {
			return domain.JSON(s.Maximum)
		}
		return "0"
	case "boolean":
		return "false"
	case "array":
		fewest, _ := s.MinItems.Int64()
		if fewest > 64 {
			return ""
		}
		for range fewest {
			parts = append(parts, string(s.Items.example(depth-1)))
		}
		return enclose("[", parts, "]")
	}
	for _, property := range s.Properties {
		if !slices.Contains(s.Required, property.name) {
			continue
		}
		value := property.schema.example(depth - 1)
		if value == "" {
			return ""
		}
		parts = append(parts, string(domain.Quote(property.name)+":"+value))
	}
	return enclose("{", parts, "}")
}

func enclose(left string, parts []string, right string) domain.JSON {
	if slices.Contains(parts, "") {
		return ""
	}
	return domain.JSON(left + strings.Join(parts, ",") + right)
}
