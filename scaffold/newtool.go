package scaffold

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"strings"

	"mcpgen/inspect"
	"mcpgen/plan"
	"mcpgen/scaffold/output"
	"mcpgen/templates/domain"
	"mcpgen/templates/toolgen"
)

// NewTool writes a typed function and its test, and registers it as a tool. An
// empty risk is taken from the name.
func NewTool(ctx context.Context, name string, risk domain.Risk, o ToolOptions) (Added, error) {
	entry := toolgen.Entry{Name: plan.ToolName(name)}
	if entry.Name == "" {
		return Added{}, plan.ExitUsage.Errorf("%q gives no tool name; use Latin letters, as in list_orders", name)
	}
	p, err := openExisting(o.Dir)
	if err != nil {
		return Added{}, err
	}
	// The suffix keeps a name that ends in _test or _linux from meaning something to the go command.
	stem := toolsDir + "/" + entry.Name + "_tool"
	entry.Func = toolgen.Exported(entry.Name)
	for taken := p.declared(stem); taken[entry.Func] || taken[entry.Func+"Input"] || taken[entry.Func+"Output"] || taken["Test"+entry.Func]; {
		entry.Func += "Func"
	}
	var files []output.File
	for _, ending := range []string{".go", "_test.go"} {
		text, err := fill("tool"+ending, entry)
		if err != nil {
			return Added{}, err
		}
		files = append(files, output.File{Path: stem + ending, Content: text, Policy: output.Fresh, Untracked: true})
	}

	pkg, err := toolgen.LoadText(ctx, filepath.Join(p.dir, toolsDir), p.home(), path.Base(files[0].Path), files[0].Content)
	if err != nil {
		return Added{}, err
	}
	found, err := inspect.Request{Home: p.home(), Name: entry.Name, Risk: risk}.In(pkg, entry.Func)
	if err != nil {
		return Added{}, err
	}
	return p.add(ctx, found, files, o)
}

// declared gives the names that the tools package has outside one tool's own files.
func (p *project) declared(stem string) map[string]bool {
	names := map[string]bool{"TestMain": true} // the go command gives it a meaning
	files, _ := p.goFiles()                    // a folder that cannot be read fails later, with its name
	for name, source := range files {
		if path.Dir(name) != toolsDir || strings.HasPrefix(name, stem+".") || name == stem+"_test.go" {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), name, source.text, parser.SkipObjectResolution) // as much as parses
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				names[node.Name.Name] = names[node.Name.Name] || node.Recv == nil
			case *ast.TypeSpec:
				names[node.Name.Name] = true
			case *ast.ValueSpec:
				for _, name := range node.Names {
					names[name.Name] = true
				}
			}
			return false
		})
	}
	return names
}
