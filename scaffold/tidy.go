package scaffold

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"mcpgen/templates"
	"mcpgen/templates/toolgen"
)

// TidyModules works out, with the go command, what the embedded modules folder
// should hold, by file name. Versions are those of the module in root.
func TidyModules(ctx context.Context, root string) (map[string][]byte, error) {
	work, err := os.MkdirTemp("", "mcpgen-tidy-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	files := map[string][]byte{}
	for _, f := range everyFeatureSet() {
		source, err := importer(f)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(
			os.WriteFile(filepath.Join(work, "main.go"), source, 0o600),
			copyFile(filepath.Join(root, "go.mod"), work),
			copyFile(filepath.Join(root, "go.sum"), work),
		); err != nil {
			return nil, err
		}
		if _, err := toolgen.Go(ctx, work, "mod", "tidy"); err != nil {
			return nil, err
		}
		for _, ext := range []string{".mod", ".sum"} {
			if files[f.name()+ext], err = os.ReadFile(filepath.Join(work, "go"+ext)); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// importer gives a program with the same outside imports as a project that has the features.
func importer(f features) ([]byte, error) {
	sources, err := readRuntime(f.packages())
	text := []byte("package main\n")
	for _, source := range sources {
		for _, imported := range source.imports {
			if !within(imported, templates.Root) {
				text = fmt.Appendf(text, "import _ %q\n", imported)
			}
		}
	}
	return text, err
}

func copyFile(name, toDir string) error {
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(toDir, filepath.Base(name)), text, 0o600)
}
