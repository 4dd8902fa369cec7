// Package trim cuts a spec down to chosen operations and what they refer to.
// It works on the spec's own tree, so that all it keeps stays as it was written.
package trim

import (
	"errors"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
)

// Spec is a Swagger 2 or OpenAPI 3 document. It is not safe for concurrent use.
type Spec struct {
	root     *tree.Node
	index    *tree.Index
	location *url.URL
	// External lists the other documents that the spec refers to.
	External []string
	// Operations are in the document's order.
	Operations []Operation
}

// Operation is one method of one path.
type Operation struct {
	Method, Path string
	Summary      string
	Tags         []string

	node *tree.Node
}

// Key identifies the operation, as in "GET /orders/{id}".
func (o Operation) Key() string { return o.Method + " " + o.Path }

// moreMethods is where a path item lists the methods that have no field.
const moreMethods = "additionalOperations"

// Read parses a spec in JSON or YAML that came from location. Paths and
// operations that are in other files are fetched, and become part of it.
func Read(data []byte, location *url.URL, fetch Fetch) (*Spec, error) {
	root, err := tree.Parse(data)
	if err != nil {
		return nil, err
	}
	s := &Spec{root: root, location: location}
	if s.Version() == "" {
		return nil, errors.New(`it has no "openapi" or "swagger" field`)
	}
	s.External = external(root)
	includePaths(root, location, fetch)
	s.index = tree.NewIndex(root)
	for _, path := range s.paths() {
		for i := range path.Children {
			switch field := &path.Children[i]; {
			case field.IsMethod():
				s.add(path.Key, field)
			case field.Key == moreMethods:
				for j := range field.Members() {
					s.add(path.Key, &field.Children[j])
				}
			}
		}
	}
	return s, nil
}

func (s *Spec) add(path string, node *tree.Node) {
	resolved := s.resolve(node)
	summary := resolved.Str("summary")
	if summary == "" {
		summary, _, _ = strings.Cut(strings.TrimSpace(resolved.Str("description")), "\n")
	}
	s.Operations = append(s.Operations, Operation{strings.ToUpper(strings.TrimSpace(node.Key)), path, summary, resolved.Get("tags").Strings(), resolved})
}

// paths gives the path items, with those that are local references filled in.
func (s *Spec) paths() []tree.Node {
	var items []tree.Node
	for _, item := range s.root.Get("paths").Members() {
		if strings.HasPrefix(item.Key, "x-") {
			continue
		}
		fields := item.Members()
		if target := s.resolve(&item); target != &item {
			fields = slices.Concat(filter(target.Members(), func(n *tree.Node) bool { return item.Get(n.Key) == nil }),
				filter(fields, func(n *tree.Node) bool { return n.Key != "$ref" }))
		}
		items = append(items, object(item.Key, fields...))
	}
	return items
}

// resolve follows local references, as far as they lead somewhere.
func (s *Spec) resolve(node *tree.Node) *tree.Node {
	for range tree.MaxDepth {
		ref := node.Str("$ref")
		if !strings.HasPrefix(ref, "#/") || s.index.Pointer(ref) == nil {
			break
		}
		node = s.index.Pointer(ref)
	}
	return node
}

// Version is the version of OpenAPI or Swagger that the spec is written in.
func (s *Spec) Version() string { return s.root.Str("openapi") + s.root.Str("swagger") }

func (s *Spec) swagger() bool { return s.root.Get("openapi") == nil }

// Title is the API's name.
func (s *Spec) Title() string { return s.root.Get("info").Str("title") }

func external(root *tree.Node) []string {
	documents := map[string]bool{}
	var walk func(node *tree.Node)
	walk = func(node *tree.Node) {
		if document, _, _ := strings.Cut(node.Text, "#"); node.Key == "$ref" && document != "" {
			documents[document] = true
		}
		for i := range node.Children {
			walk(&node.Children[i])
		}
	}
	walk(root)
	return slices.Sorted(maps.Keys(documents))
}

var lastParameter = regexp.MustCompile(`(/\{[^/]*\})?/?$`)

// Related adds to a choice the operations on the same collection and its items,
// and those that a chosen operation's replies link to.
func (s *Spec) Related(chosen map[string]bool) map[string]bool {
	collections, linked := map[string]bool{}, map[string]bool{}
	for _, op := range s.Operations {
		if !chosen[op.Key()] {
			continue
		}
		collections[lastParameter.ReplaceAllString(op.Path, "")] = true
		for _, reply := range op.node.Get("responses").Members() {
			for _, link := range s.resolve(&reply).Get("links").Members() {
				linked[linkTarget(s.resolve(&link))] = true
			}
		}
	}
	related := map[string]bool{}
	for _, op := range s.Operations {
		if collections[lastParameter.ReplaceAllString(op.Path, "")] || slices.ContainsFunc(op.names(), func(n string) bool { return linked[n] }) {
			related[op.Key()] = true
		}
	}
	return related
}

// names gives the ways in which a link can name the operation.
func (o Operation) names() []string {
	names := []string{"#/paths/" + escapeToken.Replace(o.Path) + "/" + strings.ToLower(o.Method)}
	if id := o.node.Str("operationId"); id != "" {
		names = append(names, id)
	}
	return names
}

// linkTarget gives the name of the operation of this spec that a link leads to, if any.
func linkTarget(link *tree.Node) string {
	if ref := link.Str("operationRef"); strings.HasPrefix(ref, "#") {
		return unescapePercent(ref)
	}
	return link.Str("operationId")
}
