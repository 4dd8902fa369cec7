// Command mcp-scaffold makes MCP servers and their tools from ordinary Go code.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
	"mcpgen/plan"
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

// nameFrom gives a command's one argument. On a terminal, it asks for a missing one.
func nameFrom(command *cobra.Command, args []string, question string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	if !cli.Interactive() {
		return "", plan.ExitUsage.Errorf("a name is missing; run %s NAME", command.CommandPath())
	}
	return cli.Ask(command.Context(), question+":")
}
