package domain

// API says how a call's arguments become one HTTP request. A route with neither
// API nor Web is a plain request with no arguments.
type API struct {
	Params []Param `json:"params,omitempty"`
	// Media is the content type of the request body, if there is one.
	Media string `json:"media,omitempty"`
	// Public marks an operation that needs no credential.
	Public bool `json:"public,omitempty"`
}

// Param places one argument in a request.
type Param struct {
	// Arg is the tool's name for the value.
	Arg string `json:"arg"`
	In  Place  `json:"in"`
	// Name is the API's name for the value, where it differs from Arg.
	Name string `json:"name,omitempty"`
}

// Place is the part of a request that carries a value.
type Place string

// The places.
const (
	InPath   Place = "path"
	InQuery  Place = "query"
	InHeader Place = "header"
	InCookie Place = "cookie"
	// InField is one top-level field of the body.
	InField Place = "field"
	// InBody is the whole body.
	InBody Place = "body"
)
