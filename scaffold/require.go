package scaffold

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"mcpgen/scaffold/output"
	"mcpgen/templates/toolgen"
)

// require gives the files with a go.mod and go.sum that let the project import pkg.
func (p *project) require(ctx context.Context, pkg *toolgen.Package, files []output.File) ([]output.File, error) {
	m := pkg.Module
	if m == nil || m.Path == p.module {
		return files, nil
	}
	i := slices.IndexFunc(p.goMod.Require, func(r *modfile.Require) bool { return r.Mod.Path == m.Path })
	if i >= 0 && p.imports(pkg.ImportPath) {
		return files, nil
	}
	if i < 0 {
		_, major, _ := module.SplitPathVersion(m.Path)
		version := m.Version
		if version == "" {
			version = module.ZeroPseudoVersion(module.PathMajorPrefix(major))
		}
		p.goMod.AddNewRequire(m.Path, version, false)
	}
	if m.Main || m.Replace != nil && m.Replace.Version == "" {
		if err := p.replaceWithFolder(m.Path, m.Dir); err != nil {
			return nil, err
		}
	}
	return p.tidied(ctx, files)
}

func (p *project) replaces(modulePath string) bool {
	return slices.ContainsFunc(p.goMod.Replace, func(r *modfile.Replace) bool { return r.Old.Path == modulePath })
}

// imports reports whether the project's own code has the import already.
func (p *project) imports(importPath string) bool {
	files, _ := p.ownFiles() // on a doubt, go.mod is tidied
	for _, file := range files {
		if slices.Contains(file.imports, importPath) {
			return true
		}
	}
	return false
}

// replaceWithFolder points go.mod at a local module, and at those that the
// module itself finds in folders, since only the main module's lines count.
func (p *project) replaceWithFolder(modulePath, folder string) error {
	if p.replaces(modulePath) || modulePath == p.module {
		return nil
	}
	root, err := realPath(p.dir)
	if err != nil {
		return err
	}
	if folder, err = realPath(folder); err != nil {
		return err
	}
	target := folder
	if relative, err := filepath.Rel(root, folder); err == nil {
		if target = filepath.ToSlash(relative); !modfile.IsDirectoryPath(target) {
			target = "./" + target
		}
	}
	if err := p.goMod.AddReplace(modulePath, "", target, ""); err != nil {
		return err
	}
	text, _, err := output.Read(folder, "go.mod")
	if err != nil {
		return err
	}
	theirs, err := modfile.Parse(filepath.Join(folder, "go.mod"), text, nil)
	if err != nil {
		return err
	}
	for _, r := range theirs.Replace {
		if r.New.Version != "" {
			continue
		}
		next := r.New.Path
		if !filepath.IsAbs(next) {
			next = filepath.Join(folder, next)
		}
		if err := p.replaceWithFolder(r.Old.Path, next); err != nil {
			return err
		}
	}
	return nil
}

func realPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// tidied runs `go mod tidy` on the project as it will be once files are
// written, without touching it, and puts the outcome among them.
func (p *project) tidied(ctx context.Context, files []output.File) ([]output.File, error) {
	root, err := realPath(p.dir)
	if err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp("", "mcpgen-tidy-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)

	goMod, err := p.goMod.Format()
	goSum, _, readErr := output.Read(p.dir, "go.sum")
	err = errors.Join(err, readErr)
	stage := func(name string, text []byte) string {
		err = errors.Join(err, os.WriteFile(filepath.Join(work, name), text, 0o600))
		return filepath.Join(work, name)
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	var kept []output.File
	for i, file := range files {
		switch file.Path {
		case "go.mod":
		case "go.sum":
			goSum = file.Content
		default:
			overlay.Replace[filepath.Join(root, file.Path)] = stage(strconv.Itoa(i), file.Content)
			kept = append(kept, file)
		}
	}
	listing, _ := json.Marshal(overlay) // strings always encode
	args := []string{"mod", "tidy", "-modfile", stage("go.mod", goMod), "-overlay", stage("overlay.json", listing)}
	if stage("go.sum", goSum); err != nil {
		return nil, err
	}
	if _, err := toolgen.Go(ctx, root, args...); err != nil {
		return nil, fmt.Errorf("go.mod cannot take the function's module, so nothing was changed: %w", err)
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, _, err := output.Read(work, name)
		if err != nil {
			return nil, err
		}
		kept = append(kept, output.File{Path: name, Content: text, Policy: output.Merged, Untracked: true})
	}
	p.notes = slices.DeleteFunc(p.notes, func(note string) bool { return note == tidyNote })
	return kept, nil
}
