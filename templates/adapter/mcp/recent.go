package mcp

import "sync"

// maxRecent bounds what a server remembers of clients that it may never hear from again.
const maxRecent = 10000

// recent is a map that forgets its oldest entries.
type recent[V any] struct {
	values sync.Map

	mu    sync.Mutex
	order []string
}

func (r *recent[V]) put(key string, value V) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.order) == maxRecent {
		r.values.Delete(r.order[0])
		r.order = r.order[1:]
	}
	r.order = append(r.order, key)
	r.values.Store(key, value)
}

func (r *recent[V]) get(key string) (V, bool) {
	stored, _ := r.values.Load(key)
	value, ok := stored.(V)
	return value, ok
}

// take removes an entry, and reports true to only one of those who try.
func (r *recent[V]) take(key string) bool {
	_, present := r.values.LoadAndDelete(key)
	return present
}
