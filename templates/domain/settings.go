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
		MaxResponseBytes:  32 << 20,
		ErrorExcerptChars: 500,
		Log:               slog.New(slog.DiscardHandler),
	}
}
