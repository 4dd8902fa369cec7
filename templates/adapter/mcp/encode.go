package mcp

import (
	"encoding/json"
	"io"

	"github.com/mark3labs/mcp-go/mcp"
)

// encode writes a message as one line, in one write.
func encode(out io.Writer, message mcp.JSONRPCMessage) {
	response, isResponse := message.(mcp.JSONRPCResponse)
	if isResponse {
		response.Result = flatten(response.Result)
		message = response
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(message); err != nil && isResponse {
		encode(out, mcp.NewJSONRPCError(response.ID, mcp.INTERNAL_ERROR, err.Error(), nil))
	}
}

// The results that can be large, as plain structs. The types of mcp-go encode
// themselves, and encoding/json then reads and copies each one's text again.
type (
	toolList struct {
		mcp.ListToolsResult
		Tools []listedTool `json:"tools"`
	}
	listedTool struct {
		Name        string             `json:"name"`
		Description string             `json:"description,omitempty"`
		Input       json.RawMessage    `json:"inputSchema"`
		Output      json.RawMessage    `json:"outputSchema,omitempty"`
		Annotations mcp.ToolAnnotation `json:"annotations"`
		Meta        *mcp.Meta          `json:"_meta,omitempty"`
	}
	callResult struct {
		mcp.Result
		Content    []mcp.Content   `json:"content"`
		Structured json.RawMessage `json:"structuredContent,omitempty"`
		IsError    bool            `json:"isError,omitempty"`
	}
)

func flatten(result any) any {
	switch result := result.(type) {
	case mcp.ListToolsResult:
		list := toolList{result, make([]listedTool, len(result.Tools))}
		for i, t := range result.Tools {
			list.Tools[i] = listedTool{t.Name, t.Description, t.RawInputSchema, t.RawOutputSchema, t.Annotations, t.Meta}
		}
		return list
	case *mcp.CallToolResult:
		if !result.NeedsInput() {
			return callResult{result.Result, result.Content, result.RawStructuredContent, result.IsError}
		}
	}
	return result
}
