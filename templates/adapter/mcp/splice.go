package mcp

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"sync"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// splicer takes the large parts of one response past mcp-go, which reads and
// copies a result up to six times in encoding it. The library gets a stand-in
// for each part, and the part takes its place as the message is written.
// A nil splicer holds nothing back.
type splicer struct {
	mu sync.Mutex
	// parts are in the order of the message.
	parts []part
}

type part struct {
	standIn string
	write   func(*bufio.Writer)
}

// token is in every stand-in. No client ever sees it, so none can send it.
var token = rand.Text()

type splicerKey struct{}

func withSplicer(ctx context.Context) (context.Context, *splicer) {
	s := &splicer{}
	return context.WithValue(ctx, splicerKey{}, s), s
}

func splicerOf(ctx context.Context) *splicer {
	s, _ := ctx.Value(splicerKey{}).(*splicer)
	return s
}

// hold has write called where the message has the JSON text standIn.
func (s *splicer) hold(standIn string, write func(*bufio.Writer)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.parts = append(s.parts, part{standIn, write})
}

// text gives the string to put in a result in place of text.
func (s *splicer) text(text string) string {
	if s == nil {
		return text
	}
	s.hold(`"`+token+`"`, func(out *bufio.Writer) { _, _ = out.Write(rawjson.AppendQuote(out.AvailableBuffer(), text)) })
	return token
}

// value gives the JSON to put in a result in place of a tidy value.
func (s *splicer) value(value domain.JSON) []byte {
	if s == nil || value == "" {
		return []byte(value)
	}
	standIn := `{"` + token + `":0}`
	s.hold(standIn, func(out *bufio.Writer) { _, _ = out.WriteString(string(value)) })
	return []byte(standIn)
}

// writers have room for a whole result, as text and as structured content.
var writers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 64<<10) }}

// write sends a message with the parts in their places.
func (s *splicer) write(to io.Writer, message []byte) error {
	out := writers.Get().(*bufio.Writer)
	defer writers.Put(out)
	out.Reset(to)
	defer out.Reset(nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.parts {
		if before, after, found := bytes.Cut(message, []byte(p.standIn)); found {
			_, _ = out.Write(before) // Flush reports any failure
			p.write(out)
			message = after
		}
	}
	_, _ = out.Write(message)
	return out.Flush()
}

// withSplicing is for Streamable HTTP alone: the older transport answers on
// another request's stream.
func withSplicing(transport http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, parts := withSplicer(r.Context())
		var spliced http.ResponseWriter = splicedResponse{w, parts}
		if flusher, streams := w.(http.Flusher); streams {
			spliced = splicedStream{splicedResponse{w, parts}, flusher}
		}
		transport.ServeHTTP(spliced, r.WithContext(ctx))
	})
}

// splicedResponse relies on mcp-go to write each message in one piece.
type splicedResponse struct {
	http.ResponseWriter
	splicer *splicer
}

func (r splicedResponse) Write(message []byte) (int, error) {
	if err := r.splicer.write(r.ResponseWriter, message); err != nil {
		return 0, err
	}
	return len(message), nil
}

// splicedStream is a splicedResponse that mcp-go may send events on.
type splicedStream struct {
	splicedResponse
	http.Flusher
}

// Unwrap lets mcp-go set deadlines on the connection.
func (r splicedResponse) Unwrap() http.ResponseWriter { return r.ResponseWriter }
