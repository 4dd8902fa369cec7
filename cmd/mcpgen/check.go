package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
	"mcpgen/crawl"
	"mcpgen/plan"
	"mcpgen/source"
	"mcpgen/templates/domain"
)

// rereading is what check and refresh share: a plan, and its source read again.
type rereading struct {
	planning
	source string
}

func (r *rereading) register(cmd *cobra.Command) {
	r.planning.register(cmd)
	cmd.Flags().StringVar(&r.source, "source", "", "read this `file` or URL, such as an exported spec, in place of the plan's source")
}

// merge loads a plan, and merges what its source says now into it, in memory.
func (r *rereading) merge(cmd *cobra.Command, dir string, settings domain.Settings) (*plan.Plan, []plan.Change, error) {
	p, err := loadPlan(cmd, dir)
	if err != nil {
		return nil, nil, err
	}
	request := r.request(cmd, r.source, settings)
	request.Options, request.NoCache = r.options.Or(p.Options), !r.cacheOnly
	if r.source == "" {
		request.Source = p.SourceAddress()
	}
	if _, isPlan := source.PlanPath(request.Source); isPlan || request.Source == "" {
		return nil, nil, plan.ExitUsage.Errorf("there is no source to read again; give a spec, a HAR file or a URL with --source")
	}
	// Choosing again could take a site for docs, and find every tool gone.
	if request.Options.Mode = plan.Auto; strings.Contains(request.Source, "://") && r.source == "" {
		request.Options.Mode = p.Source.Kind
	}
	var verify func(*plan.Plan) error
	if request.Options.Verify = r.options.Verify || p.Options.Verify && r.source == "" && !r.cacheOnly; request.Options.Verify {
		verify = func(fresh *plan.Plan) error { return source.Verify(cmd.Context(), fresh, request) }
	}
	draft, err := cli.Interruptibly(cmd.Context(), func() (*plan.Plan, error) { return source.Draft(cmd.Context(), request) })
	if err != nil {
		if r.source == "" && !strings.Contains(request.Source, "://") {
			err = fmt.Errorf("%w; if it has moved, correct source.location in the plan, or name it with --source", err)
		}
		return nil, nil, err
	}
	if (draft.Source.Kind == plan.UI) != (p.Source.Kind == plan.UI) {
		return nil, nil, plan.ExitUsage.Errorf("the plan is of kind %s and %s is of kind %s, so they cannot be compared; generate a new project from it", p.Source.Kind, draft.Source.Location, draft.Source.Kind)
	}
	// A visitor sees so little of a site that most of its tools would seem gone.
	if signsIn(p) && !signsIn(draft) && settings.Password == "" {
		return nil, nil, fmt.Errorf("the plan was made signed in, and this run was not; set MCPGEN_USERNAME and MCPGEN_PASSWORD, or run: mcpgen login %s", dir)
	}
	options := r.options
	options.LoginURL = crawl.Clean(options.LoginURL)
	changes, err := cli.Interruptibly(cmd.Context(), func() ([]plan.Change, error) { return p.Refresh(draft, options, verify) })
	if err != nil {
		return nil, nil, err
	}
	printNotes(cmd, p.Notes)
	return p, changes, nil
}

func signsIn(p *plan.Plan) bool { return p.Site != nil && p.Site.LoginURL != "" }

func printChanges(cmd *cobra.Command, changes []plan.Change) {
	for _, change := range changes {
		fmt.Fprintln(cmd.OutOrStdout(), change)
	}
}

func newCheck() *cobra.Command {
	var r rereading
	cmd := &cobra.Command{
		Use:   "check DIR",
		Short: "Compare a project's plan with its source",
		Long: `Read a project's source again, and name each operation that is new, gone,
changed or riskier. Your own edits to the plan are not drift. Nothing is written.

The exit code is 5 if the source has drifted.`,
		Example: `  mcpgen check shop-mcp
  mcpgen check . --source openapi.json`,
		Args: oneProject,
		RunE: func(cmd *cobra.Command, args []string) error { return r.check(cmd, args[0]) },
	}
	r.register(cmd)
	// A check never calls a model.
	for _, name := range []string{"model", "curate", "max-tools"} {
		cobra.CheckErr(cmd.Flags().MarkHidden(name))
	}
	return cmd
}

func (r *rereading) check(cmd *cobra.Command, dir string) error {
	settings, err := settingsFor(cmd, dir)
	if err != nil {
		return err
	}
	p, changes, err := r.merge(cmd, dir, settings)
	if err != nil {
		return err
	}
	printChanges(cmd, changes)
	for _, line := range p.Overrides() {
		fmt.Fprintln(cmd.OutOrStdout(), line)
	}
	if len(changes) > 0 && !slices.ContainsFunc(changes, func(c plan.Change) bool { return c.Kind != plan.Held }) {
		return plan.ExitInvalid.Errorf("the source and the plan differ on where credentials go, which a refresh leaves to you; choose as each held line says")
	}
	if len(changes) > 0 {
		return plan.ExitInvalid.Errorf("the source has drifted from the plan (%s); merge it in with: mcpgen refresh %s", plan.Count(len(changes), "change"), dir)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "No drift: %s matches its source.\n", p.Name)
	return nil
}
