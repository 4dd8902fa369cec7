package domain

import (
	"cmp"
	"strings"
)

// API says how a call's arguments become one HTTP request. A route with neither
// API nor Web is a plain request with no arguments.
type API struct {
	Params []Param `json:"params,omitempty"`
	// Media is the content type of the request body, if there is one.
	Media string `json:"media,omitempty"`
	// OptionalBody leaves the body out when none of its fields is given.
	OptionalBody bool `json:"optional_body,omitempty"`
	// Parts says how to encode the fields of a form that is given whole.
	Parts []Param `json:"parts,omitempty"`
	// Accept lists the reply's content types, where plain JSON is not among them.
	Accept string `json:"accept,omitempty"`
	// Server is this operation's own base URL, for as long as the service's is
	// InsteadOf. Whoever points the service elsewhere means all of it.
	Server    string `json:"server,omitempty"`
	InsteadOf string `json:"instead_of,omitempty"`
	// Public marks an operation that needs no credential.
	Public bool `json:"public,omitempty"`
	// Idempotency is the header whose key makes a repeated write harmless.
	Idempotency string  `json:"idempotency,omitempty"`
	Paging      *Paging `json:"paging,omitempty"`
	// Seen is set for an API that was learned from a site's own traffic.
	Seen *Seen `json:"seen,omitempty"`
}

// Param places one argument in a request.
type Param struct {
	// Arg is the tool's name for the value.
	Arg string `json:"arg,omitempty"`
	In  Place  `json:"in"`
	// Name is the API's name for the value, where it differs from Arg.
	Name  string `json:"name,omitempty"`
	Style Style  `json:"style,omitempty"`
	// Media is the value's own content type, which then replaces Style.
	Media string `json:"media,omitempty"`
	// Reserved leaves characters such as "/" unescaped in a URL.
	Reserved bool `json:"reserved,omitempty"`
	// File marks a value that is a file's content, or a list of such.
	File bool `json:"file,omitempty"`
	// Needed marks a field that an optional body must have if it is sent at all.
	Needed bool `json:"needed,omitempty"`
	// Variable is set in place of Arg for a credential that the operator supplies.
	Variable string `json:"variable,omitempty"`
}

// TokenVariable holds the main credential.
const TokenVariable = "MCPGEN_UPSTREAM_TOKEN"

// WireName is the API's name for the value.
func (p Param) WireName() string { return cmp.Or(p.Name, p.Arg) }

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
	// InQueryString is the whole query.
	InQueryString Place = "querystring"
)

// Style is how a list or an object is written as text. The zero value is the
// usual one for the place: commas in a path or a header, and elsewhere a pair
// for each item.
type Style string

// The styles. The examples show a parameter id with the value [3, 4] or {"a": 1}.
const (
	StyleComma          Style = "comma"           // id=3,4
	StyleSpace          Style = "space"           // id=3%204
	StylePipe           Style = "pipe"            // id=3%7C4
	StyleTab            Style = "tab"             // id=3%094
	StyleExploded       Style = "exploded"        // id=3&id=4, or a=1
	StyleDeep           Style = "deep"            // id[]=3&id[]=4, or id[a]=1
	StyleLabel          Style = "label"           // .3,4
	StyleLabelExploded  Style = "label-exploded"  // .3.4
	StyleMatrix         Style = "matrix"          // ;id=3,4
	StyleMatrixExploded Style = "matrix-exploded" // ;id=3;id=4
)

// Paging names the parameters with which an API hands out a list in pages.
// Links to a next page are followed with or without it.
type Paging struct {
	By PageBy `json:"by,omitempty"`
	// Param carries the page number, offset, cursor or last identifier.
	Param string `json:"param,omitempty"`
	// In is where Param and Size go. Empty means the query.
	In Place `json:"in,omitempty"`
	// First is the first page's number, if it is known.
	First JSON `json:"first,omitempty"`
	// Next is the dotted path of the next cursor in a reply, if it is known.
	Next string `json:"next,omitempty"`
	// Size carries the number of items wanted, between MinSize and MaxSize.
	Size        string `json:"size,omitempty"`
	MinSize     int    `json:"min_size,omitempty"`
	MaxSize     int    `json:"max_size,omitempty"`
	DefaultSize int    `json:"default_size,omitempty"`
	// Required sends Param and Size even where the API's defaults would do.
	Required bool `json:"required,omitempty"`
}

// PageBy is what locates a page.
type PageBy string

// The ways to locate a page.
const (
	ByPage   PageBy = "page"
	ByOffset PageBy = "offset"
	ByCursor PageBy = "cursor"
	// ByLastID asks for the items after the last one seen.
	ByLastID PageBy = "last-id"
)

// MediaType gives a content type in lower case, without its parameters.
func MediaType(contentType string) string {
	media, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(media))
}

// IsJSON reports whether a content type is JSON under any name.
func IsJSON(contentType string) bool {
	media := MediaType(contentType)
	return strings.HasSuffix(media, "/json") || strings.HasSuffix(media, "+json") ||
		media == "application/x-json" || strings.HasPrefix(media, "application/x-amz-json")
}

// IsForm reports whether a content type is a URL-encoded form.
func IsForm(contentType string) bool {
	return MediaType(contentType) == "application/x-www-form-urlencoded"
}

// IsMultipart reports whether a content type is made of parts.
func IsMultipart(contentType string) bool {
	return strings.HasPrefix(MediaType(contentType), "multipart/")
}

// IsJSONLines reports whether a content type is JSON values, one to a line.
func IsJSONLines(contentType string) bool {
	media := MediaType(contentType)
	return strings.HasSuffix(media, "ndjson") || strings.HasSuffix(media, "jsonl") || strings.HasSuffix(media, "jsonlines")
}
