package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpgen/templates/app"
	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// maxBatch bounds how many responses one message can make a server hold.
const maxBatch = 100

// takesBatches reports whether a client of this version may send a list of
// messages. One version has them, and it is assumed where none is named.
func takesBatches(version string) bool {
	return version == "" || version == mcp.ProtocolVersion20250326
}

// answerBatch has each message of a list answered, side by side, since mcp-go
// takes only one. It gives nothing if none of them needs a response.
func answerBatch(list []byte, answer func(message []byte, out io.Writer)) []byte {
	refusal := func(code int, message string) []byte {
		encoded, _ := json.Marshal(mcp.NewJSONRPCError(mcp.NewRequestId(nil), code, message, nil)) // it holds only text
		return encoded
	}
	var messages []json.RawMessage
	if json.Unmarshal(list, &messages) != nil {
		return refusal(mcp.PARSE_ERROR, "the batch is not valid JSON")
	}
	if len(messages) == 0 || len(messages) > maxBatch {
		return refusal(mcp.INVALID_REQUEST, "a batch must hold from 1 to 100 messages")
	}
	outputs := make([]bytes.Buffer, len(messages))
	var running sync.WaitGroup
	for i, message := range messages {
		running.Go(func() { answer(message, &outputs[i]) })
	}
	running.Wait()
	var responses []domain.JSON
	for i := range outputs {
		if response := bytes.TrimSpace(outputs[i].Bytes()); len(response) > 0 {
			responses = append(responses, domain.JSON(response))
		}
	}
	if responses == nil {
		return nil
	}
	return []byte(rawjson.List(responses))
}

// withBatches lets a Streamable HTTP handler of single messages take lists too.
func withBatches(single http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || !takesBatches(r.Header.Get(mcp.HeaderProtocolVersion)) {
			single.ServeHTTP(w, r)
			return
		}
		with := func(body io.Reader) *http.Request {
			request := r.Clone(r.Context())
			request.Body = io.NopCloser(body)
			return request
		}
		body := bufio.NewReader(r.Body)
		if start, _ := body.Peek(64); !bytes.HasPrefix(bytes.TrimSpace(start), []byte("[")) {
			single.ServeHTTP(w, with(body))
			return
		}
		list, err := io.ReadAll(http.MaxBytesReader(w, io.NopCloser(body), app.MaxMessageBytes))
		if err != nil {
			refuse(w, http.StatusRequestEntityTooLarge, tooLong)
			return
		}
		var refused sync.Once
		var refusal *recorder
		responses := answerBatch(list, func(message []byte, out io.Writer) {
			response := &recorder{header: http.Header{}}
			if single.ServeHTTP(response, with(bytes.NewReader(message))); response.status >= http.StatusBadRequest && !json.Valid(response.Bytes()) {
				refused.Do(func() { refusal = response })
			}
			_, _ = response.WriteTo(out) // it is a buffer
		})
		switch {
		case refusal != nil: // what is wrong with the headers is wrong for every message
			refuse(w, refusal.status, http.StatusText(refusal.status))
		case responses == nil:
			w.WriteHeader(http.StatusAccepted)
		default:
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(responses) // a client that has gone cannot be told
		}
	})
}

// recorder keeps one response. It cannot flush, so mcp-go answers it in plain JSON.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
