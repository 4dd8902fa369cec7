package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
	"mcpgen/plan"
	"mcpgen/scaffold"
)

func newProjectCommand() *cobra.Command {
	var o scaffold.NewProjectOptions
	command := &cobra.Command{
		Use:     "new-project NAME",
		Short:   "Write a server with three example tools",
		Example: "  mcp-scaffold new-project shop --module example.com/you/shop -o ~/src",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if o.Name, err = nameFrom(command, args, "Project name"); err != nil {
				return err
			}
			if len(args) == 0 && o.Module == "" {
				if o.Module, err = cli.Ask(command.Context(), fmt.Sprintf("Module path [%s]:", scaffold.DefaultModule(o.Name))); err != nil {
					return err
				}
			}
			report, err := scaffold.NewProject(o)
			if err != nil {
				return err
			}
			if printReport(command, report, o.DryRun); !o.DryRun {
				fmt.Fprintf(command.OutOrStdout(), "\nNext, in %s:\n  go test ./...\n  go build -o server .\n  mcp-scaffold new-tool NAME\nIts README.md says how to connect a client.\n", report.Dir)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVarP(&o.Parent, "output-dir", "o", ".", "the folder to make the project in")
	flags.StringVar(&o.Module, "module", "", "the Go module's path (default: the name)")
	flags.BoolVar(&o.Force, "force", false, "write into a folder that exists; what is replaced is kept as .orig")
	flags.BoolVar(&o.DryRun, "dry-run", false, "list the files, and write nothing")
	return command
}

func validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "validate [DIR]",
		Short:   "Check a project's layout, imports, build and tools",
		Example: "  mcp-scaffold validate shop",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			dir := cmp.Or(append(args, ".")...)
			result, err := scaffold.Validate(command.Context(), dir)
			if err != nil {
				return err
			}
			for _, finding := range result.Findings {
				fmt.Fprintln(command.OutOrStdout(), finding)
			}
			if n := len(result.Findings); n > 0 {
				return plan.ExitInvalid.Errorf("%s is not valid: %s", dir, plan.Count(n, "finding"))
			}
			fmt.Fprintf(command.OutOrStdout(), "%s is valid: it builds, and its server lists %s.\n", dir, plan.Count(len(result.Tools), "tool"))
			return nil
		},
	}
}
