package upstream

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/andybalholm/brotli"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mcpgen/templates/domain"
)

// ReadBody reads and closes a reply of at most limit bytes after decompression.
// Its error is a *domain.Error.
func ReadBody(response *http.Response, limit int64) ([]byte, error) {
	return read(response, limit, bytes.Clone)
}

// ReadString is ReadBody for a caller that wants text, which saves it a copy.
func ReadString(response *http.Response, limit int64) (string, error) {
	return read(response, limit, func(body []byte) string { return string(body) })
}

func read[T any](response *http.Response, limit int64, keep func([]byte) T) (none T, err error) {
	defer response.Body.Close()
	if response.Body == http.NoBody {
		return none, nil
	}
	if response.ContentLength > limit {
		return none, tooLarge(limit)
	}
	reader, err := decompress(response)
	if err != nil {
		return none, Failure(err)
	}
	body := bodies.Get().(*bytes.Buffer)
	defer recycle(body)
	body.Reset()
	body.Grow(int(max(response.ContentLength, 0)) + bytes.MinRead)
	if _, err := body.ReadFrom(io.LimitReader(reader, limit+1)); err != nil {
		return none, Failure(err)
	}
	if int64(body.Len()) > limit {
		return none, tooLarge(limit)
	}
	return keep(body.Bytes()), nil
}

// bodies spares a reply of unknown length the garbage of a growing buffer.
var bodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// recycle lets a large buffer go, which small replies would otherwise keep alive.
func recycle(body *bytes.Buffer) {
	if body.Cap() <= 1<<20 {
		bodies.Put(body)
	}
}

func tooLarge(limit int64) error {
	return domain.Errorf(domain.ResponseTooLarge, "the reply is larger than the limit of %d bytes; ask for less", limit)
}

// decompress covers what net/http leaves: it undoes only gzip that it asked for.
func decompress(response *http.Response) (body io.Reader, err error) {
	body = response.Body
	codings := strings.Split(strings.ToLower(strings.Join(response.Header.Values("Content-Encoding"), ",")), ",")
	if len(codings) > maxCodings {
		return nil, domain.Errorf(domain.UpstreamError, "the reply names %d content encodings, which no server needs", len(codings))
	}
	for _, coding := range slices.Backward(codings) {
		switch coding = strings.TrimSpace(coding); coding {
		case "gzip", "x-gzip":
			body, err = gzip.NewReader(body)
		case "deflate":
			body, err = zlib.NewReader(body)
		case "br":
			body = brotli.NewReader(body)
		case "zstd", "compress": // the one decoder of zstd would triple what a project downloads
			err = domain.Errorf(domain.UpstreamError,
				"the reply is compressed with %s, though only gzip was asked for; the server must honour Accept-Encoding", coding)
		}
		if err != nil {
			return nil, err
		}
	}
	return body, nil
}

// maxCodings bounds the decoders of one reply, each of which has its own window.
const maxCodings = 4

// Decode gives a body as UTF-8 text, without a byte order mark.
func Decode[T []byte | string](body T, contentType string) string {
	const sniffed = 1024 // all that the library looks at, so its guess says little of the rest
	encoding, name, declared := charset.DetermineEncoding([]byte(body[:min(len(body), sniffed)]), contentType)
	text := string(body)
	if (!declared || name == "utf-8") && utf8.ValidString(text) {
		return strings.TrimPrefix(text, "\uFEFF")
	}
	text, _, _ = transform.String(unicode.BOMOverride(encoding.NewDecoder()), text) // bad bytes become U+FFFD
	return text
}

// RetryAfter gives the wait that a reply asks for, if it asks for one.
func RetryAfter(response *http.Response) (time.Duration, bool) {
	value := strings.TrimSpace(response.Header.Get("Retry-After"))
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(time.Until(when), 0), true
	}
	return 0, false
}
