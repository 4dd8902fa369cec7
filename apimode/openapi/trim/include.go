package trim

import (
	"net/url"
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
)

// Fetch gets a document that a spec refers to.
type Fetch func(location *url.URL) ([]byte, error)

// includer brings into a spec the paths and operations that other files define.
type includer struct {
	home  *url.URL
	fetch Fetch
	// files holds nil for one that cannot be read.
	files map[string]*tree.Index
}

// maxFiles bounds the requests that one spec can cause.
const maxFiles = 5000

// includePaths leaves a reference that cannot be followed as it is.
func includePaths(root *tree.Node, home *url.URL, fetch Fetch) {
	in := includer{home, fetch, map[string]*tree.Index{}}
	paths := root.Get("paths")
	in.fill(paths)
	for i := range paths.Members() {
		item := &paths.Children[i]
		in.fill(item)
		for j := range item.Members() {
			if item.Children[j].IsMethod() {
				in.fill(&item.Children[j])
			}
		}
	}
}

// fill replaces a node's reference to another file with what is there.
func (in includer) fill(node *tree.Node) {
	for range tree.MaxDepth {
		file, pointer, _ := strings.Cut(node.Str("$ref"), "#")
		location, err := in.home.Parse(file)
		if file == "" || err != nil || in.open(location) == nil {
			return
		}
		target := in.open(location).Pointer("#" + pointer)
		if !target.Is(tree.Object) {
			return
		}
		own := filter(node.Members(), func(n *tree.Node) bool { return n.Key != "$ref" })
		found := filter(in.moved(*target, location).Children, func(n *tree.Node) bool { return n.Key == "$ref" || node.Get(n.Key) == nil })
		*node = object(node.Key, append(found, own...)...)
	}
}

func (in includer) open(location *url.URL) *tree.Index {
	index, tried := in.files[location.String()]
	if tried || len(in.files) >= maxFiles {
		return index
	}
	if data, err := in.fetch(location); err == nil {
		if root, err := tree.Parse(data); err == nil {
			index = tree.NewIndex(root)
		}
	}
	in.files[location.String()] = index
	return index
}

// moved copies a part of a file, with references that lead to the same places from the spec.
func (in includer) moved(node tree.Node, from *url.URL) tree.Node {
	node.Children = slices.Clone(node.Children)
	for i, child := range node.Children {
		node.Children[i] = in.moved(child, from)
	}
	if node.Key != "$ref" || node.Kind != tree.String {
		return node
	}
	file, pointer, _ := strings.Cut(node.Text, "#")
	location, err := from.Parse(file)
	switch {
	case err != nil:
	case location.Host == in.home.Host && location.Path == in.home.Path:
		node.Text = "#" + pointer
	default:
		node.Text = strings.TrimSuffix(location.String()+"#"+pointer, "#")
	}
	return node
}
