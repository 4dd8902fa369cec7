package tree

import (
	"slices"
	"strings"
)

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

// IsMethod reports whether a member of a path item is one of its operations.
func (n *Node) IsMethod() bool {
	return slices.Contains(methods, strings.ToLower(strings.TrimSpace(n.Key)))
}
