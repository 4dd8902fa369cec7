package openapi

import (
	"cmp"
	"slices"
	"strings"

	"mcpgen/apimode"
	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// responses reads what the first successful reply holds. Replies only inform
// descriptions and paging, so nothing in them can make an operation faulty.
func (r *reader) responses(op *apimode.Operation, node value) {
	var success value
	for response := range node.get("responses").children() {
		if strings.HasPrefix(response.Key, "2") && (success.Node == nil || response.Key < success.Key) {
			success = response
		}
	}
	success, _ = r.resolve(success)
	for _, header := range success.Get("headers").Members() {
		op.Linked = op.Linked || strings.EqualFold(header.Key, "Link")
	}
	schema := success.get("schema")
	medias, entries := r.offers(success)
	if len(medias) > 0 {
		schema = wholeSchema(entries[preferred(medias)])
	} else if r.swagger {
		medias = cmp.Or(node.Get("produces"), r.spec.Get("produces")).Strings()
	}
	op.Accept = accept(medias)
	if schema.Node != nil {
		op.Reply = r.outline(schema, outlineDepth)
	}
}

// accept gives the Accept header for an operation that does not offer plain JSON.
func accept(medias []string) string {
	if len(medias) == 0 || slices.ContainsFunc(medias, func(media string) bool { return domain.MediaType(media) == jsonMedia }) {
		return ""
	}
	medias = slices.DeleteFunc(slices.Clone(medias), isWildcard)
	if i := slices.IndexFunc(medias, domain.IsJSON); i >= 0 {
		medias = medias[i : i+1]
	}
	if len(medias) == 0 {
		return ""
	}
	return strings.Join(medias[:min(len(medias), 4)], ", ") + ", */*;q=0.1"
}

const (
	outlineDepth = 3
	// wrapperFields is the most fields that an object around a list tends to have.
	wrapperFields = 12
)

type outlineKey struct {
	node  *tree.Node
	depth int
}

// bareTypes are shared by all the fields that an outline does not look into.
var bareTypes = func() map[string]*plan.Schema {
	schemas := map[string]*plan.Schema{"": &anything.schema}
	for name, list := range typeLists {
		schemas[name] = &plan.Schema{Type: list}
	}
	return schemas
}()

// outline gives a reply's names and types, and looks deeper only where a page
// keeps its items and its cursor. Most of a spec is replies; reading them in
// full would take most of the time.
func (r *reader) outline(v value, depth int) *plan.Schema {
	v, _ = r.resolve(v)
	kind := v.Str("type")
	if bare := bareTypes[kind]; bare != nil && (depth == 0 || kind != "" && kind != "object" && kind != "array") {
		return bare
	}
	key := outlineKey{v.Node, depth}
	if known := r.outlines[key]; known != nil {
		return known
	}
	r.outlines[key] = &anything.schema // for an alternative that is its own first alternative
	s := r.shape(v)
	schema := &plan.Schema{Type: s.schema.Type}
	switch {
	case depth == 0:
	case s.items.Node != nil:
		schema.Items = r.outline(s.items, 1)
	case len(s.properties) == 0 && len(s.variants) > 0:
		schema = r.outline(s.variants[0], depth)
	default:
		schema.Properties = r.outlineFields(s, depth)
	}
	r.outlines[key] = schema
	return schema
}

func (r *reader) outlineFields(s *shape, depth int) plan.Properties {
	fields := make(plan.Properties, len(s.properties))
	for i, property := range s.properties {
		field := r.outline(property, 0)
		isList := slices.Contains(field.Type, "array")
		if depth > 1 && len(fields) <= wrapperFields && (isList || domain.HoldsPaging(property.Key)) {
			field = r.outline(property, depth-1)
		}
		fields[i] = plan.Property{Name: property.Key, Schema: field}
	}
	return fields
}
