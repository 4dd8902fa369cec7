package openapi

import (
	"errors"
	"fmt"
	"iter"
	"net/url"
	"path/filepath"
	"strings"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/templates/adapter/upstream"
)

const (
	maxDocuments = 5000
	maxHops      = 64
)

// document is one file of a spec, or the reason that it could not be had.
type document struct {
	location string
	root     *tree.Node
	index    *tree.Index
	targets  map[string]value
	// anchors holds the schemas that name themselves with $id or $anchor.
	anchors map[string]*tree.Node
	err     error
}

func newDocument(root *tree.Node, location string) *document {
	return &document{location: location, root: root, index: tree.NewIndex(root), targets: map[string]value{}}
}

// value is a node with its document, against which its references resolve.
type value struct {
	*tree.Node
	doc *document
}

func (v value) get(key string) value { return value{v.Get(key), v.doc} }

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
		if named := from.anchor(file); named != nil && pointer == "" {
			return value{named, from}, nil
		}
		if doc = r.load(from, file); doc.err != nil {
			return value{}, fmt.Errorf("$ref %q: %w", ref, doc.err)
		}
	}
	node := doc.index.Pointer(pointer)
	if node == nil {
		node = doc.anchor("#" + pointer)
	}
	if node == nil {
		return value{}, fmt.Errorf("$ref %q leads nowhere", ref)
	}
	from.targets[ref] = value{node, doc}
	return value{node, doc}, nil
}

func (d *document) anchor(name string) *tree.Node {
	if d.anchors == nil {
		d.anchors = map[string]*tree.Node{}
		d.collectAnchors(d.root)
	}
	return d.anchors[name]
}

func (d *document) collectAnchors(node *tree.Node) {
	for i := range node.Children {
		switch child := &node.Children[i]; {
		case child.Kind == tree.String && child.Key == "$id":
			d.anchors[child.Text] = node
		case child.Kind == tree.String && child.Key == "$anchor":
			d.anchors["#"+child.Text] = node
		default:
			d.collectAnchors(child)
		}
	}
}

func (r *reader) load(from *document, file string) *document {
	location, err := locate(from.location, file)
	if err != nil {
		return &document{err: err}
	}
	if r.documents[location] == nil {
		root, err := r.fetch(location)
		r.documents[location] = newDocument(root, location)
		r.documents[location].err = err
	}
	return r.documents[location]
}

func (r *reader) fetch(location string) (*tree.Node, error) {
	if r.options.Fetch == nil {
		return nil, errors.New("other documents cannot be read here; bundle the spec into one file")
	}
	if len(r.documents) >= maxDocuments {
		return nil, fmt.Errorf("the spec refers to more than %d documents", maxDocuments)
	}
	data, err := r.options.Fetch(r.ctx, location)
	if err != nil {
		return nil, err
	}
	return tree.Parse(data)
}

// locate finds the document that another names. What came from the network may
// name nothing but its own origin: it could otherwise read this machine's files,
// or reach its private neighbours, into a plan.
func locate(from, file string) (string, error) {
	target, err := url.Parse(file)
	if err != nil {
		return "", errors.New("it is not a valid URL")
	}
	if base := webURL(from); base != nil {
		if target = base.ResolveReference(target); upstream.Origin(target) != upstream.Origin(base) {
			return "", errors.New("a spec from a URL may refer only to its own origin; to allow this, save the spec and give the file")
		}
		return target.String(), nil
	}
	switch path := filepath.FromSlash(target.Path); {
	case webURL(file) != nil:
		return file, nil
	case target.Scheme != "" && target.Scheme != "file" || target.Host != "":
		return "", errors.New("only files and http(s) URLs can be read")
	case filepath.IsAbs(path):
		return path, nil
	default:
		return filepath.Join(filepath.Dir(from), path), nil
	}
}

// webURL gives nil for anything but an absolute http or https URL.
func webURL(location string) *url.URL {
	u, err := url.Parse(location)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil
	}
	return u
}
