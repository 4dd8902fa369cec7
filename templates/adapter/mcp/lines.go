package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"mcpgen/templates/app"
)

const tooLong = "the message is larger than the limit of 16 MiB; send less"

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
	s.send(mcp.NewJSONRPCError(mcp.NewRequestId(id.Value()), mcp.INVALID_REQUEST, tooLong, nil))
}
