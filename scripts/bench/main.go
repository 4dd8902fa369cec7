// Command bench times mcpgen beside its peers in one run, and prints the figures
// as Markdown. It runs on Linux, from the root of the repository.
// docs/benchmarks.md explains the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"mcpgen/scaffold"
)

// bench is what every section shares.
type bench struct {
	scratch string
	// peers is the folder where the other servers are installed.
	peers string
	runs  int
	// site and tasks are the website to compare on, and what to do there.
	site, tasks string
	ratios      []ratio
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.IntVar(&b.runs, "runs", 3, "take the median of this many runs")
	flag.StringVar(&b.site, "site", "", "the URL of a website on loopback (default: the sample site)")
	flag.StringVar(&b.tasks, "tasks", "scripts/bench/tasks/sample.json", "the tasks to do on that website")
	only := flag.String("only", "", "run the sections that match: spec, build, site, interfaces, commands, scale")
	chart := flag.String("chart", "", "also draw the ratios in this SVG file")
	flag.Parse()
	if err := b.run(*only, *chart); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(only, chart string) error {
	chosen, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "mcpgen-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if err := b.installPeers(); err != nil {
		return err
	}
	if _, err := b.execute(".", "go", "build", "-trimpath", "-o", b.scratch, "./cmd/..."); err != nil {
		return err
	}
	for _, section := range []struct {
		name string
		run  func() error
	}{{"spec", b.spec}, {"build", b.build}, {"site", b.website}, {"interfaces", b.interfaces}, {"commands", b.commands}, {"scale", b.scale}} {
		if chosen.MatchString(section.name) {
			if err := section.run(); err != nil {
				return fmt.Errorf("%s: %w", section.name, err)
			}
		}
	}
	printRatios(b.ratios)
	if chart == "" {
		return nil
	}
	return os.WriteFile(chart, drawRatios(b.ratios), 0o644)
}

func (b *bench) path(name string) string { return filepath.Join(b.scratch, name) }

// command runs in the scratch folder, with telemetry and update checks off.
func (b *bench) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = b.scratch
	cmd.Env = append(os.Environ(),
		"MCPGEN_RATE_LIMIT=0", "DO_NOT_TRACK=1", "OTEL_SDK_DISABLED=true", "NO_UPDATE_NOTIFIER=1",
		"FASTMCP_CHECK_FOR_UPDATES=off", "FASTMCP_SHOW_SERVER_BANNER=false",
		"CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1")
	return cmd
}

// project generates and builds a server as mcpgen does on a terminal, and gives the program's path.
func (b *bench) project(name string, args ...string) (string, error) {
	dir := b.path(name)
	if _, err := b.execute(b.scratch, append([]string{b.path("mcpgen"), "--out", dir}, args...)...); err != nil {
		return "", err
	}
	server := filepath.Join(dir, "server")
	if printed, err := scaffold.Build(context.Background(), dir, server).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, printed)
	}
	return server, nil
}
