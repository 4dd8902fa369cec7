// Command mcpgen writes or serves an MCP server for a website, API docs or a spec.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
)

func main() { os.Exit(cli.Run(newRoot())) }

func newRoot() *cobra.Command {
	root := newGenerate()
	root.AddCommand(newServe(), newCall(), newLogin(), newCheck(), newRefresh(), newEval())
	return root
}

// oneSource accepts exactly one SOURCE.
func oneSource(_ *cobra.Command, args []string) error {
	switch len(args) {
	case 0:
		return errors.New("give a SOURCE: a URL, a spec, a HAR file, a plan or a project")
	case 1:
		return nil
	}
	return fmt.Errorf("give one SOURCE, not %q", args)
}
