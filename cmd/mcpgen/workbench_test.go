package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mcpgen/cmd/cli"
	"mcpgen/plan"
	"mcpgen/testdata/site"
)

// workbench runs commands in this process, in a folder of its own.
type workbench struct{ *testing.T }

func newWorkbench(t *testing.T) workbench {
	t.Chdir(t.TempDir())
	// Go keeps its own cache and settings in the folders that are replaced here.
	for _, name := range []string{"GOCACHE", "GOENV"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		t.Setenv(name, strings.TrimSpace(string(value)))
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	return workbench{t}
}

// run checks a command's exit code, and that its output or error has each part.
func (w workbench) run(line string, exit plan.Exit, parts ...string) string {
	w.Helper()
	var out strings.Builder
	root := newRoot()
	root.SetArgs(strings.Fields(line))
	root.SetOut(&out)
	root.SetErr(&out)
	if got := cli.Run(root); got != int(exit) {
		w.Fatalf("mcpgen %s: want exit %d, got %d\n%s", line, exit, got, &out)
	}
	return w.has(out.String(), parts...)
}

// goIn runs the go command in a project.
func (w workbench) goIn(dir, line string) {
	w.Helper()
	cmd := exec.Command("go", strings.Fields(line)...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("go %s: %v\n%s", line, err, out)
	}
}

// sampleSite starts the sample site, with its login in the environment.
func (w workbench) sampleSite() (*site.Site, string) {
	shop := site.New()
	server := httptest.NewServer(shop)
	w.Cleanup(server.Close)
	w.Setenv("MCPGEN_USERNAME", site.Username)
	w.Setenv("MCPGEN_PASSWORD", site.Password)
	return shop, server.URL
}

func (w workbench) has(text string, parts ...string) string {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("no %q in\n%s", part, text)
		}
	}
	return text
}

func (w workbench) read(path string) string {
	w.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		w.Fatal(err)
	}
	return string(text)
}

func (w workbench) write(path, text string) {
	w.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		w.Fatal(err)
	}
}

// files gives the content of every file under a folder.
func (w workbench) files(dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, dir)] = w.read(path)
		}
		return err
	})
	if err != nil {
		w.Fatal(err)
	}
	return files
}
