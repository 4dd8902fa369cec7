package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/mozilla-ai/any-llm-go/providers"
	"github.com/tidwall/gjson"

	"mcpgen/curate/llm"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

const (
	maxTurns          = 10
	agentInstructions = "Do what the user asks with the tools. Nobody can answer a question, and every change is approved already. Then answer briefly."
)

// call is one use of one of the plan's tools.
type call struct {
	tool      string
	arguments domain.JSON
	err       *domain.Error
}

// trial is how one task went.
type trial struct {
	task  task
	calls []call
	// finished is false if the agent ran out of turns, or was cut off.
	finished bool
}

func (t trial) rightFirst() bool { return len(t.calls) > 0 && t.calls[0].tool == t.task.Tools[0] }

func (t trial) succeeded() bool {
	return t.finished && slices.ContainsFunc(t.calls, func(c call) bool {
		return c.tool == t.task.Tools[len(t.task.Tools)-1] && c.err == nil && c.gives(t.task.Arguments)
	})
}

// gives compares as text and in any letter case, since a prompt does not settle
// whether 7 is "7".
func (c call) gives(wanted map[string]any) bool {
	var given map[string]any
	if json.Unmarshal([]byte(c.arguments), &given) != nil {
		return false
	}
	for name, value := range wanted {
		want, _ := domain.Encode(value) // what cannot be encoded matches nothing
		got, _ := domain.Encode(given[name])
		if !strings.EqualFold(want.Text(), got.Text()) {
			return false
		}
	}
	return true
}

// agent is a model with the tools that a client would list.
type agent struct {
	model  *llm.Model
	server *app.App
	tools  []providers.Tool
}

func newAgent(model *llm.Model, server *app.App) (*agent, error) {
	a := &agent{model: model, server: server}
	for _, tool := range server.List() {
		function := providers.Function{Name: tool.Name, Description: app.Description(&tool)}
		if err := json.Unmarshal([]byte(tool.Schema()), &function.Parameters); err != nil {
			return nil, err
		}
		a.tools = append(a.tools, providers.Tool{Type: "function", Function: function})
	}
	return a, nil
}

func (a *agent) try(ctx context.Context, t task) (trial, error) {
	outcome := trial{task: t}
	messages := []providers.Message{{Role: providers.RoleSystem, Content: agentInstructions}, {Role: providers.RoleUser, Content: t.Prompt}}
	for range maxTurns {
		reply, err := a.model.Reply(ctx, messages, a.tools)
		if errors.Is(err, llm.ErrCutOff) {
			break
		}
		if err != nil || len(reply.ToolCalls) == 0 {
			outcome.finished = true
			return outcome, err
		}
		messages = append(messages, reply)
		for _, asked := range reply.ToolCalls {
			c := call{tool: asked.Function.Name, arguments: domain.JSON(cmp.Or(asked.Function.Arguments, "{}"))}
			result := a.server.Call(ctx, domain.Caller{}, c.tool, []byte(c.arguments))
			messages = append(messages, providers.Message{Role: providers.RoleTool, Name: c.tool, ToolCallID: asked.ID, Content: string(result.JSON)})
			switch c.err = result.Err; c.tool {
			case "search_tools", "describe_tool":
				continue // looking for a tool is not yet choosing one
			case "call_read_tool", "call_write_tool":
				inner := gjson.Parse(string(c.arguments))
				c.tool, c.arguments = inner.Get("name").Str, domain.JSON(cmp.Or(inner.Get("arguments").String(), "{}"))
			}
			outcome.calls = append(outcome.calls, c)
		}
	}
	return outcome, nil
}
