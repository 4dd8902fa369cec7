package plan

import (
	"bytes"
	"fmt"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"mcpgen/templates/domain"
)

const fileHeader = `# yaml-language-server: $schema=` + SchemaFileName + `
# This plan is yours. Rename or reword a tool, raise its risk, or give it
#   drop: <reason>          to stop exposing it
#   pinned: true            to keep it listed when the rest are behind search
#   fixed: {name: value}    to hide a parameter behind one value
# Then run "mcpgen ." here. "mcpgen refresh ." merges in the source's changes.`

const seenHeader = `# Fingerprints of what the source last said, by which a refresh tells your edits
# from its changes. Leave them as they are.`

// YAML gives the plan's file. For a loaded plan that is the user's own file,
// comments included, with only the changes made since.
func (p *Plan) YAML() ([]byte, error) {
	file := *p
	file.Remember()
	now, err := file.canonical()
	if err != nil {
		return nil, err
	}
	if p.text != nil {
		return patchFile(p.text, now)
	}
	root := &yaml.Node{Kind: yaml.MappingNode}
	for key, value := range gjson.Parse(string(now)).ForEach {
		name := textNode(key.Str)
		name.HeadComment = headers[key.Str]
		root.Content = append(root.Content, name, topNode(key.Str, value))
	}
	return dumpFile(root)
}

var headers = map[string]string{"format": fileHeader, "seen": seenHeader}

// deferredTag marks a node that holds an item as JSON until it is written.
// Nodes take many times the memory of their text.
const deferredTag = "!deferred"

func topNode(key string, value gjson.Result) *yaml.Node {
	if !sections[key] || value.Raw == "[]" {
		node := resultNode(value)
		if node.Kind == yaml.MappingNode {
			node.Style = 0
		}
		return node
	}
	items := value.Array()
	list := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{resultNode(items[0])}}
	for _, item := range items[1:] {
		list.Content = append(list.Content, &yaml.Node{Tag: deferredTag, Value: item.Raw})
	}
	return list
}

// canonical gives the content of the plan's file as JSON.
func (p *Plan) canonical() (domain.JSON, error) {
	file := *p
	file.Format = Format
	file.Tools = append([]Tool{}, p.listed()...)
	file.Dropped = append([]Dropped{}, p.Dropped...)
	text, err := domain.Encode(file)
	if err != nil {
		return "", fmt.Errorf("the plan cannot be saved: %w", err)
	}
	return text, nil
}

// sections are the long lists of a plan, which a blank line sets apart.
var sections = setOf("tools dropped seen")

// dumpFile writes a plan's nodes, with a blank line before each section and
// each tool. It hands the library one item at a time, since the emitter keeps
// every event of a document in memory.
func dumpFile(root *yaml.Node) ([]byte, error) {
	var parts [][]byte
	blank := []byte("\n")
	for i := 0; i < len(root.Content); i += 2 {
		key, value := root.Content[i], *root.Content[i+1]
		var rest []*yaml.Node
		if sections[key.Value] {
			parts = append(parts, blank)
			if value.Kind == yaml.SequenceNode && value.Style == 0 && len(value.Content) > 1 {
				value.Content, rest = value.Content[:1], value.Content[1:]
			}
		}
		head, err := dump(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, &value}})
		if err != nil {
			return nil, err
		}
		items, err := inParallel(rest, dumpItem)
		if err != nil {
			return nil, err
		}
		parts = append(parts, head)
		for _, item := range items {
			if key.Value == "tools" {
				parts = append(parts, blank)
			}
			parts = append(parts, item)
		}
	}
	return bytes.Join(parts, nil), nil
}

// dumpItem writes one item of a section, indented as it is in the file.
func dumpItem(item *yaml.Node) ([]byte, error) {
	if item.Kind == 0 && item.Tag == deferredTag {
		item = jsonNode(domain.JSON(item.Value))
	}
	list := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{item}}
	text, err := dump(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode("section"), list}})
	_, text, _ = bytes.Cut(text, []byte("\n"))
	return text, err
}

func dump(node *yaml.Node) ([]byte, error) {
	text, err := yaml.Dump(node, yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false))
	if err != nil {
		return nil, fmt.Errorf("the plan cannot be saved: %w", err)
	}
	return text, nil
}
