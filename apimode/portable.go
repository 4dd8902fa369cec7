package apimode

import (
	"slices"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// portable rewrites each list of types as an anyOf. Both mean the same, but a
// client that cannot read such a list refuses every tool of the server. It maps
// the schemas that it has seen to their rewritten forms, since tools share them.
type portable map[*plan.Schema]*plan.Schema

// rewrite gives the schema itself where nothing in it needs to change.
func (done portable) rewrite(s *plan.Schema) *plan.Schema {
	if s == nil || len(s.Type) < 2 && s.Items == nil && s.Values == nil && len(s.Properties) == 0 && len(s.AnyOf) == 0 {
		return s
	}
	if known := done[s]; known != nil {
		return known
	}
	next := *s
	next.Items, next.Values = done.rewrite(s.Items), done.rewrite(s.Values)
	next.Properties, next.AnyOf = slices.Clone(s.Properties), slices.Clone(s.AnyOf)
	for i := range next.Properties {
		next.Properties[i].Schema = done.rewrite(next.Properties[i].Schema)
	}
	for i := range next.AnyOf {
		next.AnyOf[i] = done.rewrite(next.AnyOf[i])
	}
	switch {
	case len(s.Type) > 1:
		done[s] = byType(next)
	case next.Items == s.Items && next.Values == s.Values && slices.Equal(next.Properties, s.Properties) && slices.Equal(next.AnyOf, s.AnyOf):
		done[s] = s
	default:
		done[s] = &next
	}
	return done[s]
}

// byType makes an alternative for each of a schema's types.
func byType(s plan.Schema) *plan.Schema {
	outer := &plan.Schema{Title: s.Title, Description: s.Description, Default: s.Default}
	s.Title, s.Description, s.Default = "", "", ""
	s.Enum = slices.DeleteFunc(slices.Clone(s.Enum), func(choice domain.JSON) bool { return choice == "null" })
	s.AnyOf = slices.DeleteFunc(s.AnyOf, func(variant *plan.Schema) bool { return slices.Equal(variant.Type, plan.Types{"null"}) })
	for _, kind := range s.Type {
		variant := s
		if kind != "array" {
			variant.Items = nil
		}
		if kind != "object" {
			variant.Properties, variant.Required, variant.Values = nil, nil, nil
		}
		if kind == "null" {
			variant = plan.Schema{}
		}
		variant.Type = plan.Types{kind}
		outer.AnyOf = append(outer.AnyOf, &variant)
	}
	return outer
}
