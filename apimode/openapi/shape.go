package openapi

import (
	"cmp"
	"slices"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// shape is one level of a schema, with its references followed and its allOf
// merged. What it contains is still unread, which keeps recursion harmless.
//
// Wherever the spec's meaning cannot be kept, a shape is looser than it: the API
// checks its own input, but a valid call that we refuse has no way round.
type shape struct {
	// schema holds the keywords that contain no other schema.
	schema     plan.Schema
	properties []value
	items      value
	// values is the schema of unlisted properties, where the spec invites them.
	values   value
	variants []value
	// origin is the shape that this one merely describes anew, if there is one.
	origin *shape

	example                    domain.JSON
	nullable, readOnly, binary bool
	fault                      error
}

var anything = &shape{}

func (s *shape) is(kind string) bool { return slices.Contains(s.schema.Type, kind) }

// flat reports whether a body is fully described by its top-level fields.
func (s *shape) flat() bool {
	return len(s.properties) > 0 && len(s.variants) == 0 && s.values.Node == nil && s.is("object")
}

func (s *shape) names() []string {
	names := make([]string, len(s.properties))
	for i, property := range s.properties {
		names[i] = property.Key
	}
	return names
}

func (s *shape) byName() map[string]value {
	properties := make(map[string]value, len(s.properties))
	for _, property := range s.properties {
		properties[property.Key] = property
	}
	return properties
}

func (r *reader) shape(v value) *shape {
	if !v.Is(tree.Object) || len(v.Children) == 0 {
		return anything
	}
	if known := r.shapes[v.Node]; known != nil {
		return known
	}
	r.shapes[v.Node] = anything // for a schema that is, in the end, its own base
	s := r.readShape(scoped(v))
	r.shapes[v.Node] = s
	return s
}

func (r *reader) readShape(v value) *shape {
	var base *shape
	if ref := v.ref(); ref != "" {
		target, err := r.target(v.doc, ref)
		if err != nil {
			return &shape{fault: err}
		}
		if base = r.shape(target); len(v.Children) == 1 {
			return base
		}
	}
	s := readKeywords(v)
	if base != nil {
		r.merge(s, base)
	}
	for part := range v.get("allOf").children() {
		r.merge(s, r.shape(part))
	}
	for _, key := range []string{"oneOf", "anyOf"} {
		if len(v.Get(key).Items()) > 0 {
			r.readVariants(s, v.get(key))
		}
	}
	s.properties, s.schema.Required = fuse(s.properties), distinct(s.schema.Required)
	s.settle()
	return s
}

// merge adds what another shape says. Where both speak, s wins.
func (r *reader) merge(s, other *shape) {
	a, b := &s.schema, &other.schema
	if len(s.properties) == 0 && len(s.variants) == 0 {
		s.origin = cmp.Or(other.origin, other)
	} else if len(other.properties) > 0 {
		s.origin = nil
	}
	if len(a.Type) == 0 {
		a.Type = b.Type
	}
	if len(a.Enum) == 0 {
		a.Enum = b.Enum
	}
	if len(s.variants) == 0 {
		s.variants = other.variants
	}
	a.Description, a.Format, a.Pattern = cmp.Or(a.Description, b.Description), cmp.Or(a.Format, b.Format), cmp.Or(a.Pattern, b.Pattern)
	a.Default, a.ContentEncoding = cmp.Or(a.Default, b.Default), cmp.Or(a.ContentEncoding, b.ContentEncoding)
	a.Minimum, a.ExclusiveMinimum = cmp.Or(a.Minimum, b.Minimum), cmp.Or(a.ExclusiveMinimum, b.ExclusiveMinimum)
	a.Maximum, a.ExclusiveMaximum = cmp.Or(a.Maximum, b.Maximum), cmp.Or(a.ExclusiveMaximum, b.ExclusiveMaximum)
	a.MinLength, a.MaxLength = cmp.Or(a.MinLength, b.MinLength), cmp.Or(a.MaxLength, b.MaxLength)
	a.MinItems, a.MaxItems = cmp.Or(a.MinItems, b.MinItems), cmp.Or(a.MaxItems, b.MaxItems)
	a.Required = append(a.Required, b.Required...)
	s.items, s.example, s.fault = firstOf(s.items, other.items), cmp.Or(s.example, other.example), cmp.Or(s.fault, other.fault)
	s.values = firstOf(s.values, other.values)
	s.nullable, s.readOnly, s.binary = s.nullable || other.nullable, s.readOnly || other.readOnly, s.binary || other.binary
	s.properties = append(s.properties, other.properties...)
}

func firstOf(a, b value) value {
	if a.Node != nil {
		return a
	}
	return b
}

// distinct removes repeats from a list, in place.
func distinct[T ~string](list []T) []T {
	seen := make(map[T]bool, len(list))
	return slices.DeleteFunc(list, func(text T) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// fuse leaves one property of each name. One that is defined twice must meet both
// schemas, so it becomes an allOf, the later and more specific part first.
func fuse(properties []value) []value {
	fused := properties[:0]
	positions := make(map[string]int, len(properties))
	for _, property := range properties {
		switch i, repeated := positions[property.Key]; {
		case !repeated:
			positions[property.Key], fused = len(fused), append(fused, property)
		case fused[i].doc == property.doc && fused[i] != property:
			parts := tree.Node{Key: "allOf", Kind: tree.Array, Children: []tree.Node{*property.Node, *fused[i].Node}}
			fused[i].Node = &tree.Node{Key: property.Key, Kind: tree.Object, Children: []tree.Node{parts}}
		}
	}
	return fused
}

// readVariants reads oneOf and anyOf alike: real alternatives often overlap, and
// a strict oneOf would refuse what the API takes.
func (r *reader) readVariants(s *shape, list value) {
	var variants []value
	var choices []domain.JSON
	var kinds plan.Types
	plain, informative := true, false
	for variant := range list.children() {
		v := r.shape(variant)
		if s.nullable = s.nullable || v.nullable; slices.Equal(v.schema.Type, typeLists["null"]) {
			continue
		}
		variants, choices, kinds = append(variants, variant), append(choices, v.schema.Enum...), append(kinds, v.schema.Type...)
		plain = plain && len(v.schema.Enum) > 0 && len(v.schema.Type) > 0
		informative = informative || len(v.properties) > 0 || len(v.variants) > 0 || v.fault != nil ||
			len(v.schema.Type) > 0 && (len(s.schema.Type) == 0 && len(s.properties) == 0 || v.items.Node != nil)
	}
	switch {
	case len(variants) == 1:
		r.merge(s, r.shape(variants[0]))
	case plain && len(variants) > 0:
		s.schema.Enum, s.schema.Type = distinct(choices), distinct(kinds)
	case informative && len(s.variants) == 0:
		s.variants = variants
	}
}
