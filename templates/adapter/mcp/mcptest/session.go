package mcptest

import (
	"context"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	sdk "github.com/mark3labs/mcp-go/mcp"

	"mcpgen/templates/domain"
)

// Open connects the library's own client until the test ends. It and CallTool
// are for tests that expect a connection to fail.
func Open(t testing.TB, wire transport.Interface, options ...client.ClientOption) (*client.Client, error) {
	session := client.NewClient(wire, options...)
	t.Cleanup(func() { _ = session.Close() })
	// The test's context would kill a server before Close could end it.
	if err := session.Start(context.WithoutCancel(t.Context())); err != nil {
		return nil, err
	}
	hello := sdk.InitializeParams{ProtocolVersion: sdk.LATEST_PROTOCOL_VERSION, ClientInfo: sdk.Implementation{Name: "mcptest", Version: "1"}}
	_, err := session.Initialize(t.Context(), sdk.InitializeRequest{Params: hello})
	return session, err
}

// CallTool gives an error only where there was no reply.
func CallTool(ctx context.Context, session *client.Client, name string, arguments domain.JSON) (Reply, error) {
	result, err := session.CallTool(ctx, sdk.CallToolRequest{Params: sdk.CallToolParams{Name: name, Arguments: arguments}})
	if err != nil {
		return Reply{}, err
	}
	var text strings.Builder
	for _, content := range result.Content {
		text.WriteString(sdk.GetTextFromContent(content))
	}
	return Reply{Text: text.String(), Structured: result.RawStructuredContent, IsError: result.IsError}, nil
}
