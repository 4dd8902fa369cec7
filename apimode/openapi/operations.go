package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcpgen/apimode"
	"mcpgen/apimode/openapi/tree"
)

// The nested parts of a schema get schemaBytes, or less in a spec so large that
// its plan would otherwise outgrow planBytes.
const (
	schemaBytes = 24 << 10
	planBytes   = 48 << 20
)

// site is where the spec defines an operation.
type site struct {
	method, path string
	node         value
	// items holds the path item and then, if it has a $ref, the one that it refers to.
	items []value
	fault error
}

// shared gives a field of the path item. Beside a $ref, its own comes first.
func (s site) shared(key string) (found value) {
	for _, item := range s.items {
		found = firstOf(found, item.get(key))
	}
	return found
}

func (r *reader) operations() ([]apimode.Operation, error) {
	var sites []site
	for item := range r.spec.get("paths").children() {
		if !strings.HasPrefix(item.Key, "x-") {
			sites = r.appendSites(sites, item)
		}
		if len(sites) > MaxOperations {
			return nil, fmt.Errorf("it has more than the limit of %d operations; split it", MaxOperations)
		}
	}
	if len(r.spec.Get("webhooks").Members()) > 0 {
		r.notes = append(r.notes, "The spec's webhooks are requests that the API sends, so they are not tools.")
	}
	if len(sites) == 0 && r.spec.Get("paths") == nil && r.spec.Get("webhooks") == nil {
		return nil, errors.New(`it has no "paths", so no operations; give the spec's main file, whole`)
	}
	r.budget = min(schemaBytes, planBytes/max(len(sites), 1))
	ops := make([]apimode.Operation, len(sites))
	for i, s := range sites {
		if err := r.ctx.Err(); err != nil {
			return nil, err
		}
		ops[i] = apimode.Operation{Method: s.method, Path: s.path}
		if err := r.operation(&ops[i], s); err != nil {
			ops[i].Fault = fmt.Sprintf("faulty in the spec at paths[%q].%s: %v", s.path, strings.ToLower(s.method), err)
		}
	}
	return ops, nil
}

func (r *reader) appendSites(sites []site, item value) []site {
	path := strings.TrimSpace(item.Key)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	holders := []value{item}
	if item.ref() != "" {
		target, err := r.resolve(item)
		if err != nil {
			sites = append(sites, site{method: "*", path: path, fault: err})
		}
		holders = append(holders, target)
	}
	start := len(sites)
	add := func(method string, node value) {
		if !slices.ContainsFunc(sites[start:], func(s site) bool { return s.method == method }) {
			sites = append(sites, site{method: method, path: path, items: holders, node: node})
		}
	}
	for _, holder := range holders {
		for member := range holder.children() {
			if member.IsMethod() {
				add(strings.ToUpper(strings.TrimSpace(member.Key)), member)
			}
		}
		for member := range holder.get("additionalOperations").children() {
			add(member.Key, member)
		}
	}
	return sites
}

func (r *reader) operation(op *apimode.Operation, s site) error {
	node, err := r.resolve(s.node)
	switch err = cmp.Or(s.fault, err); {
	case err != nil:
		return err
	case !node.Is(tree.Object):
		return errors.New("the operation is not an object")
	case !httpguts.ValidHeaderFieldName(s.method):
		return errors.New("that is not an HTTP method")
	case strings.Count(s.path, "{") != strings.Count(s.path, "}"):
		return errors.New("the braces in the path do not match")
	}
	op.ID, op.Tags, op.Deprecated = strings.TrimSpace(node.Str("operationId")), node.Get("tags").Strings(), node.flag("deprecated")
	if op.Deprecated {
		return nil
	}
	op.Summary, op.Description = node.Str("summary"), node.Str("description")
	if op.Summary == "" && op.Description == "" {
		op.Summary, op.Description = s.shared("summary").text(), s.shared("description").text()
	}
	op.Server = cmp.Or(r.server(node.get("servers")), r.server(s.shared("servers")))
	r.security(op, node)
	if err := r.parameters(op, s.shared("parameters"), node); err != nil {
		return err
	}
	if err := r.requestBody(op, node.get("requestBody")); err != nil {
		return fmt.Errorf("requestBody: %w", err)
	}
	r.responses(op, node)
	return nil
}
