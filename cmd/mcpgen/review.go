package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"charm.land/huh/v2"
	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
	"mcpgen/plan"
)

// reviewing holds the flags that put a plan before a person.
type reviewing struct{ review, yes bool }

func (r *reviewing) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&r.review, "review", false, "show the tools first, and on a terminal let you tick some off")
	cmd.Flags().BoolVar(&r.yes, "yes", false, "accept the review without asking")
}

// ask shows the table, and drops the tools that the person ticks off.
func (r *reviewing) ask(cmd *cobra.Command, p *plan.Plan, table io.Writer) error {
	if !r.review {
		return nil
	}
	if err := p.Table(table); err != nil || r.yes || !cli.Interactive() || len(p.Tools) == 0 {
		return err
	}
	var names, kept []string
	var options []huh.Option[string]
	for i := range p.Tools {
		t := &p.Tools[i]
		names = append(names, t.Name)
		options = append(options, huh.NewOption(fmt.Sprintf("%s (%s)", t.Name, t.Risk), t.Name).Selected(true))
	}
	const rows = 20
	list := huh.NewMultiSelect[string]().Title("Untick the tools to leave out").Options(options...).Height(min(len(options)+2, rows)).Value(&kept)
	if err := prompt(cmd, list); err != nil {
		return err
	}
	p.Drop("ticked off in review", slices.DeleteFunc(names, func(name string) bool { return slices.Contains(kept, name) })...)
	return nil
}

// prompt asks on standard error, which leaves standard output to results.
func prompt(cmd *cobra.Command, field huh.Field) error {
	err := huh.NewForm(huh.NewGroup(field)).WithOutput(cmd.ErrOrStderr()).RunWithContext(cmd.Context())
	if errors.Is(err, huh.ErrUserAborted) {
		return errors.New("cancelled; nothing was written")
	}
	return err
}
