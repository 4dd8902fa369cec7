package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// session is the client at the other end of a stream.
type session struct {
	// SessionWithClientInfo keeps what the client said of itself.
	server.SessionWithClientInfo
	notifications chan mcp.JSONRPCNotification
	// gone is closed when no more input will be read.
	gone chan struct{}

	writing sync.Mutex
	out     io.Writer

	lastID atomic.Int64
	// awaited holds a chan []byte for the id of each question that is out.
	awaited sync.Map
}

func newSession(out io.Writer) *session {
	return &session{
		SessionWithClientInfo: server.NewInProcessSession("stdio", nil),
		notifications:         make(chan mcp.JSONRPCNotification, 100),
		gone:                  make(chan struct{}),
		out:                   out,
	}
}

func (s *session) NotificationChannel() chan<- mcp.JSONRPCNotification { return s.notifications }

// write sends what one function writes, unbroken by any other message. A client
// that has stopped reading also ends the input, so errors are dropped.
func (s *session) write(message func(out io.Writer)) {
	s.writing.Lock()
	defer s.writing.Unlock()
	// mcp-go queues a notification only in answering a request, and it belongs before the response.
	for len(s.notifications) > 0 {
		writeLine(s.out, &splicer{}, <-s.notifications)
	}
	message(s.out)
}

func (s *session) send(message mcp.JSONRPCMessage) {
	s.write(func(out io.Writer) { writeLine(out, &splicer{}, message) })
}

func writeLine(out io.Writer, parts *splicer, message mcp.JSONRPCMessage) {
	line, _ := json.Marshal(message) // it holds only strings and what was read from JSON
	_ = parts.write(out, append(line, '\n'))
}

func (s *session) notify(method string, params map[string]any) {
	s.send(mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{
		Method: method, Params: mcp.NotificationParams{AdditionalFields: params},
	}})
}

func (s *session) RequestElicitation(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	id, reply := s.lastID.Add(1), make(chan []byte, 1)
	key := strconv.FormatInt(id, 10)
	s.awaited.Store(key, reply)
	defer s.awaited.Delete(key)
	s.send(mcp.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(id),
		Request: mcp.Request{Method: string(mcp.MethodElicitationCreate)}, Params: request.Params,
	})
	select {
	case line := <-reply:
		return readAnswer(line)
	case <-s.gone:
		return nil, errors.New("the connection is closing")
	case <-ctx.Done():
		// Without this, the person would be left with a question that no longer counts.
		s.notify("notifications/cancelled", map[string]any{"requestId": id})
		return nil, ctx.Err()
	}
}

func readAnswer(line []byte) (*mcp.ElicitationResult, error) {
	var response struct {
		Result *mcp.ElicitationResult   `json:"result"`
		Error  *mcp.JSONRPCErrorDetails `json:"error"`
	}
	if err := json.Unmarshal(line, &response); err != nil {
		return nil, err
	}
	if response.Error != nil {
		return nil, errors.New(response.Error.Message)
	}
	return response.Result, nil
}

// answered passes a response to the question that waits for it, if one does.
func (s *session) answered(id string, line []byte) bool {
	reply, waiting := s.awaited.LoadAndDelete(id)
	if waiting {
		reply.(chan []byte) <- line
	}
	return waiting
}
