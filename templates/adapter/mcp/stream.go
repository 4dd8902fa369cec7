package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"mcpgen/templates/app"
)

// grace is how long running calls get to finish when a server is told to stop.
const grace = 10 * time.Second

// stream is the stdio transport. That of mcp-go has no bound on a message,
// a pool of workers that waiting approvals can fill, and drops running calls
// when its input ends.
type stream struct {
	*bridge
	*session
	requests sync.WaitGroup
	// idle reaches a goroutine that has finished its request, if there is one.
	idle    chan func()
	waiting atomic.Bool
	// running holds a context.CancelFunc for each request's id.
	running sync.Map
}

// ServeStream speaks the stdio transport on a pair of streams, until in ends or ctx does.
func ServeStream(ctx context.Context, a *app.App, in io.Reader, out io.Writer) error {
	s := &stream{bridge: newBridge(a), session: newSession(out), idle: make(chan func())}
	calls, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	if err := s.server.RegisterSession(calls, s.session); err != nil {
		return err
	}
	calls = s.server.WithContext(calls, s.session)
	go s.forwardNotifications(calls)

	ended := make(chan error, 1)
	var accepting sync.Mutex
	go func() {
		ended <- eachLine(in, s.refuse, func(line []byte) {
			accepting.Lock()
			defer accepting.Unlock()
			if ctx.Err() == nil {
				s.handle(calls, line)
			}
		})
	}()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, abort) })()
	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
	}
	accepting.Lock()
	defer accepting.Unlock()
	close(s.gone)
	s.requests.Wait()
	return err
}

// eachLine passes each line of the input to handle, or the two ends of one that
// is too long to refuse.
func eachLine(in io.Reader, refuse func(head, tail []byte), handle func(line []byte)) error {
	reader := bufio.NewReaderSize(in, 64<<10)
	var line, tail []byte
	for size := 0; ; {
		part, err := reader.ReadSlice('\n')
		if size += len(part); size <= app.MaxMessageBytes+len("\n") {
			line = append(line, part...)
		}
		tail = append(tail, part[max(len(part)-tailBytes, 0):]...)
		tail = tail[max(len(tail)-tailBytes, 0):]
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if size > len(line) {
			refuse(line, tail)
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			handle(line)
		}
		if line, size = nil, 0; errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// tailBytes is enough of a message's end to hold an id that comes last.
const tailBytes = 256

var lastID = regexp.MustCompile(`,\s*"id"\s*:\s*(-?\d+|"[^"\\]*")\s*(?:,\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*)*\}\s*$`)

// refuse answers a message that is too long, under its id, which clients write
// before or after the arguments. Without it they would wait until their timeout.
func (s *stream) refuse(head, tail []byte) {
	id := gjson.GetBytes(head, "id")
	if match := lastID.FindSubmatch(tail); match != nil && !id.Exists() {
		id = gjson.ParseBytes(match[1])
	}
	s.send(mcp.NewJSONRPCError(mcp.NewRequestId(id.Value()), mcp.INVALID_REQUEST, "the message is larger than the limit of 16 MiB; send less", nil))
}

func (s *stream) handle(ctx context.Context, line []byte) {
	method, id := gjson.GetBytes(line, "method").Str, gjson.GetBytes(line, "id").Raw
	switch {
	case method == "" && id != "" && s.answered(id, line):
	case method == "notifications/cancelled":
		if cancel, ok := s.running.Load(gjson.GetBytes(line, "params.requestId").Raw); ok {
			cancel.(context.CancelFunc)()
		}
	case id == "" || method == string(mcp.MethodInitialize):
		s.answer(ctx, line) // what follows may depend on it
	default:
		ctx, cancel := context.WithCancel(ctx)
		s.running.Store(id, cancel)
		if method == string(mcp.MethodSubscriptionsListen) {
			go s.answer(ctx, line) // it lasts as long as the server
			return
		}
		s.start(func() {
			defer cancel()
			defer s.running.Delete(id)
			s.answer(ctx, line)
		})
	}
}

// start runs a request beside any others. One goroutine stays for the next
// request, since growing a new one's stack is a tenth of a small call's work.
func (s *stream) start(request func()) {
	select {
	case s.idle <- request:
	default:
		s.requests.Go(func() {
			for request(); s.waiting.CompareAndSwap(false, true); request() {
				select {
				case request = <-s.idle:
					s.waiting.Store(false)
				case <-s.gone:
					return
				}
			}
		})
	}
}

func (s *stream) answer(ctx context.Context, message json.RawMessage) {
	ctx, parts := withSplicer(ctx)
	if response := s.server.HandleMessage(ctx, message); response != nil && ctx.Err() == nil {
		s.sendWith(parts, response)
	}
}
