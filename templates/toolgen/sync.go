package toolgen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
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

// Update brings the generated files of the tools package in dir up to date. It
// changes nothing unless every function can be read. It keeps a copy of each
// file that was edited by hand, and gives the names of those copies.
func Update(ctx context.Context, dir string) (copies []string, err error) {
	changes, err := pending(ctx, dir)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		path := filepath.Join(dir, name)
		old, err := os.ReadFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			err = nil
		case err == nil && Edited(old):
			copies = append(copies, BackupName(dir, name))
			err = os.WriteFile(filepath.Join(dir, copies[len(copies)-1]), old, 0o666)
		}
		switch {
		case err != nil:
		case changes[name] == nil:
			err = os.Remove(path)
		default:
			err = os.WriteFile(path, changes[name], 0o666)
		}
		if err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// BackupName gives a name for a copy of a file in dir that nothing else there has.
func BackupName(dir, file string) string {
	name := file + ".orig"
	for n := 2; ; n++ {
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil {
			return name
		}
		name = fmt.Sprintf("%s.%d.orig", file, n)
	}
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
		case bytes.Equal(bytes.ReplaceAll(bytes.TrimPrefix(found, []byte("\uFEFF")), []byte("\r\n"), []byte("\n")), wanted):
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
