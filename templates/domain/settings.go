package domain

import (
	"log/slog"
	"net/netip"
	"time"
)

// Settings are what an operator chooses for one server. They are values, so
// that many servers can share a process; only main reads the environment.
type Settings struct {
	// BaseURL replaces the service's own.
	BaseURL string

	UpstreamToken string
	Username      string
	Password      string
	// UpstreamTokens holds each tenant's own token.
	UpstreamTokens map[string]string
	// ClientKeys says who holds each key. With any, HTTP callers must present one.
	ClientKeys map[string]Caller
	OAuth      OAuth
	// Variable, if set, gives the value of a Credential's variable.
	Variable func(name string) string
	// Reload, if set, gives the settings as they are now, so that credentials
	// can change while a server runs.
	Reload func() Settings

	// Approval replaces the service's own mode.
	Approval        Approval
	ApprovalTimeout time.Duration
	Pending         Capacity
	// RateLimit is in calls a second for each caller: 0 for no limit, or AutoRateLimit.
	RateLimit float64
	// SealKey seals cursors. If it is empty, a key is kept in StateDir.
	SealKey string

	// Public lets a server that does not authenticate callers listen beyond loopback.
	Public bool
	// AllowedHosts and AllowedOrigins are the Host and Origin headers that an
	// HTTP server accepts besides those of loopback.
	AllowedHosts, AllowedOrigins []string

	// Timeout bounds one call, not counting the wait for approval.
	Timeout           time.Duration
	MaxResponseBytes  int64
	ErrorExcerptChars int

	Network Network

	// Browser is the path of a browser, or the DevTools URL of a remote one.
	Browser     string
	ShowBrowser bool

	// StateDir holds what outlives a process and is private to the user, such
	// as saved logins. If it is empty, nothing is kept.
	StateDir string
	// CacheDir holds what can be made again. If it is empty, nothing is cached.
	CacheDir string

	Log *slog.Logger
}

// AutoRateLimit limits remote and identified callers, and not the local user.
const AutoRateLimit = -1

// OAuth identifies this server to an OAuth 2 provider.
type OAuth struct {
	ClientID, ClientSecret string
	// TokenURL replaces the service's own.
	TokenURL string
}

// Capacity bounds how many calls may wait for approval.
type Capacity struct {
	Total, PerTenant, PerClient int
}

// Network says how to reach other machines.
type Network struct {
	// CAFile holds certificates to trust besides the system's.
	CAFile string
	// HTTPProxy, HTTPSProxy and NoProxy mean what the usual variables do.
	HTTPProxy, HTTPSProxy, NoProxy string
	// AllowInsecureHTTP lets credentials travel unencrypted off loopback.
	AllowInsecureHTTP bool
	// Permit, if set, is asked about each address just before connecting to it.
	Permit func(netip.Addr) error
}

// DefaultSettings are the settings of a server whose operator chose nothing.
func DefaultSettings() Settings {
	return Settings{
		Timeout:           30 * time.Second,
		ApprovalTimeout:   300 * time.Second,
		Pending:           Capacity{Total: 100, PerTenant: 40, PerClient: 20},
		RateLimit:         AutoRateLimit,
		MaxResponseBytes:  32 << 20,
		ErrorExcerptChars: 500,
		Log:               slog.New(slog.DiscardHandler),
	}
}

// Current gives the settings with the latest credentials.
func (s Settings) Current() Settings {
	if s.Reload == nil {
		return s
	}
	return s.Reload()
}
