package plan

import (
	"bytes"
	"encoding/json"
	"errors"

	"mcpgen/templates/domain"
)

// Schema is the part of JSON Schema 2020-12 that tools use.
type Schema struct {
	Ref         string        `json:"$ref,omitempty"`
	Type        Types         `json:"type,omitempty"`
	Title       string        `json:"title,omitempty"`
	Description string        `json:"description,omitempty"`
	Format      string        `json:"format,omitempty"`
	Enum        []domain.JSON `json:"enum,omitempty"`
	Default     domain.JSON   `json:"default,omitempty"`

	Minimum          json.Number `json:"minimum,omitempty"`
	Maximum          json.Number `json:"maximum,omitempty"`
	ExclusiveMinimum json.Number `json:"exclusiveMinimum,omitempty"`
	ExclusiveMaximum json.Number `json:"exclusiveMaximum,omitempty"`
	MinLength        int         `json:"minLength,omitempty"`
	MaxLength        int         `json:"maxLength,omitempty"`
	Pattern          string      `json:"pattern,omitempty"`
	ContentEncoding  string      `json:"contentEncoding,omitempty"`

	Items    *Schema `json:"items,omitempty"`
	MinItems int     `json:"minItems,omitempty"`
	MaxItems int     `json:"maxItems,omitempty"`

	Properties Properties `json:"properties,omitempty"`
	Required   []string   `json:"required,omitempty"`
	// Values is the schema of the properties that are not listed.
	Values *Schema `json:"additionalProperties,omitempty"`

	AnyOf []*Schema  `json:"anyOf,omitempty"`
	Defs  Properties `json:"$defs,omitempty"`
}

// Types are the JSON types that a value may have.
type Types []string

// MarshalJSON writes a single type without a list around it.
func (t Types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

// UnmarshalJSON reads one type or a list of them.
func (t *Types) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte("[")) {
		return json.Unmarshal(text, (*[]string)(t))
	}
	*t = Types{""}
	return json.Unmarshal(text, &(*t)[0])
}

// Properties are named schemas in the order that a reader should meet them.
type Properties []Property

// Property is one named schema.
type Property struct {
	Name   string
	Schema *Schema
}

// Get finds a schema by name, or returns nil.
func (p Properties) Get(name string) *Schema {
	for _, property := range p {
		if property.Name == name {
			return property.Schema
		}
	}
	return nil
}

// byName is for many look-ups, each of which Get would pay for in full.
func (p Properties) byName() map[string]*Schema {
	schemas := make(map[string]*Schema, len(p))
	for _, property := range p {
		schemas[property.Name] = property.Schema
	}
	return schemas
}

func (s *Schema) requiredSet() set {
	required := make(set, len(s.Required))
	for _, name := range s.Required {
		required[name] = true
	}
	return required
}

// MarshalJSON writes an object that keeps the order.
func (p Properties) MarshalJSON() ([]byte, error) { return p.appendTo(nil), nil }

// UnmarshalJSON reads an object and keeps its order.
func (p *Properties) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return errors.New("properties must be an object")
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		name, _ := key.(string)
		property := Property{Name: name, Schema: &Schema{}}
		if err := decoder.Decode(property.Schema); err != nil {
			return err
		}
		*p = append(*p, property)
	}
	return nil
}
