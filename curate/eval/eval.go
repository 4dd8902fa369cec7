// Package eval measures how ready a server is for a model. Reads go to the live
// upstream, and every other call to a mock, so that nothing real changes.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"mcpgen/curate/llm"
	"mcpgen/plan"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// The files of an evaluation, within a project.
const (
	Folder     = "eval"
	ReportFile = "report.md"
	TasksFile  = "tasks.yaml"
)

// Request says what to evaluate.
type Request struct {
	Plan     *plan.Plan
	Settings domain.Settings
	// Dir is the project's folder.
	Dir string
	// Model writes and tries the tasks. Without one, there is no grade.
	Model *llm.Model
	// Tasks is how many to try, or 0 for the saved ones or a default number.
	Tasks    int
	Progress func(string)
}

// Run evaluates a server, and writes the report.
func Run(ctx context.Context, r Request) (*Report, error) {
	if len(r.Plan.Tools) == 0 {
		return nil, errors.New("the plan has no tool to evaluate; bring some in with mcpgen refresh --profile")
	}
	server, err := startSandbox(r.Plan, r.Settings)
	if err != nil {
		return nil, err
	}
	defer server.Close()
	report := &Report{server: r.Plan.Name, findings: lint(r.Plan)}
	if r.Model == nil {
		report.examples = runExamples(ctx, server, r)
	} else {
		report.model = r.Model.Name
		report.trials, err = runTasks(ctx, server, r)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return report, plan.ReplaceFile(filepath.Join(r.Dir, Folder, ReportFile), []byte(report.markdown()))
}

func runTasks(ctx context.Context, server *app.App, r Request) ([]trial, error) {
	tasks, err := tasksFor(ctx, r)
	if err != nil {
		return nil, err
	}
	a, err := newAgent(r.Model, server)
	if err != nil {
		return nil, err
	}
	trials := make([]trial, len(tasks))
	for i, t := range tasks {
		r.Progress(fmt.Sprintf("task %d of %d: %s", i+1, len(tasks), plan.OneLine(t.Prompt, 80)))
		if trials[i], err = a.try(ctx, t); err != nil {
			return nil, err
		}
	}
	return trials, nil
}

func runExamples(ctx context.Context, server *app.App, r Request) []call {
	var calls []call
	for i := range r.Plan.Tools {
		t := &r.Plan.Tools[i]
		if !live(t) || t.Example == "" && len(t.VisibleInput().Required) > 0 || ctx.Err() != nil {
			continue
		}
		r.Progress("running the example of " + t.Name)
		arguments := cmp.Or(server.Tool(t.Name).Example, "{}")
		calls = append(calls, call{t.Name, arguments, server.Call(ctx, domain.Caller{}, t.Name, []byte(arguments)).Err})
	}
	return calls
}
