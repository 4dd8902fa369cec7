package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"mcpgen/plan"
	"mcpgen/source"
	"mcpgen/templates/config"
	"mcpgen/templates/domain"
)

// projectDir gives the folder of the project that a source names, if it names one.
func projectDir(src string) (string, bool) {
	if info, err := os.Stat(src); err == nil && info.IsDir() {
		return src, true
	}
	path, ok := source.PlanPath(src)
	return filepath.Dir(path), ok && filepath.Base(path) == plan.FileName
}

// settingsFor reads the environment, and then the one .env that goes with a source.
func settingsFor(cmd *cobra.Command, src string) (domain.Settings, error) {
	return config.Load(os.Getenv, dotEnvDir(src, cmd.Name() == "serve"))
}

// dotEnvDir gives a project's own folder if it has a .env, and otherwise the
// working directory. A client starts a project's server in any directory, though,
// and a .env found there would hold the credentials of something else.
func dotEnvDir(src string, startedByClient bool) string {
	if dir, ok := projectDir(src); ok {
		if _, err := os.Stat(filepath.Join(dir, ".env")); err == nil || startedByClient {
			return dir
		}
	}
	return "."
}
