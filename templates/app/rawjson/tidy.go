package rawjson

import (
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"mcpgen/templates/domain"
)

// lenient accepts what APIs send, and what encoding/json accepts.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

const scratchBytes = 256 << 10

// scratch holds buffers for all but large values, whose memory is not worth keeping.
var scratch = sync.Pool{New: func() any { return new([scratchBytes]byte) }}

// Tidy gives a value without white space, needless escapes or bytes that are
// not UTF-8, so that any text has one spelling. It reports false if the value
// is not JSON. A value that is tidy already is not copied.
func Tidy(value domain.JSON) (domain.JSON, bool) {
	buffer := scratch.Get().(*[scratchBytes]byte)
	defer scratch.Put(buffer)
	text := buffer[:0]
	text = append(text, value...)
	text, err := jsontext.AppendFormat(text[:0], text, lenient...)
	if err != nil || string(text) == string(value) {
		return value, err == nil
	}
	return domain.JSON(text), true
}

// Quote gives text as a tidy JSON string.
func Quote(text string) domain.JSON { return domain.JSON(AppendQuote(nil, text)) }

// AppendQuote appends text as a tidy JSON string.
func AppendQuote(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // a byte that is not UTF-8 becomes U+FFFD
	return out
}
