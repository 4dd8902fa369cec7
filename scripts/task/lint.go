package main

import (
	"os"
	"path/filepath"
	"slices"
)

func linter() string { return filepath.Join(toolsDir(), "bin", "golangci-lint") }

// lint names the sample site because ./... leaves testdata out.
func lint(args []string) error {
	return run(command(slices.Concat([]string{linter(), "run"}, args, []string{"./...", "./testdata/site/..."})...))
}

func validateTemplate([]string) error {
	scratch, err := os.MkdirTemp("", "mcpgen-template-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	rules, err := filepath.Abs(".golangci.yml")
	if err != nil {
		return err
	}
	tool, project := filepath.Join(scratch, executable("mcp-scaffold")), filepath.Join(scratch, "sample")
	return run(
		command("go", "build", "-o", tool, "./cmd/mcp-scaffold"),
		command(tool, "new-project", "sample", "--output-dir", scratch),
		command(tool, "new-tool", "count-words").in(project),
		command(tool, "generate", "strings.Repeat").in(project),
		command(tool, "validate", project),
		// A shared cache would replay findings under an earlier scratch folder's paths.
		command(linter(), "run", "--config", rules, "./...").in(project).with("GOLANGCI_LINT_CACHE="+filepath.Join(scratch, "lint")),
	)
}
