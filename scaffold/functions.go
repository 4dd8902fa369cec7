package scaffold

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"mcpgen/inspect"
	"mcpgen/plan"
	"mcpgen/scaffold/output"
	"mcpgen/templates/toolgen"
)

// ToolOptions say which project gets a tool, and how.
type ToolOptions struct {
	Dir string
	// Force replaces a tool of the same name, and the files that NewTool wrote for it.
	Force, DryRun bool
}

// Added says which tools a project gained, and which files changed for them.
type Added struct {
	Report
	Tools   []inspect.Tool
	Skipped []inspect.Skipped
}

// Generate wraps the functions that a request names, and registers them as tools.
func Generate(ctx context.Context, r inspect.Request, o ToolOptions) (Added, error) {
	p, err := openExisting(o.Dir)
	if err != nil {
		return Added{}, err
	}
	r.Project, r.Home = p.dir, p.home()
	found, err := inspect.Find(ctx, r)
	if err != nil {
		return Added{}, err
	}
	return p.add(ctx, found, nil, o)
}

func openExisting(dir string) (*project, error) {
	p, err := open(cmp.Or(dir, "."), "")
	if err == nil && (!p.exists || p.goMod == nil) {
		err = fmt.Errorf("%s is not a project (it needs go.mod and %s); pass --project-dir, or make one with `mcp-scaffold new-project`", p.dir, output.LockName)
	}
	return p, err
}

// add registers functions as tools, along with any handwritten files that declare them.
func (p *project) add(ctx context.Context, found *inspect.Found, files []output.File, o ToolOptions) (Added, error) {
	added, texts, err := p.register(found, o.Force)
	if err != nil {
		return added, err
	}
	shared, err := p.manifest.Files(p.home())
	if err != nil {
		return added, err
	}
	maps.Copy(texts, shared)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		file := output.File{Path: toolsDir + "/" + name, Content: texts[name], Policy: output.Fresh, Untracked: true}
		old, _, _ := output.Read(p.dir, file.Path) // the writer reports a file that cannot be read
		if !toolgen.Edited(old) {
			file.Policy = output.Merged
		}
		files = append(files, file)
	}
	support, err := p.supportFiles()
	if err != nil {
		return added, err
	}
	root, err := p.supplyReceivers(found.Package, added.Tools)
	if err != nil {
		return added, err
	}
	files = slices.Concat(files, []output.File{p.manifestFile()}, support, root)
	if files, err = p.holdStdoutFirst(found.Package, files); err != nil {
		return added, err
	}
	if files, err = p.require(ctx, found.Package, files); err != nil {
		return added, err
	}
	added.Report, err = p.write(output.Job{Files: files, Force: o.Force, DryRun: o.DryRun})
	return added, err
}

// register puts the tools in the manifest, and gives their generated files by name.
func (p *project) register(found *inspect.Found, force bool) (Added, map[string][]byte, error) {
	added, texts := Added{Skipped: found.Skipped}, map[string][]byte{}
	planned, _, err := output.Read(p.dir, serviceFile)
	if err != nil {
		return added, nil, err
	}
	var clash error
	for _, tool := range found.Tools {
		// Even --force does not let two functions of one run share a name.
		again := slices.ContainsFunc(added.Tools, func(t inspect.Tool) bool { return t.Entry.Name == tool.Entry.Name })
		if err := p.checkName(tool.Entry.Name, planned, force && !again); err != nil {
			clash = err
			added.Skipped = append(added.Skipped, inspect.Skipped{Func: tool.Entry.Func, Reason: err.Error()})
			continue
		}
		tool.Entry.Receiver = p.manifest.ReceiverFor(tool.Entry)
		p.manifest.Put(tool.Entry)
		own, err := tool.Files()
		if err != nil {
			return added, nil, plan.ExitUnsupported.Errorf("%w", err)
		}
		maps.Copy(texts, own)
		added.Tools = append(added.Tools, tool)
	}
	if !found.Several {
		added.Skipped = nil
	}
	switch {
	case len(added.Tools) == 0 && clash != nil:
		return added, nil, clash
	case len(added.Tools) == 0:
		return added, nil, plan.ExitUnsupported.Errorf("no function of %s can be a tool", found.Package.ImportPath)
	}
	if err := p.manifest.Check(); err != nil {
		return added, nil, plan.ExitExists.Errorf("%w", err)
	}
	return added, texts, nil
}

// checkName refuses a name that is taken. Planned is the source of the plan's tools.
func (p *project) checkName(name string, planned []byte, replace bool) error {
	if entry, taken := p.manifest.Find(name); taken && !replace {
		return plan.ExitExists.Errorf("the tool %s exists already, made from %s; choose another name, or pass --force to replace it", name, entry.Func)
	}
	quoted := `"` + name + `"`
	if plan.Reserved(name) || bytes.Contains(planned, []byte(quoted)) && regexp.MustCompile(`\n\t[\t{]Name: +`+quoted).Match(planned) {
		return plan.ExitExists.Errorf("the server already has a tool called %s; choose another name", name)
	}
	return nil
}

// supportFiles gives what a project lacks before its first tool that is a function.
func (p *project) supportFiles() ([]output.File, error) {
	if slices.Contains(p.lock.Features, funcsFeature) {
		return nil, nil
	}
	f := features(append(p.lock.Features, funcsFeature))
	runtime, err := runtimeFiles(p.module, f.packages())
	if err != nil {
		return nil, err
	}
	modules, err := p.moduleFiles(f)
	return append(runtime, modules...), err
}
