package scaffold

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

func TestMain(m *testing.M) {
	// Without paths in it, the build cache serves the projects of every test.
	os.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -trimpath")
	os.Exit(m.Run())
}

// shop gives a finished plan with a read and a write for each of some resources.
func shop(t testing.TB, baseURL string, resources int) *plan.Plan {
	t.Helper()
	p := &plan.Plan{Name: "shop", BaseURL: baseURL, Source: plan.Source{Kind: plan.OpenAPI, Location: "shop.yaml"}}
	p.Auth.Mode = domain.AuthEnvToken
	for i := range resources {
		noun := "order"
		if i > 0 {
			noun = fmt.Sprint("thing", i)
		}
		for _, way := range [][2]string{{"GET", "get"}, {"PUT", "update"}} {
			method, verb := way[0], way[1]
			input := &plan.Schema{Type: plan.Types{"object"}, Required: []string{"id"}}
			api := &domain.API{}
			for _, param := range []domain.Param{{Arg: "id", In: domain.InPath}, {Arg: "expand", In: domain.InQuery}, {Arg: "locale", In: domain.InQuery}} {
				api.Params = append(api.Params, param)
				input.Properties = append(input.Properties, plan.Property{
					Name: param.Arg, Schema: &plan.Schema{Type: plan.Types{"string"}, Description: "The " + param.Arg + " of the " + noun + "."},
				})
			}
			tool := plan.Tool{
				Name: verb + "_" + noun, Description: "Will " + verb + " one " + noun + ".", Input: input, Tags: []string{noun},
				Routes: []domain.Route{{Method: method, Path: "/" + noun + "s/{id}", API: api}},
			}
			p.Tools = append(p.Tools, tool)
		}
	}
	must(t, plan.Finish(p, plan.Options{Profile: plan.Full}))
	return p
}

// generate writes a plan's project in a new folder.
func generate(t *testing.T, p *plan.Plan) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "shop-mcp")
	_, err := Project(p, Options{Dir: dir})
	must(t, err)
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir = dir
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, printed)
	}
	return string(printed)
}

// snapshot gives the text of each file in a folder.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = read(t, dir, name)
		}
		return err
	}))
	return files
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(text)
}

func save(t *testing.T, dir, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}
