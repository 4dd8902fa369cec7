package plan

import "mcpgen/templates/domain"

// Options are the planning flags. A saved plan keeps them as its defaults. The
// zero value of each means that it was not chosen.
type Options struct {
	Mode     Kind            `json:"mode,omitempty"`
	Profile  Profile         `json:"profile,omitempty"`
	BaseURL  string          `json:"base_url,omitempty"`
	Name     string          `json:"name,omitempty"`
	Auth     domain.AuthMode `json:"auth,omitempty"`
	Approval domain.Approval `json:"approval,omitempty"`
	Surface  domain.Surface  `json:"surface,omitempty"`
	Filter   Filter          `json:"filter,omitzero"`
	LoginURL string          `json:"login_url,omitempty"`
	MaxPages int             `json:"max_pages,omitempty"`
	Model    string          `json:"model,omitempty"`
	MaxTools int             `json:"max_tools,omitempty"`
	Verify   bool            `json:"verify,omitempty"`
}

// Profile says which risk classes are exposed.
type Profile string

// The profiles. ReadOnly is the default.
const (
	ReadOnly Profile = "read-only"
	Standard Profile = "standard"
	Full     Profile = "full"
)

// Filter chooses operations. Paths are regular expressions, and operation keys
// look like "GET /orders/{id}".
type Filter struct {
	IncludeTags       []string `json:"include_tags,omitempty"`
	IncludePaths      []string `json:"include_paths,omitempty"`
	IncludeOperations []string `json:"include_operation_keys,omitempty"`
	ExcludeTags       []string `json:"exclude_tags,omitempty"`
	ExcludePaths      []string `json:"exclude_paths,omitempty"`
	ExcludeOperations []string `json:"exclude_operation_keys,omitempty"`
}
