package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// change writes or removes one file.
type change struct {
	path    string
	content []byte
	remove  bool
}

// transaction remembers how to take back each step that it has made.
type transaction struct {
	undo []func() error
}

// commit writes every file to a staging folder, and only then moves them into
// place. Staging inside dir keeps the moves on one file system.
func commit(dir string, changes []change) (err error) {
	if len(changes) == 0 {
		return nil
	}
	var t transaction
	defer func() {
		if err != nil {
			for _, undo := range slices.Backward(t.undo) {
				err = errors.Join(err, undo())
			}
		}
	}()
	dir = filepath.Clean(dir)
	if err := t.mkdir(dir); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(dir, ".mcpgen-")
	if err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return os.RemoveAll(stage) })
	for i, c := range changes {
		if err := c.stage(dir, filepath.Join(stage, strconv.Itoa(i))); err != nil {
			return err
		}
	}
	for i, c := range changes {
		if err := t.apply(c, c.target(dir), filepath.Join(stage, strconv.Itoa(i))); err != nil {
			return err
		}
	}
	t.undo = nil
	for _, c := range changes {
		// Removing a folder fails, as it should, unless that left it empty.
		for folder := filepath.Dir(c.target(dir)); c.remove && folder != dir && os.Remove(folder) == nil; {
			folder = filepath.Dir(folder)
		}
	}
	return os.RemoveAll(stage)
}

func (c change) target(dir string) string { return filepath.Join(dir, filepath.FromSlash(c.path)) }

func (c change) stage(dir, staged string) error {
	if c.remove {
		return nil
	}
	mode := fs.FileMode(0o666)
	if old, err := os.Stat(c.target(dir)); err == nil {
		mode = old.Mode().Perm()
	} else if strings.HasSuffix(c.path, ".sh") {
		mode = 0o777
	}
	return os.WriteFile(staged, c.content, mode)
}

func (t *transaction) apply(c change, target, staged string) error {
	if err := t.mkdir(filepath.Dir(target)); err != nil {
		return err
	}
	if err := t.move(target, staged+".old"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if c.remove {
		return nil
	}
	return t.move(staged, target)
}

func (t *transaction) move(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return os.Rename(to, from) })
	return nil
}

func (t *transaction) mkdir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if parent := filepath.Dir(dir); parent != dir {
		if err := t.mkdir(parent); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return os.Remove(dir) })
	return nil
}
