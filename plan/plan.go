// Package plan is the model between every source and every output. A source
// drafts a Plan of all that it found; Finish names, classifies and filters it,
// the same way for every source; and the outputs only read it.
package plan

import "mcpgen/templates/domain"

// FileName is what a project's plan is called.
const FileName = "mcpgen.plan.yaml"

// Format is the version of the plan file that this release writes.
const Format = 1

// Plan describes one MCP server. It holds no secret and no user's records.
type Plan struct {
	Format      int     `json:"format"`
	Name        string  `json:"name"`
	Description string  `json:"description,omitempty"`
	BaseURL     string  `json:"base_url"`
	Source      Source  `json:"source"`
	Options     Options `json:"options,omitzero"`
	// Origins are where credentials may go, besides the base URL's own origin.
	Origins []string     `json:"origins,omitempty"`
	Auth    domain.Auth  `json:"auth,omitzero"`
	Site    *domain.Site `json:"site,omitempty"`
	Tools   []Tool       `json:"tools"`
	Dropped []Dropped    `json:"dropped"`
	// Seen is what the source said when it was last read. It lets a refresh
	// tell the user's edits from the source's changes.
	Seen []Sighting `json:"seen,omitempty"`
	// SeenUpstream does the same for each part of upstreamParts.
	SeenUpstream []string `json:"seen_upstream,omitempty"`
	// Notes tell the user what the source skipped or assumed. They are not saved.
	Notes []string `json:"-"`

	// text is the file that the plan was loaded from, with the user's comments.
	text []byte
	// dir is that file's folder.
	dir string
	// shelved are the tools that the file lists but does not expose.
	shelved []shelved
}

// Source is where a plan came from.
type Source struct {
	Kind     Kind   `json:"kind"`
	Location string `json:"location"`
}

// Kind is a way to read a source.
type Kind string

// The kinds of source. Auto is a request to choose one, and is never a plan's.
const (
	Auto    Kind = "auto"
	OpenAPI Kind = "openapi"
	APIDocs Kind = "api_docs"
	UI      Kind = "ui"
)

// Tool is one tool of the server.
type Tool struct {
	// Name, in a draft, is the source's own name in any spelling, or empty.
	Name        string `json:"name"`
	Description string `json:"description"`
	// Risk, in a draft, is the least that the source knows it to be, or empty.
	Risk       domain.Risk `json:"risk"`
	RiskReason string      `json:"risk_reason,omitempty"`
	// RiskOverride is the user's reason for a Risk below what the rules give.
	RiskOverride string `json:"risk_override,omitempty"`
	// Drop is the user's reason not to expose the tool. Load sets such tools
	// aside, so it is empty in all of a plan's Tools.
	Drop string   `json:"drop,omitempty"`
	Tags []string `json:"tags,omitempty"`
	// Scopes are the permissions that the source says the operation needs.
	Scopes []string `json:"scopes,omitempty"`
	// From is the page and heading that documented the operation.
	From string `json:"from,omitempty"`
	// Verified is true only if the tool was run against the live source.
	Verified bool `json:"verified,omitempty"`
	Pinned   bool `json:"pinned,omitempty"`
	// Paged is true if the result can be a list or large. It counts for reads only.
	Paged bool    `json:"paged,omitempty"`
	Input *Schema `json:"parameters,omitempty"`
	// Fixed is an object of the parameters that are hidden behind one value.
	Fixed   domain.JSON    `json:"fixed,omitempty"`
	Example domain.JSON    `json:"example,omitempty"`
	Routes  []domain.Route `json:"routes"`
}

// Dropped is an operation that was found and is not exposed.
type Dropped struct {
	Name   string `json:"name,omitempty"`
	Method string `json:"method"`
	Path   string `json:"path"`
	// Risk is known for the operations that could have been tools.
	Risk domain.Risk `json:"risk,omitempty"`
	// By is empty for the user's own choice, which a refresh never undoes.
	By     Dropper `json:"by,omitempty"`
	Reason string  `json:"reason"`
}

// Key identifies the operation, as in "GET /orders/{id}".
func (d Dropped) Key() string { return d.Method + " " + d.Path }

// Dropper is what left an operation out.
type Dropper string

// What can leave an operation out, besides the user.
const (
	BySource  Dropper = "source"
	ByRule    Dropper = "rule"
	ByFilter  Dropper = "filter"
	ByProfile Dropper = "profile"
	ByModel   Dropper = "model"
)

// Dropped lists the tool's operations as left out.
func (t *Tool) Dropped(by Dropper, reason string) []Dropped {
	list := make([]Dropped, len(t.Routes))
	for i, route := range t.Routes {
		list[i] = Dropped{Name: t.Name, Method: route.Method, Path: route.Path, Risk: t.Risk, By: by, Reason: reason}
	}
	return list
}
