// Command mcpgen writes or serves an MCP server for a website, API docs or a spec.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
)

func main() { os.Exit(cli.Run(newRoot())) }

func newRoot() *cobra.Command {
	root := newGenerate()
	root.AddCommand(newServe(), newCall(), newLogin(), newCheck(), newRefresh(), newEval())
	return root
}

const aSource = "a SOURCE: a URL, a spec, a HAR file, a plan or a project"

var (
	oneSource  = cli.Needs(aSource)
	oneProject = cli.Needs("the folder of a project, such as shop-mcp")
)

// sourceNotCommand keeps a mistyped command from being looked up as a host.
func sourceNotCommand(root *cobra.Command, args []string) error {
	if len(args) > 0 && !strings.ContainsAny(args[0], `.:/\`) {
		root.SuggestionsMinimumDistance = 2
		_, missing := os.Stat(args[0])
		meant := root.SuggestionsFor(args[0])
		if root.Flags().Lookup(args[0]) != nil {
			meant = []string{"--" + args[0]}
		}
		if missing != nil && len(meant) > 0 {
			return fmt.Errorf("%q is no command or file; did you mean %s? If it is a host, put http:// before it", args[0], meant[0])
		}
	}
	return oneSource(root, args)
}
