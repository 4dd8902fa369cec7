package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/templates/adapter/upstream"
)

const maxDocuments = 5000

// unnamed is the identity of a file that gives itself none.
const unnamed = "spec:///"

// document is what references are resolved in: one file of a spec, or a schema
// that has an $id. It may instead hold the reason that a file could not be had.
type document struct {
	// location is where the file was read from, and identity what it calls itself.
	location, identity string
	// outer is the file that holds this schema, or nil for a file.
	outer   *document
	root    *tree.Node
	index   *tree.Index
	targets map[string]value
	// anchors holds the schemas that name themselves with $id or $anchor.
	anchors map[string]*tree.Node
	err     error
}

func newDocument(root *tree.Node, location string) *document {
	return &document{
		location: location, identity: identify(unnamed, cmp.Or(root.Str("$self"), root.Str("$id"))),
		root: root, index: tree.NewIndex(root), targets: map[string]value{},
	}
}

// identify resolves one identifier against another.
func identify(base, name string) string {
	if u, err := url.Parse(base); err == nil {
		if u, err = u.Parse(name); err == nil {
			return u.String()
		}
	}
	return name
}

// schemaID gives the $id of a schema. One that is only a fragment names no document.
func schemaID(node *tree.Node) string {
	id, _, _ := strings.Cut(node.Str("$id"), "#")
	return id
}

// scoped makes a schema with an $id the document of the references inside it.
func scoped(v value) value {
	id := schemaID(v.Node)
	if id == "" || v.Node == v.doc.root {
		return v
	}
	doc := newDocument(v.Node, v.doc.location)
	doc.identity, doc.outer = identify(v.doc.identity, id), cmp.Or(v.doc.outer, v.doc)
	return value{v.Node, doc}
}

// named finds the document that a reference names: by identity within its own
// file, and otherwise by reading it.
func (r *reader) named(from *document, name string) *document {
	file, identity := cmp.Or(from.outer, from), identify(from.identity, name)
	if identity == file.identity {
		return file
	}
	if schema := file.anchor(identity); schema != nil {
		return scoped(value{schema, file}).doc
	}
	// What is published beside a file is beside it here too, wherever it was read from.
	if sibling, ok := strings.CutPrefix(name, identify(file.identity, ".")); ok {
		if doc := r.load(file, sibling); doc.err == nil {
			return doc
		}
	}
	return r.load(file, name)
}

func (d *document) anchor(name string) *tree.Node {
	if d.anchors == nil {
		d.anchors = map[string]*tree.Node{}
		d.collectAnchors(d.root, d.identity)
	}
	return d.anchors[name]
}

func (d *document) collectAnchors(node *tree.Node, identity string) {
	if id := schemaID(node); id != "" && node != d.root {
		identity = identify(identity, id)
		d.anchors[identity] = node
	}
	for i := range node.Children {
		switch child := &node.Children[i]; {
		case child.Kind != tree.String:
			d.collectAnchors(child, identity)
		case child.Key == "$anchor", child.Key == "$dynamicAnchor", child.Key == "$id" && strings.HasPrefix(child.Text, "#"):
			d.anchors["#"+strings.TrimPrefix(child.Text, "#")] = node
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
