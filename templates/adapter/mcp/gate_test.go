package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"mcpgen/templates/domain"
)

var writeTools = []string{"api_write", "form_write", "func_write"}

func TestNoUnapprovedWriteReachesTheUpstream(t *testing.T) {
	silent := func(ctx context.Context, _ string) (mcp.ElicitationResponseAction, error) {
		time.Sleep(50 * time.Millisecond)
		return "accept", ctx.Err()
	}
	cases := []struct {
		name     string
		settings domain.Settings
		who      person
		runs     bool
	}{
		{"accepted", domain.Settings{}, says("accept", nil), true},
		{"declined", domain.Settings{}, says("decline", nil), false},
		{"dismissed", domain.Settings{}, says("cancel", nil), false},
		{"crashed", domain.Settings{}, says("accept", errors.New("crash")), false},
		{"late", domain.Settings{ApprovalTimeout: time.Nanosecond}, silent, false},
		{"incapable", domain.Settings{}, nil, false},
		{"undecided", domain.Settings{Approval: domain.ApprovalPending, ClientKeys: keys, ApprovalTimeout: time.Millisecond}, says("accept", nil), false},
		{"left to the client", domain.Settings{Approval: domain.ApprovalClient}, nil, true},
	}
	for _, link := range [][2]string{
		{"stdio", "2025-06-18"}, {"stdio", "2026-07-28"}, {"http", "2025-11-25"}, {"http", "2026-07-28"}, {"sse", "2024-11-05"},
	} {
		for _, c := range cases {
			t.Run(fmt.Sprint(link, c.name), func(t *testing.T) {
				runs := c.runs && (link[0] != "sse" || c.who == nil)
				for _, surface := range []domain.Surface{domain.SurfaceDirect, domain.SurfaceSearch} {
					a, upstream := newApp(t, c.settings, surface)
					client := connect(t, a, link[0], link[1], "key-of-ann", c.who)
					for _, tool := range writeTools {
						name, arguments := tool, `{"n":1}`
						if surface == domain.SurfaceSearch {
							name, arguments = "call_write_tool", fmt.Sprintf(`{"name":%q,"arguments":{"n":1}}`, tool)
						}
						text := call(t.Context(), client, name, arguments)
						// On the stateless protocol, a client that crashes never repeats its call.
						denied := strings.Contains(text, "APPROVAL_DENIED") || c.name == "crashed" && strings.HasPrefix(text, "failed")
						if writes := upstream.writes.Swap(0); denied == runs || (writes == 1) != runs || writes > 1 {
							t.Errorf("%s on the %s surface made %d writes, and gave %s", tool, surface, writes, text)
						}
					}
				}
			})
		}
	}
}

func TestAnotherClientDecidesAPendingWrite(t *testing.T) {
	for _, kind := range []string{TransportHTTP, TransportSSE} {
		a, upstream := newApp(t, domain.Settings{Approval: domain.ApprovalPending, ClientKeys: keys}, "")
		ann, boss := connect(t, a, kind, "2025-11-25", "key-of-ann", nil), connect(t, a, kind, "2025-11-25", "key-of-boss", nil)
		result := make(chan string)
		go func() { result <- call(t.Context(), ann, "api_write", `{"n":7}`) }()
		var waiting gjson.Result
		for !waiting.Exists() {
			waiting = gjson.Get(call(t.Context(), boss, "approvals_list", "{}"), "data.0")
		}
		if waiting.Get("arguments").Raw != `{"n":7}` || upstream.writes.Load() != 0 {
			t.Fatalf("%s is waiting, after %d writes", waiting, upstream.writes.Load())
		}
		call(t.Context(), boss, "approvals_decide", `{"approve":true,"id":`+waiting.Get("id").Raw+"}")
		if text := <-result; !strings.Contains(text, "success") || upstream.writes.Load() != 1 {
			t.Errorf("%s gave %s", kind, text)
		}
	}
}

func TestASessionCanStillApproveAfterIdlingAndASwap(t *testing.T) {
	old, _ := newApp(t, domain.Settings{}, "")
	handler := Handler(old, Options{})
	listener := httptest.NewServer(handler)
	defer listener.Close()
	link, _ := transport.NewStreamableHTTP(listener.URL)
	client := open(t, link, "2025-11-25", says("accept", nil))
	handler.transport.(*server.StreamableHTTPServer).CloseSessions(t.Context())
	updated, upstream := newApp(t, domain.Settings{}, domain.SurfaceSearch)
	handler.Swap(updated)
	if text := call(t.Context(), client, "call_write_tool", `{"name":"api_write"}`); upstream.writes.Load() != 1 {
		t.Errorf("got %s", text)
	}
}

func TestAStatelessAnswerCoversOneCallOnce(t *testing.T) {
	a, upstream := newApp(t, domain.Settings{ClientKeys: keys}, "")
	url := serveHTTP(t, a, Options{})
	send := func(key, tool string, n int, state string) string {
		_, body, _ := post(t, url, fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{"n":%d},
			"requestState":%q,"inputResponses":{"approval":{"action":"accept"}},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",
			"io.modelcontextprotocol/clientInfo":{"name":"t","version":"1"},"io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}}}`, tool, n, state),
			"Authorization", "Bearer "+key, "MCP-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", tool)
		return body
	}
	state := gjson.Get(send("key-of-ann", "api_write", 1, ""), "result.requestState").Str
	for _, body := range []string{
		send("key-of-ann", "api_write", 2, state), send("key-of-ann", "form_write", 1, state),
		send("key-of-boss", "api_write", 1, state), send("key-of-ann", "api_write", 1, "made-up"),
	} {
		if state == "" || !strings.Contains(body, "APPROVAL_DENIED") || upstream.writes.Load() != 0 {
			t.Fatalf("got %s", body)
		}
	}
	send("key-of-ann", "api_write", 1, state)
	if body := send("key-of-ann", "api_write", 1, state); !strings.Contains(body, "APPROVAL_DENIED") || upstream.writes.Load() != 1 {
		t.Errorf("%d writes, then %s", upstream.writes.Load(), body)
	}
}
