package domain

import (
	"encoding/json"
	"testing"
)

func TestSchemaAddsThePagingArgumentsThatAreFree(t *testing.T) {
	for input, limitType := range map[JSON]string{
		``: "integer", `{}`: "integer", `{"type":"object"}`: "integer", `{"properties":{ }}`: "integer",
		`{"$defs":{"a":{"properties":{}}},"properties":{"q":{"description":"}"}},"required":["q"]}`: "integer",
		`{"properties":{"limit":{"type":"string"}}}`:                                                "string",
	} {
		var schema struct {
			Properties map[string]struct{ Type string }
		}
		text := (&Tool{Input: input, Paged: true}).Schema()
		err := json.Unmarshal([]byte(text), &schema)
		if p := schema.Properties; err != nil || p["limit"].Type != limitType || p["cursor"].Type != "string" || p["jq"].Type != "string" {
			t.Errorf("%s gave %s, %v", input, text, err)
		}
	}
}
