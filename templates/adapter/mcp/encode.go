package mcp

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
)

// encode gives a message as one line.
func encode(message mcp.JSONRPCMessage) []byte {
	line, err := json.Marshal(message)
	if response, ok := message.(mcp.JSONRPCResponse); ok && err != nil {
		line, _ = json.Marshal(mcp.NewJSONRPCError(response.ID, mcp.INTERNAL_ERROR, err.Error(), nil))
	}
	return append(line, '\n')
}
