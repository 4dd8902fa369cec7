package plan

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// parseYAML reads one document into nodes. Its errors start with "line:col:".
func parseYAML(data []byte) (*yaml.Node, error) {
	loader, err := yaml.NewLoader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var document, second yaml.Node
	if err = loader.Load(&document); errors.Is(err, io.EOF) {
		return nil, placed{1, 1, "the plan is empty; restore it from version control, or generate it again"}
	}
	if err == nil {
		err = loader.Load(&second)
		if err == nil && !isNull(second.Content[0]) {
			return nil, faultAt(&second, "a plan is one YAML document; remove this one")
		}
	}
	if err != nil && bytes.HasPrefix(bytes.TrimSpace(data), []byte("```")) {
		return nil, placed{1, 1, "the plan is inside a Markdown code fence; remove the lines of backticks"}
	}
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		mark := syntax.Mark
		if strings.Contains(syntax.Message, "unexpected end") || strings.Contains(syntax.Message, "expected ':'") {
			mark = syntax.ContextMark
		}
		return nil, placed{max(mark.Line, 1), max(mark.Column, 1), syntax.Message + "; indent with plain spaces (no tabs or non-breaking ones), and put quotes around text that has a colon"}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, placed{1, 1, err.Error()}
	}
	return &document, nil
}

// locate follows keys and list indexes as far as the file has them.
func locate(node *yaml.Node, path []string) *yaml.Node {
	found := node
	for _, step := range path {
		if i := entry(node, step); i >= 0 {
			found, node = node.Content[i], node.Content[i+1]
		} else if i, err := strconv.Atoi(step); err == nil && node.Kind == yaml.SequenceNode && i < len(node.Content) {
			found, node = node.Content[i], node.Content[i]
		} else {
			break
		}
	}
	return found
}
