package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"mcpgen/plan"
	"mcpgen/scaffold"
)

// printConnection prints client set-up that works as pasted: for the built
// server if a person is waiting and Go can build it, or else for `mcpgen serve`.
func printConnection(cmd *cobra.Command, p *plan.Plan, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	command := []string{self, "serve", dir}
	if interactive() && haveGo() {
		if server, err := buildServer(cmd, dir); err == nil {
			command = []string{server}
		} else {
			printNotes(cmd, []string{err.Error()})
		}
	}
	service, err := p.Service()
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), "\n", scaffold.NewLaunch(service, command...).Text())
	return err
}
