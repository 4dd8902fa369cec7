package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"mcpgen/testdata/site"
)

// demo takes a source and any flags for mcpgen, or nothing for the sample site.
func demo(args []string) error {
	scratch, err := os.MkdirTemp("", "mcpgen-demo-")
	if err != nil {
		return err
	}
	var login []string
	if len(args) == 0 {
		sample := httptest.NewServer(site.New())
		defer sample.Close()
		args = []string{sample.URL, "--name", "shop"}
		login = []string{"MCPGEN_USERNAME=" + site.Username, "MCPGEN_PASSWORD=" + site.Password}
	}
	mcpgen, project := filepath.Join(scratch, executable("mcpgen")), filepath.Join(scratch, "project")
	server := filepath.Join(project, executable("server"))
	if err := run(
		command("go", "build", "-o", mcpgen, "./cmd/mcpgen"),
		command(slices.Concat([]string{mcpgen}, args, []string{"--surface", "direct", "--out", project})...).with(login...),
		command("go", "build", "-o", server, ".").in(project),
	); err != nil {
		return errors.Join(err, os.RemoveAll(scratch))
	}
	defer fmt.Println("\nThe project is in", project)
	return callOneTool(server, login)
}

// callOneTool shows the first read that needs no argument and answers.
func callOneTool(server string, env []string) error {
	ctx := context.Background()
	session, err := client.NewStdioMCPClient(server, env)
	if err != nil {
		return err
	}
	defer session.Close()
	if _, err := session.Initialize(ctx, mcp.InitializeRequest{}); err != nil {
		return fmt.Errorf("the server did not start (run %s to see why): %w", server, err)
	}
	listed, err := session.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return err
	}
	tools := slices.DeleteFunc(listed.Tools, func(tool mcp.Tool) bool {
		readOnly := tool.Annotations.ReadOnlyHint
		return readOnly == nil || !*readOnly || len(tool.InputSchema.Required) > 0
	})
	if len(tools) == 0 {
		fmt.Println("\nEvery tool needs an argument; try one with: mcpgen call PROJECT TOOL name=value")
		return nil
	}
	for _, tool := range tools[:min(len(tools), 3)] {
		result, err := session.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool.Name}})
		if err != nil {
			return err
		}
		fmt.Printf("\nAn MCP client calls %s and gets:\n", tool.Name)
		for _, block := range result.Content {
			fmt.Println(mcp.GetTextFromContent(block))
		}
		if !result.IsError {
			return nil
		}
	}
	return errors.New("the tools answered with the errors above")
}
