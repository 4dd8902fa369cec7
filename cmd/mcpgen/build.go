package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
	"mcpgen/plan"
	"mcpgen/scaffold"
)

func haveGo() bool {
	_, err := exec.LookPath("go")
	return err == nil
}

// serverIn gives the path of a project's program. It lies in the project, where it finds its .env.
func serverIn(dir string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(dir, "server.exe")
	}
	return filepath.Join(dir, "server")
}

// buildsUnasked reports whether a person is waiting, and Go is there to build for them.
func buildsUnasked() bool { return cli.Interactive() && haveGo() }

// stale reports whether a run changed the Go of a project whose server is built.
func stale(report scaffold.Report) bool {
	_, err := os.Stat(serverIn(report.Dir))
	changed := slices.Concat(report.Created, report.Updated, report.Removed)
	return err == nil && slices.ContainsFunc(changed, func(name string) bool { return path.Ext(name) == ".go" })
}

func staleNote(dir string) string {
	return fmt.Sprintf("%s still has the old tools; run `go build -o %s .` in %s", serverIn(dir), serverIn(""), dir)
}

func buildServer(cmd *cobra.Command, dir string) (string, error) {
	server, err := filepath.Abs(serverIn(dir))
	if err != nil {
		return "", err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "building", server)
	build := scaffold.Build(cmd.Context(), dir, server)
	build.Stderr = cmd.ErrOrStderr()
	if err := build.Run(); err != nil {
		return "", fmt.Errorf("%s does not build (%w); fix the errors above, then run `go build -o server .` there", dir, err)
	}
	return server, nil
}

// ownServer builds a project that has handwritten Go, which running its plan
// would leave out. It returns "" for any other source.
func ownServer(cmd *cobra.Command, src string) (string, error) {
	dir, ok := projectDir(src)
	if !ok {
		return "", nil
	}
	files, err := scaffold.Handwritten(dir)
	if err != nil || len(files) == 0 {
		return "", err
	}
	why := fmt.Sprintf("%s has handwritten Go (%s)", dir, strings.Join(files[:min(len(files), 3)], ", "))
	if !haveGo() {
		return "", fmt.Errorf("%s and Go is not installed; install it, or run a server built with `go build -o server .`", why)
	}
	if flag := planningFlagGiven(cmd); flag != "" {
		return "", plan.ExitUsage.Errorf("%s, so it runs as built and --%s cannot apply; edit its plan and run `mcpgen %s`", why, flag, dir)
	}
	// The plan may have been edited since the project was written.
	if p, err := plan.Load(filepath.Join(dir, plan.FileName)); err == nil {
		if _, err := scaffold.Project(p, scaffold.Options{Dir: dir, Regenerate: true}); err != nil {
			return "", err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return buildServer(cmd, dir)
}
