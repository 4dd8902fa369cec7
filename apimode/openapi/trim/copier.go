package trim

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
)

// copier copies parts of a spec, and gathers the components that they refer to.
type copier struct {
	*Spec
	// operations holds the names of the operations that are kept.
	operations map[string]bool
	// homes holds, for each node that is referred to, its pointer in the result.
	homes   map[*tree.Node]string
	pending []component
	// heirs lists, for each schema, the pointers of those that extend it.
	heirs map[*tree.Node][]string
}

// component is a node, and its place in the result.
type component struct {
	section []string
	name    string
	node    *tree.Node
}

func newCopier(s *Spec) *copier {
	c := &copier{Spec: s, operations: map[string]bool{}, homes: map[*tree.Node]string{}, heirs: map[*tree.Node][]string{}}
	for _, schema := range s.index.Pointer(c.pointer("schemas")).Members() {
		for _, part := range schema.Get("allOf").Items() {
			if parent := s.resolve(&part); parent != &part {
				c.heirs[parent] = append(c.heirs[parent], c.pointer("schemas", schema.Key))
			}
		}
	}
	return c
}

var swaggerSections = map[string]string{
	"schemas": "definitions", "parameters": "parameters", "responses": "responses", "securitySchemes": "securityDefinitions",
}

// section gives the place of a kind of component, by its name in OpenAPI 3.
func (c *copier) section(kind string) []string {
	switch {
	case !c.swagger() && kind != "":
		return []string{"components", kind}
	case swaggerSections[kind] != "":
		return []string{swaggerSections[kind]}
	}
	return []string{"x-shared"}
}

func (c *copier) pointer(kind string, name ...string) string {
	tokens := c.section(kind)
	for _, token := range name {
		tokens = append(tokens, escapeToken.Replace(token))
	}
	return "#/" + strings.Join(tokens, "/")
}

// copy also follows each field by which one part of a spec names another.
// Inside an example such names are only data, though a $ref may still be meant.
func (c *copier) copy(node *tree.Node, inExample bool) tree.Node {
	out := *node
	if node.Key == "links" && node.Is(tree.Object) && !inExample {
		out.Children = filter(out.Children, c.leadsToKept)
	} else {
		out.Children = slices.Clone(out.Children)
	}
	for i := range out.Children {
		out.Children[i] = c.copy(&out.Children[i], inExample || c.isData(node, &out.Children[i]))
	}
	switch node.Key {
	case "$ref":
		out.Text = c.refer(out.Text)
	case "security":
		c.keepSchemes(out.Items())
	case "discriminator":
		c.keepVariants(out.Get("mapping").Members())
	case "servers":
		if !inExample {
			c.anchorServers(out.Items())
		}
	}
	return out
}

// isData reports whether a field holds one of the API's values, and not more of the spec.
func (c *copier) isData(parent, field *tree.Node) bool {
	switch field.Key {
	case "example", "value", "const", "enum":
		return true
	case "default":
		return parent.Key != "responses"
	case "examples":
		return field.Is(tree.Array) || c.swagger()
	}
	return false
}

func (c *copier) leadsToKept(link *tree.Node) bool {
	target := linkTarget(c.resolve(link))
	return target == "" || c.operations[target]
}

func (c *copier) keepSchemes(requirements []tree.Node) {
	for _, requirement := range requirements {
		for _, scheme := range requirement.Members() {
			c.refer(c.pointer("securitySchemes", scheme.Key))
		}
	}
}

// keepVariants reads a discriminator's mapping, which holds names or references.
func (c *copier) keepVariants(mapping []tree.Node) {
	for i, target := range mapping {
		if named := c.pointer("schemas", target.Text); c.index.Pointer(named) != nil {
			c.refer(named)
		} else {
			mapping[i].Text = c.refer(target.Text)
		}
	}
}

func (c *copier) anchorServers(servers []tree.Node) {
	for _, server := range servers {
		address := server.Get("url")
		if address == nil || strings.HasPrefix(address.Text, "{") {
			continue
		}
		// Parsing would escape the braces of variables.
		fixed, variables, found := strings.Cut(address.Text, "{")
		if found {
			variables = "{" + variables
		}
		address.Text = c.absolute(fixed) + variables
	}
}

func (c *copier) absolute(address string) string {
	if u, err := url.Parse(address); err == nil && !u.IsAbs() && address != "" {
		return c.location.ResolveReference(u).String()
	}
	return address
}

// refer keeps what a reference leads to, and gives the reference to write.
func (c *copier) refer(ref string) string {
	if !strings.HasPrefix(ref, "#") {
		return c.absolute(ref)
	}
	target := c.index.Pointer(ref)
	if target == nil || target == c.root {
		return ref
	}
	tokens := strings.Split(strings.TrimPrefix(ref[1:], "/"), "/")
	depth := 0
	switch {
	case tokens[0] == "components":
		depth = 2
	case slices.Contains([]string{"definitions", "parameters", "responses", "securityDefinitions"}, tokens[0]) && c.swagger():
		depth = 1
	}
	if depth > 0 && len(tokens) > depth {
		// A reference into a component keeps all of that component, where it is.
		home := "#/" + strings.Join(tokens[:depth+1], "/")
		if whole := c.index.Pointer(home); c.homes[whole] == "" {
			c.keep(component{tokens[:depth], whole.Key, whole}, home)
		}
		return ref
	}
	// Anything else, such as a part of another operation, becomes a component.
	if c.homes[target] == "" {
		kind := kindAt(tokens)
		name := fmt.Sprint("shared-", len(c.homes)+1)
		for c.index.Pointer(c.pointer(kind, name)) != nil {
			name += "_"
		}
		c.keep(component{c.section(kind), name, target}, c.pointer(kind, name))
	}
	return c.homes[target]
}

func (c *copier) keep(part component, home string) {
	c.homes[part.node] = home
	c.pending = append(c.pending, part)
}

// kindAt tells from a pointer's tokens what kind of component is there, if any.
func kindAt(tokens []string) string {
	last, parent := tokens[len(tokens)-1], tokens[max(0, len(tokens)-2)]
	switch {
	case slices.Contains(tokens, "schema") || tokens[0] == "definitions":
		return "schemas"
	case last == "requestBody":
		return "requestBodies"
	case slices.Contains([]string{"parameters", "responses", "headers", "examples", "links", "callbacks"}, parent):
		return parent
	}
	return ""
}

// addComponents copies what was referred to, and what that refers to in turn.
func (c *copier) addComponents(out *tree.Node) {
	for i := 0; i < len(c.pending); i++ {
		part := c.pending[i]
		if part.node.Get("discriminator") != nil {
			// A value may be of any schema that extends this one, though nothing refers to it.
			c.keepHeirs(part.node)
		}
		source := *part.node
		source.Key = "" // a component may have the name of a field, such as "links"
		copied := c.copy(&source, false)
		copied.Key = part.name
		section := out
		for _, key := range part.section {
			section = member(section, key)
		}
		section.Children = append(section.Children, copied)
	}
}

func (c *copier) keepHeirs(schema *tree.Node) {
	heirs := c.heirs[schema]
	delete(c.heirs, schema)
	for _, heir := range heirs {
		c.refer(heir)
		c.keepHeirs(c.index.Pointer(heir))
	}
}
