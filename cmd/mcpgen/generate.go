package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"mcpgen/plan"
	"mcpgen/scaffold"
)

// generation is one run of `mcpgen SOURCE`.
type generation struct {
	planning
	out                   string
	dryRun, asJSON, force bool
}

func newGenerate() *cobra.Command {
	var g generation
	cmd := &cobra.Command{
		Use:   "mcpgen SOURCE",
		Short: "Write an MCP server for a website, API docs or a spec",
		Long: `mcpgen writes a tested Go MCP server, and prints how to connect it.

SOURCE is a URL, an OpenAPI or Swagger file, a HAR file, a plan file, or the
folder of a generated project, which is then regenerated from its plan.`,
		Example: `  MCPGEN_USERNAME=me MCPGEN_PASSWORD=... mcpgen https://shop.example/admin/
  mcpgen https://shop.example/docs/api --profile standard
  mcpgen openapi.yaml --include-tag orders --dry-run
  mcpgen shop-mcp`,
		Args: oneSource,
		RunE: func(cmd *cobra.Command, args []string) error { return g.run(cmd, args[0]) },
	}
	g.register(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&g.out, "out", "o", "", "write the project to this `folder` (default <name>-mcp)")
	flags.BoolVar(&g.dryRun, "dry-run", false, "show the tools and write nothing")
	flags.BoolVar(&g.asJSON, "json", false, "print the plan as JSON")
	flags.BoolVar(&g.force, "force", false, "write into a folder that exists")
	return cmd
}

func (g *generation) run(cmd *cobra.Command, src string) error {
	settings, err := settingsFor(src)
	if err != nil {
		return err
	}
	p, err := g.plan(cmd, src, settings)
	if err != nil {
		return err
	}
	if g.dryRun {
		return g.show(cmd, p)
	}
	report, err := scaffold.Project(p, g.target(src, p))
	if err != nil {
		return err
	}
	printNotes(cmd, report.Notes)
	if g.asJSON {
		return g.show(cmd, p)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s: %s\n", report.Dir, p.Summary())
	return printConnection(cmd, p, report.Dir)
}

// target regenerates a project in place unless --out names another folder.
func (g *generation) target(src string, p *plan.Plan) scaffold.Options {
	if dir, ok := projectDir(src); ok && (g.out == "" || sameFolder(dir, g.out)) {
		return scaffold.Options{Dir: dir, Force: g.force, Regenerate: true}
	}
	return scaffold.Options{Dir: cmp.Or(g.out, scaffold.DirName(p.Name)), Force: g.force}
}

func sameFolder(a, b string) bool {
	first, errA := filepath.Abs(a)
	second, errB := filepath.Abs(b)
	return errA == nil && errB == nil && first == second
}

func (g *generation) show(cmd *cobra.Command, p *plan.Plan) error {
	if !g.asJSON {
		return p.Table(cmd.OutOrStdout())
	}
	report, err := p.Report()
	if err != nil {
		return err
	}
	_, err = cmd.OutOrStdout().Write(report)
	return err
}
