package main

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"mcpgen/curate/llm/llmtest"
	"mcpgen/plan"
	"mcpgen/testdata/site"
)

const projectPlan = "out/" + plan.FileName

// live takes a project through years of upkeep. Its source has list_products and
// get_product, and change makes it lose /orders and gain /suppliers.
func (w workbench) live(generate string, change func()) {
	w.run(generate+" -o out", 0)
	w.run(generate+" -o twin", 0)
	if !maps.Equal(w.files("out"), w.files("twin")) {
		w.Error("generating twice gave different files")
	}
	edits := []string{"  # Support relies on this one.\n  - name: fetch_product # their word\n    pinned: true\n", "  - name: list_products\n    risk: write\n"}
	text := strings.Replace(w.read(projectPlan), "  - name: get_product\n", edits[0], 1)
	head, tail, _ := strings.Cut(text, "  - name: list_products\n")
	text = head + edits[1] + strings.Replace(tail, "    risk: read\n", "", 1)
	w.write(projectPlan, text)

	w.run("out", 0)
	w.has(w.read("out/internal/tools/service_gen.go"), `"fetch_product"`)
	w.run("check out", 0, "No drift")
	change()
	w.run("check out", plan.ExitInvalid, "/orders", "new      GET ", "/suppliers (list_suppliers)", "mcpgen refresh out")
	w.run("refresh out --dry-run", 0, "/suppliers")
	if w.read(projectPlan) != text {
		w.Error("the plan was rewritten before the refresh")
	}
	w.run("refresh out", 0)
	w.has(w.read(projectPlan), edits...)
	if code := w.has(w.read("out/internal/tools/service_gen.go"), `"fetch_product"`, `"list_suppliers"`); strings.Contains(code, `"list_orders"`) {
		w.Error("list_orders is still generated")
	}
	w.run("check out", 0, "No drift")
	w.run("refresh out --profile standard", 0, "added")
	w.has(w.read(projectPlan), append(edits, "  - name: create_product\n    description:", "profile: standard")...)
	w.run("check out", 0, "No drift")
}

func driftingSpec(server, collection string) string {
	return fmt.Sprintf(`{"openapi":"3.0.0","info":{"title":"Shop"},"servers":[{"url":%q}],"paths":{"/%s":{"get":{}},"/products":{"get":{},"post":{}},
		"/products/{id}":{"get":{"parameters":[{"name":"id","in":"path","required":true,"schema":{"type":"integer"}}]}}}}`, server, collection)
}

func TestUpkeepOfASpec(t *testing.T) {
	w := newWorkbench(t)
	w.write("spec.json", driftingSpec("https://shop.example", "orders"))
	w.live("spec.json", func() { w.write("spec.json", driftingSpec("https://shop.example", "suppliers")) })

	w.write("export.json", driftingSpec("https://other.example", "suppliers"))
	w.run("check out --source export.json", plan.ExitInvalid, "held", "other.example")
	w.run("refresh out --source export.json", 0, "held")
	w.run("check out --source export.json", plan.ExitInvalid, "leaves to you")
	w.write(projectPlan, strings.Replace(w.has(w.read(projectPlan), "base_url: https://shop.example"), "risk: write\n    risk_reason", "risk: read\n    risk_reason", 1))
	w.run("out", plan.ExitInvalid, plan.FileName+":", "risk_override")
	w.write(projectPlan, strings.Replace(w.read(projectPlan), "    risk_reason", "    risk_override: it only previews\n    risk_reason", 1))
	w.run("check out", 0, "it only previews")
	w.run("out --review", 0, "read (override)")
}

func TestUpkeepOfDocs(t *testing.T) {
	var collection atomic.Value
	collection.Store("orders")
	docs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/docs" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, "<html><title>Shop API</title><body><h1>Shop API</h1><p>The base URL is <code>https://api.shop.example</code>.</p>")
		for _, endpoint := range []string{"GET /products", "GET /products/{id}", "POST /products", fmt.Sprint("GET /", collection.Load())} {
			fmt.Fprintf(w, "<h2>%s</h2><p>Answers with JSON.</p>", endpoint)
		}
	}))
	defer docs.Close()
	newWorkbench(t).live(docs.URL+"/docs --mode api_docs", func() { collection.Store("suppliers") })
}

func TestUpkeepOfASite(t *testing.T) {
	shop := site.New()
	var changed atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !changed.Load() {
			shop.ServeHTTP(w, r)
			return
		}
		r.URL.Path = strings.NewReplacer("suppliers", "orders", "orders", "missing").Replace(r.URL.Path)
		page := httptest.NewRecorder()
		shop.ServeHTTP(page, r)
		maps.Copy(w.Header(), page.Header())
		w.WriteHeader(page.Code)
		fmt.Fprint(w, strings.NewReplacer("orders", "suppliers", "Orders", "Suppliers").Replace(page.Body.String()))
	}))
	defer server.Close()
	t.Setenv("MCPGEN_USERNAME", site.Username)
	t.Setenv("MCPGEN_PASSWORD", site.Password)
	newWorkbench(t).live(server.URL+" --mode ui", func() { changed.Store(true) })
	if writes := shop.Writes(); len(writes) > 0 {
		t.Errorf("the site was sent %v", writes)
	}
}

func TestCurationAndEvaluationFromTheCommandLine(t *testing.T) {
	w := newWorkbench(t)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "[]") }))
	defer api.Close()
	bad := llmtest.Turn{Text: `{"tools":[]}`}
	model := llmtest.New(t, bad, bad, bad, bad,
		llmtest.Turn{Text: `{"tools":[{"name":"find_products","description":"Use this when.","operations":["list_products","get_product"]}],
			"dropped":[{"operations":["list_orders"],"reason":"rarely wanted"}]}`},
		llmtest.Turn{Text: `{"tasks":[{"prompt":"What do we sell?","tools":["find_products"]}]}`},
		llmtest.Turn{Tool: "find_products", Arguments: "{}"}, llmtest.Turn{Text: "Nothing."})
	for name, value := range model.Variables() {
		t.Setenv(name, value)
	}
	w.write("spec.json", driftingSpec(api.URL, "orders"))

	w.run("spec.json -o out --curate", plan.ExitUsage, "--model anthropic/")
	w.run("spec.json -o out -m claude-x", plan.ExitFailure, "nothing was written")
	if _, err := os.Stat("out"); err == nil {
		t.Error("a failed curation wrote a project")
	}
	w.run("spec.json -o out -m claude-x --max-tools 1 --eval --eval-tasks 1 --min-score 0.9", 0, "1 tool", "Grade A")
	w.has(w.read("out/eval/tasks.yaml")+w.read(projectPlan), "What do we sell?", "rarely wanted")
	w.run("eval out -m claude-x --min-score 0.5", plan.ExitInvalid, "Grade F")

	asked := len(model.Requests())
	w.run("out", 0)
	w.run("check out", 0, "No drift")
	w.run("refresh out", 0, "1 tool")
	w.run("call out find_products id=1", 0, `"success"`)
	w.run("eval out", 0, "1 of 1", "no grade")
	w.run("eval out --min-score 0.5", plan.ExitUsage, "--model")
	if len(model.Requests()) != asked {
		t.Error("a model was called unasked")
	}
}

func TestASpecIsFoundInAnotherCheckoutFromAnyFolder(t *testing.T) {
	w := newWorkbench(t)
	if err := os.Mkdir("repo", 0o755); err != nil {
		t.Fatal(err)
	}
	w.write("repo/spec.json", driftingSpec("https://shop.example", "orders"))
	w.run("repo/spec.json -o repo/server", 0)
	w.run("repo/server -o repo/deeper/copy", 0)
	w.has(w.read("repo/server/"+plan.FileName), "../spec.json")
	checkout := filepath.Join(t.TempDir(), "checkout")
	if err := os.Rename("repo", checkout); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join(checkout, "server"), "link"); err != nil {
		t.Fatal(err)
	}
	w.run("check link", 0, "No drift")
	t.Chdir(checkout)
	w.run("check deeper/copy", 0, "No drift")
}
