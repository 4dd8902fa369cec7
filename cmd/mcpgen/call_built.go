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
	schema, err := schemaOf(ctx, session, name)
	if err != nil {
		return domain.Result{}, err
	}
	arguments, err := parseArguments(schema, pairs)
	if err != nil {
		return domain.Result{}, err
	}
	return callTool(ctx, session, name, arguments)
}

// schemaOf gives the input of a tool that the server lists, or keeps behind its search.
func schemaOf(ctx context.Context, session *client.Client, name string) (domain.JSON, error) {
	listed, err := session.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return "", err
	}
	var names []string
	for _, tool := range listed.Tools {
		if names = append(names, tool.Name); tool.Name == name {
			return domain.Encode(tool.InputSchema)
		}
	}
	const describe = "describe_tool"
	if !slices.Contains(names, describe) {
		return "", unknownTool(name, names)
	}
	described, err := callTool(ctx, session, describe, `{"name":`+domain.Quote(name)+`}`)
	if described.Err != nil {
		return "", plan.ExitUsage.Errorf("%s", gjson.Get(string(described.JSON), "error.message").Str)
	}
	return domain.JSON(gjson.Get(string(described.JSON), "data.input_schema").Raw), err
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
