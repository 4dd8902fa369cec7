package tree

import (
	"net/url"
	"strconv"
	"strings"
)

// indexFrom is the number of members from which a map beats a scan.
const indexFrom = 32

var unescapeToken = strings.NewReplacer("~1", "/", "~0", "~")

// Index resolves JSON pointers in time that does not grow with the document.
// It is not safe for concurrent use.
type Index struct {
	root    *Node
	objects map[*Node]map[string]*Node
}

// NewIndex makes an index, which fills itself as it is used.
func NewIndex(root *Node) *Index {
	return &Index{root: root, objects: map[*Node]map[string]*Node{}}
}

// Pointer finds the node at a pointer such as "#/components/schemas/Pet", or
// returns nil. The "#" is optional, and so is percent-encoding.
func (x *Index) Pointer(pointer string) *Node {
	pointer = strings.TrimPrefix(strings.TrimPrefix(pointer, "#"), "/")
	node := x.root
	if pointer == "" {
		return node
	}
	for token := range strings.SplitSeq(pointer, "/") {
		child := x.child(node, token)
		if child == nil {
			decoded, err := url.PathUnescape(token)
			if err != nil {
				return nil
			}
			child = x.child(node, decoded)
		}
		node = child
	}
	return node
}

func (x *Index) child(parent *Node, token string) *Node {
	if items := parent.Items(); items != nil {
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(items) {
			return &items[i]
		}
		return nil
	}
	if strings.Contains(token, "~") {
		token = unescapeToken.Replace(token)
	}
	members := parent.Members()
	if len(members) < indexFrom {
		return parent.Get(token)
	}
	byKey := x.objects[parent]
	if byKey == nil {
		byKey = make(map[string]*Node, len(members))
		for i := range members {
			byKey[members[i].Key] = &members[i]
		}
		x.objects[parent] = byKey
	}
	return byKey[token]
}
