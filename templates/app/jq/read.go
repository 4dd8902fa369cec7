package jq

import (
	"encoding/json"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"mcpgen/templates/domain"
)

// reader decodes a filter's input, and learns the order of its keys on the way.
// Strings and numbers share the input's memory.
type reader struct {
	text    string
	decoder *jsontext.Decoder
	orders  keyOrders
	// keys are those of the objects that are open, outermost first.
	keys []key
}

func read(input domain.JSON) (any, keyOrders, error) {
	r := reader{text: string(input), orders: newKeyOrders()}
	r.decoder = jsontext.NewDecoder(strings.NewReader(r.text), jsontext.AllowDuplicateNames(true))
	value, err := r.value()
	return value, r.orders, err
}

func (r *reader) value() (any, error) {
	switch kind := r.decoder.PeekKind(); kind {
	case '[':
		items := []any{}
		err := r.within(']', func() error {
			item, err := r.value()
			items = append(items, item)
			return err
		})
		return items, err
	case '{':
		return r.object()
	case '"':
		text, err := r.scalar()
		return text.Text(), err
	case '0':
		text, err := r.scalar()
		return json.Number(text), err
	case 't', 'f':
		return kind == 't', r.decoder.SkipValue()
	}
	return nil, r.decoder.SkipValue()
}

func (r *reader) object() (map[string]any, error) {
	fields, outer := map[string]any{}, len(r.keys)
	err := r.within('}', func() error {
		quoted, err := r.scalar()
		if err == nil {
			name := quoted.Text()
			r.keys = append(r.keys, key{name, r.decoder.InputOffset()})
			fields[name], err = r.value()
		}
		return err
	})
	r.orders.learn(r.keys[outer:])
	r.keys = r.keys[:outer]
	return fields, err
}

// within reads a list's or an object's brackets, and has each member read.
func (r *reader) within(end jsontext.Kind, member func() error) error {
	_, err := r.decoder.ReadToken()
	for err == nil && r.decoder.PeekKind() != end {
		err = member()
	}
	if err == nil {
		_, err = r.decoder.ReadToken()
	}
	return err
}

func (r *reader) scalar() (domain.JSON, error) {
	raw, err := r.decoder.ReadValue()
	end := int(r.decoder.InputOffset())
	return domain.JSON(r.text[end-len(raw) : end]), err
}
