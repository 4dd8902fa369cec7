// Package apimode turns HTTP operations into tools. Its sub-packages find the
// operations, in a spec, in documentation or in observed traffic.
package apimode

import (
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// Operation is one endpoint, as its source describes it.
type Operation struct {
	Method string
	// Path is relative to the base URL, with parameters as {name}.
	Path string
	// ID is the source's own name for the operation, if it has one.
	ID          string
	Summary     string
	Description string
	Tags        []string
	Scopes      []string
	Deprecated  bool
	// Public marks an operation that needs no credential.
	Public bool
	// From is the page and heading that documented the operation.
	From string
	// Params includes the body, whole or field by field.
	Params []Param
	// Media is the content type of the request body, if there is one.
	Media string
	// Reply is the schema of a successful reply, as far as it is known.
	Reply *plan.Schema
}

// Param is one input of an operation.
type Param struct {
	Name     string
	In       domain.Place
	Required bool
	// Schema carries the description too.
	Schema  *plan.Schema
	Example domain.JSON
}
