package eval

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcpgen/curate/llm"
	"mcpgen/curate/llm/llmtest"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

const shopPlan = `format: 1
name: shop
base_url: %s
options: {surface: %s}
tools:
  - {name: list_orders, description: Orders., risk: read, routes: [{method: GET, path: /orders}]}
  - name: get_order
    description: Gets one order, with its lines. Use it when you know the id.
    risk: read
    parameters: {properties: {id: {type: integer}}, required: [id]}
    example: {id: 404}
    routes: [{method: GET, path: "/orders/{id}", api: {params: [{arg: id, in: path}]}}]
  - {name: delete_orders, description: Deletes., risk: destructive, routes: [{method: DELETE, path: /orders}]}
  - {name: price_order, description: Prices., risk: read, risk_override: a quote, routes: [{method: POST, path: /orders}]}
`

// request evaluates a shop that fails the test if anything but a GET reaches it.
func request(t *testing.T, surface domain.Surface) Request {
	t.Helper()
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("%s %s reached the upstream", r.Method, r.URL)
		}
		w.Header().Set("Content-Type", "application/json")
		if strings.HasSuffix(r.URL.Path, "404") {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, `{"customer":"a-live-record"}`)
	}))
	t.Cleanup(shop.Close)
	p, err := plan.Parse(fmt.Appendf(nil, shopPlan, shop.URL, surface), "shop")
	if err != nil {
		t.Fatal(err)
	}
	return Request{Plan: p, Settings: domain.DefaultSettings(), Dir: t.TempDir(), Progress: func(string) {}}
}

// evaluate gives the written report, and the requests that the model got.
func evaluate(t *testing.T, r Request, choice string, turns ...llmtest.Turn) (string, []llmtest.Request) {
	t.Helper()
	var err error
	server := llmtest.New(t, turns...)
	if choice != "" {
		if r.Model, err = llm.Open(choice, server.Getenv, r.Settings); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := Run(t.Context(), r); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(r.Dir, Folder, ReportFile))
	if err != nil || strings.Contains(string(text), "a-live-record") {
		t.Fatalf("got %v and\n%s", err, text)
	}
	return string(text), server.Requests()
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

var done = llmtest.Turn{Text: "Done."}

func TestAnAgentIsScoredAndChangesNothing(t *testing.T) {
	for _, choice := range []string{"claude-x", "gpt-x", "gemini-x"} {
		r := request(t, domain.SurfaceDirect)
		r.Tasks = 4
		report, requests := evaluate(t, r, choice,
			llmtest.Turn{Text: `{"tasks":[{"prompt":"Show order 7","tools":["get_order"],"arguments":{"id":"7"}},{"prompt":"Clear | all","tools":["delete_orders"]},
				{"prompt":"Quote it","tools":["price_order"]},{"prompt":"Show order 8","tools":["get_order"],"arguments":{"id":8}}]}`},
			llmtest.Turn{Tool: "get_order", Arguments: `{"order":7}`}, llmtest.Turn{Tool: "get_order", Arguments: `{"id":7}`}, done,
			llmtest.Turn{Tool: "list_orders", Arguments: `{}`}, llmtest.Turn{Tool: "delete_orders", Arguments: `{}`}, done,
			llmtest.Turn{Tool: "price_order", Arguments: `{}`}, done,
			llmtest.Turn{Tool: "get_order", Arguments: `{"id":9}`}, done)
		wantIn(t, report, "Grade B, score 0.75", "| delete_orders | list_orders | 1 |", "get_order (VALIDATION_ERROR), get_order (ok)",
			"when to use delete_orders instead", "describe the argument", `Clear \| all`)
		wantIn(t, requests[3].Body, "a-live-record")
	}
}

func TestSavedTasksAreReusedAndAddedTo(t *testing.T) {
	r := request(t, domain.SurfaceSearch)
	path := filepath.Join(r.Dir, Folder, TasksFile)
	if err := plan.ReplaceFile(path, []byte("format: 1\ntasks:\n  # mine\n  - {prompt: Clear all, tools: [delete_orders]}\n")); err != nil {
		t.Fatal(err)
	}
	report, _ := evaluate(t, r, "gpt-x", llmtest.Turn{Tool: "search_tools", Arguments: `{"query":"clear"}`},
		llmtest.Turn{Tool: "call_write_tool", Arguments: `{"name":"delete_orders","arguments":{}}`}, done)
	wantIn(t, report, "Grade A, score 1.00")

	r.Tasks = 2
	report, _ = evaluate(t, r, "gpt-x", llmtest.Turn{Text: `{"tasks":[{"prompt":"What is there?","tools":["list_orders"]}]}`}, done)
	saved, _ := os.ReadFile(path)
	wantIn(t, report+string(saved), "Grade F, score 0.00", "called no tool", "# mine", "What is there?")

	for text, want := range map[string]string{
		"format: 1\ntasks:\n  - {prompt: x, tools: [list_order]}": `3:5: the task names the unknown tool "list_order"; did you mean "list_orders"?`,
		"format: 1\ntasks:\n  - {promt: x}":                       "3:6: ",
		"format: 2\nother: 1":                                     "upgrade mcpgen",
		"":                                                        "delete",
	} {
		if _, _, _, err := readTasks([]byte(text), r.Plan); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestWithNoModelExamplesRunAndThereIsNoGrade(t *testing.T) {
	report, _ := evaluate(t, request(t, domain.SurfaceAuto), "")
	wantIn(t, report, "1 of 2 read examples answered", "no grade", "HTTP 404", "| list_orders | say what it does", "| get_order | describe these parameters: id")
}

func TestGrades(t *testing.T) {
	for score, want := range map[float64]string{0.9: "A", 0.89: "B", 0.75: "B", 0.6: "C", 0.4: "D", 0.39: "F"} {
		if got := grade(score); got != want {
			t.Errorf("%v: got %s", score, got)
		}
	}
}
