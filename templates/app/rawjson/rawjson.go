// Package rawjson takes JSON values apart and puts them together as text, so
// that numbers stay exact and keys keep their order.
package rawjson

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcpgen/templates/domain"
)

// Member is a field of an object, or an item of a list, which has no name.
type Member struct {
	Name  string
	Value domain.JSON
}

// Members splits an object or a list. A scalar has none.
func Members(value domain.JSON) []Member {
	if !value.IsObject() && !value.IsList() {
		return nil
	}
	all := make([]Member, 0, 128) // on the stack, so that most values cost one allocation
	for name, member := range gjson.Parse(string(value)).AllRaw() {
		all = append(all, Member{name, domain.JSON(member)})
	}
	return slices.Clone(all)
}

// Items gives the values in a list.
func Items(list domain.JSON) (items []domain.JSON) {
	for _, item := range gjson.Parse(string(list)).AllRaw() {
		items = append(items, domain.JSON(item))
	}
	return items
}

// Object makes an object.
func Object(fields []Member) domain.JSON {
	size := len("{}")
	for _, field := range fields {
		size += len(field.Name) + len(`"":,`) + len(field.Value)
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteByte('{')
	name := make([]byte, 0, 64)
	for i, field := range fields {
		if i > 0 {
			out.WriteByte(',')
		}
		out.Write(AppendQuote(name, field.Name))
		out.WriteByte(':')
		out.WriteString(string(field.Value))
	}
	out.WriteByte('}')
	return domain.JSON(out.String())
}

// List makes a list.
func List(items []domain.JSON) domain.JSON {
	size := len("[]")
	for _, item := range items {
		size += len(item) + len(",")
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteByte('[')
	for i, item := range items {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(string(item))
	}
	out.WriteByte(']')
	return domain.JSON(out.String())
}

// Field gives an object's field, or nothing.
func Field(object domain.JSON, name string) domain.JSON {
	if parsed := gjson.Parse(string(object)); parsed.IsObject() {
		for key, value := range parsed.AllRaw() {
			if key == name {
				return domain.JSON(value)
			}
		}
	}
	return ""
}

// WithField gives an object with one field replaced, or else added at the end.
func WithField(object domain.JSON, name string, value domain.JSON) domain.JSON {
	fields := Members(object)
	if i := slices.IndexFunc(fields, func(field Member) bool { return field.Name == name }); i >= 0 {
		fields[i].Value = value
		return Object(fields)
	}
	return Object(append(fields, Member{name, value}))
}
