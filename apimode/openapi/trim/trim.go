package trim

import (
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
)

// general are the top-level fields that concern every operation.
var general = []string{
	"openapi", "swagger", "$self", "info", "jsonSchemaDialect", "servers", "host", "basePath", "schemes",
	"consumes", "produces", "security", "externalDocs",
}

// Keep writes, as JSON, a spec of only the operations with the chosen keys. What
// was relative to its location becomes absolute, so that the result can be moved.
func (s *Spec) Keep(chosen map[string]bool) []byte {
	c := newCopier(s)
	tags := map[string]bool{}
	for _, op := range s.Operations {
		if chosen[op.Key()] {
			for _, tag := range op.Tags {
				tags[tag] = true
			}
			for _, name := range op.names() {
				c.operations[name] = true
			}
		}
	}

	out := object("", filter(s.root.Members(), func(n *tree.Node) bool { return slices.Contains(general, n.Key) })...)
	if used := filter(s.root.Get("tags").Items(), func(n *tree.Node) bool { return tags[n.Str("name")] }); used != nil {
		out.Children = append(out.Children, array("tags", used...))
	}
	paths := object("paths")
	for _, item := range s.paths() {
		if kept, ok := keepMethods(item, chosen); ok {
			paths.Children = append(paths.Children, kept)
		}
	}
	s.nameHost(&out)
	out.Children = append(out.Children, paths)
	out = c.copy(&out, false)
	c.addComponents(&out)
	return out.JSON()
}

// keepMethods leaves a path item with its chosen operations and what they share.
func keepMethods(item tree.Node, chosen map[string]bool) (kept tree.Node, hasAny bool) {
	isChosen := func(n *tree.Node) bool { return chosen[strings.ToUpper(n.Key)+" "+item.Key] }
	kept = object(item.Key)
	for _, field := range item.Children {
		switch {
		case field.Key == moreMethods:
			if field.Children = filter(field.Members(), isChosen); field.Children == nil {
				continue
			}
			hasAny = true
		case field.IsMethod():
			if !isChosen(&field) {
				continue
			}
			hasAny = true
		}
		kept.Children = append(kept.Children, field)
	}
	return kept, hasAny
}

// nameHost spells out the host of a spec that leaves it to be its own.
func (s *Spec) nameHost(out *tree.Node) {
	set := func(field tree.Node) { *member(out, field.Key) = field }
	if !s.swagger() {
		if len(out.Get("servers").Items()) == 0 {
			set(array("servers", object("", text("url", "/"))))
		}
		return
	}
	if out.Str("host") == "" {
		set(text("host", s.location.Host))
		if out.Get("schemes") == nil {
			set(array("schemes", text("", s.location.Scheme)))
		}
	}
}
