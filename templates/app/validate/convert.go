package validate

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// A conversion respells a value as another type, where that changes no meaning.
type conversion struct {
	to string
	// spelling matches the value's JSON, and its group is what stays of it.
	spelling *regexp.Regexp
	quote    string
}

var conversions = []conversion{
	// A client may have rounded a longer number, or dropped a fraction's zeros,
	// and the text would then name another record.
	{"string", regexp.MustCompile(`^(-?\d{1,15})$`), `"`},
	{"integer", regexp.MustCompile(`^"(0|-?[1-9]\d*)"$`), ""},
	{"number", regexp.MustCompile(`^"(-?(?:0|[1-9]\d*)(?:\.\d+)?)"$`), ""},
	{"boolean", regexp.MustCompile(`^"(true|false)"$`), ""},
}

// Convert gives the arguments with each value of the wrong type respelled as
// its schema wants, such as 12 for "12". APIs often type one identifier both
// ways. With dropNull, a null for an argument that takes none leaves it out.
func (s *Schema) Convert(arguments domain.JSON, dropNull bool) domain.JSON {
	value, _ := jsonschema.UnmarshalJSON(strings.NewReader(string(arguments))) // Check reports a fault
	invalid, ok := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(value))
	if !ok {
		return arguments
	}
	root := &mistyped{}
	for _, fault := range leaves(invalid) {
		place := root.at(fault.InstanceLocation)
		if wrong, ok := fault.ErrorKind.(*kind.Type); ok {
			place.wanted = append(place.wanted, wrong.Want...)
			place.drop = dropNull && wrong.Got == "null" && len(fault.InstanceLocation) == 1
		} else {
			place.otherFault = true
		}
	}
	return root.rewrite(arguments)
}

// mistyped is a tree of the places in a value that have faults.
type mistyped struct {
	wanted []string
	drop   bool
	// otherFault is set if one choice of types took the value, and found it out of bounds.
	otherFault bool
	within     map[string]*mistyped
}

func (m *mistyped) at(path []string) *mistyped {
	for _, step := range path {
		if m.within == nil {
			m.within = map[string]*mistyped{}
		}
		if m.within[step] == nil {
			m.within[step] = &mistyped{}
		}
		m = m.within[step]
	}
	return m
}

func (m *mistyped) rewrite(value domain.JSON) domain.JSON {
	switch {
	case m == nil:
		return value
	case value.IsList():
		items := rawjson.Items(value)
		for i, item := range items {
			items[i] = m.within[strconv.Itoa(i)].rewrite(item)
		}
		return rawjson.List(items)
	case value.IsObject():
		var fields []rawjson.Member
		for _, field := range rawjson.Members(value) {
			if place := m.within[field.Name]; place == nil || !place.drop {
				fields = append(fields, rawjson.Member{Name: field.Name, Value: place.rewrite(field.Value)})
			}
		}
		return rawjson.Object(fields)
	case m.otherFault:
		return value
	}
	// Models often write a nested object or list as a string of JSON.
	if inner, valid := rawjson.Tidy(domain.JSON(value.Text())); valid &&
		(inner.IsObject() && slices.Contains(m.wanted, "object") || inner.IsList() && slices.Contains(m.wanted, "array")) {
		return inner
	}
	for _, c := range conversions {
		if match := c.spelling.FindStringSubmatch(string(value)); match != nil && slices.Contains(m.wanted, c.to) {
			return domain.JSON(c.quote + match[1] + c.quote)
		}
	}
	return value
}

// Whole writes an integer argument such as 3.0 as 3. Both fit the schema, but
// an API that parses an integer refuses the first.
func (s *Schema) Whole(name string, value domain.JSON) domain.JSON {
	digits, fraction, found := strings.Cut(string(value), ".")
	if !found || strings.Trim(fraction, "0") != "" {
		return value
	}
	if property := s.compiled.Properties[name]; property != nil && property.Types != nil && slices.Contains(property.Types.ToStrings(), "integer") {
		return domain.JSON(digits)
	}
	return value
}
