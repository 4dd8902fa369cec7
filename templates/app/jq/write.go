package jq

import (
	"encoding/json"

	"github.com/itchyny/gojq"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// writer encodes a filter's outputs.
type writer struct {
	orders keyOrders
	out    []byte
	room   int
}

func (w *writer) encode(value any) (domain.JSON, error) {
	w.out = w.out[:0]
	if err := w.write(value); err != nil {
		return "", err
	}
	w.room -= len(w.out) + valueBytes
	return domain.JSON(w.out), nil
}

func (w *writer) write(value any) error {
	if len(w.out) > w.room {
		return errTooLarge
	}
	switch value := value.(type) {
	case []any:
		return w.container("[]", len(value), func(i int) error { return w.write(value[i]) })
	case map[string]any:
		names := w.orders.of(value)
		return w.container("{}", len(names), func(i int) error {
			w.out = append(rawjson.AppendQuote(w.out, names[i]), ':')
			return w.write(value[names[i]])
		})
	case string:
		w.out = rawjson.AppendQuote(w.out, value)
		return nil
	case json.Number:
		w.out = append(w.out, value...)
		return nil
	}
	text, err := gojq.Marshal(value)
	w.out = append(w.out, text...)
	return err
}

func (w *writer) container(brackets string, length int, member func(int) error) error {
	w.out = append(w.out, brackets[0])
	for i := range length {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		if err := member(i); err != nil {
			return err
		}
	}
	w.out = append(w.out, brackets[1])
	return nil
}
