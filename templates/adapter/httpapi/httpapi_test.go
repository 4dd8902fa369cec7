package httpapi

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mcpgen/templates/domain"
)

// plainUpstream adds no credential, and uses each connection once so that
// net/http never repeats a request by itself.
type plainUpstream struct{ secrets []string }

func (plainUpstream) Client(context.Context, domain.Caller) (*http.Client, error) {
	return &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, nil
}

func (u plainUpstream) Secrets(domain.Caller) []string { return u.secrets }

func serve(t *testing.T, handler http.HandlerFunc) *runner {
	t.Helper()
	api := httptest.NewServer(handler)
	t.Cleanup(api.Close)
	return &runner{baseURL: api.URL, settings: domain.DefaultSettings(), upstream: plainUpstream{}}
}

func call(method string, risk domain.Risk, api *domain.API) domain.Call {
	return domain.Call{Tool: &domain.Tool{Risk: risk}, Route: &domain.Route{Method: method, Path: "/things", API: api}}
}

func TestReplies(t *testing.T) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = writer.Write([]byte(`[1]`))
	_ = writer.Close()
	for _, c := range []struct{ contentType, body, want string }{
		{"application/problem+json", "\ufeff{ \"n\": 9007199254740993 }", `{"n":9007199254740993}`},
		{"application/json; charset=iso-8859-1", "\"caf\xe9\"", `"café"`},
		{"application/json", "{broken", `"{broken"`},
		{"text/html", `{"a":1}`, `{"a":1}`},
		{"text/html", "<h1>Hi</h1>", `"# Hi"`},
		{"text/plain", "10", `"10"`},
		{"application/x-ndjson", "{\"a\":1}\r\n2\n", `[{"a":1},2]`},
		{"application/xml", "<a/>", `"<a/>"`},
		{"application/json", "", `{"http_status":200}`},
		{"gzip", zipped.String(), `[1]`},
		{"application/octet-stream", "plain", `"plain"`},
		{"application/octet-stream", "\x89PNG\r\n\x1a\n", "image/png"},
		{"application/zip", "PK\x00", "application/zip"},
	} {
		r := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if w.Header().Set("Content-Type", c.contentType); c.contentType == "gzip" {
				w.Header().Set("Content-Encoding", "gzip")
			}
			_, _ = io.WriteString(w, c.body)
		})
		reply, err := r.Run(t.Context(), call("GET", domain.Read, nil))
		got := string(reply.Data)
		if reply.Media != nil && string(reply.Media.Bytes) == c.body {
			got = reply.Media.Type
		}
		if err != nil || got != c.want {
			t.Errorf("%s %q gives %s, %v; want %s", c.contentType, c.body, got, err, c.want)
		}
	}
}

func TestAnExcerptNeverEndsInsideASecret(t *testing.T) {
	r := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no such\n key: planted-secret, sorry", http.StatusUnauthorized)
	})
	r.settings.ErrorExcerptChars, r.upstream = 20, plainUpstream{[]string{"planted-secret"}}
	_, err := r.Run(t.Context(), call("GET", domain.Read, nil))
	if failure := domain.AsError(err, ""); failure.Code != domain.UpstreamAuthInvalid || !strings.Contains(failure.Message, "401 Unauthorized: no such key: …") {
		t.Errorf("got %+v", failure)
	}
}

func TestRetriesOnlyWhereARepeatIsSafe(t *testing.T) {
	const hangUp = 0
	for name, c := range map[string]struct {
		call             domain.Call
		status, requests int
		retryable        bool
	}{
		"read":              {call("GET", domain.Read, nil), 503, 2, false},
		"broken connection": {call("GET", domain.Read, nil), hangUp, 2, false},
		"search":            {call("POST", domain.Read, nil), 429, 2, false},
		"put":               {call("PUT", domain.Write, nil), 502, 2, false},
		"keyed":             {call("POST", domain.Financial, &domain.API{Idempotency: "Key"}), 504, 2, false},
		"server fault":      {call("GET", domain.Read, nil), 500, 1, false},
		"post":              {call("POST", domain.Write, nil), 503, 1, false},
		"broken post":       {call("POST", domain.Write, nil), hangUp, 1, false},
		"throttled post":    {call("POST", domain.Write, nil), 429, 1, true},
		"a GET that acts":   {call("GET", domain.Write, nil), 503, 1, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var mutex sync.Mutex
			var keys []string
			r := serve(t, func(w http.ResponseWriter, request *http.Request) {
				mutex.Lock()
				defer mutex.Unlock()
				if keys = append(keys, request.Header.Get("Key")); len(keys) == 1 && c.status == hangUp {
					panic(http.ErrAbortHandler)
				} else if len(keys) == 1 {
					w.WriteHeader(c.status)
				}
			})
			_, err := r.Run(t.Context(), c.call)
			mutex.Lock()
			defer mutex.Unlock()
			if len(keys) != c.requests || keys[0] != keys[len(keys)-1] || (err == nil) != (c.requests == 2) {
				t.Fatalf("sent the keys %q and got %v", keys, err)
			}
			if err != nil && domain.AsError(err, "").Retryable != c.retryable {
				t.Errorf("%v: retryable is not %v", err, c.retryable)
			}
		})
	}
}

func TestAWaitPastTheDeadlineIsReported(t *testing.T) {
	r := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "7200")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	_, err := r.Run(ctx, call("GET", domain.Read, nil))
	if failure := domain.AsError(err, ""); failure.Code != domain.RateLimited || !failure.Retryable || !strings.Contains(failure.Message, "2h0m0s") {
		t.Errorf("got %+v", failure)
	}
}

func TestNothingLeavesForAnotherOrigin(t *testing.T) {
	var strays atomic.Int32
	other := serve(t, func(http.ResponseWriter, *http.Request) { strays.Add(1) }).baseURL
	r := serve(t, func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodPost {
			http.Redirect(w, request, other, http.StatusTemporaryRedirect)
			return
		}
		w.Header().Set("Link", "<"+other+`/elsewhere>; rel="next"`)
		_, _ = io.WriteString(w, "[1]")
	})
	r.settings.UpstreamToken = "planted"
	secret := &domain.API{Params: []domain.Param{{In: domain.InField, Name: "key", Variable: domain.TokenVariable}}}
	if _, err := r.Run(t.Context(), call("POST", domain.Write, secret)); err == nil {
		t.Error("a redirect that was not followed counts as success")
	}
	moved := &domain.API{Server: other, InsteadOf: "https://api.example"}
	if reply, err := r.Run(t.Context(), call("GET", domain.Read, moved)); err != nil || reply.Next != "" || strays.Load() > 0 {
		t.Errorf("got %+v, %v, and the other origin got %d requests", reply, err, strays.Load())
	}
}
