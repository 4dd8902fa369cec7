package scaffold

import (
	"fmt"
	"path"
	"slices"

	"golang.org/x/mod/module"

	"mcpgen/scaffold/output"
	"mcpgen/templates/toolgen"
)

// Go initialises packages in the order of their import paths. The one that
// keeps standard output clean must come before "os", and the only way to give
// it such a path in a project named later is a module of its own.
const (
	stdoutPackage = "adapter/stdout"
	firstModule   = "0.local/stdout"
	firstDir      = "internal/" + stdoutPackage + "/first"
)

const handOver = "// " + generatedMark + `

package stdout

import first "` + firstModule + `"

// The copy in ./first has held standard output until now, since its import path
// sorts ahead of every package that can print. This one takes over from it.
func init() {
	Release()
	first.Release()
	held = hold()
}
`

// holdStdoutFirst adds the module to files if pkg, or what it imports, could
// print ahead of the protocol. Other projects are spared its replace line.
func (p *project) holdStdoutFirst(pkg *toolgen.Package, files []output.File) ([]output.File, error) {
	if p.module < "os" || pkg.Module == nil || pkg.ImportPath == p.home() || p.replaces(firstModule) {
		return files, nil
	}
	p.goMod.AddNewRequire(firstModule, module.ZeroPseudoVersion(""), false)
	p.goMod.SetRequireSeparateIndirect(p.goMod.Require)
	if err := p.goMod.AddReplace(firstModule, "", "./"+firstDir, ""); err != nil {
		return nil, err
	}
	p.goMod.Cleanup()
	goMod, err := p.goMod.Format()
	if err != nil {
		return nil, err
	}
	first, err := p.firstModuleFiles()
	files = slices.DeleteFunc(files, func(file output.File) bool { return file.Path == "go.mod" })
	return append(slices.Concat(files, first), output.File{Path: "go.mod", Content: goMod, Policy: output.Merged, Untracked: true}), err
}

// firstModuleFiles gives the module, if the project has one.
func (p *project) firstModuleFiles() ([]output.File, error) {
	if p.goMod == nil || !p.replaces(firstModule) {
		return nil, nil
	}
	files, err := runtimeFiles(p.module, []string{stdoutPackage})
	for i := range files {
		files[i].Path = firstDir + "/" + path.Base(files[i].Path)
	}
	return append(files,
		output.File{Path: firstDir + "/go.mod", Content: fmt.Appendf(nil, "module %s\n\ngo 1.21\n", firstModule)},
		output.File{Path: path.Dir(firstDir) + "/first_gen.go", Content: []byte(handOver)},
	), err
}
