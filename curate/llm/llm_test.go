package llm

import (
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mozilla-ai/any-llm-go/providers"
	"github.com/tidwall/gjson"

	"mcpgen/curate/llm/llmtest"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

type answer struct {
	N int `json:"n"`
}

func wantSeven(a *answer) []string {
	if a.N != 7 {
		return []string{"n must be 7"}
	}
	return nil
}

func open(t *testing.T, choice string, server *llmtest.Server, cache string) *Model {
	t.Helper()
	m, err := Open(choice, server.Getenv, domain.Settings{CacheDir: cache, UpstreamToken: "upstream-secret"})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEachProviderRecoversFrom429CutOffAndFaults(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "a key for nobody else")
	for choice, want := range map[string]llmtest.Request{
		"claude-x":        {Path: "/v1/messages", Key: llmtest.Key, Body: `"model":"claude-x"`},
		"openai/org/name": {Path: "/v1/chat/completions", Key: llmtest.Key, Body: `"model":"org/name"`},
		"Gemini/g":        {Path: "/v1beta/openai/chat/completions", Key: llmtest.Key, Body: `"model":"g"`},
		"ollama/l:8b":     {Path: "/v1/chat/completions", Key: "none", Body: `"model":"l:8b"`},
		"URL/v1/m":        {Path: "/v1/chat/completions", Key: "none", Body: `"model":"m"`},
		"URL/v1#a/b":      {Path: "/v1/chat/completions", Key: "none", Body: `"model":"a/b"`},
	} {
		server := llmtest.New(t, llmtest.Turn{Status: http.StatusTooManyRequests}, llmtest.Turn{Text: `{"n":`, CutOff: true},
			llmtest.Turn{Text: `{"n":7,"extra":1}`}, llmtest.Turn{Text: `{"n":6}`}, llmtest.Turn{Text: "Here {it} is:\n```json\n{\"n\":7}\n```"})
		m := open(t, strings.Replace(choice, "URL", server.URL, 1), server, t.TempDir())
		for range 2 { // the second is answered from the cache
			if err := Propose(t.Context(), m, "count", "with upstream-secret", wantSeven); err != nil {
				t.Fatalf("%s: %v", choice, err)
			}
		}
		requests := server.Requests()
		got := requests[len(requests)-1]
		if len(requests) != 5 || got.Path != want.Path || got.Key != want.Key || strings.Contains(got.Body, "upstream-secret") {
			t.Errorf("%s: %d requests, the last %+v", choice, len(requests), got)
		}
		for _, part := range []string{want.Body, "cut off", "unknown field", "n must be 7"} {
			if !strings.Contains(got.Body, part) {
				t.Errorf("%s: no %s in %s", choice, part, got.Body)
			}
		}
	}
}

func TestFailuresNameTheFixAndAreNotCached(t *testing.T) {
	for want, turn := range map[string]llmtest.Turn{
		"nothing was written": {Text: `{"n":1}`},
		"try again later":     {Status: http.StatusTooManyRequests},
		"check its API key":   {Status: http.StatusUnauthorized, Text: "bad key " + llmtest.Key},
	} {
		for _, choice := range []string{"claude-x", "gpt-x"} {
			server := llmtest.New(t, turn)
			m := open(t, choice, server, t.TempDir())
			err := Propose(t.Context(), m, "count", "now", wantSeven)
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), llmtest.Key) {
				t.Errorf("%s: want %s, got %v", choice, want, err)
			}
			if asked := len(server.Requests()); turn.Status == 0 && asked != 1+corrections {
				t.Errorf("%s was asked %d times", choice, asked)
			}
			if m.CacheOnly = true; Propose(t.Context(), m, "count", "now", func(*answer) []string { return nil }) == nil {
				t.Error("a failure was cached")
			}
		}
	}
}

func TestEachProviderTrustsTheUsersCertificates(t *testing.T) {
	model := llmtest.New(t, llmtest.Turn{Text: `{"n":7}`})
	secure := httptest.NewTLSServer(model)
	defer secure.Close()
	model.URL = secure.URL
	roots := filepath.Join(t.TempDir(), "roots.pem")
	if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, choice := range []string{"claude-x", "gpt-x"} {
		m, err := Open(choice, model.Getenv, domain.Settings{CacheDir: t.TempDir(), Network: domain.Network{CAFile: roots}})
		if err == nil {
			err = Propose(t.Context(), m, "count", "now", wantSeven)
		}
		if err != nil {
			t.Errorf("%s: %v", choice, err)
		}
	}
}

func TestChoicesThatCannotWork(t *testing.T) {
	for choice, want := range map[string]string{
		"mystery": "anthropic/NAME", "openai/": "openai/NAME", "claude-x": "ANTHROPIC_API_KEY",
		"http://localhost/v1": "model's name", "https://me:pw@localhost/v1/m": customKey,
	} {
		if _, err := resolve(choice, func(string) string { return "" }); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "pw@") {
			t.Errorf("%s: got %v (exit %d)", choice, err, plan.ExitOf(err))
		}
	}
	got := Available(func(name string) string { return map[string]string{"GOOGLE_API_KEY": "k"}[name] })
	if !slices.Equal(got, []string{"gemini/gemini-3.8-flash"}) {
		t.Errorf("got %v", got)
	}
}

func TestToolsMoveToTheResponsesAPIWhenToldTo(t *testing.T) {
	server := llmtest.New(t, llmtest.Turn{Status: http.StatusBadRequest, Text: "Tools are refused here; use /v1/responses."},
		llmtest.Turn{Tool: "count", Arguments: `{"to":7}`}, llmtest.Turn{Text: "Sev", CutOff: true})
	m := open(t, "gpt-x", server, "")
	tools := []providers.Tool{{Type: "function", Function: providers.Function{Name: "count", Parameters: map[string]any{"type": "object"}}}}
	messages := []providers.Message{{Role: providers.RoleUser, Content: "Count with upstream-secret."}}
	reply, err := m.Reply(t.Context(), messages, tools)
	if err != nil || len(reply.ToolCalls) != 1 || reply.ToolCalls[0].Function.Arguments != `{"to":7}` {
		t.Fatalf("got %+v, %v", reply, err)
	}
	messages = append(messages, reply, providers.Message{Role: providers.RoleTool, ToolCallID: reply.ToolCalls[0].ID, Content: "7"})
	if reply, err = m.Reply(t.Context(), messages, tools); !errors.Is(err, ErrCutOff) || reply.ContentString() != "Sev" {
		t.Errorf("got %+v, %v", reply, err)
	}
	last := server.Requests()[2]
	got := gjson.Get(last.Body, "[store,tools.0.name,tools.0.strict,input.#.type,input.#.call_id]").Raw
	want := `[false,"count",false,["function_call","function_call_output"],["call_1","call_1"]]`
	if last.Path != "/v1/responses" || last.Key != llmtest.Key || got != want || strings.Contains(last.Body, "upstream-secret") {
		t.Errorf("%s in %+v", got, last)
	}
}
