package main

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"mcpgen/curate/eval"
	"mcpgen/plan"
)

// evaluating holds the flags of a readiness evaluation.
type evaluating struct {
	tasks    int
	minScore float64
}

func (e *evaluating) register(cmd *cobra.Command) {
	cmd.Flags().IntVar(&e.tasks, "eval-tasks", 0, "evaluate with `N` tasks (default: the saved ones, or 10)")
	cmd.Flags().Float64Var(&e.minScore, "min-score", 0, "exit with 5 if the evaluation's `score`, from 0 to 1, is below this")
}

// check finds mistakes in the flags before any work is done.
func (e *evaluating) check(withModel bool) error {
	switch {
	case e.tasks < 0:
		return plan.ExitUsage.Errorf("--eval-tasks cannot be %d; use a number above 0", e.tasks)
	case !(e.minScore >= 0 && e.minScore <= 1):
		return plan.ExitUsage.Errorf("--min-score cannot be %v; a score is from 0 to 1, as in 0.75", e.minScore)
	case !withModel && e.minScore > 0:
		return plan.ExitUsage.Errorf("--min-score needs a score, which needs a model; add --model")
	}
	return nil
}

func newEval() *cobra.Command {
	var e evaluating
	var choice string
	cmd := &cobra.Command{
		Use:   "eval DIR",
		Short: "Report how ready a server is for a model",
		Long: `Report how ready a server is for a model, in eval/report.md.

With --model, the model writes tasks and tries them. Reads go to the live
upstream, and the model sees their results; writes go to mocks. Without a model,
each read tool's example is run and the descriptions are linted.`,
		Example: `  mcpgen eval shop-mcp
  mcpgen eval shop-mcp --model claude-sonnet-5-5 --min-score 0.75`,
		Args: oneProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := e.check(choice != ""); err != nil {
				return err
			}
			return e.run(cmd, args[0], choice, cmd.OutOrStdout())
		},
	}
	e.register(cmd)
	cmd.Flags().StringVarP(&choice, "model", "m", "", "the model that writes and tries the tasks: "+modelHelp)
	return cmd
}

func (e *evaluating) run(cmd *cobra.Command, src, choice string, out io.Writer) (err error) {
	request := eval.Request{Tasks: e.tasks, Progress: func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), line) }}
	request.Dir, _ = projectDir(src)
	if request.Plan, err = loadPlan(cmd, src); err != nil {
		return err
	}
	if request.Settings, err = settingsFor(cmd, src); err != nil {
		return err
	}
	if choice != "" {
		if request.Model, err = openModel(cmd, choice, request.Settings); err != nil {
			return err
		}
	}
	report, err := eval.Run(cmd.Context(), request)
	if err != nil {
		return err
	}
	path := filepath.Join(request.Dir, eval.Folder, eval.ReportFile)
	fmt.Fprintf(out, "%s\nThe report is %s\n", report.Summary(), path)
	if report.Score() < e.minScore {
		return plan.ExitInvalid.Errorf("the score %.2f is below --min-score %v; %s lists fixes", report.Score(), e.minScore, path)
	}
	return nil
}
