// Command mcp-scaffold makes MCP servers and their tools from ordinary Go code.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
)

func main() { os.Exit(run()) }

func run() int {
	root := &cobra.Command{
		Use:   "mcp-scaffold",
		Short: "Make MCP servers and their tools from ordinary Go code",
		Example: `  mcp-scaffold new-project shop && cd shop
  mcp-scaffold new-tool list-orders
  mcp-scaffold generate strings.Repeat --risk read
  mcp-scaffold validate`,
	}
	root.AddCommand(newProjectCommand(), newToolCommand(), inspectCommand(), generateCommand(), validateCommand())
	return cli.Run(root)
}
