package docs

import (
	"strings"
)

// trie finds the templates that a path fits, in time that does not grow with
// their number.
type trie struct {
	next map[string]*trie
	// patterns are the keys of next that hold a placeholder.
	patterns []string
	// endpoints has one endpoint for each method.
	endpoints []*endpoint
}

var slot = lazily(`\{[^{}]*\}`)

// shape is a segment or path without the names of its placeholders.
func shape(text string) string {
	if !variable(text) {
		return text
	}
	return slot.ReplaceAllString(text, "{}")
}

func (t *trie) node(segments []string) *trie {
	for _, segment := range segments {
		key := shape(segment)
		if t.next[key] == nil {
			if t.next == nil {
				t.next = map[string]*trie{}
			}
			if t.next[key] = (&trie{}); variable(key) {
				t.patterns = append(t.patterns, key)
			}
		}
		t = t.next[key]
	}
	return t
}

// match gives the endpoint that fits a path with the most literal segments, and
// their number. An empty method fits any.
func (t *trie) match(method string, segments []string) (best *endpoint, literals int) {
	if len(segments) == 0 {
		for _, e := range t.endpoints {
			if method == "" || e.method == method {
				return e, 0
			}
		}
		return nil, 0
	}
	key := shape(segments[0])
	if next := t.next[key]; next != nil {
		if best, literals = next.match(method, segments[1:]); best != nil && key != "{}" {
			literals++
		}
	}
	for _, pattern := range t.patterns {
		before, _, _ := strings.Cut(pattern, "{")
		after := pattern[strings.LastIndex(pattern, "}")+1:]
		if pattern != key && strings.HasPrefix(key, before) && strings.HasSuffix(key, after) {
			if e, n := t.next[pattern].match(method, segments[1:]); e != nil && (best == nil || n > literals) {
				best, literals = e, n
			}
		}
	}
	return best, literals
}
