package main

import (
	"encoding/json"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// shape is as much of a schema as it takes to read a value typed in a shell.
type shape struct {
	Type       plan.Types       `json:"type"`
	Items      *shape           `json:"items"`
	Properties map[string]shape `json:"properties"`
}

// parseArguments turns name=value pairs into the object that a schema asks for.
// A value of the wrong type stays text, for the tool's own validation to explain.
func parseArguments(schema domain.JSON, pairs []string) (domain.JSON, error) {
	var root shape
	_ = json.Unmarshal([]byte(schema), &root) // where the type is not known, the value's look decides
	given := map[string][]string{}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return "", plan.ExitUsage.Errorf("%q is not an argument; write it as name=value", pair)
		}
		given[name] = append(given[name], value)
	}
	arguments := domain.Args{}
	for name, values := range given {
		wanted := root.Properties[name]
		switch {
		case slices.Contains(wanted.Type, "array"):
			arguments[name] = wanted.list(values)
		case len(values) > 1:
			return "", plan.ExitUsage.Errorf("%s is not a list; give it once", name)
		default:
			arguments[name] = wanted.value(values[0])
		}
	}
	return domain.Encode(arguments)
}

func (s *shape) value(text string) domain.JSON {
	if s != nil && slices.Contains(s.Type, "string") || !json.Valid([]byte(text)) {
		return domain.Quote(text)
	}
	return domain.JSON(text)
}

func (s *shape) list(values []string) domain.JSON {
	if len(values) == 1 && strings.HasPrefix(values[0], "[") && json.Valid([]byte(values[0])) {
		return domain.JSON(values[0])
	}
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = string(s.Items.value(value))
	}
	return domain.JSON("[" + strings.Join(items, ",") + "]")
}
