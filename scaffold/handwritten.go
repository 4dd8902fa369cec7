package scaffold

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"mcpgen/scaffold/output"
	"mcpgen/templates/toolgen"
)

// Handwritten lists the Go files of a project that its plan does not account
// for: a changed main.go, edited generated files, handwritten tools and those
// made from functions. Serving the plan alone would leave them out.
func Handwritten(dir string) ([]string, error) {
	p, err := open(dir, "")
	if err != nil || p.goMod == nil {
		return nil, err
	}
	if _, isProject, err := output.Read(dir, "wire_gen.go"); err != nil || !isProject {
		return nil, err
	}
	files, err := p.ownFiles()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		return strings.HasSuffix(name, "_test.go") || name == toolsDir+"/"+toolgen.RegistryName
	}), err
}

// ownFiles gives the Go files that are not as an earlier run left them.
func (p *project) ownFiles() (map[string]sourceFile, error) {
	files, err := p.goFiles()
	maps.DeleteFunc(files, func(name string, file sourceFile) bool { return p.lock.Untouched(name, file.text) })
	return files, err
}

// goFiles gives the module's Go files, by path. One that does not parse has no imports.
func (p *project) goFiles() (map[string]sourceFile, error) {
	files := map[string]sourceFile{}
	folder := os.DirFS(p.dir)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		ignored := strings.ContainsAny(entry.Name()[:1], "._")
		if entry.IsDir() {
			if _, err := fs.Stat(folder, name+"/go.mod"); err == nil || ignored || entry.Name() == "testdata" || entry.Name() == "vendor" {
				return fs.SkipDir
			}
			return nil
		}
		if ignored || path.Ext(name) != ".go" {
			return nil
		}
		text, _, err := output.Read(p.dir, name)
		files[name], _ = parseSource(name, text)
		return err
	})
	return files, err
}
