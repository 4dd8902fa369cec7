package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	shellBlock  = regexp.MustCompile("(?s)```(?:sh|console)\n(.*?)```")
	commandLine = regexp.MustCompile(`(?m)^(?:\$ |\w+=\S+ )*mcpgen ([^#\n]+)`)
	anyAddress  = regexp.MustCompile(`https?://\S+|\bURL\b`)
	// These wait for a client or a person, or need a model or a file of the reader's.
	needsMore = regexp.MustCompile(`^(serve|login) |--model|--source|--verify|\.har`)
)

// manualCommands gives the arguments of each mcpgen command in the manual.
func manualCommands(t *testing.T) (lines []string) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, "../../README.md") {
		for _, block := range shellBlock.FindAllStringSubmatch(workbench{t}.read(page), -1) {
			for _, command := range commandLine.FindAllStringSubmatch(block[1], -1) {
				lines = append(lines, strings.TrimSpace(command[1]))
			}
		}
	}
	if len(lines) < 10 {
		t.Fatalf("found only %q", lines)
	}
	return lines
}

// TestManualCommands runs the manual's commands, with local servers in place of
// its addresses. Of those that cannot run unattended, it checks the flags.
func TestManualCommands(t *testing.T) {
	lines := manualCommands(t)
	w := newWorkbench(t)
	_, shop := w.sampleSite()
	w.notesAPI()
	spec := w.read("notes.yaml")
	w.write("openapi.yaml", spec)
	published := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/spec":
			fmt.Fprint(out, spec)
		case "/docs":
			fmt.Fprint(out, `<html><title>Notes API</title><h2>List notes</h2><pre>GET /api/notes</pre>
				<h2>Get a note</h2><pre>GET /api/notes/{id}</pre><h2>Add a note</h2><pre>POST /api/notes</pre>`)
		default:
			http.NotFound(out, r)
		}
	}))
	defer published.Close()
	w.run(shop+" --mode ui --name shop --profile standard", 0)

	for _, line := range lines {
		if needsMore.MatchString(line) {
			command, rest, err := newRoot().Find(strings.Fields(line))
			if err == nil {
				err = command.ParseFlags(rest)
			}
			if err != nil {
				t.Errorf("mcpgen %s: %v", line, err)
			}
			continue
		}
		local := anyAddress.ReplaceAllStringFunc(line, func(address string) string {
			switch {
			case strings.Contains(address, "openapi"):
				return published.URL + "/spec"
			case strings.Contains(address, "docs"):
				return published.URL + "/docs"
			}
			return shop
		})
		if !strings.Contains(line, "shop-mcp") {
			local += " --out " + filepath.Join(t.TempDir(), "out")
		}
		w.run(local, 0)
	}
}

func TestManualLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)[#)]`)
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, "../../README.md") {
		for _, target := range link.FindAllStringSubmatch(workbench{t}.read(page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), target[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
