package mcp

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

func TestEveryProtocolVersion(t *testing.T) {
	a, _ := newApp(t, domain.Settings{}, "")
	for _, kind := range []string{TransportStdio, TransportHTTP, TransportSSE} {
		for _, protocol := range mcp.ValidProtocolVersions {
			client := connect(t, a, kind, protocol, "", nil)
			list, err := client.ListTools(t.Context(), mcp.ListToolsRequest{})
			if text := call(t.Context(), client, "read", "{}"); err != nil || len(list.Tools) != 5 || !strings.Contains(text, "9007199254740993") {
				t.Errorf("%s %s: %v, %s", kind, protocol, err, text)
			}
		}
	}
}

func TestWhoGetsIn(t *testing.T) {
	named := domain.Settings{AllowedHosts: []string{"mcp.example"}, AllowedOrigins: []string{"https://app.example"}, Public: true}
	for _, c := range []struct {
		settings domain.Settings
		headers  []string
		want     int
	}{
		{domain.Settings{}, []string{"Host", "localhost:1", "Origin", "http://localhost:6274"}, 200},
		{domain.Settings{}, []string{"Host", "rebound.example"}, 403},
		{domain.Settings{}, []string{"Origin", "https://page.example"}, 403},
		{domain.Settings{}, []string{"Origin", "null"}, 403},
		{domain.Settings{Public: true}, []string{"Host", "any.example"}, 200},
		{domain.Settings{Public: true}, []string{"Host", "any.example", "Origin", "http://any.example"}, 403},
		{named, []string{"Host", "mcp.example:8443", "Origin", "https://app.example"}, 200},
		{named, []string{"Host", "any.example"}, 403},
		{domain.Settings{ClientKeys: keys}, nil, 401},
		{domain.Settings{ClientKeys: keys}, []string{"X-Api-Key", "wrong"}, 401},
		{domain.Settings{ClientKeys: keys}, []string{"X-Api-Key", "key-of-ann"}, 200},
		{domain.Settings{ClientKeys: keys}, []string{"Authorization", "bearer key-of-ann"}, 200},
	} {
		a, _ := newApp(t, c.settings, "")
		if status, body, _ := post(t, serveHTTP(t, a, Options{}), initialize, c.headers...); status != c.want {
			t.Errorf("%v gave %d %s", c.headers, status, body)
		}
	}
}

func TestASessionWorksOnAnyReplicaAndForItsCallerAlone(t *testing.T) {
	a, _ := newApp(t, domain.Settings{ClientKeys: keys}, "")
	first, second := serveHTTP(t, a, Options{}), serveHTTP(t, a, Options{})
	_, _, header := post(t, first, initialize, "X-Api-Key", "key-of-ann")
	session := header.Get("Mcp-Session-Id")
	if _, body, _ := post(t, second, readCall, "X-Api-Key", "key-of-ann", "Mcp-Session-Id", session); gjson.Get(body, "result.structuredContent.data.a").Str != "a<\n" {
		t.Errorf("the other replica gave %s", body)
	}
	if status, body, _ := post(t, first, readCall, "X-Api-Key", "key-of-bob", "Mcp-Session-Id", session); status != http.StatusNotFound {
		t.Errorf("another caller got %s", body)
	}
	if status, _, _ := post(t, first, strings.Repeat(" ", app.MaxMessageBytes+1), "X-Api-Key", "key-of-ann"); status != http.StatusRequestEntityTooLarge {
		t.Errorf("a huge message got %d", status)
	}
}

func TestListening(t *testing.T) {
	logs, sink := io.Pipe()
	a, upstream := newApp(t, domain.Settings{Timeout: 200 * time.Millisecond, Log: slog.New(slog.NewJSONHandler(sink, nil))}, "")
	if err := Serve(t.Context(), a, Options{Transport: TransportHTTP, Host: "0.0.0.0"}); err == nil || !strings.Contains(err.Error(), "--public") {
		t.Fatalf("listening on every address gave %v", err)
	}
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- Serve(ctx, a, Options{Transport: TransportHTTP}) }()
	line := make([]byte, 1000)
	_, _ = logs.Read(line)
	logs.Close()
	url := gjson.GetBytes(line, "url").Str
	health, err := http.Get(strings.Replace(url, "/mcp", "/healthz", 1))
	if err != nil || health.StatusCode != http.StatusOK {
		t.Fatalf("/healthz gave %v, %v", health, err)
	}
	health.Body.Close()
	if status, body, _ := post(t, url, initialize); status != http.StatusOK {
		t.Errorf("/mcp gave %s", body)
	}
	_, _, header := post(t, url, initialize)
	answered := make(chan string)
	go func() {
		_, body, _ := post(t, url, strings.Replace(readCall, `"read"`, `"hold"`, 1), "Mcp-Session-Id", header.Get("Mcp-Session-Id"))
		answered <- body
	}()
	<-upstream.held
	stop()
	if body := <-answered; !strings.Contains(body, "success") {
		t.Errorf("a call that was running at the stop gave %s", body)
	}
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}
