package plan

import (
	"os"
	"path/filepath"
)

// ReplaceFile writes a plan, or a file that goes with one, whole or not at all.
func ReplaceFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", content, 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
