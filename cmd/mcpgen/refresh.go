package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"mcpgen/plan"
	"mcpgen/scaffold"
)

// refreshing is one run of `mcpgen refresh`.
type refreshing struct {
	rereading
	reviewing
	dryRun, force bool
}

func newRefresh() *cobra.Command {
	var r refreshing
	cmd := &cobra.Command{
		Use:   "refresh DIR",
		Short: "Merge a source's changes into a project",
		Long: `Read a project's source again, merge its changes into the plan, and regenerate.
Names, edits and comments are kept, and so is where credentials go.`,
		Example: `  mcpgen refresh shop-mcp
  mcpgen refresh shop-mcp --profile standard`,
		Args: oneProject,
		RunE: func(cmd *cobra.Command, args []string) error { return r.run(cmd, args[0]) },
	}
	r.rereading.register(cmd)
	r.reviewing.register(cmd)
	cmd.Flags().BoolVar(&r.dryRun, "dry-run", false, "show the changes and write nothing")
	cmd.Flags().BoolVar(&r.force, "force", false, "replace generated files that were edited by hand")
	return cmd
}

func (r *refreshing) run(cmd *cobra.Command, src string) error {
	settings, err := settingsFor(cmd, src)
	if err != nil {
		return err
	}
	model, err := r.model(cmd, src, settings)
	if err != nil {
		return err
	}
	p, changes, err := r.merge(cmd, src, settings)
	if err != nil {
		return err
	}
	printChanges(cmd, changes)
	if faults := p.Faults(); len(faults) > 0 {
		return plan.ExitInvalid.Errorf("an edit no longer fits the source, so nothing was written: %s. Change or remove that edit, and refresh again", faults[0].Message)
	}
	if err := r.design(cmd, model, p); err != nil {
		return err
	}
	if r.dryRun {
		return nil
	}
	if err := r.ask(cmd, p, cmd.OutOrStdout()); err != nil {
		return err
	}
	if err := r.save(cmd, src, p); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Refreshed %s, with %s.\n%s", src, plan.Count(len(changes), "change"), p.Summary(src))
	return nil
}

// save regenerates a project with its new plan. A plan on its own is replaced.
func (r *refreshing) save(cmd *cobra.Command, src string, p *plan.Plan) error {
	text, err := p.YAML()
	if err != nil {
		return err
	}
	dir, ok := projectDir(src)
	if !ok {
		return plan.ReplaceFile(src, text)
	}
	report, err := scaffold.Project(p, scaffold.Options{Dir: dir, Force: r.force, Regenerate: true, PlanFile: text})
	printNotes(cmd, report.Notes)
	switch {
	case !stale(report):
	case buildsUnasked():
		_, err = buildServer(cmd, dir)
	default:
		printNotes(cmd, []string{staleNote(dir)})
	}
	return err
}
