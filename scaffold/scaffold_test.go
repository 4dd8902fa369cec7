package scaffold

import (
	"encoding/json"
	"fmt"
	"go/format"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcpgen/plan"
	"mcpgen/templates/adapter/mcp/mcptest"
	"mcpgen/templates/domain"
)

const hostile = "*/ `tick` \"quote\" $(touch x) ../up {{.}} <b>|\n//go:generate touch x\r\n\x00\u202e"

// printService is a program that shows the values that a project compiled.
const printService = `package main
import ("fmt"; "encoding/json"; "%s/internal/tools")
func main() {
	s := tools.Service(tools.Receivers{})
	for _, t := range s.Tools {
		routes, _ := json.Marshal(t.Routes)
		t.Routes = nil
		fmt.Printf("%%#v %%s\n", t, routes)
	}
	fmt.Printf("%%q %%q %%#v\n", s.Name, s.Description, s.Auth)
}`

func TestProjectPassesItsChecksAndServes(t *testing.T) {
	t.Parallel()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"asked":%q,"signed":%t}`, r.Method+" "+r.URL.Path, r.Header.Get("Authorization") == "Bearer from-dot-env")
	}))
	defer api.Close()
	p := shop(t, api.URL, 30) // enough tools for the search surface
	p.Description, p.Source.Location = hostile, hostile
	p.Tools[2].Description, p.Tools[2].Tags = hostile, []string{hostile}
	p.Tools[2].Input.Properties[1].Schema.Description = hostile
	dir := generate(t, p)

	goCommand(t, dir, "vet", "./...")
	goCommand(t, dir, "test", "./...")
	goCommand(t, dir, "mod", "tidy", "-diff")
	if commands := goCommand(t, dir, "generate", "-n", "./..."); commands != "" {
		t.Errorf("text became a directive: %s", commands)
	}
	for name, text := range snapshot(t, dir) {
		if formatted, _ := format.Source([]byte(text)); strings.HasSuffix(name, ".go") && string(formatted) != text {
			t.Errorf("%s is not formatted", name)
		}
		if strings.Contains(text, "mcpgen/templates") || strings.HasPrefix(name, "go.") && strings.Contains(text, "go-rod") {
			t.Errorf("%s refers to what the project does not need", name)
		}
	}

	goCommand(t, dir, "build", "-o", "server.exe", ".")
	save(t, dir, ".env", "MCPGEN_UPSTREAM_TOKEN=from-dot-env\n")
	client := mcptest.Run(t, filepath.Join(dir, "server.exe"), mcptest.Decline, "MCPGEN_SEAL_KEY=a key that is long enough for tests")
	reply := client.Try(domain.Tool{Name: "get_order", Risk: domain.Read, Example: `{"id":"7"}`})
	if !strings.Contains(reply.Text, `{"asked":"GET /orders/7","signed":true}`) {
		t.Errorf("get_order gave %s", reply.Text)
	}
	if result, err := Validate(t.Context(), dir); err != nil || len(result.Findings) > 0 {
		t.Errorf("validate: %v, %v", result.Findings, err)
	}

	service, err := p.Service()
	must(t, err)
	var want strings.Builder
	for _, tool := range service.Tools {
		routes, _ := json.Marshal(tool.Routes)
		tool.Routes = nil
		fmt.Fprintf(&want, "%#v %s\n", tool, routes)
	}
	fmt.Fprintf(&want, "%q %q %#v\n", service.Name, service.Description, service.Auth)
	save(t, dir, "print/main.go", fmt.Sprintf(printService, "shop-mcp"))
	if got := goCommand(t, dir, "run", "./print"); got != want.String() {
		t.Errorf("the project holds\n%s\nand the plan gives\n%s", got, &want)
	}
}

func TestBrowserProjectIsTidyAndShedsItsBrowser(t *testing.T) {
	t.Parallel()
	p := shop(t, "https://shop.example", 1)
	p.Site = &domain.Site{Browser: true, LoginURL: "https://shop.example/login"}
	dir := generate(t, p)
	goCommand(t, dir, "test", ".")
	goCommand(t, dir, "mod", "tidy", "-diff")
	if !strings.Contains(read(t, dir, "Dockerfile"), "chromium") || !strings.Contains(read(t, dir, ".env.example"), "\nMCPGEN_PASSWORD=\n") {
		t.Error("the Dockerfile or .env.example does not suit a site that needs a browser")
	}

	p.Site = nil
	text, err := p.YAML()
	must(t, err)
	_, err = Project(p, Options{Dir: dir, Regenerate: true, PlanFile: text})
	must(t, err)
	got, want := snapshot(t, dir), snapshot(t, generate(t, p))
	for name := range got {
		if got[name] != want[name] && name != "mcpgen.lock" {
			t.Errorf("%s differs from that of a project that never had a browser", name)
		}
	}
	if strings.Contains(got["Dockerfile"], "chromium") || !strings.Contains(got["Dockerfile"], "\nUSER 65532") {
		t.Errorf("Dockerfile:\n%s", got["Dockerfile"])
	}
}

func TestSamePlanGivesSameBytes(t *testing.T) {
	first, second := snapshot(t, generate(t, shop(t, "", 3))), snapshot(t, generate(t, shop(t, "", 3)))
	if !maps.Equal(first, second) {
		t.Error("two runs differ")
	}
}

func TestExistingTargetNeedsForce(t *testing.T) {
	p, dir := shop(t, "", 1), t.TempDir()
	save(t, dir, "notes.txt", "mine")
	save(t, dir, "main.go", "package mine")
	before := snapshot(t, dir)
	if _, err := Project(p, Options{Dir: dir}); plan.ExitOf(err) != plan.ExitExists {
		t.Errorf("got %v, want exit 3", err)
	}
	report, err := Project(p, Options{Dir: dir, Force: true, DryRun: true})
	if err != nil || !slices.Contains(report.Created, "go.mod") || !maps.Equal(before, snapshot(t, dir)) {
		t.Errorf("a dry run gave %+v, %v, or wrote", report, err)
	}
	_, err = Project(p, Options{Dir: dir, Force: true})
	must(t, err)
	if read(t, dir, "notes.txt") != "mine" || read(t, dir, "main.go.orig") != "package mine" {
		t.Error("--force lost a file")
	}
}

func TestWhatWasIgnoredStaysIgnored(t *testing.T) {
	p, dir := shop(t, "", 1), t.TempDir()
	save(t, dir, ".gitignore", ".env\nkeys.txt")
	for _, o := range []Options{{Dir: dir, Force: true}, {Dir: dir, Regenerate: true, Force: true}} {
		_, err := Project(p, o)
		must(t, err)
		if text := read(t, dir, ".gitignore"); !strings.HasPrefix(text, ".env\nkeys.txt\n/server\n") || strings.Count(text, ".env\n") != 1 {
			t.Errorf("with %+v, .gitignore is %q", o, text)
		}
	}
}

func TestVendoredProjectIsToldOfNewModules(t *testing.T) {
	dir := generate(t, shop(t, "", 1))
	goCommand(t, dir, "mod", "vendor")
	added, err := NewTool(t.Context(), "greet", "", ToolOptions{Dir: dir, DryRun: true})
	if err != nil || !strings.Contains(strings.Join(added.Notes, " "), "go mod vendor") {
		t.Errorf("got the notes %q, %v", added.Notes, err)
	}
}

func TestRegeneratingKeepsWhatIsTheUsers(t *testing.T) {
	dir := generate(t, shop(t, "https://shop.example", 1))
	if own, err := Handwritten(dir); err != nil || len(own) > 0 {
		t.Errorf("a new project has handwritten %v, %v", own, err)
	}
	mine := map[string]string{
		plan.FileName:            "# reviewed\r\n" + strings.ReplaceAll(read(t, dir, plan.FileName), "get_order", "show_order"),
		"main.go":                read(t, dir, "main.go") + "\n// mine\n",
		"README.md":              "mine",
		"internal/tools/mine.go": "package tools\n",
		"go.mod":                 read(t, dir, "go.mod") + "\nrequire example.com/mine v1.0.0\n",
	}
	for name, text := range mine {
		save(t, dir, name, text)
	}
	p, err := plan.Load(dir)
	must(t, err)
	_, err = Project(p, Options{Dir: dir, Regenerate: true, Force: true})
	must(t, err)
	for name, text := range mine {
		if read(t, dir, name) != text {
			t.Errorf("%s was changed", name)
		}
	}
	if !strings.Contains(read(t, dir, serviceFile), `"show_order"`) {
		t.Error("the plan's edit did not reach the code")
	}
	if own, err := Handwritten(dir); err != nil || !slices.Equal(own, []string{"internal/tools/mine.go", "main.go"}) {
		t.Errorf("handwritten: %v, %v", own, err)
	}

	save(t, dir, serviceFile, read(t, dir, serviceFile)+"// mine\n")
	before := snapshot(t, dir)
	p.Site = &domain.Site{Browser: true}
	_, err = Project(p, Options{Dir: dir, Regenerate: true})
	if plan.ExitOf(err) != plan.ExitExists || !strings.Contains(err.Error(), serviceFile) || !maps.Equal(before, snapshot(t, dir)) {
		t.Errorf("got %v, want exit 3 that names the edited file, and no change", err)
	}
	_, err = Project(p, Options{Dir: dir, Regenerate: true, Force: true})
	must(t, err)
	if goMod := read(t, dir, "go.mod"); !strings.Contains(goMod, "example.com/mine v1.0.0") || !strings.Contains(goMod, "go-rod/rod") {
		t.Errorf("go.mod was not merged:\n%s", goMod)
	}
}

func TestNamesStayInTheirPlace(t *testing.T) {
	p := shop(t, "https://shop.example", 1)
	p.Name = hostile
	files := snapshot(t, generate(t, p))
	for name, text := range files {
		if name != plan.FileName && name != serviceFile && name != "README.md" && strings.Contains(text, "$(touch") {
			t.Errorf("%s holds the name as it is", name)
		}
	}
	if dir := DirName("../../x"); dir != "x-mcp" {
		t.Errorf("the folder is %s", dir)
	}
}

func TestEmbeddedModulesAreCurrent(t *testing.T) {
	t.Parallel()
	want, err := TidyModules(t.Context(), "..")
	must(t, err)
	names, err := fs.Glob(modules, "modules/*")
	must(t, err)
	for name, text := range want {
		if found, _ := modules.ReadFile("modules/" + name); string(found) != string(text) || len(names) != len(want) {
			t.Fatalf("scaffold/modules/%s is stale; run `go generate ./scaffold`", name)
		}
	}
}

func BenchmarkProject(b *testing.B) {
	for _, tools := range []int{12, 1200, 12000} {
		b.Run(fmt.Sprint(tools, " tools"), func(b *testing.B) {
			p, dir := shop(b, "https://shop.example", tools/2), filepath.Join(b.TempDir(), "out")
			for b.Loop() {
				_, err := Project(p, Options{Dir: dir})
				must(b, err)
				must(b, os.RemoveAll(dir))
			}
		})
	}
}
