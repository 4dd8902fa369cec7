// Package builder is an MCP server that builds and hosts MCP servers. The
// sources make its plans, the store keeps them, and the same runtime that
// generated projects use serves both its own tools and the hosted ones.
package builder

import (
	"context"
	"errors"
	"fmt"
	"time"

	"mcpgen/builder/address"
	"mcpgen/builder/secrets"
	"mcpgen/builder/store"
	"mcpgen/host"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// buildTime bounds one call of the builder's own tools, which may explore a site.
const buildTime = 15 * time.Minute

// Config is what the operator chose.
type Config struct {
	// Database is the path of a SQLite file, or a postgres:// URL.
	Database string
	// URL is where callers reach the builder, with no slash at the end.
	URL string
	// MaxOperations caps one server's operations, after its filter. 0 is no cap.
	MaxOperations int
	// Allowed are the addresses that a shared builder may reach besides public ones.
	Allowed address.Rule
	Secrets []secrets.Secret
	// Settings give the network, limits and approval mode of every hosted
	// server. Their upstream credentials are never used.
	Settings domain.Settings
}

// Shared reports whether the builder has callers other than its operator. They
// must then authenticate, and are kept out of the operator's network.
func (c Config) Shared() bool { return len(c.Settings.ClientKeys) > 0 }

// Builder is one replica.
type Builder struct {
	config Config
	store  *store.Store
	// app serves the builder's own tools.
	app  *app.App
	live *fleet
	// identity tells this database from others, and is no secret.
	identity string
}

// New opens the database. It starts no hosted server: each starts when first called.
func New(ctx context.Context, config Config) (*Builder, error) {
	database, err := store.Open(ctx, config.Database)
	if err != nil {
		return nil, fmt.Errorf("cannot open --database: %w", err)
	}
	b := &Builder{config: config, store: database}
	if err := b.prepare(ctx); err != nil {
		return nil, errors.Join(err, database.Close())
	}
	return b, nil
}

func (b *Builder) prepare(ctx context.Context) (err error) {
	if b.identity, err = b.store.Shared(ctx, "identity"); err != nil {
		return err
	}
	if b.config.Settings.SealKey == "" {
		// A cursor from one replica must open on the others.
		if b.config.Settings.SealKey, err = b.store.Shared(ctx, "seal key"); err != nil {
			return err
		}
	}
	if b.live, err = newFleet(b.startStored, b.httpOptions()); err != nil {
		return err
	}
	own := b.settings()
	own.Timeout, own.ClientKeys, own.Reload = buildTime, b.config.Settings.ClientKeys, b.config.Settings.Reload
	// Building changes nothing upstream, so the client's own confirmation is enough.
	own.Approval = domain.ApprovalClient
	b.app, err = host.New(b.service(), own)
	return err
}

// Close stops the hosted servers and closes the database.
func (b *Builder) Close() error {
	b.live.close()
	return errors.Join(b.app.Close(), b.store.Close())
}

// settings are what fetches and hosted servers start from. Each field is named,
// so that the operator's own tokens and saved logins cannot reach them.
func (b *Builder) settings() domain.Settings {
	from := b.config.Settings
	s := domain.Settings{
		Approval: from.Approval, ApprovalTimeout: from.ApprovalTimeout, Pending: from.Pending,
		RateLimit: from.RateLimit, SealKey: from.SealKey,
		AllowedHosts: from.AllowedHosts, AllowedOrigins: from.AllowedOrigins,
		Timeout: from.Timeout, MaxResponseBytes: from.MaxResponseBytes, ErrorExcerptChars: from.ErrorExcerptChars,
		Network: from.Network, Browser: from.Browser, CacheDir: from.CacheDir, Log: from.Log,
	}
	if b.config.Shared() {
		s.Network.Permit = b.config.Allowed.Permit
		s.CacheDir = "" // tenants share no cache
	}
	return s
}

// tenant names the owner of the servers that a call may see.
func tenant(ctx context.Context) string {
	caller, _ := domain.CallerOf(ctx)
	return caller.Tenant
}
