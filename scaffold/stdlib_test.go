package scaffold

import (
	"fmt"
	"go/types"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"mcpgen/inspect"
	"mcpgen/templates/app"
	"mcpgen/templates/toolgen"
)

// The standard library is the largest body of real signatures at hand.
func TestStandardLibraryIsReadAndItsWrappersCompile(t *testing.T) {
	t.Parallel()
	report, err := NewProject(NewProjectOptions{Name: "shop", Parent: t.TempDir()})
	must(t, err)
	p, err := openExisting(report.Dir)
	must(t, err)
	program, err := toolgen.Load(t.Context(), p.dir, "std")
	must(t, err)

	request := inspect.Request{Home: p.home(), Unions: true}
	type candidate struct {
		pkg  *toolgen.Package
		name string
	}
	var accepted []candidate
	refused := 0
	for _, pkg := range program.Roots {
		scope, err := pkg.Scope()
		if err != nil || !toolgen.Importable(pkg.ImportPath, p.home()) {
			continue
		}
		stars := []string{"*"}
		for _, name := range scope.Names() {
			if owner, ok := scope.Lookup(name).(*types.TypeName); ok && owner.Exported() {
				stars = append(stars, name+".*")
			}
		}
		for _, star := range stars {
			found, err := request.In(pkg, star)
			if err != nil {
				continue // it has no functions
			}
			refused += len(found.Skipped)
			for _, tool := range found.Tools {
				if fault := schemaFault([]byte(tool.Tool.Input)) + schemaFault([]byte(app.OutputSchema(&tool.Tool))); fault != "" {
					t.Errorf("a schema of %s %s", tool.Signature, fault)
				}
				accepted = append(accepted, candidate{pkg, tool.Entry.Func})
			}
		}
	}
	t.Logf("%d functions and methods fit, and %d do not", len(accepted), refused)

	const sample = 200
	for i, pick := range rand.New(rand.NewPCG(6, 6)).Perm(len(accepted))[:sample] {
		request.Name = fmt.Sprint("sample", i)
		found, err := request.In(accepted[pick].pkg, accepted[pick].name)
		must(t, err)
		_, files, err := p.register(found, false)
		must(t, err)
		for name, text := range files {
			save(t, p.dir, filepath.Join(toolsDir, name), string(text))
		}
	}
	save(t, p.dir, filepath.Join(toolsDir, toolgen.ManifestName), string(p.manifest.Text()))
	_, err = toolgen.Update(t.Context(), filepath.Join(p.dir, toolsDir))
	must(t, err)
	goCommand(t, p.dir, "build", "./"+toolsDir)
}
