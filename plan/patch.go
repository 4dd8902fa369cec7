package plan

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"mcpgen/templates/domain"
)

// patchFile changes the user's file so that it holds now. What did not change
// keeps its place, spelling and comments, and no comment is ever lost.
func patchFile(text []byte, now domain.JSON) ([]byte, error) {
	was, err := readCanonical(text)
	if err != nil || was == now {
		return text, err
	}
	document, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	document = withoutAliases(document)
	remarks := comments(document)
	root := patch(document.Content[0], gjson.Parse(string(was)), gjson.Parse(string(now)))
	out, err := dumpFile(root)
	if err != nil {
		return nil, err
	}
	if document.HeadComment != "" {
		out = slices.Concat([]byte(document.HeadComment+"\n\n"), out)
	}
	if document.FootComment != "" {
		out = append(out, "\n"+document.FootComment+"\n"...)
	}
	if written, err := readCanonical(out); err != nil || !sameContent(written, now) {
		// A comment in an odd place can defeat the emitter. The content comes
		// first, and the comments then go at the end.
		if out, err = dumpFile(jsonNode(now)); err != nil {
			return nil, err
		}
	}
	out = withComments(out, remarks)
	if bytes.Contains(text, []byte("\r\n")) {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	return out, nil
}

func readCanonical(text []byte) (domain.JSON, error) {
	p := decodeInPieces(text)
	if p == nil {
		var err error
		if _, p, err = decodeFile(text); err != nil {
			return "", err
		}
	}
	return p.canonical()
}

func sameContent(a, b domain.JSON) bool { return a == b || fingerprintJSON(a) == fingerprintJSON(b) }

// withoutAliases copies a tree, so that changing one use of a value leaves the others.
func withoutAliases(node *yaml.Node) *yaml.Node {
	copied := *node
	if node.Kind == yaml.AliasNode {
		copied = *node.Alias
		copied.HeadComment, copied.LineComment, copied.FootComment = node.HeadComment, node.LineComment, node.FootComment
	}
	copied.Anchor, copied.Content = "", slices.Clone(copied.Content)
	for i, child := range copied.Content {
		copied.Content[i] = withoutAliases(child)
	}
	return &copied
}

// patch makes a node that stood for was stand for now.
func patch(node *yaml.Node, was, now gjson.Result) *yaml.Node {
	switch {
	case was.Raw == now.Raw:
		return node
	case node.Kind == yaml.MappingNode && was.IsObject() && now.IsObject():
		patchMapping(node, was, now)
	case node.Kind == yaml.SequenceNode && was.IsArray() && now.IsArray() && len(node.Content) == len(was.Array()):
		patchSequence(node, was.Array(), now.Array())
	default:
		fresh := resultNode(now)
		fresh.HeadComment, fresh.LineComment, fresh.FootComment = node.HeadComment, node.LineComment, node.FootComment
		return fresh
	}
	if node.Style == yaml.FlowStyle && node.LineComment == "" {
		node.Style = resultNode(now).Style
	}
	return node
}

func patchMapping(node *yaml.Node, was, now gjson.Result) {
	old, current := was.Map(), now.Map()
	for key := range was.ForEach {
		if i := entry(node, key.Str); i >= 0 && !current[key.Str].Exists() {
			node.Content = slices.Delete(node.Content, i, i+2)
		}
	}
	next := 0
	for key, value := range now.ForEach {
		i := entry(node, key.Str)
		if i >= 0 && node.Content[i].Value != key.Str && current[node.Content[i].Value].Exists() {
			i = -1 // two parameters may differ only in case
		}
		switch {
		case i >= 0:
			node.Content[i+1], next = patch(node.Content[i+1], old[key.Str], value), i+2
		case old[key.Str].Raw != value.Raw:
			node.Content = slices.Insert(node.Content, next, textNode(key.Str), resultNode(value))
			next += 2
		}
	}
}

func patchSequence(node *yaml.Node, was, now []gjson.Result) {
	by := func(identify func(gjson.Result) string) likeness {
		return likeness{func(i int) string { return identify(now[i]) }, func(j int) string { return identify(was[j]) }}
	}
	match := pair(len(now), len(was),
		by(func(item gjson.Result) string { return item.Raw }),
		by(func(item gjson.Result) string { return identity(item, "name", "arg", "method", "path") }),
		by(func(item gjson.Result) string { return identity(item, "routes.0.method", "routes.0.path") }),
	)
	old := node.Content
	node.Content = make([]*yaml.Node, len(now))
	for i, j := range match {
		if j < 0 {
			node.Content[i] = resultNode(now[i])
		} else {
			node.Content[i] = patch(old[j], was[j], now[i])
		}
	}
}

// identity joins some fields of an item, or is the whole item if it has none.
func identity(item gjson.Result, fields ...string) string {
	var key strings.Builder
	for _, field := range fields {
		key.WriteString(item.Get(field).Raw)
	}
	return cmp.Or(key.String(), item.Raw)
}

// comments lists every line of comment in a tree.
func comments(node *yaml.Node) []string {
	var lines []string
	for line := range strings.Lines(node.HeadComment + "\n" + node.LineComment + "\n" + node.FootComment) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	for _, child := range node.Content {
		lines = append(lines, comments(child)...)
	}
	return lines
}

const orphansHeader = "# Your comments on what the plan no longer holds:"

// withComments appends the comments that a file has lost.
func withComments(file []byte, wanted []string) []byte {
	present := set{}
	for line := range strings.Lines(string(file)) {
		for i := range len(line) {
			if line[i] == '#' {
				present[strings.TrimSpace(line[i:])] = true
			}
		}
	}
	for _, comment := range wanted {
		if present[comment] {
			continue
		}
		if !present[orphansHeader] {
			file = append(file, "\n"+orphansHeader+"\n"...)
		}
		file = append(file, comment+"\n"...)
		present[comment], present[orphansHeader] = true, true
	}
	return file
}
