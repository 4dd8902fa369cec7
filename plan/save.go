package plan

import (
	"bytes"
	"fmt"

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
	root := jsonNode(now)
	root.Content[0].HeadComment = fileHeader
	for i := 0; i < len(root.Content); i += 2 {
		if len(root.Content[i+1].Content) > 0 && root.Content[i].Value != "seen_upstream" {
			root.Content[i+1].Style = 0
		}
		if root.Content[i].Value == "seen" {
			root.Content[i].HeadComment = seenHeader
		}
	}
	return dumpFile(root)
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

// dumpFile writes a plan's nodes. The library drops blank lines, so they are
// put back: before each section and each tool, above any comment on it.
func dumpFile(root *yaml.Node) ([]byte, error) {
	text, err := yaml.Dump(root, yaml.WithLineWidth(-1), yaml.WithCompactSeqIndent(false))
	if err != nil {
		return nil, fmt.Errorf("the plan cannot be saved: %w", err)
	}
	out := make([]byte, 0, len(text)+len(text)/50)
	var section string
	held, items := 0, 0 // held is the length of the comment lines just written
	for line := range bytes.Lines(text) {
		gap := false
		switch {
		case bytes.HasPrefix(line, []byte("#")), bytes.HasPrefix(line, []byte("  #")):
			out, held = append(out, line...), held+len(line)
			continue
		case bytes.HasPrefix(line, []byte("  - ")):
			gap = section == "tools" && items > 0
			items++
		case line[0] != ' ' && line[0] != '\n':
			key, _, _ := bytes.Cut(line, []byte(":"))
			section, items = string(key), 0
			gap = sections[section]
		}
		if at := len(out) - held; gap && at > 0 && !bytes.HasSuffix(out[:at], []byte("\n\n")) {
			out = append(out[:at], append([]byte{'\n'}, out[at:]...)...)
		}
		out, held = append(out, line...), 0
	}
	return out, nil
}
