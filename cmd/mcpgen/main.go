// Command mcpgen writes or serves an MCP server for a website, API docs or a spec.
package main

import (
	"errors"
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

// sourceNotCommand keeps a mistyped command from being looked up as a host.
func sourceNotCommand(root *cobra.Command, args []string) error {
	if len(args) > 0 && !strings.ContainsAny(args[0], `.:/\`) {
		root.SuggestionsMinimumDistance = 2
		_, missing := os.Stat(args[0])
		if meant := root.SuggestionsFor(args[0]); missing != nil && len(meant) > 0 {
			return fmt.Errorf("%q is no command or file; did you mean %s? If it is a host, put http:// before it", args[0], meant[0])
		}
	}
	return oneSource(root, args)
}
