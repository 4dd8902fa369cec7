package scaffold

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/toolgen"
)

// Validation is what a check of a project came to.
type Validation struct {
	// Findings has a line for each fault.
	Findings []string
	// Tools are the names that the server listed.
	Tools []string
}

// layout is what every project has.
var layout = []string{"go.mod", "go.sum", "main.go", "wire_gen.go", "internal/domain", "internal/app", "internal/adapter/mcp", toolsDir}

// Validate checks a project's layout, plan, imports, schemas and build, and
// that its server lists valid tools. It calls no tool.
func Validate(ctx context.Context, dir string) (Validation, error) {
	var v Validation
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return v, plan.ExitInvalid.Errorf("%s is not a folder; give a project's folder", dir)
	}
	for _, name := range layout {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			v.Findings = append(v.Findings, name+": missing; restore it, or generate the project again")
		}
	}
	p, err := open(dir, "")
	if err != nil {
		v.Findings = append(v.Findings, err.Error())
	}
	if err != nil || p.goMod == nil {
		return v, nil
	}
	imports, err := p.importFindings()
	if err != nil {
		return v, err
	}
	v.Findings = append(v.Findings, imports...)
	env, err := p.standInSettings()
	if err != nil {
		v.Findings = append(v.Findings, err.Error())
	}
	work, err := os.MkdirTemp("", "mcpgen-validate-")
	if err != nil {
		return v, err
	}
	defer os.RemoveAll(work)
	server := filepath.Join(work, "server.exe") // the ending matters only on Windows
	faults, err := p.build(ctx, server)
	if err != nil {
		return v, err
	}
	v.Findings = append(v.Findings, faults...)
	if slices.Contains(p.lock.Features, funcsFeature) {
		if err := toolgen.Check(ctx, filepath.Join(dir, toolsDir)); err != nil {
			v.Findings = append(v.Findings, toolsDir+": "+err.Error())
		}
	}
	if len(faults) == 0 {
		v.checkListing(ctx, server, env)
	}
	return v, ctx.Err()
}

// build compiles every package and links the server. It gives the compiler's complaints.
func (p *project) build(ctx context.Context, server string) ([]string, error) {
	_, err := toolgen.Go(ctx, p.dir, "build", "./...")
	if err == nil {
		_, err = toolgen.Go(ctx, p.dir, "build", "-o", server, ".")
	}
	failed, ok := errors.AsType[*toolgen.GoError](err)
	if !ok {
		return nil, err
	}
	var faults []string
	for line := range strings.Lines(strings.ReplaceAll(failed.Printed, "\n\t", " ")) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "go: downloading") {
			faults = append(faults, "does not compile: "+line)
		}
	}
	if len(faults) == 0 {
		return nil, err
	}
	return faults, nil
}

// standInSettings gives made-up values for the variables without which the
// plan's server would not start. Listing tools sends them nowhere.
func (p *project) standInSettings() ([]string, error) {
	if _, err := os.Stat(filepath.Join(p.dir, plan.FileName)); err != nil {
		return nil, nil
	}
	loaded, err := plan.Load(p.dir)
	if err != nil {
		return nil, err
	}
	service, err := loaded.Service()
	if err != nil {
		return nil, err
	}
	var env []string
	for _, name := range required(service) {
		value := "for-listing-only:tenant" // the form that keys, tenants' tokens and basic auth all accept
		switch {
		case strings.HasSuffix(name, "_URL"):
			value = "https://upstream.invalid"
		case name == "MCPGEN_UPSTREAM_TOKENS":
			value = "tenant:for-listing-only"
		}
		env = append(env, fmt.Sprintf("%s=%s", name, value))
	}
	return env, nil
}
