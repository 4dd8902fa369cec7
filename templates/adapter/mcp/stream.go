package mcp

import (
	"context"
	"io"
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

func (s *stream) handle(ctx context.Context, line []byte) {
	if line[0] == '[' && takesBatches(s.greeting(ctx).version) {
		s.start(func() { s.handleBatch(ctx, line) })
		return
	}
	if request := s.accept(ctx, line, s.write); request != nil {
		s.start(request)
	}
}

func (s *stream) handleBatch(ctx context.Context, list []byte) {
	responses := answerBatch(list, func(message []byte, out io.Writer) {
		if request := s.accept(ctx, message, func(response func(io.Writer)) { response(out) }); request != nil {
			request()
		}
	})
	if responses != nil {
		s.write(func(out io.Writer) { _, _ = out.Write(append(responses, '\n')) })
	}
}

// accept deals with a message that those after it may depend on. For any other
// it gives the work to do, which can be cancelled from now on.
func (s *stream) accept(ctx context.Context, message []byte, write func(response func(io.Writer))) (request func()) {
	answer := func(ctx context.Context) {
		ctx, parts := withSplicer(ctx)
		if response := s.server.HandleMessage(ctx, message); response != nil && ctx.Err() == nil {
			write(func(out io.Writer) { writeLine(out, parts, response) })
		}
	}
	method, id := gjson.GetBytes(message, "method").Str, gjson.GetBytes(message, "id").Raw
	switch {
	case method == "" && id != "" && s.answered(id, message):
	case method == "notifications/cancelled":
		if cancel, ok := s.running.Load(gjson.GetBytes(message, "params.requestId").Raw); ok {
			cancel.(context.CancelFunc)()
		}
	case id == "" || method == string(mcp.MethodInitialize):
		answer(ctx)
	default:
		ctx, cancel := context.WithCancel(ctx)
		s.running.Store(id, cancel)
		return func() {
			defer cancel()
			defer s.running.Delete(id)
			answer(ctx)
		}
	}
	return nil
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
