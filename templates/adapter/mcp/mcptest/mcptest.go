// Package mcptest lets tests drive a service through a real MCP client, with a
// recording adapter in place of everything that has effects.
package mcptest

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	sdk "github.com/mark3labs/mcp-go/mcp"

	"mcpgen/templates/adapter/mcp"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// Answer is what the person at the client says to each request for approval.
type Answer bool

// The answers.
const (
	Accept  Answer = true
	Decline Answer = false
)

// Elicit gives the answer.
func (a Answer) Elicit(context.Context, sdk.ElicitationRequest) (*sdk.ElicitationResult, error) {
	response := sdk.ElicitationResponse{Action: sdk.ElicitationResponseActionDecline}
	if a == Accept {
		response.Action = sdk.ElicitationResponseActionAccept
	}
	return &sdk.ElicitationResult{ElicitationResponse: response}, nil
}

// Client is connected to one server, until its test ends.
type Client struct {
	// Recorder is set if Start made the server.
	Recorder *Recorder
	// Listed holds the server's list of tools, by name.
	Listed map[string]sdk.Tool

	t   testing.TB
	mcp *client.Client
}

// Reply is the result of a call.
type Reply struct {
	Text       string
	Structured json.RawMessage
	IsError    bool
}

// AsksForArgumentOf reports whether the reply refuses a call for one of the
// tool's own arguments, which a caller can then put right.
func (r Reply) AsksForArgumentOf(tool domain.Tool) bool {
	var result domain.Envelope
	var input struct{ Properties map[string]json.RawMessage }
	if json.Unmarshal([]byte(r.Text), &result) != nil || json.Unmarshal([]byte(tool.Input), &input) != nil || result.Error == nil {
		return false
	}
	for name := range input.Properties {
		if rest, named := strings.CutPrefix(result.Error.Message, name); named && strings.IndexAny(rest, " .:") == 0 {
			return r.IsError && result.Error.Code == domain.ValidationError
		}
	}
	return false
}

// Start serves a service's tools on loopback, and connects to it. No call goes
// further than the Recorder, which the adapters have for a network.
func Start(t testing.TB, service *domain.Service, answer Answer, adapters ...domain.Adapter) *Client {
	t.Helper()
	offline := *service
	offline.BaseURL, offline.Auth, offline.Approval = "https://upstream.invalid", domain.Auth{}, domain.ApprovalElicit
	settings := domain.DefaultSettings()
	settings.RateLimit, settings.UpstreamToken = 0, "made-up"
	settings.Variable = func(string) string { return "made-up" }
	recorder := &Recorder{}
	offline.Tools = recorder.replaceFuncs(service.Tools)
	server, err := app.New(&offline, settings, append([]domain.Adapter{recorder.Attach}, adapters...)...)
	if err != nil {
		t.Fatal(err)
	}
	handler := mcp.Handler(server, mcp.Options{})
	listener := httptest.NewServer(handler)
	t.Cleanup(func() {
		handler.Close()
		listener.Close()
		server.Close()
	})
	wire, err := transport.NewStreamableHTTP(listener.URL + "/mcp")
	if err != nil {
		t.Fatal(err)
	}
	c := connect(t, wire, answer)
	c.Recorder = recorder
	return c
}

// Run starts a built server, with env added to its environment, and connects
// to it over stdio. Its calls are real.
func Run(t testing.TB, program string, answer Answer, env ...string) *Client {
	t.Helper()
	return connect(t, transport.NewStdio(program, env), answer)
}

func connect(t testing.TB, wire transport.Interface, answer Answer) *Client {
	t.Helper()
	session, err := Open(t, wire, client.WithElicitationHandler(answer))
	if err != nil {
		t.Fatal(err)
	}
	c := &Client{t: t, Listed: map[string]sdk.Tool{}, mcp: session}
	list, err := c.mcp.ListTools(t.Context(), sdk.ListToolsRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range list.Tools {
		c.Listed[tool.Name] = tool
	}
	return c
}

// Describe gives the JSON that a model can get about a tool, from the list or by search.
func (c *Client) Describe(name string) string {
	c.t.Helper()
	tool, listed := c.Listed[name]
	if !listed {
		if reply := c.Call("describe_tool", `{"name":`+domain.Quote(name)+`}`); !reply.IsError {
			return reply.Text
		}
		return ""
	}
	text, err := domain.Encode(tool)
	if err != nil {
		c.t.Fatal(err)
	}
	return string(text)
}

// Try calls a tool with its example, through the search surface if it is not listed.
func (c *Client) Try(tool domain.Tool) Reply {
	c.t.Helper()
	if _, listed := c.Listed[tool.Name]; listed {
		return c.Call(tool.Name, tool.Example)
	}
	via := "call_write_tool"
	if tool.Risk == domain.Read {
		via = "call_read_tool"
	}
	return c.Call(via, `{"name":`+domain.Quote(tool.Name)+`,"arguments":`+tool.Example+`}`)
}

// Call calls a listed tool.
func (c *Client) Call(name string, arguments domain.JSON) Reply {
	c.t.Helper()
	reply, err := CallTool(c.t.Context(), c.mcp, name, arguments)
	if err != nil {
		c.t.Fatalf("%s: %v", name, err)
	}
	return reply
}

// WithExamples gives the tools that have an example, or that need no arguments.
func WithExamples(tools []domain.Tool) []domain.Tool {
	tools = slices.Clone(tools)
	for i, tool := range tools {
		var input struct{ Required []string }
		if tool.Example == "" && len(tool.Routes) < 2 && json.Unmarshal([]byte(tool.Input), &input) == nil && len(input.Required) == 0 {
			tools[i].Example = "{}"
		}
	}
	return slices.DeleteFunc(tools, func(tool domain.Tool) bool { return tool.Example == "" })
}

// CheckTool serves one tool, and checks that it is listed, that its example is
// valid, and that it runs without approval only if it is a read.
func CheckTool(t testing.TB, tool domain.Tool) {
	t.Helper()
	for _, answer := range []Answer{Accept, Decline} {
		c := Start(t, &domain.Service{Name: "test", Tools: []domain.Tool{tool}}, answer)
		if _, listed := c.Listed[tool.Name]; !listed {
			t.Fatalf("%s is not listed", tool.Name)
		}
		if tool.Example == "" {
			return
		}
		reply := c.Try(tool)
		ran, want := len(c.Recorder.Take()) == 1, answer == Accept || tool.Risk == domain.Read
		if ran != want {
			t.Errorf("%s with approval %t: ran = %t, want %t: %s", tool.Name, answer, ran, want, reply.Text)
		}
	}
}
