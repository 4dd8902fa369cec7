// Package domain holds what every part of a server agrees on: tools as data,
// results, errors, settings, and the ports that adapters implement. It imports
// only the standard library.
package domain

import (
	"context"
	"encoding/json"
)

// Risk says how much harm a call can do. Every class but Read needs approval.
type Risk string

// The risk classes.
const (
	Read        Risk = "read"
	Write       Risk = "write"
	Destructive Risk = "destructive"
	Financial   Risk = "financial"
)

// Risks lists the classes, least harmful first. Saved plans refer to them by position.
var Risks = []Risk{Read, Write, Destructive, Financial}

// Tool is one thing that a model can call. It has either Routes or a Func.
type Tool struct {
	Name        string
	Description string
	Risk        Risk
	Tags        []string
	// Pinned keeps the tool in the list when the rest are behind search.
	Pinned bool
	// Paged adds the limit, cursor and jq arguments to Input.
	Paged bool
	// Input is the JSON Schema of the tool's own arguments.
	Input JSON
	// Output is the JSON Schema of what Func returns, if it is known.
	Output JSON
	// Fixed is an object of arguments that every call sends and no caller sees.
	Fixed JSON
	// Example is an object of valid arguments.
	Example JSON
	// Meta is an object that clients get as the tool's _meta.
	Meta JSON
	// Routes are the ways to reach the upstream. A call takes the first whose
	// When arguments were all given.
	Routes []Route
	// Func runs a tool that is written in Go.
	Func Func
}

// Func is a tool written in Go. It gets a validated object of arguments, and
// its JSON value reaches the caller as it is, with no envelope.
type Func func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error)

// Route is one way to reach the upstream. API or Web says how.
type Route struct {
	Method string `json:"method"`
	// Path is relative to the base URL, with arguments as {name}.
	Path string `json:"path"`
	// When names the arguments that select this route among several.
	When []string `json:"when,omitempty"`
	API  *API     `json:"api,omitempty"`
	Web  *Web     `json:"web,omitempty"`
}

// Key identifies the route's operation, as in "GET /orders/{id}".
func (r Route) Key() string { return r.Method + " " + r.Path }
