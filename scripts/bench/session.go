package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// session is a client that leaves replies unparsed, so that it adds little to
// the times.
type session struct {
	wire    transport.BidirectionalInterface
	process *exec.Cmd
	// mark is in the environment of a server on stdio, and of all that it starts.
	mark   string
	lastID int64
}

// call is one use of a tool. The arguments are foreign JSON.
type call struct {
	Tool      string         `json:"name"`
	Arguments map[string]any `json:"arguments"`
}

func (b *bench) connect(argv ...string) (*session, error) {
	s := &session{process: b.command(argv...), mark: "BENCH_MARK=" + rand.Text()}
	s.process.Env = append(s.process.Env, s.mark)
	pipes := transport.NewStdioWithOptions(argv[0], nil, nil, transport.WithCommandFunc(
		func(context.Context, string, []string, []string) (*exec.Cmd, error) { return s.process, nil }))
	s.wire = pipes
	if err := pipes.Start(context.Background()); err != nil {
		return nil, err
	}
	go func() { _, _ = io.Copy(io.Discard, pipes.Stderr()) }()
	return s, s.greet()
}

// connectHTTP starts a server on a free port, and waits until it answers.
func (b *bench) connectHTTP(argv ...string) (*session, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	wire, err := transport.NewStreamableHTTP("http://127.0.0.1:" + port + "/mcp")
	if err != nil {
		return nil, err
	}
	s := &session{wire: wire, process: b.command(append(argv, "--transport", "http", "--port", port)...)}
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	for started := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		if err := s.greet(); err == nil {
			return s, nil
		} else if time.Since(started) > time.Minute {
			s.close()
			return nil, err
		}
	}
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String()) // a listener's address has a port
	return port, listener.Close()
}

// greet opens the session, as a client that approves whatever it is asked.
func (s *session) greet() error {
	s.wire.SetRequestHandler(func(_ context.Context, asked transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
		return transport.NewJSONRPCResultResponse(asked.ID, json.RawMessage(`{"action":"accept","content":{}}`)), nil
	})
	hello := `{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{"form":{}}},"clientInfo":{"name":"bench","version":"1"}}`
	if _, err := s.request("initialize", json.RawMessage(hello)); err != nil {
		return err
	}
	return s.wire.SendNotification(context.Background(), mcp.JSONRPCNotification{
		JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{Method: "notifications/initialized"}})
}

func (s *session) request(method string, params json.RawMessage) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	s.lastID++
	reply, err := s.wire.SendRequest(ctx, transport.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(s.lastID), Method: method, Params: params})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	if reply.Error != nil {
		return nil, fmt.Errorf("%s: %s", method, reply.Error.Message)
	}
	return reply.Result, nil
}

func (s *session) list() (json.RawMessage, error) {
	return s.request("tools/list", json.RawMessage("{}"))
}

// use gives the text that a model would read.
func (s *session) use(c call) (string, error) {
	params, err := json.Marshal(c)
	if err != nil {
		return "", err
	}
	reply, err := s.request("tools/call", params)
	if err != nil {
		return "", err
	}
	var result struct {
		Content []struct{ Text string }
		IsError bool
	}
	if err := json.Unmarshal(reply, &result); err != nil {
		return "", err
	}
	var text strings.Builder
	for _, block := range result.Content {
		text.WriteString(block.Text)
	}
	if result.IsError {
		return "", fmt.Errorf("%s: %.500s", params, text.String())
	}
	return text.String(), nil
}

// close ignores how the server exits: by then it has been measured.
func (s *session) close() {
	_ = s.wire.Close()
	if _, overHTTP := s.wire.(*transport.StreamableHTTP); overHTTP {
		_, _ = s.process.Process.Signal(os.Interrupt), s.process.Wait()
	}
}
