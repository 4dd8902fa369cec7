package llm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/mozilla-ai/any-llm-go/providers"
	"github.com/openai/openai-go"
	"github.com/openai/openai-go/option"
	"github.com/openai/openai-go/responses"
)

// needsResponses recognises how OpenAI's reasoning models refuse tools at Chat
// Completions, which is the only one of its two APIs that any-llm-go speaks.
func needsResponses(err error) bool {
	refusal, ok := errors.AsType[*openai.Error](err)
	return ok && strings.Contains(refusal.Message, "/v1/responses")
}

// respond asks at the Responses API what Completion would have asked.
func (m *Model) respond(ctx context.Context, params providers.CompletionParams) (*providers.ChatCompletion, error) {
	request := responses.ResponseNewParams{Model: params.Model, Store: openai.Bool(false)}
	for _, message := range params.Messages {
		request.Input.OfInputItemList = append(request.Input.OfInputItemList, inputItems(message)...)
	}
	for _, tool := range params.Tools {
		offered := responses.ToolParamOfFunction(tool.Function.Name, tool.Function.Parameters, false)
		offered.OfFunction.Description = openai.String(tool.Function.Description)
		request.Tools = append(request.Tools, offered)
	}
	service := responses.NewResponseService(option.WithBaseURL(m.endpoint.address),
		option.WithAPIKey(cmp.Or(m.endpoint.key, noKey)), option.WithHTTPClient(&http.Client{Transport: m.transport}))
	response, err := service.New(ctx, request)
	if err != nil {
		return nil, err
	}
	choice := providers.Choice{Message: providers.Message{Role: providers.RoleAssistant, Content: response.OutputText()}}
	for _, item := range response.Output {
		if item.Type == "function_call" {
			choice.Message.ToolCalls = append(choice.Message.ToolCalls, providers.ToolCall{
				ID: item.CallID, Type: "function", Function: providers.FunctionCall{Name: item.Name, Arguments: item.Arguments},
			})
		}
	}
	if response.Status == responses.ResponseStatusIncomplete {
		choice.FinishReason = providers.FinishReasonLength
	}
	return &providers.ChatCompletion{Choices: []providers.Choice{choice}}, nil
}

func inputItems(message providers.Message) (items []responses.ResponseInputItemUnionParam) {
	switch text := message.ContentString(); {
	case message.Role == providers.RoleTool:
		items = append(items, responses.ResponseInputItemParamOfFunctionCallOutput(message.ToolCallID, text))
	case text != "":
		items = append(items, responses.ResponseInputItemParamOfMessage(text, responses.EasyInputMessageRole(message.Role)))
	}
	for _, call := range message.ToolCalls {
		items = append(items, responses.ResponseInputItemParamOfFunctionCall(call.Function.Arguments, call.ID, call.Function.Name))
	}
	return items
}
