package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"mcpgen/plan"
	"mcpgen/scaffold"
)

// generation is one run of `mcpgen SOURCE`.
type generation struct {
	planning
	reviewing
	evaluation            evaluating
	evaluate              bool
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
		Args: sourceNotCommand,
		RunE: func(cmd *cobra.Command, args []string) error { return g.run(cmd, args[0]) },
	}
	g.planning.register(cmd)
	g.reviewing.register(cmd)
	g.evaluation.register(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&g.out, "out", "o", "", "write the project to this `folder` (default <name>-mcp)")
	flags.BoolVar(&g.dryRun, "dry-run", false, "show the tools and write nothing")
	flags.BoolVar(&g.asJSON, "json", false, "print the plan as JSON")
	flags.BoolVar(&g.force, "force", false, "write into a folder that exists")
	flags.BoolVar(&g.evaluate, "eval", false, "then report how ready the server is, as mcpgen eval does")
	return cmd
}

func (g *generation) run(cmd *cobra.Command, src string) error {
	// Generating is brief and mostly allocates, so a little memory buys a tenth of its time.
	defer debug.SetGCPercent(debug.SetGCPercent(200))
	g.evaluate = g.evaluate || g.evaluation != evaluating{}
	if g.evaluate && g.dryRun {
		return plan.ExitUsage.Errorf("--eval writes a report into the project, and --dry-run writes nothing; drop one of them")
	}
	if err := g.evaluation.check(g.options.Model != "" || g.curate); err != nil {
		return err
	}
	// Exploring can take minutes, so a folder that is taken is refused first, where it is known.
	if name := g.options.Name; !g.dryRun && (g.out != "" || name != "") {
		if err := g.target(src, name).Check(); err != nil {
			return err
		}
	}
	settings, err := settingsFor(cmd, src)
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
	// With --json, standard output holds nothing else.
	text := cmd.OutOrStdout()
	if g.asJSON {
		text = cmd.ErrOrStderr()
	}
	dir, err := g.write(cmd, p, g.target(src, p.Name), text)
	if err != nil {
		return err
	}
	if g.asJSON {
		err = g.show(cmd, p)
	} else {
		fmt.Fprintf(text, "%sWrote the project in %s\n", p.Summary(dir), dir)
		err = printConnection(cmd, p, dir, settings)
	}
	if err != nil || !g.evaluate {
		return err
	}
	return g.evaluation.run(cmd, dir, g.options.Model, text)
}

// write writes the project once any review is done, and gives its folder.
func (g *generation) write(cmd *cobra.Command, p *plan.Plan, target scaffold.Options, text io.Writer) (string, error) {
	if g.review {
		// A person should not choose tools only to learn that the folder is taken.
		trial := target
		trial.DryRun = true
		if _, err := scaffold.Project(p, trial); err != nil {
			return "", err
		}
	}
	tools := len(p.Tools)
	err := g.ask(cmd, p, text)
	if !target.Regenerate {
		p = p.SavedIn(target.Dir)
	}
	if err == nil && (len(p.Tools) != tools || g.options.Model != "") {
		target.PlanFile, err = p.YAML()
	}
	if err != nil {
		return "", err
	}
	report, err := scaffold.Project(p, target)
	// Otherwise it is built along with the set-up.
	if stale(report) && (g.asJSON || !buildsUnasked()) {
		report.Notes = append(report.Notes, staleNote(report.Dir))
	}
	printNotes(cmd, report.Notes)
	return report.Dir, err
}

// target regenerates a project in place unless --out names another folder.
func (g *generation) target(src, name string) scaffold.Options {
	if dir, ok := projectDir(src); ok && (g.out == "" || sameFolder(dir, g.out)) {
		return scaffold.Options{Dir: dir, Force: g.force, Regenerate: true}
	}
	return scaffold.Options{Dir: cmp.Or(g.out, scaffold.DirName(name)), Force: g.force}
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
