// Package buildertest has what the builder's tests share: assertions on calls
// through mcptest's client, and a small API that publishes its own spec.
package buildertest

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"mcpgen/templates/adapter/mcp/mcptest"
	"mcpgen/templates/domain"
)

// Args are the arguments of a call.
type Args = map[string]any

// Server is the part of a hosted server's description that tests read.
type Server struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	GatewayURL  string `json:"gateway_url"`
	ToolCount   int    `json:"tool_count"`
	ParseStatus string `json:"parse_status"`
	Revision    int    `json:"revision"`
}

// Client is connected to one MCP server.
type Client struct {
	*client.Client
	t testing.TB
}

// Dial connects by HTTP. It sends the headers, each as "Name: value", every time.
func Dial(t testing.TB, url string, headers []string, options ...client.ClientOption) (*Client, error) {
	sent := map[string]string{}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		sent[name] = value
	}
	connection, err := transport.NewStreamableHTTP(url, transport.WithHTTPHeaders(sent))
	if err != nil {
		return nil, err
	}
	return Open(t, connection, options...)
}

// Open connects by any transport, for as long as the test runs.
func Open(t testing.TB, connection transport.Interface, options ...client.ClientOption) (*Client, error) {
	session, err := mcptest.Open(t, connection, options...)
	return &Client{session, t}, err
}

// Connect is Dial for a connection that must succeed.
func Connect(t testing.TB, url string, headers ...string) *Client {
	t.Helper()
	c, err := Dial(t, url, headers)
	if err != nil {
		t.Fatalf("connecting to %s: %v", url, err)
	}
	return c
}

// Try calls a tool, and gives its text as the result or as the error.
func (c *Client) Try(tool string, args Args) (string, error) {
	arguments, err := domain.Encode(args)
	if err != nil {
		return "", err
	}
	reply, err := mcptest.CallTool(c.t.Context(), c.Client, tool, arguments)
	if reply.IsError {
		return "", errors.New(reply.Text)
	}
	return reply.Text, err
}

// Gives checks that a call succeeds with a text that holds each part.
func (c *Client) Gives(tool string, args Args, parts ...string) string {
	c.t.Helper()
	text, err := c.Try(tool, args)
	if err != nil {
		c.t.Fatalf("%s %v: %v", tool, args, err)
	}
	c.holds(tool, text, parts)
	return text
}

// Refuses checks that a call fails with a text that holds each part.
func (c *Client) Refuses(tool string, args Args, parts ...string) {
	c.t.Helper()
	text, err := c.Try(tool, args)
	if err == nil {
		c.t.Fatalf("%s %v succeeded: %s", tool, args, text)
	}
	c.holds(tool, err.Error(), parts)
}

func (c *Client) holds(tool, text string, parts []string) {
	c.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			c.t.Errorf("%s lacks %s: %s", tool, part, text)
		}
	}
}

// Call decodes the answer of a call that must succeed.
func Call[T any](c *Client, tool string, args Args) T {
	c.t.Helper()
	var answer T
	if err := json.Unmarshal([]byte(c.Gives(tool, args)), &answer); err != nil {
		c.t.Fatal(err)
	}
	return answer
}

// Tools gives the listed tools' names, sorted and with spaces between.
func (c *Client) Tools() string {
	c.t.Helper()
	list, err := c.ListTools(c.t.Context(), mcp.ListToolsRequest{})
	if err != nil {
		c.t.Fatal(err)
	}
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}
