package openapi

import (
	"cmp"
	"slices"
	"strings"

	"mcpgen/plan"
)

const (
	// maxNesting keeps a tool's schema within the ten levels that clients accept.
	maxNesting = 7
	// nodeBytes is about what a schema costs besides its names and its prose.
	nodeBytes = 32
	// hintBytes is set aside for the note on a part that may not be opened.
	hintBytes = 64
)

// expansion is a schema that stands alone: it has no $ref, which some clients
// cannot follow.
type expansion struct {
	schema *plan.Schema
	// fault is set if a top-level field that is required could not be read.
	fault error
}

// opening is a schema whose contents are yet to be filled in.
type opening struct {
	shape  *shape
	schema *plan.Schema
	parent *opening
	depth  int
}

type expander struct {
	*reader
	queue []*opening
	spent int
}

// expand writes a shape out level by level, so that a schema which is too large
// loses its deepest parts. A part that is cut off, or that would repeat one of
// its ancestors, accepts any value of its type.
func (r *reader) expand(root *shape) expansion {
	if root.leaf() {
		return expansion{schema: &root.schema}
	}
	if known, ok := r.expanded[root]; ok {
		return known
	}
	e := expander{reader: r}
	result := expansion{schema: e.add(root, nil, 0)}
	for i := 0; i < len(e.queue); i++ {
		switch next := e.queue[i]; {
		case next.repeats():
			next.close("It has the same fields as the enclosing object of its kind.")
		case i > 0 && (next.depth >= maxNesting || e.spent > r.budget):
			next.close(fieldHint(next.shape))
		default:
			e.open(next)
		}
	}
	for _, property := range root.properties {
		if fault := r.shape(property).fault; fault != nil && slices.Contains(root.schema.Required, property.Key) {
			result.fault = fault
		}
	}
	r.expanded[root] = result
	return result
}

func (s *shape) leaf() bool {
	return len(s.properties) == 0 && len(s.variants) == 0 && s.values.Node == nil && len(s.schema.Required) == 0 && !s.is("array")
}

// add gives the schema of a part, and queues it if it has contents.
func (e *expander) add(s *shape, parent *opening, depth int) *plan.Schema {
	e.spent += nodeBytes + len(s.schema.Description) + len(s.schema.Pattern)
	for _, choice := range s.schema.Enum {
		e.spent += len(choice)
	}
	if s.leaf() {
		return &s.schema
	}
	schema := s.schema
	if s.is("array") {
		schema.Items = &anything.schema // some clients refuse an array without items
	}
	e.spent += hintBytes
	e.queue = append(e.queue, &opening{s, &schema, parent, depth})
	return &schema
}

func (e *expander) open(o *opening) {
	s, schema := o.shape, o.schema
	readOnly := map[string]bool{}
	schema.Properties = make(plan.Properties, 0, len(s.properties))
	for _, property := range s.properties {
		field := e.shape(property)
		if field.readOnly {
			readOnly[property.Key] = true
			continue
		}
		e.spent += len(property.Key)
		schema.Properties = append(schema.Properties, plan.Property{Name: property.Key, Schema: e.add(field, o, o.depth+1)})
	}
	if len(readOnly) > 0 {
		schema.Required = slices.DeleteFunc(slices.Clone(schema.Required), func(name string) bool { return readOnly[name] })
	}
	declareRequired(schema)
	if s.items.Node != nil {
		schema.Items = e.add(e.shape(s.items), o, o.depth+1)
	}
	if s.values.Node != nil {
		schema.Values = e.add(e.shape(s.values), o, o.depth+1)
	}
	for _, variant := range s.variants {
		schema.AnyOf = append(schema.AnyOf, e.add(e.shape(variant), o, o.depth+1))
	}
	if len(s.variants) > 0 && s.nullable {
		schema.AnyOf = append(schema.AnyOf, &plan.Schema{Type: typeLists["null"]})
	}
}

// declareRequired lists the properties that a schema requires but does not
// define, which some clients refuse.
func declareRequired(schema *plan.Schema) {
	if len(schema.Required) == 0 {
		return
	}
	defined := make(map[string]bool, len(schema.Properties))
	for _, property := range schema.Properties {
		defined[property.Name] = true
	}
	for _, name := range schema.Required {
		if !defined[name] {
			schema.Properties = append(schema.Properties, plan.Property{Name: name, Schema: &anything.schema})
		}
	}
}

func (o *opening) repeats() bool {
	for above := o.parent; above != nil; above = above.parent {
		if cmp.Or(above.shape.origin, above.shape) == cmp.Or(o.shape.origin, o.shape) {
			return true
		}
	}
	return false
}

func (o *opening) close(hint string) {
	o.schema.Required = nil
	o.schema.Description = strings.TrimSpace(o.schema.Description + " " + hint)
}

// fieldHint names the fields of an object that there is no room to describe.
func fieldHint(s *shape) string {
	const most = 8
	switch names := s.names(); {
	case len(names) == 0:
		return ""
	case len(names) > most:
		return "Fields: " + strings.Join(names[:most], ", ") + " and more."
	default:
		return "Fields: " + strings.Join(names, ", ") + "."
	}
}
