package app

import (
	"strings"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// Description gives what a client reads about a tool: its description and its example.
func Description(tool *domain.Tool) string {
	example := tool.Example
	if example == "" || example == "{}" {
		if !tool.Paged || rawjson.Field(tool.Input, "required") != "" || strings.Contains(string(tool.Input), `"limit"`) {
			return tool.Description
		}
		example = `{"limit":5}`
	}
	return strings.TrimSpace(tool.Description + " Example: " + string(example))
}

// OutputSchema gives the schema of a tool's structured content, or nothing.
// Clients take only objects, so any other value is the field "result" of one.
func OutputSchema(tool *domain.Tool) domain.JSON {
	if tool.Output == "" || returnsObject(tool) {
		return tool.Output
	}
	// The schema moves down a level, and its references with it.
	output, _ := rawjson.Tidy(tool.Output)
	moved := strings.ReplaceAll(string(output), `"$ref":"#`, `"$ref":"#/properties/result`)
	return domain.JSON(`{"type":"object","properties":{"result":` + moved + `},"required":["result"]}`)
}

func returnsObject(tool *domain.Tool) bool { return rawjson.Field(tool.Output, "type") == `"object"` }

// structured gives a Func's value as OutputSchema describes it.
func structured(tool *domain.Tool, value domain.JSON) domain.JSON {
	switch {
	case value.IsObject() && (tool.Output == "" || returnsObject(tool)):
		return value
	case value == "null" && returnsObject(tool):
		return "{}"
	}
	return `{"result":` + value + "}"
}
