// Package output is the one writer of projects. Each file says what happens if
// it exists; the writer decides for all of them, and then changes all or none.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/toolgen"
)

// Policy says what happens to a file that the user has changed.
type Policy int

// The policies.
const (
	// Generated files are ours. A hand edit stands while we have nothing new to
	// put there, and stops the run once we do.
	Generated Policy = iota
	// Starter files follow the plan until the user changes or deletes them.
	Starter
	// Once files are written only if they are missing.
	Once
	// Fresh files must not exist yet. They are the user's from the start.
	Fresh
	// Merged files already take in what the folder holds.
	Merged
)

// File is one file of a project.
type File struct {
	// Path is relative to the project, with forward slashes.
	Path    string
	Content []byte
	Policy  Policy
	// Untracked keeps a file out of the lock, since another program rewrites it.
	Untracked bool
}

// Job is one change to a project.
type Job struct {
	Dir   string
	Files []File
	// Lock is the project's record of earlier runs, which the job brings up to date.
	Lock *Lock
	// Complete says that Files is the whole project, so that whatever else an
	// earlier run generated is stale.
	Complete bool
	// Force replaces edited Generated files and existing Fresh ones.
	Force bool
	// Reset replaces the user's Starter and Once files too.
	Reset  bool
	DryRun bool
}

// Report says what a job changed, or would change.
type Report struct {
	Dir     string   `json:"dir"`
	Created []string `json:"created"`
	Updated []string `json:"updated"`
	Removed []string `json:"removed"`
	// Notes are lines for the user, such as where an edited file was saved.
	Notes []string `json:"notes,omitempty"`
}

// decisions collects what a job is going to do.
type decisions struct {
	Job
	report    Report
	changes   []change
	conflicts []string
}

// Write does the job, or leaves the folder as it was.
func Write(job Job) (Report, error) {
	d := decisions{Job: job, report: Report{Dir: job.Dir}}
	stale := maps.Clone(job.Lock.Generated)
	for _, file := range job.Files {
		delete(stale, file.Path)
		if err := d.place(file); err != nil {
			return Report{}, err
		}
	}
	if job.Complete {
		for _, path := range slices.Sorted(maps.Keys(stale)) {
			if err := d.retire(path); err != nil {
				return Report{}, err
			}
		}
	}
	if len(d.conflicts) > 0 {
		return Report{}, plan.ExitExists.Errorf("your changes in %s would be overwritten: %s; move them to a file of your own, or pass --force (which keeps a .orig copy)",
			job.Dir, strings.Join(d.conflicts, ", "))
	}
	if err := d.place(File{Path: LockName, Content: job.Lock.text(), Policy: Merged, Untracked: true}); err != nil {
		return Report{}, err
	}
	if job.DryRun {
		return d.report, nil
	}
	if err := commit(job.Dir, d.changes); err != nil {
		return Report{}, fmt.Errorf("cannot write to %s, so nothing was changed: %w", job.Dir, err)
	}
	return d.report, nil
}

func (d *decisions) place(file File) error {
	old, exists, err := Read(d.Dir, file.Path)
	if err != nil {
		return err
	}
	recorded, known := d.Lock.sumOf(file.Path)
	wanted := Sum(file.Content)
	if !exists {
		if file.Policy != Starter || !known || d.Reset {
			d.Lock.record(file, wanted)
			d.changes = append(d.changes, change{path: file.Path, content: file.Content})
			d.report.Created = append(d.report.Created, file.Path)
		}
		return nil
	}
	found := Sum(old)
	switch {
	case found == wanted:
		d.Lock.record(file, wanted)
		return nil
	case file.Policy == Once && !d.Reset:
		return nil
	case file.Policy == Merged, found == recorded:
	case file.Policy == Starter && !d.Reset:
		if known && wanted != recorded {
			d.note("%s has your changes, so it was not brought up to date", file.Path)
		}
		return nil
	case d.Force || d.Reset:
		d.backUp(file.Path, old)
	case file.Policy == Generated && wanted == recorded:
		d.note("%s is generated but has your changes, which were kept; --force restores it", file.Path)
		return nil
	default:
		d.conflicts = append(d.conflicts, file.Path)
		return nil
	}
	d.Lock.record(file, wanted)
	d.changes = append(d.changes, change{path: file.Path, content: file.Content})
	d.report.Updated = append(d.report.Updated, file.Path)
	return nil
}

// retire removes a generated file that the project no longer needs.
func (d *decisions) retire(path string) error {
	old, exists, err := Read(d.Dir, path)
	if err != nil {
		return err
	}
	edited := exists && !d.Lock.Untouched(path, old)
	delete(d.Lock.Generated, path)
	switch {
	case !exists:
		return nil
	case edited && !d.Force:
		d.conflicts = append(d.conflicts, path)
		return nil
	case edited:
		d.backUp(path, old)
	}
	d.changes = append(d.changes, change{path: path, remove: true})
	d.report.Removed = append(d.report.Removed, path)
	return nil
}

// backUp saves the user's version under a name that nothing else has.
func (d *decisions) backUp(path string, content []byte) {
	name := toolgen.BackupName(d.Dir, path)
	d.changes = append(d.changes, change{path: name, content: content})
	d.note("your version of %s is kept as %s", path, name)
}

func (d *decisions) note(format string, args ...any) {
	d.report.Notes = append(d.report.Notes, fmt.Sprintf(format, args...))
}

// Read gives a project's file without any byte order mark, and whether it exists.
func Read(dir, path string) (content []byte, exists bool, err error) {
	content, err = os.ReadFile(filepath.Join(dir, filepath.FromSlash(path)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	return bytes.TrimPrefix(content, []byte("\uFEFF")), err == nil, err
}
