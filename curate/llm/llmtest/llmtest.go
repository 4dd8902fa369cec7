// Package llmtest is a scripted model on loopback, for tests. It speaks
// Anthropic's Messages format, the Chat Completions format of the others, and
// OpenAI's Responses format.
package llmtest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"mcpgen/templates/domain"
)

// Key is the API key that the server wants.
const Key = "test-model-key"

// Turn is one scripted reply.
type Turn struct {
	Text string
	// Tool and Arguments make it a tool call.
	Tool, Arguments string
	CutOff          bool
	// Status makes it an HTTP error.
	Status int
}

// Request is what the server was sent.
type Request struct{ Path, Key, Body string }

// Server gives its turns in order, and then repeats the last.
type Server struct {
	URL string

	mu       sync.Mutex
	turns    []Turn
	requests []Request
}

// New starts a server that stops with the test.
func New(t testing.TB, turns ...Turn) *Server {
	s := &Server{turns: turns}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Variables point every provider at the server.
func (s *Server) Variables() map[string]string {
	return map[string]string{
		"ANTHROPIC_API_KEY": Key, "ANTHROPIC_BASE_URL": s.URL,
		"OPENAI_API_KEY": Key, "OPENAI_BASE_URL": s.URL + "/v1",
		"GEMINI_API_KEY": Key, "GEMINI_BASE_URL": s.URL + "/v1beta/openai/",
		"OLLAMA_HOST": strings.TrimPrefix(s.URL, "http://"),
	}
}

// Getenv reads Variables.
func (s *Server) Getenv(name string) string { return s.Variables()[name] }

// Requests lists what the server has been sent.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	key := r.Header.Get("X-Api-Key") + strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	s.mu.Lock()
	turn := s.turns[min(len(s.requests), len(s.turns)-1)]
	s.requests = append(s.requests, Request{r.URL.Path, key, string(body)})
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch {
	case turn.Status != 0:
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(turn.Status)
		fmt.Fprintf(w, `{"type":"error","error":{"type":"error","message":%s}}`, domain.Quote(turn.Text))
	case r.URL.Path == "/v1/messages":
		fmt.Fprint(w, turn.message())
	case strings.HasSuffix(r.URL.Path, "/chat/completions"):
		fmt.Fprint(w, turn.completion())
	case r.URL.Path == "/v1/responses":
		fmt.Fprint(w, turn.response())
	default:
		http.NotFound(w, r)
	}
}

func (t Turn) message() string {
	block, stop := fmt.Sprintf(`{"type":"text","text":%s}`, domain.Quote(t.Text)), "end_turn"
	if t.Tool != "" {
		block, stop = fmt.Sprintf(`{"type":"tool_use","id":"toolu_1","name":%q,"input":%s}`, t.Tool, t.Arguments), "tool_use"
	}
	if t.CutOff {
		stop = "max_tokens"
	}
	return fmt.Sprintf(`{"id":"msg_1","type":"message","role":"assistant","model":"m","content":[%s],"stop_reason":%q,"usage":{"input_tokens":1,"output_tokens":1}}`, block, stop)
}

func (t Turn) completion() string {
	content, stop := `"content":`+string(domain.Quote(t.Text)), "stop"
	if t.Tool != "" {
		content = fmt.Sprintf(`"content":null,"tool_calls":[{"id":"call_1","type":"function","function":{"name":%q,"arguments":%s}}]`, t.Tool, domain.Quote(t.Arguments))
		stop = "tool_calls"
	}
	if t.CutOff {
		stop = "length"
	}
	return fmt.Sprintf(`{"id":"c1","object":"chat.completion","created":1,"model":"m","choices":[{"index":0,"message":{"role":"assistant",%s},"finish_reason":%q}]}`, content, stop)
}

func (t Turn) response() string {
	item, status := fmt.Sprintf(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":%s}]}`, domain.Quote(t.Text)), "completed"
	if t.Tool != "" {
		item = fmt.Sprintf(`{"type":"function_call","id":"fc_1","call_id":"call_1","name":%q,"arguments":%s}`, t.Tool, domain.Quote(t.Arguments))
	}
	if t.CutOff {
		status = "incomplete"
	}
	return fmt.Sprintf(`{"id":"resp_1","object":"response","status":%q,"output":[{"type":"reasoning","id":"rs_1","summary":[]},%s]}`, status, item)
}
