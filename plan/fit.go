package plan

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mcpgen/templates/domain"
)

// target finds the definition that a schema refers to, or gives nil.
func (s *Schema) target(defs Properties) *Schema {
	return defs.Get(strings.TrimPrefix(s.Ref, "#/$defs/"))
}

// misfit says how a value fails a schema, or gives "". It reads Schema directly,
// since compiling a validator for each of a thousand examples would cost more
// than all the rest of start-up.
func misfit(s *Schema, value domain.JSON, defs Properties) string {
	const longestChain = 16
	for hops := 0; s != nil && s.Ref != "" && hops < longestChain; hops++ {
		s = s.target(defs)
	}
	if s == nil || value == "" {
		return ""
	}
	kind := kindOf(value)
	if len(s.Type) > 0 && !slices.Contains(s.Type, kind) && (kind != "integer" || !slices.Contains(s.Type, "number")) {
		return "must be of type " + strings.Join(s.Type, " or ")
	}
	if len(s.Enum) > 0 && !slices.ContainsFunc(s.Enum, func(choice domain.JSON) bool { return sameValue(choice, value) }) {
		return "must be one of " + strings.Join(texts(s.Enum[:min(len(s.Enum), 20)]), ", ")
	}
	if len(s.AnyOf) > 0 && !slices.ContainsFunc(s.AnyOf, func(option *Schema) bool {
		// An option that only leads to more options could loop for ever.
		return option == nil || option.Ref != "" && option.target(defs).branches() || misfit(option, value, defs) == ""
	}) {
		return "fits none of the schemas in anyOf"
	}
	switch kind {
	case "string":
		return misfitText(s, value.Text())
	case "integer", "number":
		return misfitNumber(s, value)
	case "array":
		return misfitItems(s, value, defs)
	case "object":
		return misfitMembers(s, members(value), defs)
	}
	return ""
}

func (s *Schema) branches() bool { return s != nil && (s.Ref != "" || len(s.AnyOf) > 0) }

func kindOf(value domain.JSON) string {
	switch value[0] {
	case '"':
		return "string"
	case '{':
		return "object"
	case '[':
		return "array"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	}
	if n := number(value); n == math.Trunc(n) {
		return "integer"
	}
	return "number"
}

func number[T ~string](text T) float64 {
	n, _ := strconv.ParseFloat(string(text), 64) // a number out of range gives an infinity, which compares well
	return n
}

func sameValue(a, b domain.JSON) bool {
	if a == b || a == "" || kindOf(a) != kindOf(b) {
		return a == b
	}
	if kind := kindOf(a); kind == "integer" || kind == "number" {
		return number(a) == number(b)
	}
	return strings.Contains(string(a+b), `\`) && a.Text() == b.Text()
}

func misfitText(s *Schema, text string) string {
	length := utf8.RuneCountInString(text)
	switch {
	case length < s.MinLength:
		return fmt.Sprintf("must have at least %d characters", s.MinLength)
	case s.MaxLength > 0 && length > s.MaxLength:
		return fmt.Sprintf("must have at most %d characters", s.MaxLength)
	case s.Pattern != "":
		// As in the server, a pattern that Go cannot compile is not checked.
		if pattern, err := regexp.Compile(s.Pattern); err == nil && !pattern.MatchString(text) {
			return "must match " + s.Pattern
		}
	}
	return ""
}

func misfitNumber(s *Schema, value domain.JSON) string {
	n := number(value)
	switch {
	case s.Minimum != "" && n < number(s.Minimum):
		return "must be at least " + s.Minimum.String()
	case s.Maximum != "" && n > number(s.Maximum):
		return "must be at most " + s.Maximum.String()
	case s.ExclusiveMinimum != "" && n <= number(s.ExclusiveMinimum):
		return "must be above " + s.ExclusiveMinimum.String()
	case s.ExclusiveMaximum != "" && n >= number(s.ExclusiveMaximum):
		return "must be below " + s.ExclusiveMaximum.String()
	}
	return ""
}

func misfitItems(s *Schema, value domain.JSON, defs Properties) string {
	var items []domain.JSON
	if err := json.Unmarshal([]byte(value), &items); err != nil {
		return "is not a list"
	}
	switch {
	case len(items) < s.MinItems:
		return fmt.Sprintf("must have at least %d items", s.MinItems)
	case s.MaxItems > 0 && len(items) > s.MaxItems:
		return fmt.Sprintf("must have at most %d items", s.MaxItems)
	}
	for i, item := range items {
		if fault := misfit(s.Items, item, defs); fault != "" {
			return fmt.Sprintf("item %d %s", i+1, fault)
		}
	}
	return ""
}

func misfitMembers(s *Schema, fields []member, defs Properties) string {
	values, schemas := valuesByName(fields), s.Properties.byName()
	for _, name := range s.Required {
		if values[name] == "" {
			return fmt.Sprintf("must have %q", name)
		}
	}
	for _, field := range fields {
		schema := schemas[field.name]
		if schema == nil {
			schema = s.Values
		}
		if fault := misfit(schema, field.value, defs); fault != "" {
			return fmt.Sprintf("field %q %s", field.name, fault)
		}
	}
	return ""
}
