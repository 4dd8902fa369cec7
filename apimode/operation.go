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
	// Server replaces the base URL for this operation.
	Server string
	// ID is the source's own name for the operation, if it has one.
	ID          string
	Summary     string
	Description string
	Tags        []string
	Scopes      []string
	Deprecated  bool
	// Fault says why the operation cannot be used, and where the source is wrong.
	Fault string
	// Public marks an operation that needs no credential.
	Public bool
	// From is the page and heading that documented the operation.
	From string
	// Params includes the body, whole or field by field.
	Params []Param
	// Media is the content type of the request body. Empty means JSON.
	Media string
	// OptionalBody is set where the operation also works with no body at all.
	OptionalBody bool
	// Parts says how to encode the fields of a form that is given whole.
	Parts []domain.Param
	// Accept lists the reply's content types, where plain JSON is not among them.
	Accept string
	// Reply is the schema of a successful reply, as far as it is known.
	Reply *plan.Schema
	// Linked is set where a Link header is known to name the next page.
	Linked bool
}

// Param is one input of an operation.
type Param struct {
	Name     string
	In       domain.Place
	Required bool
	// Schema carries the description too. Draft does not change it.
	Schema  *plan.Schema
	Example domain.JSON

	// Style, Media, Reserved and File mean what they do in a domain.Param.
	Style    domain.Style
	Media    string
	Reserved bool
	File     bool
}
