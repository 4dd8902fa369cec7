package jq

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/itchyny/gojq"
	"github.com/tidwall/gjson"

	"mcpgen/templates/domain"
)

var word = regexp.MustCompile(`[\pL\pN_]+`)

// writer encodes a filter's outputs. gojq forgets the order of keys, so an
// object gets that of an input object with the same keys. Otherwise the keys
// that the filter names come last, in its order, and the others in the input's.
type writer struct {
	named map[string]int
	input func() keyOrders
	out   strings.Builder
	room  int
}

// keyOrders is what the input says about the order of keys.
type keyOrders struct {
	// bySet gives keys in their order, for the same keys sorted and joined.
	bySet map[string][]string
	first map[string]int
}

func newWriter(source string, input domain.JSON, room int) *writer {
	named := map[string]int{}
	for i, name := range word.FindAllString(source, -1) {
		named[name] = i + 1
	}
	return &writer{named: named, room: room, input: sync.OnceValue(func() keyOrders {
		orders := keyOrders{map[string][]string{}, map[string]int{}}
		orders.learn(gjson.Parse(string(input)), 0)
		return orders
	})}
}

func setOf(sorted []string) string { return strings.Join(sorted, "\x00") }

func (o keyOrders) learn(value gjson.Result, depth int) {
	const deepest = 32 // each level reads the text below it again
	if value.Type != gjson.JSON || depth > deepest {
		return
	}
	var keys []string
	value.ForEach(func(key, child gjson.Result) bool {
		if key.Type == gjson.String {
			keys = append(keys, key.Str)
			if _, seen := o.first[key.Str]; !seen {
				o.first[key.Str] = len(o.first)
			}
		}
		o.learn(child, depth+1)
		return true
	})
	if set := setOf(slices.Compact(slices.Sorted(slices.Values(keys)))); o.bySet[set] == nil {
		o.bySet[set] = keys
	}
}

func (w *writer) keys(object map[string]any) []string {
	keys := slices.Sorted(maps.Keys(object))
	if len(keys) < 2 {
		return keys
	}
	input := w.input()
	if known := input.bySet[setOf(keys)]; len(known) == len(keys) {
		return known
	}
	slices.SortStableFunc(keys, func(a, b string) int {
		return cmp.Or(w.named[a]-w.named[b], input.first[a]-input.first[b])
	})
	return keys
}

func (w *writer) encode(value any) (domain.JSON, error) {
	w.out.Reset()
	if err := w.write(value); err != nil {
		return "", err
	}
	w.room -= w.out.Len() + valueBytes
	return domain.JSON(w.out.String()), nil
}

func (w *writer) write(value any) error {
	if w.out.Len() > w.room {
		return errTooLarge
	}
	switch value := value.(type) {
	case []any:
		return w.container("[]", len(value), func(i int) error { return w.write(value[i]) })
	case map[string]any:
		keys := w.keys(value)
		return w.container("{}", len(keys), func(i int) error {
			w.out.WriteString(string(domain.Quote(keys[i])) + ":")
			return w.write(value[keys[i]])
		})
	}
	text, err := gojq.Marshal(value)
	w.out.Write(text)
	return err
}

func (w *writer) container(brackets string, length int, member func(int) error) error {
	w.out.WriteByte(brackets[0])
	for i := range length {
		if i > 0 {
			w.out.WriteByte(',')
		}
		if err := member(i); err != nil {
			return err
		}
	}
	w.out.WriteByte(brackets[1])
	return nil
}
