package bind

import (
	"encoding/json"
	"fmt"
	"reflect"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Union treats the interface I as an object whose tag field names its variant.
// Each variant is a struct, or a pointer to one.
func Union[I any](tag string, variants map[string]I) Codec {
	u := union[I]{tag: tag, variants: variants}
	return Codec{read: jsonv2.UnmarshalFromFunc(u.read), write: jsonv2.MarshalToFunc(u.write)}
}

type union[I any] struct {
	tag      string
	variants map[string]I
}

func (u union[I]) read(decoder *jsontext.Decoder, into *I) error {
	var fields map[string]json.RawMessage
	if err := jsonv2.UnmarshalDecode(decoder, &fields); err != nil || fields == nil {
		return err
	}
	var name string
	_ = json.Unmarshal(fields[u.tag], &name) // any other value names no variant
	variant, ok := u.variants[name]
	if !ok {
		return fmt.Errorf("%q must name a variant of %s", u.tag, reflect.TypeFor[I]())
	}
	delete(fields, u.tag)
	rest, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	value := reflect.New(reflect.TypeOf(variant))
	if err := jsonv2.Unmarshal(rest, value.Interface(), decoder.Options()); err != nil {
		return err
	}
	reflect.ValueOf(into).Elem().Set(value.Elem())
	return nil
}

func (u union[I]) write(encoder *jsontext.Encoder, from *I) error {
	value := reflect.Indirect(reflect.ValueOf(*from))
	if !value.IsValid() {
		return encoder.WriteToken(jsontext.Null)
	}
	for name, variant := range u.variants {
		if reflect.Indirect(reflect.ValueOf(variant)).Type() != value.Type() {
			continue
		}
		fields, err := jsonv2.Marshal(value.Interface(), encoder.Options())
		if err != nil {
			return err
		}
		tagged := fmt.Appendf(nil, "{%q:%q", u.tag, name)
		if len(fields) > len("{}") {
			tagged = append(tagged, ',')
		}
		return encoder.WriteValue(append(tagged, fields[1:]...))
	}
	return fmt.Errorf("%s is not an exported variant of %s", value.Type(), reflect.TypeFor[I]())
}
