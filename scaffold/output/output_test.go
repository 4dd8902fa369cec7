package output

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcpgen/plan"
)

func write(t *testing.T, job Job) (Report, error) {
	t.Helper()
	var err error
	if job.Lock, _, err = ReadLock(job.Dir); err != nil {
		return Report{}, err
	}
	job.Complete = true
	return Write(job)
}

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// contents gives each file but the lock, and each folder as "".
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(filepath.Join(dir, name)); name != "." && name != LockName {
			files[name] = string(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestPolicies(t *testing.T) {
	const gone = "(gone)"
	type files = map[string]string
	for name, c := range map[string]struct {
		policy Policy
		// The first run writes "1\n". The user then leaves found, and the second run has next.
		found, next  string
		force, reset bool
		want         files
		conflict     bool
		note         string
	}{
		"generated is replaced":       {policy: Generated, found: "1\n", next: "2", want: files{"f": "2"}},
		"line endings are no edit":    {policy: Generated, found: "\uFEFF1\r\n", next: "2", want: files{"f": "2"}},
		"an edit stands":              {policy: Generated, found: "mine", next: "1\n", want: files{"f": "mine"}, note: "kept"},
		"an edit stops a change":      {policy: Generated, found: "mine", next: "2", want: files{"f": "mine"}, conflict: true},
		"force keeps a copy":          {policy: Generated, found: "mine", next: "2", force: true, want: files{"f": "2", "f.orig": "mine"}, note: "f.orig"},
		"stale is removed":            {policy: Generated, found: "1\n", next: gone, want: files{}},
		"an edit stops a removal":     {policy: Generated, found: "mine", next: gone, want: files{"f": "mine"}, conflict: true},
		"forced removal keeps a copy": {policy: Generated, found: "mine", next: gone, force: true, want: files{"f.orig": "mine"}, note: "f.orig"},
		"starter follows":             {policy: Starter, found: "1\n", next: "2", want: files{"f": "2"}},
		"edited starter stays":        {policy: Starter, found: "mine", next: "2", force: true, want: files{"f": "mine"}, note: "not brought up to date"},
		"deleted starter stays gone":  {policy: Starter, found: gone, next: "2", want: files{}},
		"starter is never stale":      {policy: Starter, found: "1\n", next: gone, force: true, want: files{"f": "1\n"}},
		"once stays":                  {policy: Once, found: "1\n", next: "2", force: true, want: files{"f": "1\n"}},
		"once comes back":             {policy: Once, found: gone, next: "2", want: files{"f": "2"}},
		"reset keeps a copy":          {policy: Once, found: "mine", next: "2", reset: true, want: files{"f": "2", "f.orig": "mine"}, note: "f.orig"},
		"fresh is refused":            {policy: Fresh, found: "mine", next: "1\n", want: files{"f": "mine"}, conflict: true},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if _, err := write(t, Job{Dir: dir, Files: []File{{Path: "f", Content: []byte("1\n"), Policy: c.policy}}}); err != nil {
				t.Fatal(err)
			}
			if put(t, dir, "f", c.found); c.found == gone {
				os.Remove(filepath.Join(dir, "f"))
			}
			job := Job{Dir: dir, Force: c.force, Reset: c.reset}
			if c.next != gone {
				job.Files = []File{{Path: "f", Content: []byte(c.next), Policy: c.policy}}
			}
			report, err := write(t, job)
			if (err != nil) != c.conflict || c.conflict && plan.ExitOf(err) != plan.ExitExists {
				t.Errorf("got %v, want conflict %t", err, c.conflict)
			}
			if notes := strings.Join(report.Notes, "\n"); !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("notes are %q, want %q", notes, c.note)
			}
			if got := contents(t, dir); !maps.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestFailureTakesBackEveryStep(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "old", "before")
	put(t, dir, "stale", "before")
	before := contents(t, dir)
	// The last file needs a folder where an earlier one has just been put.
	changes := []change{{path: "old", content: []byte("after")}, {path: "stale", remove: true}, {path: "a/b"}, {path: "a/b/c"}}
	if err := commit(dir, changes); err == nil {
		t.Fatal("the commit worked")
	}
	if err := commit(filepath.Join(dir, "new", "project"), changes); err == nil {
		t.Fatal("the commit worked")
	}
	if after := contents(t, dir); !maps.Equal(before, after) {
		t.Errorf("got %q, want %q", after, before)
	}
}

func TestOnlyEmptiedFoldersGo(t *testing.T) {
	dir := t.TempDir()
	if _, err := write(t, Job{Dir: dir, Files: []File{{Path: "a/b/ours"}, {Path: "c/d/ours"}}}); err != nil {
		t.Fatal(err)
	}
	put(t, dir, "a/mine", "text")
	if _, err := write(t, Job{Dir: dir, Force: true}); err != nil {
		t.Fatal(err)
	}
	if got, want := contents(t, dir), (map[string]string{"a": "", "a/mine": "text"}); !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadLocksAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"format":2}`: "upgrade",
		`{"format":1,"generated":{"../other":"00"}}`: "outside the project",
		`<<<<<<< HEAD`: "damaged",
	} {
		dir := t.TempDir()
		put(t, dir, LockName, text)
		if _, _, err := ReadLock(dir); plan.ExitOf(err) != plan.ExitInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want exit 5 and %q", text, err, want)
		}
	}
}
