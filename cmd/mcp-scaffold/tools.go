package main

import (
	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
	"mcpgen/inspect"
	"mcpgen/scaffold"
	"mcpgen/templates/domain"
)

const targetHelp = `The package is an import path or a folder: in the project, the standard library,
a dependency or another local module. Name a function as pkg.Func or pkg:Func, a
method as pkg.Type.Method, and all that fit as 'pkg.*' or 'pkg.Type.*'. The code
is read, and never run.`

func newToolCommand() *cobra.Command {
	var o scaffold.ToolOptions
	var risk domain.Risk
	command := &cobra.Command{
		Use:     "new-tool NAME",
		Short:   "Add a typed function and its test, and register it as a tool",
		Example: "  mcp-scaffold new-tool list-orders -p shop",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			name, err := nameFrom(command, args, "Tool name")
			if err != nil {
				return err
			}
			added, err := scaffold.NewTool(command.Context(), name, risk, o)
			return printAdded(command, added, o.DryRun, err)
		},
	}
	projectFlags(command, &o)
	riskFlag(command, &risk)
	return command
}

func generateCommand() *cobra.Command {
	var o scaffold.ToolOptions
	var request inspect.Request
	command := &cobra.Command{
		Use:   "generate pkg.Func",
		Short: "Wrap a Go function, and register it as a tool",
		Long:  "Wrap a Go function, and register it as a tool.\n\n" + targetHelp,
		Example: `  mcp-scaffold generate strings.Repeat --risk read
  mcp-scaffold generate ../billing.Ledger.Balance
  mcp-scaffold generate './internal/orders.*'`,
		Args: cli.Needs("a function, such as strings.Repeat"),
		RunE: func(command *cobra.Command, args []string) error {
			request.Target = args[0]
			added, err := scaffold.Generate(command.Context(), request, o)
			return printAdded(command, added, o.DryRun, err)
		},
	}
	projectFlags(command, &o)
	requestFlags(command, &request)
	return command
}

func inspectCommand() *cobra.Command {
	var request inspect.Request
	var asJSON bool
	command := &cobra.Command{
		Use:     "inspect pkg.Func",
		Short:   "Print the tool that a Go function would become",
		Long:    "Print the tool that a Go function would become.\n\n" + targetHelp,
		Example: "  mcp-scaffold inspect strings.Cut --json",
		Args:    cli.Needs("a function, such as strings.Repeat"),
		RunE: func(command *cobra.Command, args []string) error {
			request.Target = args[0]
			found, err := inspect.Find(command.Context(), request)
			if err != nil {
				return err
			}
			if asJSON {
				return printFoundJSON(command.OutOrStdout(), found)
			}
			return printFound(command.OutOrStdout(), found)
		},
	}
	requestFlags(command, &request)
	command.Flags().StringVarP(&request.Project, "project-dir", "p", "", "a project whose dependencies are looked in first")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func projectFlags(command *cobra.Command, o *scaffold.ToolOptions) {
	flags := command.Flags()
	flags.StringVarP(&o.Dir, "project-dir", "p", ".", "the project's folder")
	flags.BoolVar(&o.Force, "force", false, "replace a tool of the same name; a file of yours is kept as .orig")
	flags.BoolVar(&o.DryRun, "dry-run", false, "list the files, and write nothing")
}

func requestFlags(command *cobra.Command, r *inspect.Request) {
	flags := command.Flags()
	flags.StringVar(&r.BasePath, "base-path", ".", "the folder that packages are found from")
	flags.StringVar(&r.Name, "name", "", "the tool's name (default: the function's, in snake case)")
	flags.BoolVar(&r.Unions, "unions", false, "treat sealed interfaces as tagged unions")
	riskFlag(command, &r.Risk)
}

func riskFlag(command *cobra.Command, risk *domain.Risk) {
	cli.Choice(command, risk, "risk", "what the tool may do (default: by its name, or else write)", domain.Risks...)
}
