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
	listed, err := session.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return domain.Result{}, err
	}
	var schema domain.JSON
	if i := slices.IndexFunc(listed.Tools, func(tool mcp.Tool) bool { return tool.Name == name }); i >= 0 {
		if schema, err = domain.Encode(listed.Tools[i].InputSchema); err != nil {
			return domain.Result{}, err
		}
	}
	arguments, err := parseArguments(schema, pairs)
	if err != nil {
		return domain.Result{}, err
	}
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
