package plan

import (
	"encoding/json"
	"reflect"
)

// SchemaFileName is the file beside a plan that gives editors its JSON Schema.
const SchemaFileName = "mcpgen.plan.schema.json"

// editorSchema is a JSON Schema of some part of the plan's file.
type editorSchema struct {
	Dialect     string                   `json:"$schema,omitempty"`
	Ref         string                   `json:"$ref,omitempty"`
	Description string                   `json:"description,omitempty"`
	Type        Types                    `json:"type,omitempty"`
	Enum        []string                 `json:"enum,omitempty"`
	Pattern     string                   `json:"pattern,omitempty"`
	Items       *editorSchema            `json:"items,omitempty"`
	Required    []string                 `json:"required,omitempty"`
	Properties  map[string]*editorSchema `json:"properties,omitempty"`
	Values      *editorSchema            `json:"additionalProperties,omitempty"`
	Closed      *bool                    `json:"unevaluatedProperties,omitempty"`
	Defs        map[string]*editorSchema `json:"$defs,omitempty"`
}

// editorHelp is what an editor shows for the keys that people edit.
var editorHelp = map[string]string{
	"Plan.base_url":      "Where requests and credentials go. MCPGEN_BASE_URL replaces it at run time.",
	"Plan.origins":       "Where else credentials may go.",
	"Plan.options":       "The planning flags, which are the defaults for check and refresh.",
	"Plan.seen":          "Fingerprints of what the source last said. Leave them as they are.",
	"Tool.name":          "verb_object, unique in the plan.",
	"Tool.description":   "What the tool does, when to use it, and which tool to use instead.",
	"Tool.risk":          "Every class but read needs approval. Lowering it takes a risk_override.",
	"Tool.risk_override": "Your reason for a risk below what the rules give.",
	"Tool.drop":          "Your reason not to expose this tool.",
	"Tool.pinned":        "Keeps the tool listed when the rest are behind search.",
	"Tool.fixed":         "Parameters that callers do not see, each with the value that every call sends.",
	"Tool.example":       "Valid arguments, which the model is shown.",
	"Tool.routes":        "With several routes, a call takes the one whose path and when arguments it gives.",
	"Route.when":         "The arguments, besides those of the path, that select this route.",
	"Dropped.by":         "What left the operation out. Without it, the choice is yours and a refresh keeps it.",
}

var editorRequired = map[string][]string{
	"Plan": {"format", "name"}, "Tool": {"name", "description", "risk", "routes"}, "Route": {"method"}, "Dropped": {"method", "path", "reason"},
}

// EditorSchema gives the JSON Schema of a plan's file.
func EditorSchema() []byte {
	defs := map[string]*editorSchema{}
	root := describe(reflect.TypeFor[Plan](), defs)
	root.Dialect, root.Defs = "https://json-schema.org/draft/2020-12/schema", defs
	defs["Tool"].Properties["name"].Pattern = "^[a-z0-9_]{1,64}$"
	text, _ := json.MarshalIndent(root, "", "  ") // plain data always encodes
	return append(text, '\n')
}

func describe(t reflect.Type, defs map[string]*editorSchema) *editorSchema {
	switch t {
	case jsonType:
		return &editorSchema{}
	case numberType:
		return &editorSchema{Type: Types{"number"}}
	case typesType:
		return &editorSchema{Type: Types{"string", "array"}, Items: describe(reflect.TypeFor[jsonKind](), defs)}
	case propertiesType:
		return &editorSchema{Type: Types{"object"}, Values: describe(reflect.TypeFor[Schema](), defs)}
	case sightingType:
		return &editorSchema{Type: Types{"string"}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem(), defs)
	case reflect.String:
		return &editorSchema{Type: Types{"string"}, Enum: choices[t]}
	case reflect.Bool:
		return &editorSchema{Type: Types{"boolean"}}
	case reflect.Float32, reflect.Float64:
		return &editorSchema{Type: Types{"number"}}
	case reflect.Slice, reflect.Array:
		return &editorSchema{Type: Types{"array", "null"}, Items: describe(t.Elem(), defs)}
	case reflect.Map:
		return &editorSchema{Type: Types{"object", "null"}, Values: describe(t.Elem(), defs)}
	case reflect.Struct:
		return describeStruct(t, defs)
	}
	return &editorSchema{Type: Types{"integer"}}
}

func describeStruct(t reflect.Type, defs map[string]*editorSchema) *editorSchema {
	if defs[t.Name()] == nil {
		def := &editorSchema{Type: Types{"object"}, Required: editorRequired[t.Name()], Properties: map[string]*editorSchema{}, Closed: new(false)}
		defs[t.Name()] = def
		s := shapeOf(t)
		for _, key := range s.keys {
			def.Properties[key] = describe(s.fields[key].Type, defs)
			def.Properties[key].Description = editorHelp[t.Name()+"."+key]
		}
	}
	return &editorSchema{Ref: "#/$defs/" + t.Name()}
}
