package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unsafe"

	"github.com/go-faster/jx"
)

// slabNodes is how many nodes are allocated at a time. A large spec has a
// hundred thousand small objects, and one allocation for each would dominate.
const slabNodes = 2048

type jsonParser struct {
	decoder *jx.Decoder
	// open holds the children of the containers that are not yet closed.
	open []Node
	slab []Node
}

func parseJSON(data []byte) (*Node, error) {
	parser := jsonParser{decoder: jx.DecodeBytes(data)}
	root, err := parser.value(1)
	if errors.Is(err, errTooDeep) {
		return nil, errTooDeep
	}
	if err != nil || !errors.Is(parser.decoder.Skip(), io.EOF) {
		return nil, locate(data, err)
	}
	return &root, nil
}

// locate asks the standard library, which is slower, where the fault is.
func locate(data []byte, cause error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if !ok {
		return fmt.Errorf("it is not valid JSON: %w", cause)
	}
	before := data[:syntax.Offset]
	line, column := bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n')-1
	return fmt.Errorf("it is not valid JSON: line %d, column %d: %w", line, column, syntax)
}

func (p *jsonParser) value(depth int) (Node, error) {
	switch kind := p.decoder.Next(); kind {
	case jx.String:
		text, err := p.decoder.StrBytes()
		return Node{Kind: String, Text: share(text)}, err
	case jx.Number:
		text, err := p.decoder.Raw()
		return Node{Kind: Number, Text: share(bytes.TrimSpace(text))}, err
	case jx.Bool:
		truth, err := p.decoder.Bool()
		return Node{Kind: Bool, Text: strconv.FormatBool(truth)}, err
	case jx.Object, jx.Array:
		return p.container(kind, depth)
	default:
		return Node{}, p.decoder.Null()
	}
}

func (p *jsonParser) container(kind jx.Type, depth int) (node Node, err error) {
	if depth > MaxDepth {
		return node, errTooDeep
	}
	start := len(p.open)
	add := func(_ *jx.Decoder, key []byte) error {
		child, err := p.value(depth + 1)
		child.Key = share(key)
		p.open = append(p.open, child)
		return err
	}
	if kind == jx.Object {
		node.Kind, err = Object, p.decoder.ObjBytes(add)
	} else {
		node.Kind, err = Array, p.decoder.Arr(func(d *jx.Decoder) error { return add(d, nil) })
	}
	count := len(p.open) - start
	if count > len(p.slab) {
		p.slab = make([]Node, max(count, slabNodes))
	}
	node.Children, p.slab = p.slab[:count:count], p.slab[count:]
	copy(node.Children, p.open[start:])
	p.open = p.open[:start]
	return node, err
}

// share makes a string without a copy. The decoder returns either a part of the
// document or fresh memory, and neither is written to again.
func share(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// JSON writes the node as compact JSON, and an absent node as nothing.
func (n *Node) JSON() []byte {
	if n == nil {
		return nil
	}
	var writer jx.Writer
	n.write(&writer)
	return writer.Buf
}

func (n *Node) write(w *jx.Writer) {
	switch n.Kind {
	case Null:
		w.Null()
	case Bool, Number:
		w.RawStr(n.Text)
	case String:
		w.Str(n.Text)
	case Array:
		w.ArrStart()
		n.writeChildren(w)
		w.ArrEnd()
	case Object:
		w.ObjStart()
		n.writeChildren(w)
		w.ObjEnd()
	}
}

func (n *Node) writeChildren(w *jx.Writer) {
	for i := range n.Children {
		if i > 0 {
			w.Comma()
		}
		if n.Kind == Object {
			w.FieldStart(n.Children[i].Key)
		}
		n.Children[i].write(w)
	}
}
