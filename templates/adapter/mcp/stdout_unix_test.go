//go:build unix

package mcp

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"context"
	"encoding/json"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

const asServer = "TEST_AS_NOISY_SERVER"

// The test runs itself as the server, since the guard acts on a whole process.
func TestWhatAToolPrintsStaysOutOfTheProtocol(t *testing.T) {
	if os.Getenv(asServer) != "" {
		serveNoisily(t)
	}
	server := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	server.Env = append(os.Environ(), asServer+"=1")
	server.Stdin = strings.NewReader(initialize + "\n" + `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"noisy"}}`)
	var logged strings.Builder
	server.Stderr = &logged
	out, err := server.Output()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(lines) != 2 || gjson.Get(lines[1], "result.content.0.text").Str != "7" {
		t.Errorf("%v; standard output has\n%s", err, out)
	}
	if !strings.Contains(logged.String(), "from the tool\nfrom its child\n") {
		t.Errorf("standard error has\n%s", &logged)
	}
}

func serveNoisily(t *testing.T) {
	early := os.Stdout // as a logger made at start-up holds it
	noisy := func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
		fmt.Fprintln(early, "from the tool")
		child := exec.CommandContext(ctx, "echo", "from its child")
		child.Stdout = os.Stdout
		return json.RawMessage("7"), child.Run()
	}
	a, err := app.New(&domain.Service{Name: "noisy", Tools: []domain.Tool{{Name: "noisy", Risk: domain.Read, Func: noisy}}}, domain.Settings{})
	if err == nil {
		err = Serve(t.Context(), a, Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	os.Exit(0) // before the test's own verdict is printed
}
