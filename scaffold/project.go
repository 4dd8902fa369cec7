package scaffold

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"mcpgen/plan"
	"mcpgen/scaffold/output"
	"mcpgen/templates/domain"
	"mcpgen/templates/toolgen"
)

// project is a folder that holds a project, or is about to.
type project struct {
	dir    string
	module string
	// goMod is nil if the folder has none.
	goMod *modfile.File
	lock  *output.Lock
	// exists says that an earlier run wrote the project.
	exists bool
	// manifest lists the tools made from functions.
	manifest *toolgen.Manifest
	notes    []string
}

// open reads what dir holds. The module path is used if dir has no go.mod.
func open(dir, module string) (*project, error) {
	lock, exists, err := output.ReadLock(dir)
	if err != nil {
		return nil, err
	}
	p := &project{dir: dir, module: module, lock: lock, exists: exists}
	if p.manifest, err = toolgen.ReadManifest(filepath.Join(dir, toolsDir)); err != nil {
		return nil, plan.ExitInvalid.Errorf("%w", err)
	}
	text, found, err := output.Read(dir, "go.mod")
	if err != nil || !found {
		return p, err
	}
	if p.goMod, err = modfile.Parse(filepath.Join(dir, "go.mod"), text, nil); err != nil {
		return nil, plan.ExitInvalid.Errorf("%w", err)
	}
	if p.goMod.Module == nil {
		return nil, plan.ExitInvalid.Errorf("%s has no module line; add one", filepath.Join(dir, "go.mod"))
	}
	p.module = p.goMod.Module.Mod.Path
	return p, nil
}

// render gives every file of a service's project but the plan. The source is
// nil for a project that has no plan.
func (p *project) render(service *domain.Service, source *plan.Source) ([]output.File, error) {
	features := featuresOf(service.Needs(), len(p.manifest.Tools) > 0 || slices.Contains(p.lock.Features, funcsFeature))
	for _, tool := range service.Tools {
		if entry, ok := p.manifest.Find(tool.Name); ok {
			return nil, plan.ExitInvalid.Errorf("the plan's tool %s has the name of the one made from %s; rename it in %s", tool.Name, entry.Func, plan.FileName)
		}
	}
	registry, err := p.registryFiles(features)
	if err != nil {
		return nil, err
	}
	tables, err := toolFiles(p.module, service)
	if err != nil {
		return nil, err
	}
	wiring, err := wireFile(p.module, features)
	if err != nil {
		return nil, err
	}
	static, err := staticFiles(newPage(p.module, service, source))
	if err != nil {
		return nil, err
	}
	runtime, err := runtimeFiles(p.module, features.packages())
	if err != nil {
		return nil, err
	}
	modules, err := p.moduleFiles(features)
	if err != nil {
		return nil, err
	}
	first, err := p.firstModuleFiles()
	return slices.Concat(static, []output.File{wiring}, tables, registry, runtime, first, modules), err
}

// registryFiles give the list of function tools where it is missing. After
// that, `go generate` keeps it up to date.
func (p *project) registryFiles(f features) (files []output.File, err error) {
	texts := map[string][]byte{}
	if slices.Contains(f, funcsFeature) {
		texts, err = p.manifest.Files(p.home())
	} else {
		texts[toolgen.RegistryName], err = fill(toolgen.RegistryName, page{Mark: toolgen.Mark, Module: p.module})
		texts[toolgen.RegistryName] = toolgen.Stamp(texts[toolgen.RegistryName])
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		files = append(files, output.File{Path: toolsDir + "/" + name, Content: texts[name], Policy: output.Once, Untracked: true})
	}
	return files, err
}

// home is the import path of the project's tools package.
func (p *project) home() string { return p.module + "/" + toolsDir }

func (p *project) write(job output.Job) (Report, error) {
	job.Dir, job.Lock = p.dir, p.lock
	if job.Reset {
		p.keepIgnored(job.Files)
	}
	report, err := output.Write(job)
	report.Notes = append(report.Notes, p.notes...)
	if _, vendored, _ := output.Read(p.dir, "vendor/modules.txt"); vendored && slices.Contains(report.Updated, "go.mod") {
		report.Notes = append(report.Notes, "go.mod has changed, so run `go mod vendor` before you build")
	}
	return report, err
}

// keepIgnored adds our lines to a folder's own ignore files. To replace those
// would let its secrets into the next commit or image.
func (p *project) keepIgnored(files []output.File) {
	for i, file := range files {
		if file.Path != ".gitignore" && file.Path != ".dockerignore" {
			continue
		}
		theirs, exists, _ := output.Read(p.dir, file.Path) // the writer reports a file that cannot be read
		if !exists || p.lock.Untouched(file.Path, theirs) {
			continue
		}
		text, known := []byte(strings.TrimRight(string(theirs), "\r\n")+"\n"), strings.Fields(string(theirs))
		for line := range strings.Lines(string(file.Content)) {
			if !slices.Contains(known, strings.TrimSpace(line)) {
				text = append(text, line...)
			}
		}
		files[i] = output.File{Path: file.Path, Content: text, Policy: output.Merged, Untracked: true}
	}
}
