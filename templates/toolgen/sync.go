package toolgen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Check fails if the generated files of the tools package in dir are not what its functions give.
func Check(ctx context.Context, dir string) error {
	changes, err := pending(ctx, dir)
	if len(changes) > 0 {
		return fmt.Errorf("stale: %s; run `go generate ./...`", strings.Join(slices.Sorted(maps.Keys(changes)), ", "))
	}
	return err
}

// Update brings the generated files of the tools package in dir up to date.
// It changes nothing unless every function can be read.
func Update(ctx context.Context, dir string) error {
	changes, err := pending(ctx, dir)
	for name, text := range changes {
		if text == nil {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		} else {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), text, 0o666))
		}
	}
	return err
}

// pending gives the files that differ from what they should be. One to remove is nil.
func pending(ctx context.Context, dir string) (map[string][]byte, error) {
	files, err := generate(ctx, dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		wanted, ours := files[name]
		if !ours && !strings.HasSuffix(name, wrapperSuffix) && !strings.HasSuffix(name, testSuffix) {
			continue
		}
		found, err := os.ReadFile(filepath.Join(dir, name))
		switch {
		case err != nil:
			return nil, err
		case !ours && bytes.Contains(found, []byte(Mark)):
			files[name] = nil
		case bytes.Equal(bytes.ReplaceAll(found, []byte("\r\n"), []byte("\n")), wanted):
			delete(files, name)
		}
	}
	return files, nil
}

func generate(ctx context.Context, dir string) (map[string][]byte, error) {
	manifest, err := ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	patterns := []string{"."}
	for _, entry := range manifest.Tools {
		patterns = append(patterns, entry.Package)
	}
	program, err := Load(ctx, dir, patterns...)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(program.Roots, func(p *Package) bool { return slices.Contains(p.Match, ".") })
	if i < 0 {
		return nil, fmt.Errorf("%s holds no Go package", dir)
	}
	home := program.Roots[i]
	files := map[string][]byte{}
	for i, entry := range manifest.Tools {
		pkg, listed := program.packages[entry.Package]
		if entry.Package == "." {
			pkg = home
		} else if !listed {
			return nil, fmt.Errorf("%s: the package of %s must be an import path", ManifestName, entry.Name)
		}
		function, err := pkg.Describe(entry, home.ImportPath)
		if err != nil {
			return nil, fmt.Errorf("%w (fix it, or change the entry for %s in %s)", err, entry.Name, ManifestName)
		}
		manifest.Tools[i] = function.Entry
		own, err := function.Files()
		if err != nil {
			return nil, err
		}
		maps.Copy(files, own)
	}
	shared, err := manifest.Files(home.ImportPath)
	maps.Copy(files, shared)
	return files, err
}
