package config

import "mcpgen/templates/domain"

// Variable is one setting of the environment.
type Variable struct {
	Name string
	// Default describes the value when the variable is not set.
	Default string
	Help    string

	set setter
}

type settings = domain.Settings

// Variables are all the settings, in the order that a manual lists them.
var Variables = []Variable{
	{"MCPGEN_BASE_URL", "the plan's", "The address of the API or site.",
		field(text, func(s *settings) *string { return &s.BaseURL })},
	{"MCPGEN_UPSTREAM_TOKEN", "", "The API's token or key; user:password for basic auth.",
		field(text, func(s *settings) *string { return &s.UpstreamToken })},
	{"MCPGEN_UPSTREAM_TOKENS", "", "Each tenant's token, as tenant:token, with commas between.",
		field(tenantTokens, func(s *settings) *map[string]string { return &s.UpstreamTokens })},
	{"MCPGEN_CLIENT_KEYS", "", "Keys that HTTP callers must present, as key:tenant[:client[:approver]], with commas between.",
		field(clientKeys, func(s *settings) *map[string]domain.Caller { return &s.ClientKeys })},
	{"MCPGEN_USERNAME", "", "The user name for a site's sign-in form, basic auth or the OAuth password flow.",
		field(text, func(s *settings) *string { return &s.Username })},
	{"MCPGEN_PASSWORD", "", "The password that goes with the user name.",
		field(verbatim, func(s *settings) *string { return &s.Password })},
	{"MCPGEN_OAUTH_CLIENT_ID", "", "The OAuth 2 client's id.",
		field(text, func(s *settings) *string { return &s.OAuth.ClientID })},
	{"MCPGEN_OAUTH_CLIENT_SECRET", "", "The OAuth 2 client's secret.",
		field(text, func(s *settings) *string { return &s.OAuth.ClientSecret })},
	{"MCPGEN_OAUTH_TOKEN_URL", "the plan's", "The OAuth 2 token endpoint.",
		field(text, func(s *settings) *string { return &s.OAuth.TokenURL })},
	{"MCPGEN_TIMEOUT", "30", "Seconds that a call may take, not counting the wait for approval.",
		field(seconds, func(s *settings) *duration { return &s.Timeout })},
	{"MCPGEN_APPROVAL", "elicit, or the plan's", "Who approves a write: elicit, pending or client.",
		field(approval, func(s *settings) *domain.Approval { return &s.Approval })},
	{"MCPGEN_APPROVAL_TIMEOUT", "300", "Seconds that a write waits for approval.",
		field(seconds, func(s *settings) *duration { return &s.ApprovalTimeout })},
	{"MCPGEN_PENDING_MAX", "100", "Most calls that may wait for approval.",
		field(atLeast(1), func(s *settings) *int { return &s.Pending.Total })},
	{"MCPGEN_PENDING_MAX_PER_TENANT", "40", "The same, for one tenant.",
		field(atLeast(1), func(s *settings) *int { return &s.Pending.PerTenant })},
	{"MCPGEN_PENDING_MAX_PER_CLIENT", "20", "The same, for one client.",
		field(atLeast(1), func(s *settings) *int { return &s.Pending.PerClient })},
	{"MCPGEN_MAX_RESPONSE_BYTES", "33554432", "The largest upstream reply, after decompression.",
		field(atLeast[int64](1), func(s *settings) *int64 { return &s.MaxResponseBytes })},
	{"MCPGEN_ERROR_EXCERPT_CHARS", "500", "How much of an upstream error's body is quoted.",
		field(atLeast(0), func(s *settings) *int { return &s.ErrorExcerptChars })},
	{"MCPGEN_RATE_LIMIT", "100; none for the local user", "Calls a second for each caller; 0 for no limit.",
		field(rate, func(s *settings) *float64 { return &s.RateLimit })},
	{"MCPGEN_ALLOW_INSECURE_HTTP", "false", "Let credentials travel over plain HTTP beyond loopback.",
		field(boolean, func(s *settings) *bool { return &s.Network.AllowInsecureHTTP })},
	{"MCPGEN_CA_FILE", "", "A PEM file of certificates to trust besides the system's.",
		field(text, func(s *settings) *string { return &s.Network.CAFile })},
	{"MCPGEN_SEAL_KEY", "a key kept for the user", "The secret that seals cursors. Give replicas the same one.",
		field(text, func(s *settings) *string { return &s.SealKey })},
	{"MCPGEN_PUBLIC", "false", "Listen beyond loopback without authenticating callers.",
		field(boolean, func(s *settings) *bool { return &s.Public })},
	{"MCPGEN_ALLOWED_HOSTS", "", "Host names that the HTTP server answers to besides loopback's, with commas between.",
		field(list, func(s *settings) *[]string { return &s.AllowedHosts })},
	{"MCPGEN_ALLOWED_ORIGINS", "", "Origins whose web pages may call the HTTP server, with commas between.",
		field(list, func(s *settings) *[]string { return &s.AllowedOrigins })},
	{"MCPGEN_HEADLESS", "true", "Set to false to watch the browser.",
		field(negated, func(s *settings) *bool { return &s.ShowBrowser })},
	{"MCPGEN_BROWSER", "found by itself", "The path of Chrome, Chromium or Edge, or the DevTools URL of a remote one.",
		field(text, func(s *settings) *string { return &s.Browser })},
	{"MCPGEN_LOG", "info", "The least level that is logged: debug (every call), info, warn or error.",
		field(logLevel, func(s *settings) *logger { return &s.Log })},
}
