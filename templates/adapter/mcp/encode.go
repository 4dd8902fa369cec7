package mcp

import (
	"bytes"
	"encoding/json"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// encode writes a message as one line, in one write.
func encode(out io.Writer, message mcp.JSONRPCMessage) {
	response, isResponse := message.(mcp.JSONRPCResponse)
	var structured json.RawMessage
	if isResponse {
		response.Result, structured = flatten(response.Result)
		message = response
	}
	line := lines.Get().(*bytes.Buffer)
	defer lines.Put(line)
	line.Reset()
	encoder := json.NewEncoder(line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(message); err != nil {
		if isResponse {
			encode(out, mcp.NewJSONRPCError(response.ID, mcp.INTERNAL_ERROR, err.Error(), nil))
		}
		return
	}
	// The app has checked and compacted this already. It goes in as the last
	// field of the result, which is the last field of the message.
	if len(structured) > 0 {
		const end = "}}\n"
		line.Truncate(line.Len() - len(end))
		line.WriteString(`,"structuredContent":`)
		line.Write(structured)
		line.WriteString(end)
	}
	_, _ = line.WriteTo(out) // a client that has gone cannot be told
}

var lines = sync.Pool{New: func() any { return new(bytes.Buffer) }}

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
		Content []mcp.Content `json:"content"`
		IsError bool          `json:"isError,omitempty"`
	}
)

// flatten gives a result as a plain struct, and its structured content apart.
func flatten(result any) (any, json.RawMessage) {
	switch result := result.(type) {
	case mcp.ListToolsResult:
		list := toolList{result, make([]listedTool, len(result.Tools))}
		for i, t := range result.Tools {
			list.Tools[i] = listedTool{t.Name, t.Description, t.RawInputSchema, t.RawOutputSchema, t.Annotations, t.Meta}
		}
		return list, nil
	case *mcp.CallToolResult:
		if !result.NeedsInput() {
			return callResult{result.Result, result.Content, result.IsError}, result.RawStructuredContent
		}
	}
	return result, nil
}
