package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcpgen/plan"
	"mcpgen/templates/adapter/mcp/mcptest"
	"mcpgen/testdata/site"
)

// built checks a project as its new owner would, and connects to its server.
func (w workbench) built(dir string) *mcptest.Client {
	for _, line := range []string{"mod tidy -diff", "vet -trimpath ./...", "test -trimpath ./...", "build -trimpath -o server.exe ."} {
		w.goIn(dir, line)
	}
	server, err := filepath.Abs(filepath.Join(dir, "server.exe"))
	if err != nil {
		w.Fatal(err)
	}
	return mcptest.Run(w, server, mcptest.Accept)
}

func TestWebsiteBecomesAServer(t *testing.T) {
	w := newWorkbench(t)
	shop, address := w.sampleSite()
	w.run(address+" --mode ui -o shop", 0, "claude mcp add", "MCPGEN_PASSWORD=replace-me", "--profile standard")
	for name, text := range w.files("shop") {
		if strings.Contains(text, site.Password) || strings.Contains(text, "Brass Anchor") {
			t.Errorf("%s holds the password or a record", name)
		}
	}
	client := w.built("shop")
	w.has(client.Call("list_products", `{"query":"tin compass"}`).Text, "Tin Compass", "142")
	w.has(client.Call("get_product", `{"product_id":142}`).Text, "B-843", "batch 7779")
	w.has(client.Call("list_orders", `{}`).Text, "Gull Rock Sailing Club")
	if writes := shop.Writes(); len(writes) > 0 {
		t.Errorf("the site was changed: %v", writes)
	}
}

// notesAPI serves a small API, and saves its spec as notes.yaml.
func (w workbench) notesAPI() {
	api := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(out, `{"saw":"%s %s","signed":%t}`, r.Method, r.URL, r.Header.Get("Authorization") == "Bearer t0ken-1")
	}))
	w.Cleanup(api.Close)
	w.Setenv("MCPGEN_UPSTREAM_TOKEN", "t0ken-1")
	w.write("notes.yaml", `openapi: 3.1.0
info: {title: Notes, version: "1"}
servers: [{url: "`+api.URL+`"}]
security: [{token: []}]
components: {securitySchemes: {token: {type: http, scheme: bearer}}}
paths:
  /notes:
    post: {operationId: createNote}
  /notes/{id}:
    get:
      operationId: getNote
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
        - {name: view, in: query, schema: {type: string}}
`)
}

func TestSpecBecomesAServer(t *testing.T) {
	w := newWorkbench(t)
	w.notesAPI()
	w.run("notes.yaml", 0, "MCPGEN_UPSTREAM_TOKEN=replace-me")
	w.run("notes.yaml", plan.ExitExists, "--force")
	w.run("missing.yaml -o notes-mcp", plan.ExitExists, "--force") // before the source is read
	if strings.Contains(w.read("notes-mcp/go.mod"), "go-rod") {
		t.Error("a project with no browser tool depends on rod")
	}
	w.has(w.built("notes-mcp").Call("get_note", `{"id":7,"view":"full"}`).Text, `"saw":"GET /notes/7?view=full","signed":true`)

	w.write("notes-mcp/.env", "MCPGEN_UPSTREAM_TOKEN=t0ken-1\n")
	if said := w.run("notes-mcp", 0); strings.Contains(said, "MCPGEN_UPSTREAM_TOKEN") {
		t.Errorf("the set-up would hide the project's .env:\n%s", said)
	}
}

func TestAStaleServerIsPointedOut(t *testing.T) {
	w := newWorkbench(t)
	w.notesAPI()
	w.run("notes.yaml", 0, "mcpgen refresh notes-mcp --profile standard")
	w.write(serverIn("notes-mcp"), "built earlier")
	if said := w.run("notes-mcp", 0); strings.Contains(said, "old tools") {
		t.Errorf("nothing changed, yet:\n%s", said)
	}
	w.run("refresh notes-mcp --profile standard", 0, "still has the old tools")
}

func TestSlipsGetAHint(t *testing.T) {
	w := newWorkbench(t)
	for line, hint := range map[string]string{
		"version": "did you mean --version", "a.yaml --dryrun": "did you mean --dry-run",
		"check": "give the folder", "call a.yaml": "TOOL", "my spec.yaml": "put quotes",
	} {
		w.run(line, plan.ExitUsage, hint)
	}
}

func TestCall(t *testing.T) {
	w := newWorkbench(t)
	w.notesAPI()
	w.run("call notes.yaml get_note id=7", 0, `"saw":"GET /notes/7"`)
	w.run("call notes.yaml get_note", plan.ExitFailure, "VALIDATION_ERROR")
	w.run("cal notes.yaml", plan.ExitUsage, "did you mean call")
	w.run("call notes.yaml get_notes", plan.ExitUsage, "get_note")
	w.run("call notes.yaml create_note", plan.ExitUsage, "--profile standard")
	w.run("call notes.yaml create_note --profile standard", plan.ExitFailure, "APPROVAL_DENIED", "--yes")
	w.run("call notes.yaml create_note --profile standard --yes", 0, `"saw":"POST /notes"`)
}

func TestCallRunsHandwrittenGo(t *testing.T) {
	w := newWorkbench(t)
	w.notesAPI()
	w.run("notes.yaml --profile standard", 0)
	const start = "\tserver, err := app.New("
	w.write("notes-mcp/main.go", strings.Replace(w.read("notes-mcp/main.go"), start, "\tsettings.BaseURL = service.BaseURL + \"/mine\"\n"+start, 1))
	w.run("call notes-mcp get_note id=7", 0, "GET /mine/notes/7")
	w.run("call notes-mcp create_note", plan.ExitFailure, "APPROVAL_DENIED")
	w.run("call notes-mcp create_note --yes", 0, "POST /mine/notes")
	w.run("call notes-mcp get_notes", plan.ExitUsage, "get_note")
	w.write("notes-mcp/main.go", strings.Replace(w.read("notes-mcp/main.go"), start, "\tservice.Surface = \"search\"\n"+start, 1))
	w.run("call notes-mcp get_note id=7", 0, "GET /mine/notes/7")
	w.run("call notes-mcp get_notes", plan.ExitUsage, "get_note")
	w.run("serve notes-mcp --profile full", plan.ExitUsage, "handwritten Go")
}

func TestBadInputLeavesNothing(t *testing.T) {
	w := newWorkbench(t)
	_, address := w.sampleSite()
	gone := httptest.NewServer(nil)
	gone.Close()
	app := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(out, `<!doctype html><div id="app"></div><script src="/app.js"></script>`)
	}))
	defer app.Close()
	w.write("shopping.txt", "eggs\nflour\n")
	w.Setenv("MCPGEN_PASSWORD", "not-the-password")
	w.Setenv("MCPGEN_BROWSER", filepath.Join(t.TempDir(), "missing"))
	for line, want := range map[string]struct {
		exit plan.Exit
		fix  string
	}{
		gone.URL:                   {plan.ExitFailure, "check the URL"},
		address + " --mode ui":     {plan.ExitFailure, "MCPGEN_PASSWORD"},
		app.URL + " --mode ui":     {plan.ExitFailure, "MCPGEN_BROWSER"},
		"shopping.txt":             {plan.ExitInvalid, "spec"},
		"shopping.txt --profile x": {plan.ExitUsage, "read-only"},
		"":                         {plan.ExitUsage, "SOURCE"},
	} {
		said := strings.Split(strings.TrimSpace(w.run(line+" -o out", want.exit)), "\n")
		w.has(said[len(said)-1], "mcpgen: ", want.fix)
		if _, err := os.Stat("out"); err == nil {
			t.Fatalf("mcpgen %s left a folder", line)
		}
	}
}
