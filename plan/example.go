package plan

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcpgen/templates/domain"
)

// member is one name and value of a JSON object.
type member struct {
	name  string
	value domain.JSON
}

// members reads an object in order. Anything else has no members.
func members(object domain.JSON) []member {
	if !strings.HasPrefix(string(object), "{") {
		return nil
	}
	var list []member
	for key, value := range gjson.Parse(string(object)).ForEach {
		list = append(list, member{key.Str, domain.JSON(value.Raw)})
	}
	return list
}

func valueOf(list []member, name string) domain.JSON {
	if i := slices.IndexFunc(list, func(m member) bool { return m.name == name }); i >= 0 {
		return list[i].value
	}
	return ""
}

func valuesByName(list []member) map[string]domain.JSON {
	values := make(map[string]domain.JSON, len(list))
	for _, m := range list {
		values[m.name] = m.value
	}
	return values
}

// object writes members as an object, or as nothing if there are none.
func object(list []member) domain.JSON {
	if len(list) == 0 {
		return ""
	}
	out := []byte{'{'}
	for _, m := range list {
		out = append(append(append(appendString(out, m.name), ':'), m.value...), ',')
	}
	out[len(out)-1] = '}'
	return domain.JSON(out)
}

// exampleFor keeps the values of a drafted example that fit, and makes up the
// required ones that are missing. It gives nothing if it cannot.
func exampleFor(input *Schema, drafted domain.JSON) domain.JSON {
	given, required := valuesByName(members(drafted)), input.requiredSet()
	var example []member
	for _, property := range input.Properties {
		value := given[property.Name]
		if value != "" && misfit(property.Schema, value, input.Defs) != "" {
			value = ""
		}
		if value == "" && required[property.Name] {
			value = sample(property.Schema, input.Defs, 0)
			if misfit(property.Schema, value, input.Defs) != "" {
				return ""
			}
		}
		if value != "" {
			example = append(example, member{property.Name, value})
		}
	}
	return object(example)
}

// firstArgument is the example of a write that requires nothing. It is not
// saved, so that deleting an optional parameter stays one edit. A switch, such
// as force, would be bad advice.
func firstArgument(input *Schema) domain.JSON {
	if len(input.Required) > 0 || len(input.Properties) == 0 || slices.Contains(input.Properties[0].Schema.Type, "boolean") {
		return ""
	}
	demanding := *input
	demanding.Required = []string{input.Properties[0].Name}
	return exampleFor(&demanding, "")
}

var formatSamples = map[string]string{
	"date": "2024-01-31", "date-time": "2024-01-31T09:00:00Z", "time": "09:00:00Z", "duration": "PT1H",
	"email": "user@example.com", "uri": "https://example.com/", "url": "https://example.com/", "hostname": "example.com",
	"uuid": "00000000-0000-4000-8000-000000000001", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "byte": "ZXhhbXBsZQ==",
}

// sample makes up a small value for a schema. It may not fit a pattern.
func sample(s *Schema, defs Properties, depth int) domain.JSON {
	const deepest, most = 8, 100
	switch {
	case s == nil || depth > deepest:
		return `"example"`
	case s.Ref != "":
		return sample(s.target(defs), defs, depth+1)
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Default != "" && s.Default != "null" && misfit(s, s.Default, defs) == "":
		return s.Default
	case len(s.AnyOf) > 0 && len(s.Type) == 0:
		return sample(s.AnyOf[0], defs, depth+1)
	}
	kind := ""
	if i := slices.IndexFunc(s.Type, func(t string) bool { return t != "null" }); i >= 0 {
		kind = s.Type[i]
	}
	switch kind {
	case "boolean":
		return "true"
	case "integer", "number":
		for _, n := range []json.Number{"1", s.Minimum, s.Maximum} {
			if n != "" && misfit(s, domain.JSON(n), defs) == "" {
				return domain.JSON(n)
			}
		}
		return "1"
	case "array":
		item := string(sample(s.Items, defs, depth+1))
		return domain.JSON("[" + item + strings.Repeat(","+item, min(max(s.MinItems-1, 0), most/(len(item)+1))) + "]")
	case "object":
		var fields []member
		schemas := s.Properties.byName()
		for _, name := range s.Required {
			if depth < deepest/2 {
				fields = append(fields, member{name, sample(schemas[name], defs, depth+1)})
			}
		}
		// An empty object shows nothing, and cannot fill a segment of a path.
		if len(fields) == 0 && depth <= 1 {
			first := Property{"key", s.Values}
			if len(s.Properties) > 0 {
				first = s.Properties[0]
			}
			if value := sample(first.Schema, defs, depth+1); misfit(first.Schema, value, defs) == "" {
				fields = []member{{first.Name, value}}
			}
		}
		return cmp.Or(object(fields), "{}")
	}
	text := cmp.Or(formatSamples[s.Format], formatSamples[map[string]string{"base64": "byte"}[s.ContentEncoding]], "example")
	text += strings.Repeat("x", min(max(s.MinLength-len(text), 0), most))
	if s.MaxLength > 0 {
		text = text[:min(len(text), s.MaxLength)]
	}
	if s.Pattern != "" && misfit(s, domain.Quote(text), defs) != "" {
		text = strings.Repeat("1", min(max(s.MinLength, 1), most))
	}
	return domain.JSON(appendString(nil, text))
}
