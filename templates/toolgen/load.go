// Package toolgen reads Go functions with go/types, never running them, and
// writes the wrappers that make them tools. Projects hold a copy, so that
// `go generate` and the test for stale schemas need only the Go toolchain.
package toolgen

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Package is what the go command says about a package.
type Package struct {
	ImportPath, Name, Dir, Export string
	GoFiles, CgoFiles, Match      []string
	ImportMap                     map[string]string
	DepOnly                       bool
	Module                        *Module
	Error                         *struct{ Err string }

	program *Program
	types   *types.Package
	// text is the source of a package whose one file is not on disk.
	text []byte
}

// Module is the module that a package belongs to. The standard library has none.
type Module struct {
	Path, Version, Dir string
	Main, Indirect     bool
	Replace            *Module
}

// Program is a set of packages and all that they import.
type Program struct {
	// Roots are the packages that were asked for.
	Roots []*Package

	packages map[string]*Package
	files    *token.FileSet
	compiled types.Importer
	notes    map[string]map[noteKey]note
}

// Load finds packages as the go command does in dir. Their imports are read
// from the compiler's output, which the build cache keeps.
func Load(ctx context.Context, dir string, patterns ...string) (*Program, error) {
	const fields = "-json=ImportPath,Name,Dir,Export,GoFiles,CgoFiles,Match,ImportMap,DepOnly,Module,Error"
	listing, err := Go(ctx, dir, append([]string{"list", "-e", "-export", "-deps", fields, "--"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	p := &Program{packages: map[string]*Package{}, files: token.NewFileSet(), notes: map[string]map[noteKey]note{}}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		pkg := &Package{program: p}
		if err := decoder.Decode(pkg); err != nil {
			return nil, err
		}
		p.packages[pkg.ImportPath] = pkg
		if !pkg.DepOnly {
			p.Roots = append(p.Roots, pkg)
		}
	}
	p.compiled = importer.ForCompiler(p.files, "gc", func(path string) (io.ReadCloser, error) {
		if pkg := p.packages[path]; pkg != nil && pkg.Export != "" {
			return os.Open(pkg.Export)
		}
		return nil, fmt.Errorf("%s does not compile", path)
	})
	return p, nil
}

// LoadText reads a file that is not on disk yet as the whole of the tools
// package in dir. The file may import only context.
func LoadText(ctx context.Context, dir, importPath, name string, text []byte) (*Package, error) {
	program, err := Load(ctx, dir, "context")
	if err != nil {
		return nil, err
	}
	pkg := &Package{ImportPath: importPath, Name: "tools", Dir: dir, GoFiles: []string{name}, program: program, text: text}
	program.packages[importPath] = pkg
	return pkg, nil
}

// Go runs the go command in dir, and gives its output. A failure is one line.
func Go(ctx context.Context, dir string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir = dir
	printed, err := command.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return printed, &GoError{Command: args[0], Printed: string(failed.Stderr)}
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("this needs the Go toolchain, which is not on PATH; install it from https://go.dev/dl")
	}
	return printed, err
}

// GoError is a failure of the go command.
type GoError struct{ Command, Printed string }

func (e *GoError) Error() string { return "go " + e.Command + ": " + oneLine(e.Printed) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Problem says why the package cannot be found or built, or is nil.
func (p *Package) Problem() error {
	if p.Error == nil {
		return nil
	}
	return errors.New(oneLine(p.Error.Err))
}

// Scope gives the package's declarations, from its source. Type errors are let
// pass, since a stale wrapper is one and is what we are here to replace.
func (p *Package) Scope() (*types.Scope, error) {
	if p.ImportPath == "unsafe" || p.ImportPath == "builtin" {
		p.types = types.NewPackage(p.ImportPath, p.Name) // their source only documents the compiler
	}
	if p.types != nil {
		return p.types.Scope(), nil
	}
	names := slices.Concat(p.GoFiles, p.CgoFiles)
	if len(names) == 0 {
		return nil, cmp.Or(p.Problem(), fmt.Errorf("%s has no Go files", p.ImportPath))
	}
	var files []*ast.File
	for _, name := range names {
		file, err := p.parse(p.program.files, name, 0)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	checker := types.Config{Importer: p, IgnoreFuncBodies: true, FakeImportC: true, Error: func(error) {}}
	p.types, _ = checker.Check(p.ImportPath, p.program.files, files, nil)
	return p.types.Scope(), nil
}

// Import resolves one of the package's imports, for go/types.
func (p *Package) Import(path string) (*types.Package, error) {
	return p.program.compiled.Import(cmp.Or(p.ImportMap[path], path))
}

func (p *Package) parse(files *token.FileSet, name string, mode parser.Mode) (*ast.File, error) {
	path := filepath.Join(p.Dir, name)
	if p.text != nil {
		return parser.ParseFile(files, path, p.text, mode|parser.SkipObjectResolution)
	}
	return parser.ParseFile(files, path, nil, mode|parser.SkipObjectResolution)
}

// siblings gives every declaration of the package that declares a type, in source order.
func (p *Program) siblings(t *types.Named) []types.Object {
	pkg := t.Obj().Pkg()
	if pkg == nil {
		return nil
	}
	if !pkg.Complete() {
		// Until it is imported itself, a package holds only what others mention.
		_, _ = p.compiled.Import(pkg.Path())
	}
	var objects []types.Object
	for _, name := range pkg.Scope().Names() {
		objects = append(objects, pkg.Scope().Lookup(name))
	}
	slices.SortStableFunc(objects, func(a, b types.Object) int {
		first, second := p.position(a), p.position(b)
		return cmp.Or(cmp.Compare(first.Filename, second.Filename), cmp.Compare(first.Line, second.Line))
	})
	return objects
}

// position says where an object is declared. The compiler may have shortened the path.
func (p *Program) position(object types.Object) token.Position {
	at := p.files.Position(object.Pos())
	if object.Pkg() != nil && p.packages[object.Pkg().Path()] != nil && at.IsValid() {
		at.Filename = filepath.Join(p.packages[object.Pkg().Path()].Dir, filepath.Base(at.Filename))
	}
	return at
}
