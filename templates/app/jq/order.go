package jq

import (
	"cmp"
	"hash/maphash"
	"maps"
	"regexp"
	"slices"
)

// keyOrders restores the order of keys, which gojq forgets. An object gets that
// of an input object with the same keys. Otherwise the keys that the filter
// names come last, in its order, and the others in the input's.
type keyOrders struct {
	// bySet gives keys in their order, by the sum of their hashes.
	bySet map[uint64][]string
	// first is where the input first has a key, and named where the filter last has it.
	first map[string]int64
	named map[string]int
}

// key is a key of the input, and its offset there.
type key struct {
	name   string
	offset int64
}

var (
	seed = maphash.MakeSeed()
	word = regexp.MustCompile(`[\pL\pN_]+`)
)

func newKeyOrders() keyOrders {
	return keyOrders{map[uint64][]string{}, map[string]int64{}, map[string]int{}}
}

func (o keyOrders) learnFilter(source string) {
	for i, name := range word.FindAllString(source, -1) {
		o.named[name] = i + 1
	}
}

// learn notes the keys of an input object.
func (o keyOrders) learn(keys []key) {
	var set uint64
	for _, k := range keys {
		set += maphash.String(seed, k.name)
	}
	if _, known := o.bySet[set]; known {
		return
	}
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
		o.first[k.name] = min(cmp.Or(o.first[k.name], k.offset), k.offset)
	}
	o.bySet[set] = names
}

// of gives the keys of an output object.
func (o keyOrders) of(object map[string]any) []string {
	var set uint64
	for name := range object {
		set += maphash.String(seed, name)
	}
	if o.bySet[set] == nil {
		o.bySet[set] = slices.SortedFunc(maps.Keys(object), func(a, b string) int {
			return cmp.Or(o.named[a]-o.named[b], cmp.Compare(o.first[a], o.first[b]), cmp.Compare(a, b))
		})
	}
	return o.bySet[set]
}
