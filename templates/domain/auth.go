package domain

// Auth says how a server proves itself to an API. It holds no secret.
type Auth struct {
	Mode AuthMode `json:"mode,omitempty"`
	// Scheme is where the token goes. Empty means SchemeBearer.
	Scheme Scheme `json:"scheme,omitempty"`
	// Name is the header, query parameter or cookie that carries the token.
	Name string `json:"name,omitempty"`
	// Prefix goes before the token in a header, as in "token ".
	Prefix string `json:"prefix,omitempty"`
	// TokenURL and Scopes are for OAuth 2.
	TokenURL string   `json:"token_url,omitempty"`
	Scopes   []string `json:"scopes,omitempty"`
	// Extra are the credentials that an API wants besides the token.
	Extra []Credential `json:"extra,omitempty"`
}

// Credential is a value that requests carry and the operator supplies.
type Credential struct {
	// Scheme is SchemeHeader, SchemeQuery or SchemeCookie for one that every
	// request carries. It is empty where each route says what to do with it.
	Scheme Scheme `json:"scheme,omitempty"`
	Name   string `json:"name"`
	// Variable holds the value, as in MCPGEN_UPSTREAM_APP_ID. It starts with MCPGEN_UPSTREAM_.
	Variable string `json:"variable"`
}

// AuthMode says where the upstream credential comes from.
type AuthMode string

// The auth modes.
const (
	AuthNone        AuthMode = "none"
	AuthEnvToken    AuthMode = "env-token"
	AuthOAuth2      AuthMode = "oauth2"
	AuthAPIKey      AuthMode = "api-key"
	AuthPassthrough AuthMode = "passthrough"
)

// Scheme is the place of a token in a request.
type Scheme string

// The schemes.
const (
	SchemeBearer Scheme = "bearer"
	SchemeBasic  Scheme = "basic"
	SchemeHeader Scheme = "header"
	SchemeQuery  Scheme = "query"
	SchemeCookie Scheme = "cookie"
)
