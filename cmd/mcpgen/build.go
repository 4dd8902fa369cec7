package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"mcpgen/plan"
	"mcpgen/scaffold"
)

func haveGo() bool {
	_, err := exec.LookPath("go")
	return err == nil
}

// buildServer compiles a project into its own folder, where it finds its .env.
func buildServer(cmd *cobra.Command, dir string) (string, error) {
	server, err := filepath.Abs(filepath.Join(dir, "server"))
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" {
		server += ".exe"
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
