package openapi

import (
	"fmt"
	"iter"
	"strings"

	"mcpgen/apimode/openapi/tree"
)

const maxHops = 64

// value is a node with its document, against which its references resolve.
type value struct {
	*tree.Node
	doc *document
}

func (v value) get(key string) value { return value{v.Get(key), v.doc} }

// text gives a scalar's text, and "" for a node that is missing.
func (v value) text() string {
	if v.Node == nil {
		return ""
	}
	return v.Text
}

func (v value) flag(key string) bool { return strings.EqualFold(v.Str(key), "true") }

// children yields an object's members or an array's items.
func (v value) children() iter.Seq[value] {
	return func(yield func(value) bool) {
		for i := 0; v.Node != nil && i < len(v.Children); i++ {
			if !yield(value{&v.Children[i], v.doc}) {
				return
			}
		}
	}
}

// ref gives the reference that a node holds, if it is one.
func (v value) ref() string {
	if ref := v.Get("$ref"); ref.Is(tree.String) {
		return strings.TrimSpace(ref.Text)
	}
	return ""
}

// resolve follows references until it reaches a node that is not one.
func (r *reader) resolve(v value) (value, error) {
	for hops := 0; v.ref() != ""; hops++ {
		if hops == maxHops {
			return value{}, fmt.Errorf("$ref %q refers to itself", v.ref())
		}
		var err error
		if v, err = r.target(v.doc, v.ref()); err != nil {
			return value{}, err
		}
	}
	return v, nil
}

// target follows one reference.
func (r *reader) target(from *document, ref string) (value, error) {
	if known, ok := from.targets[ref]; ok {
		return known, nil
	}
	file, pointer, _ := strings.Cut(ref, "#")
	doc := from
	if file != "" {
		if doc = r.named(from, file); doc.err != nil {
			return value{}, fmt.Errorf("$ref %q: %w", ref, doc.err)
		}
	}
	node := doc.index.Pointer(pointer)
	if node == nil {
		node = doc.anchor("#" + pointer)
	}
	if node == nil && file == "" && from.outer != nil {
		return r.target(from.outer, ref) // many schemas with an $id still mean the whole file
	}
	if node == nil {
		return value{}, fmt.Errorf("$ref %q leads nowhere", ref)
	}
	from.targets[ref] = value{node, doc}
	return value{node, doc}, nil
}
