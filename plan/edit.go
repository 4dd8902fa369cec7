package plan

import (
	"errors"
	"fmt"
	"slices"

	"mcpgen/templates/domain"
)

// Merge makes one tool of several, which picks its route by the arguments
// given: those that only one part requires, and any that when names for it. The
// result has the first part's name, and a schema of its own that may be edited.
func Merge(parts []Tool, when map[string][]string) (Tool, error) {
	t := parts[0]
	t.Input, t.Routes, t.Fixed = &Schema{Type: Types{"object"}}, nil, ""
	if parts[0].Input != nil {
		t.Input.Values = parts[0].Input.Values
		t.Input.Required = slices.DeleteFunc(slices.Clone(parts[0].Input.Required), func(name string) bool {
			return slices.ContainsFunc(parts, func(part Tool) bool { return part.Input == nil || !slices.Contains(part.Input.Required, name) })
		})
	}
	var err error
	for _, part := range parts {
		selecting := slices.Clone(when[part.Name])
		if part.Input != nil {
			selecting = slices.DeleteFunc(appendMissing(selecting, part.Input.Required...), func(name string) bool { return slices.Contains(t.Input.Required, name) })
			err = errors.Join(err, unite(&t.Input.Properties, part.Input.Properties), unite(&t.Input.Defs, part.Input.Defs))
		}
		if part.Risk != t.Risk || part.RiskOverride != t.RiskOverride {
			err = errors.Join(err, fmt.Errorf("merges %s and %s, whose risks differ", parts[0].Name, part.Name))
		}
		for _, route := range part.Routes {
			if len(parts) > 1 {
				route.When = appendMissing(slices.Clone(route.When), selecting...)
			}
			t.Routes = append(t.Routes, route)
		}
		for _, m := range members(part.Fixed) {
			t.Fix(m.name, m.value)
		}
		t.Tags = appendMissing(slices.Clone(t.Tags), part.Tags...)
		t.Paged, t.Pinned, t.Verified = t.Paged || part.Paged, t.Pinned || part.Pinned, t.Verified && part.Verified
	}
	return t, err
}

func unite(into *Properties, more Properties) error {
	for _, property := range more {
		if have := into.Get(property.Name); have == nil {
			*into = append(*into, property)
		} else if !slices.Equal(have.Type, property.Schema.Type) {
			return fmt.Errorf("merges operations that give %q different types", property.Name)
		}
	}
	return nil
}

// Fix hides a parameter behind a value, unless it has one already.
func (t *Tool) Fix(name string, value domain.JSON) {
	if fixed := members(t.Fixed); valueOf(fixed, name) == "" {
		t.Fixed = object(append(fixed, member{name, value}))
	}
}

// FitExample keeps what still fits of the example, and makes up what it lacks.
func (t *Tool) FitExample() {
	input := t.VisibleInput()
	if len(t.Routes) > 0 && t.Routes[0].API != nil {
		// An optional body is shown whole, since a part of it would be refused.
		for _, param := range t.Routes[0].API.Params {
			if param.Needed {
				input.Required = append(slices.Clip(input.Required), param.Arg)
			}
		}
	}
	t.Example = exampleFor(input, t.Example)
}
