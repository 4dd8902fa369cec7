package plan

import (
	"strconv"
	"unicode/utf8"

	"mcpgen/templates/domain"
)

// JSON writes the schema as encoding/json would, many times faster: that
// package scans a nested marshaler's output again at each level, and a server
// writes every tool's schema as it starts.
func (s *Schema) JSON() domain.JSON { return domain.JSON(s.appendTo(make([]byte, 0, 512))) }

// fields is a JSON object that is being written.
type fields []byte

func (f fields) key(name string) fields {
	if f[len(f)-1] != '{' {
		f = append(f, ',')
	}
	return append(appendString(f, name), ':')
}

func (f fields) text(name, value string) fields {
	if value == "" {
		return f
	}
	return appendString(f.key(name), value)
}

func (f fields) raw(name, value string) fields {
	if value == "" {
		return f
	}
	return append(f.key(name), value...)
}

func (f fields) count(name string, value int) fields {
	if value == 0 {
		return f
	}
	return strconv.AppendInt(f.key(name), int64(value), 10)
}

func (f fields) schema(name string, value *Schema) fields {
	if value == nil {
		return f
	}
	return value.appendTo(f.key(name))
}

func (f fields) properties(name string, value Properties) fields {
	if len(value) == 0 {
		return f
	}
	return value.appendTo(f.key(name))
}

func listField[T any](f fields, name string, items []T, appendItem func([]byte, T) []byte) fields {
	if len(items) == 0 {
		return f
	}
	f = append(f.key(name), '[')
	for _, item := range items {
		f = append(appendItem(f, item), ',')
	}
	f[len(f)-1] = ']'
	return f
}

func (s *Schema) appendTo(out []byte) []byte {
	if s == nil {
		return append(out, "{}"...)
	}
	f := fields(append(out, '{')).text("$ref", s.Ref)
	if len(s.Type) == 1 {
		f = f.text("type", s.Type[0])
	} else {
		f = listField(f, "type", s.Type, appendString)
	}
	f = f.text("title", s.Title).text("description", s.Description).text("format", s.Format)
	f = listField(f, "enum", s.Enum, func(out []byte, v domain.JSON) []byte { return append(out, v...) })
	f = f.raw("default", string(s.Default)).
		raw("minimum", s.Minimum.String()).raw("maximum", s.Maximum.String()).
		raw("exclusiveMinimum", s.ExclusiveMinimum.String()).raw("exclusiveMaximum", s.ExclusiveMaximum.String()).
		count("minLength", s.MinLength).count("maxLength", s.MaxLength).
		text("pattern", s.Pattern).text("contentEncoding", s.ContentEncoding).
		schema("items", s.Items).count("minItems", s.MinItems).count("maxItems", s.MaxItems).
		properties("properties", s.Properties)
	f = listField(f, "required", s.Required, appendString).schema("additionalProperties", s.Values)
	f = listField(f, "anyOf", s.AnyOf, func(out []byte, option *Schema) []byte { return option.appendTo(out) })
	return append(f.properties("$defs", s.Defs), '}')
}

func (p Properties) appendTo(out []byte) []byte {
	f := fields(append(out, '{'))
	for _, property := range p {
		f = property.Schema.appendTo(f.key(property.Name))
	}
	return append(f, '}')
}

// appendString writes a JSON string, and leaves any escaping to the library.
func appendString(out []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf {
			return append(out, domain.Quote(text)...)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}
