package mcp

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// wire is a client that speaks in raw lines.
type wire struct {
	in  *bufio.Reader
	out io.WriteCloser
}

func dial(t testing.TB, a *app.App) wire {
	in, out := serveStream(t, a)
	w := wire{bufio.NewReader(in), out}
	w.ask(initialize)
	return w
}

// tell does not wait, since a pipe has no buffer.
func (w wire) tell(message string) { go fmt.Fprintln(w.out, message) }

func (w wire) next() gjson.Result {
	line, _ := w.in.ReadString('\n')
	return gjson.Parse(line)
}

func (w wire) ask(message string) gjson.Result {
	w.tell(message)
	return w.next()
}

func TestWaitingApprovalsDoNotBlockReads(t *testing.T) {
	a, upstream := newApp(t, domain.Settings{}, "")
	w := dial(t, a)
	for id := range 150 {
		if got := w.ask(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"api_write"}}`, id+1)); got.Get("method").Str != "elicitation/create" {
			t.Fatalf("got %s", got)
		}
	}
	const want = `{"status":"success","data":{"z":9007199254740993,"a":"<\n"}}`
	if got := w.ask(readCall); got.Get("result.content.0.text").Str != want || got.Get("result.structuredContent.data.z").Raw != "9007199254740993" {
		t.Errorf("got %s", got)
	}
	w.out.Close()
	rest, _ := io.ReadAll(w.in)
	if denials := strings.Count(string(rest), `"isError":true`); denials != 150 || upstream.writes.Load() != 0 {
		t.Errorf("when the client left, there were %d denials and %d writes", denials, upstream.writes.Load())
	}
}

func TestCancellationReachesTheUpstream(t *testing.T) {
	a, upstream := newApp(t, domain.Settings{Timeout: 1 << 60}, "")
	w := dial(t, a)
	w.tell(`{"jsonrpc":"2.0","id":"h","method":"tools/call","params":{"name":"hold"}}`)
	running := <-upstream.held
	w.tell(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"h"}}`)
	<-running.Done()
	if got := w.ask(readCall); got.Get("id").Str != "r" {
		t.Errorf("got %s", got)
	}
}

func TestAFaultyLineCostsOnlyItself(t *testing.T) {
	a, _ := newApp(t, domain.Settings{}, "")
	w := dial(t, a)
	for line, want := range map[string]string{"not JSON": "parse", strings.Repeat("x", app.MaxMessageBytes+1): "16 MiB"} {
		if got := w.ask(line); !strings.Contains(got.Get("error.message").Str, want) {
			t.Errorf("got %s", got)
		}
		if got := w.ask(readCall + "\r"); !got.Get("result").Exists() {
			t.Errorf("then got %s", got)
		}
	}
}

func TestAMessageOverTheLimitIsRefusedUnderItsID(t *testing.T) {
	a, _ := newApp(t, domain.Settings{}, "")
	w := dial(t, a)
	request := `"method":"tools/call","params":{"arguments":{"id":1,"text":"` + strings.Repeat("x", app.MaxMessageBytes) + `"}}`
	for want, line := range map[string]string{"7": `{"id":7,` + request + `}`, `"b"`: `{` + request + `,"id":"b","jsonrpc":"2.0"}`} {
		if got := w.ask(line); got.Get("id").Raw != want || !got.Get("error").Exists() {
			t.Errorf("want the id %s, got %s", want, got)
		}
	}
}

func TestCallsFinishAfterTheInputEnds(t *testing.T) {
	a, _ := newApp(t, domain.Settings{Approval: domain.ApprovalClient}, "")
	var out strings.Builder
	in := initialize + "\n" + `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"func_write","_meta":{"progressToken":5}}}`
	if err := ServeStream(t.Context(), a, strings.NewReader(in), &out); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(out.String(), "\n")
	if len(lines) != 4 || gjson.Get(lines[1], "params.message").Str != "half way" || gjson.Get(lines[2], "result.structuredContent").Raw != `{"result":1}` {
		t.Errorf("got %s", out.String())
	}
}

func TestListing(t *testing.T) {
	a, _ := newApp(t, domain.Settings{}, "")
	w := dial(t, a)
	tools := w.ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Get("result.tools")
	for path, want := range map[string]string{
		"#.name":                           `["read","hold","api_write","form_write","func_write"]`,
		"#.annotations.readOnlyHint":       `[true,true,false,false,false]`,
		"#.annotations.destructiveHint":    `[false,false,false,true,true]`,
		"0._meta.ui.resourceUri":           `"ui://a"`,
		"2.inputSchema.properties.n":       `{"type":"integer"}`,
		"4.outputSchema.properties.result": `{"type":"integer"}`,
	} {
		if got := tools.Get(path).Raw; got != want {
			t.Errorf("%s is %s", path, got)
		}
	}
	if got := w.ask(`{"jsonrpc":"2.0","id":2,"method":"resources/read","params":{"uri":"ui://a"}}`); got.Get("result.contents.0.text").Str != "<p>" {
		t.Errorf("got %s", got)
	}
}
