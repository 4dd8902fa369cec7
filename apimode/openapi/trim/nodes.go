package trim

import (
	"net/url"
	"strings"

	"mcpgen/apimode/openapi/tree"
)

var escapeToken = strings.NewReplacer("~", "~0", "/", "~1")

func unescapePercent(pointer string) string {
	if plain, err := url.PathUnescape(pointer); err == nil {
		return plain
	}
	return pointer
}

func object(key string, members ...tree.Node) tree.Node {
	return tree.Node{Key: key, Kind: tree.Object, Children: members}
}

func array(key string, items ...tree.Node) tree.Node {
	return tree.Node{Key: key, Kind: tree.Array, Children: items}
}

func text(key, value string) tree.Node { return tree.Node{Key: key, Kind: tree.String, Text: value} }

func filter(nodes []tree.Node, keep func(*tree.Node) bool) []tree.Node {
	var kept []tree.Node
	for i := range nodes {
		if keep(&nodes[i]) {
			kept = append(kept, nodes[i])
		}
	}
	return kept
}

// member finds an object's member, adding it as an empty object if need be.
func member(parent *tree.Node, key string) *tree.Node {
	if parent.Get(key) == nil {
		parent.Children = append(parent.Children, object(key))
	}
	return parent.Get(key)
}
