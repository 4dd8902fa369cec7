package main

import (
	"bufio"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	bt "mcpgen/builder/buildertest"
	"mcpgen/builder/store/storetest"
)

// asCommand makes the test binary run as mcp-builder, which saves building one.
const asCommand = "TEST_AS_MCP_BUILDER"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

func builderCommand(t testing.TB, args ...string) *exec.Cmd {
	self, err := os.Executable()
	check(t, err)
	cmd := exec.Command(self, args...)
	cmd.Env = []string{asCommand + "=1"}
	return cmd
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var listening = regexp.MustCompile(`url=(\S+)/mcp`)

// process is a builder that serves HTTP.
type process struct {
	url string
	pid int
	// kill sends SIGKILL, and waits for the end.
	kill func()
}

func serve(t testing.TB, database string) process {
	cmd := builderCommand(t, "--transport", "http", "--port", "0", "--database", database)
	log, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	kill := sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	t.Cleanup(kill)
	line, _ := bufio.NewReader(log).ReadString('\n')
	found := listening.FindStringSubmatch(line)
	if found == nil {
		t.Fatalf("the builder did not start: %s", line)
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return process{found[1], cmd.Process.Pid, kill}
}

func TestBadStart(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	for _, c := range []struct {
		args, says string
		exit       int
	}{
		{"--transport sse", "one of stdio, http", 2},
		{"--port 70000", "0 to 65535", 2},
		{"--transport http --host 0.0.0.0", "MCPGEN_CLIENT_KEYS", 2},
		{"--transport http --public-url https://builder.example", "MCPGEN_CLIENT_KEYS", 2},
		{"--allow-network intranet", "10.1.0.0/16", 2},
		{"--secrets missing.yaml", "missing.yaml", 2},
		{"--port 0 --database mysql://db", "postgres://", 1},
		{"--transport http --port " + port, "another --port", 1},
	} {
		database := storetest.SQLite(t)
		cmd := builderCommand(t, append([]string{"--database", database}, strings.Fields(c.args)...)...)
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != c.exit || !strings.Contains(string(output), c.says) || strings.Count(string(output), "\n") != 1 {
			t.Errorf("%s: exit %d, %s", c.args, cmd.ProcessState.ExitCode(), output)
		}
		if _, err := os.Stat(database); err == nil {
			t.Errorf("%s made a database", c.args)
		}
	}
}

func TestTwoChatsShareAGateway(t *testing.T) {
	shop, database, port := bt.NewShop(t), storetest.SQLite(t), storetest.FreePort(t)
	chat := func() *bt.Client {
		cmd := builderCommand(t, "--port", port, "--database", database)
		c, err := bt.Open(t, transport.NewStdio(cmd.Path, cmd.Env, cmd.Args[1:]...))
		check(t, err)
		return c
	}
	first, second := chat(), chat()
	server := bt.Call[bt.Server](second, "create_mcp_from_openapi_url", bt.Args{"spec_url": shop.SpecURL})
	bt.Connect(t, server.GatewayURL).Gives("get_order", bt.Args{"id": 1}, "paid")

	output, _ := builderCommand(t, "--port", port, "--database", storetest.SQLite(t)).CombinedOutput()
	if !strings.Contains(string(output), "another --port") {
		t.Errorf("a builder on another database said %q", output)
	}

	check(t, first.Close())
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		hosted, err := bt.Dial(t, server.GatewayURL, nil)
		if err == nil {
			hosted.Gives("get_order", bt.Args{"id": 1}, "paid")
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the second builder did not take over: %v", err)
		}
	}
}
