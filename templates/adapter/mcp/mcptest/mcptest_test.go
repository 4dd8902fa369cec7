package mcptest

import (
	"testing"

	"mcpgen/templates/domain"
)

func TestOnlyARefusalThatNamesAnArgumentAsksForOne(t *testing.T) {
	tool := domain.Tool{Input: `{"type":"object","properties":{"id":{"type":"string"}}}`}
	for failure, want := range map[string]bool{
		`"code":"VALIDATION_ERROR","message":"id is required"`:       true,
		`"code":"VALIDATION_ERROR","message":"identity is required"`: false,
		`"code":"INTERNAL_ERROR","message":"id is required"`:         false,
	} {
		reply := Reply{Text: `{"status":"error","error":{` + failure + `}}`, IsError: true}
		if got := reply.AsksForArgumentOf(tool); got != want {
			t.Errorf("%s gave %t", failure, got)
		}
	}
}
