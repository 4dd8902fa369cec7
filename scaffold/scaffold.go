// Package scaffold turns a plan into a Go project that stands alone: the
// plan's tools as tables, a copy of the runtime packages that they need, tests
// and documents. It also adds tools made from Go functions to such a project.
package scaffold

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"mcpgen/plan"
	"mcpgen/scaffold/output"
)

// Options say where and how a project is written.
type Options struct {
	// Dir is the project's folder. It defaults to DirName of the plan's name.
	Dir string
	// Force writes into a folder that is not empty, and restores generated
	// files that were edited. What it replaces is kept as a .orig copy.
	Force  bool
	DryRun bool
	// Regenerate says that Dir is the plan's own project. Its plan file is then
	// left as it is, unless PlanFile is set.
	Regenerate bool
	// PlanFile is the text to save as the plan, in place of the plan's own YAML.
	PlanFile []byte
}

// Check refuses a folder that is taken. A caller that knows the folder can ask before it plans.
func (o Options) Check() error { return checkTarget(o.Dir, o.Force || o.Regenerate) }

// Report says which files changed, or would change in a dry run.
type Report = output.Report

// Project writes the project of a finished plan. If it fails, nothing has changed.
func Project(p *plan.Plan, o Options) (Report, error) {
	o.Dir = cmp.Or(o.Dir, DirName(p.Name))
	if err := o.Check(); err != nil {
		return Report{}, err
	}
	service, err := p.Service()
	if err != nil {
		return Report{}, err
	}
	project, err := open(o.Dir, DirName(p.Name))
	if err != nil {
		return Report{}, err
	}
	// On a large plan, its YAML takes as long as all the Go.
	var planFile []output.File
	var planErr error
	var saving sync.WaitGroup
	saving.Go(func() { planFile, planErr = o.planFile(p) })
	files, err := project.render(service, &p.Source)
	saving.Wait()
	if err := cmp.Or(err, planErr); err != nil {
		return Report{}, err
	}
	return project.write(output.Job{
		Files:    slices.Concat(planFile, []output.File{{Path: plan.SchemaFileName, Content: plan.EditorSchema()}}, files),
		Complete: true,
		Force:    o.Force,
		// In a folder that is not our project, files of the same name are not ours to build on.
		Reset:  o.Force && !o.Regenerate && !project.exists,
		DryRun: o.DryRun,
	})
}

// planFile gives the plan's file, or nothing if the project's own is to stay.
func (o Options) planFile(p *plan.Plan) ([]output.File, error) {
	file := output.File{Path: plan.FileName, Content: o.PlanFile, Policy: output.Fresh}
	if o.Regenerate {
		_, exists, err := output.Read(o.Dir, plan.FileName)
		if err != nil || exists && o.PlanFile == nil {
			return nil, err
		}
		// Left out of the lock, it counts as the user's work if --force ever replaces it.
		file.Policy, file.Untracked = output.Merged, true
	}
	var err error
	if file.Content == nil {
		file.Content, err = p.YAML()
	}
	return []output.File{file}, err
}

func checkTarget(dir string, mayExist bool) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return plan.ExitExists.Errorf("%s is a file; choose another place for the project", dir)
	}
	entries, err := os.ReadDir(dir)
	if !mayExist && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == plan.FileName }) {
		return plan.ExitExists.Errorf("%s is already a project; update it with `mcpgen refresh %s`, choose another folder, or pass --force to start it afresh", dir, plan.ShellWord(dir))
	}
	if !mayExist && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != ".git" }) {
		return plan.ExitExists.Errorf("%s already exists; choose another folder, or pass --force to write into it", dir)
	}
	return err
}

// DirName gives the default folder, and module path, of a server's project.
func DirName(name string) string { return strings.TrimSuffix(slug(name), "-mcp") + "-mcp" }

// slug gives a name in a form that is safe in paths, shells and comments.
func slug(name string) string { return cmp.Or(strings.Trim(plan.Slug(name), "-_"), "server") }
