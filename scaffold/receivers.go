package scaffold

import (
	"bytes"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"mcpgen/inspect"
	"mcpgen/scaffold/output"
	"mcpgen/templates/toolgen"
)

// supplyReceivers gives main.go a value for a method's type, if main.go is still
// as we wrote it and it is plain what that value is. Otherwise it tells the user.
func (p *project) supplyReceivers(pkg *toolgen.Package, tools []inspect.Tool) ([]output.File, error) {
	entry := tools[0].Entry // the tools of one run share their type
	text, _, err := output.Read(p.dir, "main.go")
	if err != nil || entry.Receiver == "" || regexp.MustCompile(`\b`+entry.Receiver+`:`).Match(text) {
		return nil, err
	}
	scope, err := pkg.Scope()
	if err != nil {
		return nil, err
	}
	name, imported := pkg.Name, bytes.Contains(text, []byte(`"`+pkg.ImportPath+`"`))
	if !imported && regexp.MustCompile(`\b`+name+`(\.\w|,| :=|\()`).Match(text) {
		name += "pkg"
	}
	value := receiverValue(scope, entry.Owner(), name)
	const opening = "tools.Receivers{"
	if value == "" || !p.lock.Untouched("main.go", text) {
		p.notes = append(p.notes, fmt.Sprintf("supply the receiver: in main.go, set %s to your %s.%s in %s...}", entry.Receiver, pkg.Name, entry.Owner(), opening))
		return nil, nil
	}
	field := fmt.Sprintf("%s: %s,", entry.Receiver, value)
	text = bytes.Replace(text, []byte(opening+"}"), []byte(opening+"\n}"), 1)
	text = bytes.Replace(text, []byte(opening), []byte(opening+"\n"+field), 1)

	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "main.go", text, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix("/"+pkg.ImportPath, "/"+name) {
		name = ""
	}
	if !imported {
		astutil.AddNamedImport(positions, file, name, pkg.ImportPath)
	}
	var out bytes.Buffer
	err = format.Node(&out, positions, file)
	p.notes = append(p.notes, fmt.Sprintf("main.go now supplies the receiver as `%s`; change it there if it needs setting up", value))
	return []output.File{{Path: "main.go", Content: out.Bytes(), Policy: output.Merged}}, err
}

// receiverValue gives an expression for a usable value of a type: a constructor
// that takes nothing or, if the type has no constructor, its zero value.
func receiverValue(scope *types.Scope, owner, pkg string) string {
	t := scope.Lookup(owner).Type()
	zeroWorks := !types.IsInterface(t)
	for _, name := range scope.Names() {
		function, ok := scope.Lookup(name).(*types.Func)
		if !ok || !function.Exported() || function.Signature().Results().Len() == 0 {
			continue
		}
		signature := function.Signature()
		result := signature.Results().At(0).Type()
		isValue := types.Identical(result, t)
		if !isValue && !types.Identical(result, types.NewPointer(t)) {
			continue
		}
		zeroWorks = false
		takesNothing := signature.Params().Len() == 0 || signature.Params().Len() == 1 && signature.Variadic()
		if (name == "New" || name == "New"+owner) && takesNothing && signature.Results().Len() == 1 {
			if isValue && !types.IsInterface(t) {
				return fmt.Sprintf("new(%s.%s())", pkg, name)
			}
			return fmt.Sprintf("%s.%s()", pkg, name)
		}
	}
	if zeroWorks {
		return fmt.Sprintf("new(%s.%s)", pkg, owner)
	}
	return ""
}
