// Package inspect finds the Go functions that a user names, and says what tools
// they become. Names and risks follow the rules of plan; toolgen reads the types.
package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/types"
	"os"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
	"mcpgen/templates/toolgen"
)

// Request names functions, and says how to offer them.
type Request struct {
	// Target is pkg.Func, pkg:Func, pkg.Type.Method, pkg.* or pkg.Type.*.
	Target string
	// BasePath is where relative packages start, and where others are looked for.
	BasePath string
	// Project is the folder of the project that gets the tools, and Home the
	// import path of its tools package. Without them, nothing is imported.
	Project, Home string

	// Name and Risk replace what the function's name gives.
	Name   string
	Risk   domain.Risk
	Unions bool
}

// Found is what a request came to.
type Found struct {
	Package *toolgen.Package
	Tools   []Tool
	// Several says that the target was a star. Skipped are then the functions that do not fit.
	Several bool
	Skipped []Skipped
}

// Tool is a function that fits.
type Tool struct {
	*toolgen.Function
	// Guessed says that its risk is write only because its name does not say.
	Guessed bool
}

// Skipped is a function that does not fit, and why.
type Skipped struct {
	Func   string `json:"function"`
	Reason string `json:"reason"`
}

// Find reads the functions of a request. It runs none of them.
func Find(ctx context.Context, r Request) (*Found, error) {
	r.BasePath = cmp.Or(r.BasePath, ".")
	if info, err := os.Stat(r.BasePath); err != nil || !info.IsDir() {
		return nil, plan.ExitUsage.Errorf("--base-path %s is not a folder", r.BasePath)
	}
	pkg, name, err := r.locate(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.checkImport(pkg); err != nil {
		return nil, err
	}
	return r.In(pkg, name)
}

func (r Request) checkImport(pkg *toolgen.Package) error {
	switch {
	case pkg.Name == "main":
		return plan.ExitUnsupported.Errorf("%s is a main package, which Go cannot import; move the function to a package of its own", pkg.Dir)
	case r.Home != "" && !toolgen.Importable(pkg.ImportPath, r.Home):
		return plan.ExitUnsupported.Errorf("%s is internal, so this project cannot import it; move it out of internal, or call it from an exported package", pkg.ImportPath)
	case pkg.ImportPath != r.Home && pkg.Problem() != nil:
		if _, err := os.Stat(pkg.Dir + "/" + toolgen.ManifestName); err != nil { // a tools package may only be stale
			return fmt.Errorf("%s does not build: %w", pkg.ImportPath, pkg.Problem())
		}
	}
	return nil
}

// In reads the functions that a name, with or without a star, has in a loaded package.
func (r Request) In(pkg *toolgen.Package, name string) (*Found, error) {
	found := &Found{Package: pkg, Several: strings.HasSuffix(name, "*")}
	if !found.Several {
		tool, err := r.describe(pkg, name)
		found.Tools = []Tool{tool}
		return found, err
	}
	if r.Name != "" {
		return nil, plan.ExitUsage.Errorf("--name is for one function; leave it out, or name the function")
	}
	scope, err := pkg.Scope()
	if err != nil {
		return nil, err
	}
	for _, name := range exported(scope, strings.TrimSuffix(name, "*")) {
		if tool, err := r.describe(pkg, name); err != nil {
			found.Skipped = append(found.Skipped, Skipped{name, err.Error()})
		} else {
			found.Tools = append(found.Tools, tool)
		}
	}
	if len(found.Tools)+len(found.Skipped) == 0 {
		return nil, plan.ExitUnsupported.Errorf("no exported function matches %s.%s", pkg.ImportPath, name)
	}
	return found, nil
}

// exported lists a package's functions or, given "Type.", that type's methods.
func exported(scope *types.Scope, prefix string) []string {
	var objects []types.Object
	if prefix == "" {
		for _, name := range scope.Names() {
			objects = append(objects, scope.Lookup(name))
		}
	} else if owner, ok := scope.Lookup(strings.TrimSuffix(prefix, ".")).(*types.TypeName); ok {
		receiver := owner.Type()
		if !types.IsInterface(receiver) {
			receiver = types.NewPointer(receiver)
		}
		for method := range types.NewMethodSet(receiver).Methods() {
			objects = append(objects, method.Obj())
		}
	}
	var names []string
	for _, object := range objects {
		if _, isFunc := object.(*types.Func); isFunc && object.Exported() {
			names = append(names, prefix+object.Name())
		}
	}
	return names
}

func (r Request) describe(pkg *toolgen.Package, name string) (Tool, error) {
	own := name[strings.LastIndex(name, ".")+1:]
	entry := toolgen.Entry{Name: plan.ToolName(cmp.Or(r.Name, own)), Package: pkg.ImportPath, Func: name, Risk: r.Risk, Unions: r.Unions}
	if pkg.ImportPath == r.Home {
		entry.Package = "."
	}
	var tool Tool
	if entry.Risk == "" {
		risk, known := plan.RiskOfName(plan.ToolName(own))
		if entry.Risk, tool.Guessed = risk, !known; !known {
			entry.Risk = domain.Write
		}
	}
	var err error
	// With no project, the wrapper is taken to sit beside the package.
	tool.Function, err = pkg.Describe(entry, cmp.Or(r.Home, pkg.ImportPath+"/tools"))
	if _, unsupported := errors.AsType[*toolgen.UnsupportedError](err); unsupported {
		return tool, plan.ExitUnsupported.Errorf("%w", err)
	}
	if err == nil && entry.Name == "" {
		return tool, plan.ExitUsage.Errorf("%q gives no tool name; pass --name with Latin letters", cmp.Or(r.Name, own))
	}
	return tool, err
}
