package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/build"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/toolgen"
)

// target is one way to read what the user typed.
type target struct {
	pkg string
	// name is "Func", "Type.Method", "*" or "Type.*".
	name string
}

// readings gives the ways to split a target, likeliest first. There can be two,
// since a path may end in a dotted name, such as yaml.v3.
func readings(text string) ([]target, error) {
	var all []target
	add := func(at int) {
		owner, last, isMethod := strings.Cut(text[at+1:], ".")
		if !isMethod {
			owner, last = "_", owner
		}
		if at > 0 && token.IsIdentifier(owner) && (last == "*" || token.IsIdentifier(last)) {
			all = append(all, target{text[:at], text[at+1:]})
		}
	}
	if add(strings.LastIndex(text, ":")); len(all) == 0 {
		last := strings.LastIndex(text, ".")
		add(last)
		add(strings.LastIndex(text[:max(last, 0)], "."))
	}
	if len(all) == 0 || strings.Contains(all[0].pkg, "...") {
		return nil, plan.ExitUsage.Errorf("%q does not name a function; write pkg.Func, pkg.Type.Method or 'pkg.*'", text)
	}
	if len(all) == 2 && token.IsExported(all[1].name) {
		slices.Reverse(all)
	}
	return all, nil
}

// locate loads the package of a target, and gives the name within it.
func (r Request) locate(ctx context.Context) (*toolgen.Package, string, error) {
	targets, err := readings(strings.TrimSpace(r.Target))
	if err != nil {
		return nil, "", err
	}
	var refusal error
	for _, t := range targets {
		for _, place := range r.places(t.pkg) {
			program, err := toolgen.Load(ctx, place.dir, place.pattern)
			if _, failed := errors.AsType[*toolgen.GoError](err); failed {
				refusal = cmp.Or(refusal, err) // another place may still have it
				continue
			}
			if err != nil {
				return nil, "", err
			}
			if len(program.Roots) == 1 && program.Roots[0].Name != "" {
				return program.Roots[0], t.name, nil
			}
		}
	}
	pkg := targets[0].pkg
	if refusal != nil {
		return nil, "", fmt.Errorf("cannot load %s: %w", pkg, refusal)
	}
	fix := fmt.Sprintf("add it with `go get %s`, or give its folder or --base-path", pkg)
	if build.IsLocalImport(pkg) || filepath.IsAbs(pkg) {
		fix = "a relative path starts at --base-path, and its folder must hold Go files"
	}
	return nil, "", plan.ExitUnsupported.Errorf("there is no package %s; %s", pkg, fix)
}

// place is a pattern for the go command, and the folder to run it in.
type place struct{ dir, pattern string }

// places gives where a package may be. The project comes first, so that a
// dependency is read at the version that will be built.
func (r Request) places(pkg string) []place {
	var places []place
	folders := []string{pkg}
	if !filepath.IsAbs(pkg) {
		folders = []string{filepath.Join(r.BasePath, pkg), filepath.Join(cmp.Or(r.Project, r.BasePath), pkg)}
		if !build.IsLocalImport(filepath.ToSlash(pkg)) {
			if r.Project != "" {
				places = append(places, place{r.Project, pkg})
			}
			places = append(places, place{r.BasePath, pkg})
		}
	}
	// From within its folder, a package is read as part of its own module.
	for _, folder := range folders {
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			places = append(places, place{folder, "."})
		}
	}
	return slices.Compact(places)
}
