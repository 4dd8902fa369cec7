// Package tree reads JSON or YAML into one compact tree that keeps the order of
// members and the exact text of numbers, and writes it back as JSON.
//
// Every method accepts a nil node, which stands for an absent value, so a reader
// can follow a path through an untidy document and check once at the end.
package tree

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a document.
const (
	MaxBytes = 128 << 20
	MaxDepth = 200
)

var errTooDeep = fmt.Errorf("it is nested more than %d deep, which is the limit", MaxDepth)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// Node is one value.
type Node struct {
	// Key is the node's name in its parent, where that is an object.
	Key string
	// Text is a string's content, or a number or boolean as JSON spells it.
	Text string
	// Children are an object's members or an array's items.
	Children []Node
	Kind     Kind
}

// Parse reads a JSON or YAML document. The tree shares memory with data, which
// must not change afterwards.
func Parse(data []byte) (*Node, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxBytes>>20)
	}
	data = UTF8(data)
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return parseJSON(data)
	}
	return parseYAML(data)
}

// UTF8 gives a document as valid UTF-8 without a byte order mark.
func UTF8(data []byte) []byte {
	if utf8.Valid(data) {
		return bytes.TrimPrefix(data, []byte("\uFEFF"))
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // bad bytes become U+FFFD
	return text
}

// Is reports whether the node is present and of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Get finds an object's member. Of two with one name the last counts.
func (n *Node) Get(key string) *Node {
	members := n.Members()
	for i := range members {
		if member := &members[len(members)-1-i]; member.Key == key {
			return member
		}
	}
	return nil
}

// Str gives the text of a member that is a string, number or boolean.
func (n *Node) Str(key string) string {
	if member := n.Get(key); member != nil {
		return member.Text
	}
	return ""
}

// Members gives an object's members, and nothing for any other node.
func (n *Node) Members() []Node {
	if !n.Is(Object) {
		return nil
	}
	return n.Children
}

// Items gives an array's items, and nothing for any other node.
func (n *Node) Items() []Node {
	if !n.Is(Array) {
		return nil
	}
	return n.Children
}

// Strings gives the texts in an array. A lone string counts as a list of one.
func (n *Node) Strings() []string {
	if n.Is(String) {
		return []string{n.Text}
	}
	var texts []string
	for _, item := range n.Items() {
		if item.Text != "" {
			texts = append(texts, item.Text)
		}
	}
	return texts
}
