package plan

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"mcpgen/templates/domain"
)

// flowWidth is the size, as JSON, up to which a flat value goes on one line.
const flowWidth = 100

var (
	jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
	// oldKeywords are not text to the YAML 1.1 readers that scripts often use.
	oldKeywords = setOf("y n yes no on off true false null ~ = <<")
)

// jsonNode turns JSON into YAML nodes, laid out for a person to read.
func jsonNode(text domain.JSON) *yaml.Node { return resultNode(gjson.Parse(string(text))) }

func resultNode(value gjson.Result) *yaml.Node {
	switch value.Type {
	case gjson.String:
		return textNode(value.Str)
	case gjson.JSON:
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}
	}
	node := &yaml.Node{Kind: yaml.SequenceNode}
	if value.IsObject() {
		node.Kind = yaml.MappingNode
	}
	flat := len(value.Raw) <= flowWidth
	for key, item := range value.ForEach {
		if node.Kind == yaml.MappingNode {
			node.Content = append(node.Content, textNode(key.Str))
		}
		child := resultNode(item)
		flat = flat && child.Kind == yaml.ScalarNode && child.Style != yaml.LiteralStyle
		node.Content = append(node.Content, child)
	}
	if flat {
		node.Style = yaml.FlowStyle
	}
	return node
}

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD")}
	odd := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) })
	multiline := strings.Contains(text, "\n")
	switch {
	case multiline && !odd && text == strings.TrimSpace(text) && !strings.Contains(text, " \n"):
		node.Style = yaml.LiteralStyle
	case multiline, odd, text == "", strings.ContainsRune("0123456789+-.", rune(text[0])), len(text) < 6 && oldKeywords[strings.ToLower(text)]:
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// entry finds a key of a mapping, in any letter case, and gives its index or -1.
func entry(mapping *yaml.Node, key string) int {
	found := -1
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
		if found < 0 && foldName(mapping.Content[i].Value) == foldName(key) {
			found = i
		}
	}
	return found
}

// foldName is the same for the ways in which people spell one key or choice.
func foldName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
}
