package scaffold

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcpgen/inspect"
	"mcpgen/plan"
)

func TestFunctionsJoinAPlansProject(t *testing.T) {
	t.Parallel()
	p := shop(t, "https://shop.example", 1)
	dir := generate(t, p)
	o := ToolOptions{Dir: dir}
	// The function's module needs another that only its own go.mod can find.
	save(t, dir, "../app/go.mod", "module example.com/app/v2\n\ngo 1.26.0\n\nrequire example.com/base v0.0.0\n\nreplace example.com/base => ../base\n")
	save(t, dir, "../app/app.go", "package app\n\nimport \"example.com/base\"\n\ntype Till struct{}\n\nfunc (Till) Total(base.Cents) int { return 0 }\n")
	save(t, dir, "../base/go.mod", "module example.com/base\n\ngo 1.26.0\n")
	save(t, dir, "../base/base.go", "package base\n\nimport \"fmt\"\n\ntype Cents int\n\nfunc init() { fmt.Print(\"noise\") }\n")

	_, err := Generate(t.Context(), inspect.Request{Target: "example.com/app/v2.Till.Total", BasePath: filepath.Join(dir, "../app")}, o)
	must(t, err)
	_, err = NewTool(t.Context(), "greet", "", o)
	must(t, err)
	if _, err := NewTool(t.Context(), "get-order", "", o); plan.ExitOf(err) != plan.ExitExists {
		t.Errorf("a name of the plan gave %v, want exit 3", err)
	}
	goCommand(t, dir, "vet", ".", "./"+toolsDir)
	goCommand(t, dir, "mod", "tidy", "-diff")
	server := exec.CommandContext(t.Context(), "go", "run", ".")
	server.Dir, server.Stdin = dir, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	if printed, err := server.Output(); err != nil || !json.Valid(printed) {
		t.Errorf("with another module's init printing, the server said %q, %v", printed, err)
	}
	if !strings.Contains(read(t, dir, "main.go"), "Till: new(apppkg.Till)") {
		t.Errorf("main.go has no receiver:\n%s", read(t, dir, "main.go"))
	}
	if own, err := Handwritten(dir); err != nil || !slices.Contains(own, toolsDir+"/total_tool_gen.go") {
		t.Errorf("handwritten: %v, %v", own, err)
	}

	before := snapshot(t, dir)
	_, err = Project(p, Options{Dir: dir, Regenerate: true})
	if must(t, err); !maps.Equal(before, snapshot(t, dir)) {
		t.Error("regenerating changed the project")
	}
	p.Tools[0].Name = "greet"
	if _, err := Project(p, Options{Dir: dir, Regenerate: true}); plan.ExitOf(err) != plan.ExitInvalid {
		t.Errorf("a name of a function gave %v, want exit 5", err)
	}
}

func TestModuleAvoidsNamesThatGoOwns(t *testing.T) {
	for name, want := range map[string]string{"My Shop": "my-shop", "time": "time-mcp", "all": "all-mcp", "nul": "nul-mcp"} {
		if got := DefaultModule(name); got != want {
			t.Errorf("%s gave %s, want %s", name, got, want)
		}
	}
}

func BenchmarkNewProject(b *testing.B) {
	parent := b.TempDir()
	for b.Loop() {
		report, err := NewProject(NewProjectOptions{Name: "shop", Parent: parent})
		must(b, err)
		must(b, os.RemoveAll(report.Dir))
	}
}

func BenchmarkGenerate(b *testing.B) {
	report, err := NewProject(NewProjectOptions{Name: "shop", Parent: b.TempDir()})
	must(b, err)
	for b.Loop() {
		_, err := Generate(b.Context(), inspect.Request{Target: "strings.Repeat"}, ToolOptions{Dir: report.Dir, Force: true})
		must(b, err)
	}
}
