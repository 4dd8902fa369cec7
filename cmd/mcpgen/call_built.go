package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// callBuilt runs a tool of a project's own server, as any MCP client would.
func (c *calling) callBuilt(ctx context.Context, server, name string, pairs []string) (domain.Result, error) {
	process := transport.NewStdio(server, nil)
	session := client.NewClient(process, client.WithElicitationHandler(c))
	if err := session.Start(ctx); err != nil {
		return domain.Result{}, err
	}
	defer session.Close()
	go func() { _, _ = io.Copy(os.Stderr, process.Stderr()) }()
	if _, err := session.Initialize(ctx, mcp.InitializeRequest{}); err != nil {
		return domain.Result{}, fmt.Errorf("%s did not start: %w", server, err)
	}
	schema, via, err := lookUp(ctx, session, name)
	if err != nil {
		return domain.Result{}, err
	}
	arguments, err := parseArguments(schema, pairs)
	if err != nil {
		return domain.Result{}, err
	}
	if via != name {
		arguments = `{"name":` + domain.Quote(name) + `,"arguments":` + arguments + `}`
	}
	return callTool(ctx, session, via, arguments)
}

// lookUp gives a tool's input, and the tool to call it through: itself if the
// server lists it, or else one of the search surface.
func lookUp(ctx context.Context, session *client.Client, name string) (schema domain.JSON, via string, err error) {
	listed, err := session.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return "", "", err
	}
	var names []string
	for _, tool := range listed.Tools {
		if names = append(names, tool.Name); tool.Name == name {
			schema, err = domain.Encode(tool.InputSchema)
			return schema, name, err
		}
	}
	const describe = "describe_tool"
	if !slices.Contains(names, describe) {
		return "", "", unknownTool(name, names)
	}
	result, err := callTool(ctx, session, describe, `{"name":`+domain.Quote(name)+`}`)
	described := gjson.Parse(string(result.JSON))
	if result.Err != nil {
		return "", "", plan.ExitUsage.Errorf("%s", described.Get("error.message").Str)
	}
	return domain.JSON(described.Get("data.input_schema").Raw), described.Get("data.call_with").Str, err
}

func callTool(ctx context.Context, session *client.Client, name string, arguments domain.JSON) (domain.Result, error) {
	reply, err := session.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, Arguments: arguments}})
	if err != nil {
		return domain.Result{}, err
	}
	var result domain.Result
	for _, block := range reply.Content {
		if text, ok := mcp.AsTextContent(block); ok {
			result.JSON += domain.JSON(text.Text)
		}
	}
	if reply.IsError {
		result.Err = domain.Errorf(domain.UpstreamError, "%s failed", name)
	}
	return result, nil
}

// Elicit puts a built server's request for approval to the user.
func (c *calling) Elicit(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	response := mcp.ElicitationResponse{Action: mcp.ElicitationResponseActionAccept, Content: struct{}{}}
	if err := c.approve(ctx, request.Params.Message); err != nil {
		fmt.Fprintln(os.Stderr, err)
		response = mcp.ElicitationResponse{Action: mcp.ElicitationResponseActionDecline}
	}
	return &mcp.ElicitationResult{ElicitationResponse: response}, nil
}
