package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// aliasAllowance is how many bytes aliases may add to a document. They share
// memory here, but whoever walks or writes the tree pays for each use.
const aliasAllowance = MaxBytes

var errAliases = errors.New("its YAML aliases refer to themselves, or expand past the size limit")

type yamlReader struct {
	anchors map[*yaml.Node]anchored
	// size counts the bytes read so far with aliases expanded, and deepest is the
	// lowest level that the current value has reached.
	size, limit, deepest int
}

type anchored struct {
	node         Node
	size, height int
}

func parseYAML(data []byte) (*Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return nil, explain(data, err)
	}
	if len(document.Content) == 0 {
		return &Node{}, nil
	}
	reader := yamlReader{anchors: map[*yaml.Node]anchored{}, limit: len(data) + aliasAllowance}
	root, err := reader.value(document.Content[0], 1)
	if err != nil {
		return nil, err
	}
	return &root, nil
}

// explain places a syntax error, and names the causes that the library words obscurely.
func explain(data []byte, err error) error {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("//")) {
		return errors.New("it starts with a comment, which JSON does not allow; remove it")
	}
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fmt.Errorf("it is not valid YAML: %w", err)
	}
	number, cause := max(syntax.Mark.Line, 1), syntax.Message
	if lines := bytes.SplitN(data, []byte("\n"), number+1); number <= len(lines) {
		switch line := bytes.TrimLeft(lines[number-1], " "); {
		case bytes.HasPrefix(line, []byte("\t")):
			cause = "it is indented with a tab; use spaces"
		case bytes.HasPrefix(line, []byte("```")):
			cause = "it is a Markdown code fence; keep only what is between the fences"
		}
	}
	return fmt.Errorf("it is not valid YAML: line %d: %s", number, cause)
}

func (r *yamlReader) value(source *yaml.Node, depth int) (node Node, err error) {
	sizeBefore, deepestBefore := r.size, r.deepest
	r.size += len(source.Value) + 2
	r.deepest = depth - 1
	switch source.Kind {
	case yaml.AliasNode:
		target, done := r.anchors[source.Alias]
		if !done {
			return node, errAliases
		}
		node, r.size, r.deepest = target.node, r.size+target.size, depth-1+target.height
	case yaml.ScalarNode:
		node = scalar(source)
	default:
		r.deepest = depth
		node, err = r.container(source, depth)
	}
	if source.Anchor != "" {
		r.anchors[source] = anchored{node, r.size - sizeBefore, r.deepest - depth + 1}
	}
	r.deepest = max(r.deepest, deepestBefore)
	switch {
	case r.size > r.limit:
		return node, errAliases
	case r.deepest > MaxDepth:
		return node, errTooDeep
	}
	return node, err
}

func (r *yamlReader) container(source *yaml.Node, depth int) (Node, error) {
	children := make([]Node, len(source.Content))
	for i, item := range source.Content {
		var err error
		if children[i], err = r.value(item, depth+1); err != nil {
			return Node{}, err
		}
	}
	if source.Kind == yaml.SequenceNode {
		return Node{Kind: Array, Children: children}, nil
	}
	object := Node{Kind: Object, Children: make([]Node, 0, len(children)/2)}
	var bases []Node
	for i := 0; i+1 < len(children); i += 2 {
		member := children[i+1]
		if source.Content[i].Tag == "!!merge" {
			bases = append(append(bases, member), member.Items()...)
			continue
		}
		if member.Key = children[i].Text; source.Content[i].Kind == yaml.ScalarNode {
			member.Key = source.Content[i].Value
		}
		object.Children = append(object.Children, member)
	}
	return inherit(object, bases), nil
}

// inherit adds the members that "<<" brings in and the object does not have.
func inherit(object Node, bases []Node) Node {
	if len(bases) == 0 {
		return object
	}
	taken := map[string]bool{}
	for _, member := range object.Children {
		taken[member.Key] = true
	}
	var inherited []Node
	for _, base := range bases {
		for _, member := range base.Members() {
			if !taken[member.Key] {
				taken[member.Key] = true
				inherited = append(inherited, member)
			}
		}
	}
	object.Children = append(inherited, object.Children...)
	return object
}

// scalar keeps as text whatever JSON has no type for, such as dates, and digits
// after a leading zero, which in a spec are a code far more often than octal.
func scalar(source *yaml.Node) Node {
	text := source.Value
	switch source.ShortTag() {
	case "!!null":
		return Node{}
	case "!!bool":
		if lower := strings.ToLower(text); lower == "true" || lower == "false" {
			return Node{Kind: Bool, Text: lower}
		}
	case "!!int", "!!float":
		if text != "" && strings.ContainsRune("-0123456789", rune(text[0])) && json.Valid([]byte(text)) {
			return Node{Kind: Number, Text: strings.TrimSpace(text)}
		}
		var number float64
		if padded := len(text) > 1 && text[0] == '0' && text[1] <= '9' && text[1] >= '0'; !padded && source.Decode(&number) == nil {
			if spelled, err := json.Marshal(number); err == nil {
				return Node{Kind: Number, Text: string(spelled)}
			}
		}
	}
	return Node{Kind: String, Text: text}
}
