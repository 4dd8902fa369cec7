package scaffold

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"mcpgen/plan"
	"mcpgen/scaffold/output"
	"mcpgen/templates"
	"mcpgen/templates/domain"
	"mcpgen/templates/toolgen"
)

// NewProjectOptions describe a project that starts with no plan.
type NewProjectOptions struct {
	// Name is the server's name, and its folder within Parent.
	Name, Parent string
	// Module is the Go module's path. It defaults to a form of Name.
	Module        string
	Force, DryRun bool
}

// NewProject writes a project whose tools are Go functions, with three as examples.
func NewProject(o NewProjectOptions) (Report, error) {
	o.Name = strings.TrimSpace(o.Name)
	if !filepath.IsLocal(o.Name) || o.Name == "." || strings.ContainsAny(o.Name, `/\`) {
		return Report{}, plan.ExitUsage.Errorf("%q is not a plain name; give the parent folder with --output-dir", o.Name)
	}
	if o.Module != "" && (module.CheckImportPath(o.Module) != nil || isReserved(o.Module)) {
		return Report{}, plan.ExitUsage.Errorf("%q cannot be a module's path; use one such as example.com/you/%s", o.Module, slug(o.Name))
	}
	dir := filepath.Join(o.Parent, o.Name)
	if err := checkTarget(dir, o.Force); err != nil {
		return Report{}, err
	}
	p, err := open(dir, cmp.Or(o.Module, DefaultModule(o.Name)))
	if err != nil {
		return Report{}, err
	}
	if o.Module != "" && o.Module != p.module {
		return Report{}, plan.ExitExists.Errorf("%s is already the module %s; leave out --module, or choose another folder", dir, p.module)
	}
	example, err := p.exampleFiles()
	if err != nil {
		return Report{}, err
	}
	files, err := p.render(&domain.Service{Name: slug(o.Name)}, nil)
	if err != nil {
		return Report{}, err
	}
	return p.write(output.Job{Files: append(files, example...), Complete: true, Reset: o.Force, Force: o.Force, DryRun: o.DryRun})
}

// DefaultModule gives the module path for a project's name.
func DefaultModule(name string) string {
	if module.CheckImportPath(slug(name)) != nil || isReserved(slug(name)) {
		return DirName(name)
	}
	return slug(name)
}

// reserved are the first path elements that the go command or the standard library owns.
var reserved = strings.Fields(`all cmd go internal main std tool toolchain vendor work
	archive bufio builtin bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt
	hash html image index io iter log maps math mime net os path plugin reflect regexp runtime simd slices sort strconv
	strings structs sync syscall testing text time unicode unique unsafe uuid weak`)

func isReserved(modulePath string) bool {
	first, _, _ := strings.Cut(modulePath, "/")
	return slices.Contains(reserved, first)
}

// exampleFiles copies the example's packages, and adds its tools to the manifest.
func (p *project) exampleFiles() ([]output.File, error) {
	var files []output.File
	for _, dir := range []string{"domain/catalog", "adapter/memory", "tools"} {
		names, _ := fs.Glob(templates.Files, dir+"/*.go") // the pattern is well formed
		for _, name := range names {
			if base := path.Base(name); base == "doc.go" || strings.HasPrefix(base, "functions_gen") {
				continue
			}
			source, err := readSource(name)
			if err != nil {
				return nil, err
			}
			text, err := source.movedTo(p.module)
			if err != nil {
				return nil, err
			}
			files = append(files, output.File{Path: "internal/" + name, Content: text, Policy: output.Once, Untracked: true})
		}
	}
	text, err := templates.Files.ReadFile("tools/" + toolgen.ManifestName)
	if err != nil {
		return nil, err
	}
	example, err := toolgen.ParseManifest(text, toolgen.ManifestName)
	if err != nil {
		return nil, err
	}
	for _, entry := range example.Tools {
		p.manifest.Put(entry)
	}
	return append(files, p.manifestFile()), nil
}

func (p *project) manifestFile() output.File {
	return output.File{Path: toolsDir + "/" + toolgen.ManifestName, Content: p.manifest.Text(), Policy: output.Merged, Untracked: true}
}
