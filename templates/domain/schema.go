package domain

import (
	"encoding/json"
	"strings"
)

// The arguments that the runtime adds to a paged tool.
const (
	ArgLimit  = "limit"
	ArgCursor = "cursor"
	ArgJQ     = "jq"
)

// DefaultLimit is how many items a list holds unless the caller says.
const DefaultLimit = 10

var pagingArguments = [...]struct{ name, schema string }{
	{ArgLimit, `{"type":"integer","minimum":1,"description":"Most items to return (default 10)."}`},
	{ArgCursor, `{"type":"string","description":"The last result's next_cursor. Keep the other arguments the same."}`},
	{ArgJQ, `{"type":"string","description":"A jq filter for data, run before any cut."}`},
}

// Schema gives the tool's whole input schema: Input and, if the tool is paged,
// those of limit, cursor and jq whose names Input does not use.
func (t *Tool) Schema() JSON {
	input := string(t.Input)
	if input == "" {
		input = `{"type":"object"}`
	}
	if !t.Paged {
		return JSON(input)
	}
	own, end := properties(input)
	if end < 0 {
		end = strings.LastIndexByte(input, '}')
		if end < 0 {
			return JSON(input)
		}
		input = extend(input, end, `"properties":{}`)
		own, end = properties(input)
	}
	var added []string
	for _, argument := range pagingArguments {
		if _, taken := own[argument.name]; !taken {
			added = append(added, `"`+argument.name+`":`+argument.schema)
		}
	}
	if len(added) == 0 || end < 0 {
		return JSON(input)
	}
	return JSON(extend(input, end, strings.Join(added, ",")))
}

// unread accepts any JSON value without copying it.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

// properties gives a schema's property names, and the offset of the brace that
// closes them, or -1.
func properties(schema string) (map[string]unread, int) {
	decoder := json.NewDecoder(strings.NewReader(schema))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		if key, _ := decoder.Token(); key != "properties" {
			err = decoder.Decode(&unread{})
			continue
		}
		var names map[string]unread
		if decoder.Decode(&names) == nil && names != nil {
			return names, int(decoder.InputOffset()) - 1
		}
	}
	return nil, -1
}

// extend adds members to the object that closes at end.
func extend(text string, end int, members string) string {
	if !strings.HasSuffix(strings.TrimSpace(text[:end]), "{") {
		members = "," + members
	}
	return text[:end] + members + text[end:]
}
