// Package bind makes a typed Go function the body of a tool. Values are JSON as
// encoding/json has them, except that durations are text such as "1h30m", nil
// lists and maps are empty, and sealed interfaces can be tagged unions.
package bind

import (
	"context"
	"encoding/json"
	"math/big"
	"regexp"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"mcpgen/templates/domain"
)

// Done is the result of a function that returns no value.
const Done domain.JSON = `{"status":"success"}`

// Codec reads and writes one type in a way of its own.
type Codec struct {
	read  *jsonv2.Unmarshalers
	write *jsonv2.Marshalers
}

var durations = Codec{
	read: jsonv2.UnmarshalFunc(func(text []byte, d *time.Duration) (err error) {
		*d, err = time.ParseDuration(domain.JSON(text).Text())
		return err
	}),
	write: jsonv2.MarshalFunc(func(d time.Duration) ([]byte, error) { return json.Marshal(d.String()) }),
}

// Func decodes a call's arguments, gives them to call, and encodes its result.
func Func[In any](call func(context.Context, In) (any, error), codecs ...Codec) domain.Func {
	all := durations
	for _, codec := range codecs {
		all = Codec{jsonv2.JoinUnmarshalers(all.read, codec.read), jsonv2.JoinMarshalers(all.write, codec.write)}
	}
	options := jsonv2.JoinOptions(
		jsonv1.DefaultOptionsV1(),
		jsonv1.CallMethodsWithLegacySemantics(false), // so a type has one form, wherever it sits
		jsonv2.RejectUnknownMembers(true),
		jsonv2.FormatNilSliceAsNull(false),
		jsonv2.FormatNilMapAsNull(false),
		jsontext.EscapeForHTML(false),
		jsonv2.WithUnmarshalers(all.read),
		jsonv2.WithMarshalers(all.write),
	)
	return func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		var in In
		if jsonv2.Unmarshal(arguments, &in, options) != nil {
			var again In
			if err := jsonv2.Unmarshal(plainIntegers(arguments), &again, options); err != nil {
				return nil, domain.Errorf(domain.ValidationError, "the arguments do not fit: %v", err)
			}
			in = again
		}
		result, err := call(ctx, in)
		if err != nil {
			return nil, err
		}
		text, err := jsonv2.Marshal(result, options)
		if err != nil {
			return nil, domain.Errorf(domain.InternalError, "the function ran, but its result has no JSON form: %v", err)
		}
		return text, nil
	}
}

var stringOrNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?[0-9][0-9.eE+-]*`)

// plainIntegers respells numbers such as 2.0 and 1e3, which JSON Schema counts
// as integers and Go's decoder does not.
func plainIntegers(text []byte) []byte {
	return stringOrNumber.ReplaceAllFunc(text, func(token []byte) []byte {
		const precision = 256 // far more than any integer type has
		number, _, err := big.ParseFloat(string(token), 10, precision, big.ToZero)
		if err != nil || !number.IsInt() || number.MantExp(nil) > 64 {
			return token
		}
		return number.Append(nil, 'f', 0)
	})
}

// NoReceiver is the failure of a method's tool that was given nothing to run on.
func NoReceiver(field string) error {
	return domain.Errorf(domain.InternalError, "this tool has no receiver; set %s in tools.Receivers in main.go", field)
}
