package app_test

import (
	"context"
	"testing"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

func TestAValueOfTheWrongTypeIsConvertedWhereThatIsExact(t *testing.T) {
	service := shop()
	for i := range service.Tools {
		service.Tools[i].Fixed, service.Tools[i].Input = "", `{"type":"object","properties":{
			"q":{"type":"string"},"n":{"type":"integer","minimum":1},"price":{"type":"number"},"open":{"type":"boolean"},
			"lines":{"type":"array","items":{"type":"object","properties":{"id":{"type":"integer"}}}},
			"either":{"anyOf":[{"type":"string"},{"type":"integer","minimum":10}]}}}`
	}
	echo := runner(func(_ context.Context, c domain.Call) (domain.Reply, error) {
		data, err := domain.Encode(c.Args)
		return domain.Reply{Data: data}, err
	})
	a := start(t, service, domain.Settings{Approval: domain.ApprovalClient}, echo.attach)
	for given, want := range map[string]domain.JSON{
		`{"n":"9007199254740993","q":12}`:         `{"n":9007199254740993,"q":"12"}`,
		`{"open":"false","price":"1.50"}`:         `{"open":false,"price":1.50}`,
		`{"lines":[{"z":"1","id":"2"},{"id":3}]}`: `{"lines":[{"z":"1","id":2},{"id":3}]}`,
		`{"lines":" [{\"id\": 2}]"}`:              `{"lines":[{"id":2}]}`,
		`{"n":3.0,"price":3.0,"q":"3.0"}`:         `{"n":3,"price":3.0,"q":"3.0"}`,
		`{"either":"5","limit":"2","q":null}`:     `{"either":"5"}`,
	} {
		if got := call(t, a, "list_orders", given).Data; got != want {
			t.Errorf("%s was sent as %s", given, got)
		}
	}
	for given, want := range map[string]string{
		`{"n":"007"}`:            "want integer",
		`{"n":"0"}`:              "minimum",
		`{"q":1.1}`:              "want string",
		`{"q":9007199254740992}`: "want string",
		`{"either":5}`:           "minimum",
		`{"q":null}`:             "got null", // in a write it may mean "clear this"
	} {
		wantError(t, callAs(t.Context(), a, domain.Caller{}, "create_order", given), domain.ValidationError, want)
	}
}

func TestAListThatRequiresNothingStillHasAnExample(t *testing.T) {
	tools := shop().Tools
	if got := app.Description(&tools[0]); got != `List orders. Newest first. Example: {"limit":5}` {
		t.Errorf("got %s", got)
	}
	if got := app.Description(&tools[1]); got != "" {
		t.Errorf("a tool that takes no limit has %s", got)
	}
}
