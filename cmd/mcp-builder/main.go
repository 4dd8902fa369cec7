// Command mcp-builder is an MCP server that builds and hosts MCP servers.
package main

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mcpgen/builder"
	"mcpgen/builder/address"
	"mcpgen/builder/secrets"
	"mcpgen/cmd/cli"
	"mcpgen/plan"
	"mcpgen/templates/adapter/mcp"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/config"
)

func main() { os.Exit(cli.Run(command())) }

type flags struct {
	mcp.Options
	database, publicURL, secrets string
	maxOperations                int
	allowNetwork                 []string
}

func command() *cobra.Command {
	var f flags
	root := &cobra.Command{
		Use:   "mcp-builder",
		Short: "Build and host MCP servers from inside a chat",
		Long: `mcp-builder is an MCP server. Give it the URL of an OpenAPI spec, API documentation
or a website, and it answers with the URL of a new MCP server, which it hosts.

Set MCPGEN_CLIENT_KEYS (key:tenant, with commas between) to share it. Callers then
authenticate, see only their own servers, and cannot reach private addresses.`,
		Example: `  claude mcp add builder -- mcp-builder
  mcp-builder --transport http --database postgres://builder@db/builder
  source <(mcp-builder completion bash)`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			chosen, err := f.config()
			if err != nil {
				return err
			}
			return builder.Run(cmd.Context(), chosen, f.Options)
		},
	}
	set := root.Flags()
	f.Transport = mcp.TransportStdio
	cli.Choice(root, &f.Transport, "transport", "how clients connect (HTTP is at /mcp)", mcp.TransportStdio, mcp.TransportHTTP)
	set.StringVar(&f.Host, "host", "127.0.0.1", "the address to listen on")
	set.IntVar(&f.Port, "port", 8754, "the port of the hosted servers and the picker; 0 takes a free one")
	set.StringVar(&f.database, "database", "", "a SQLite file or a postgres:// URL (default MCPGEN_DATABASE, or builder.db in your config folder)")
	set.StringVar(&f.publicURL, "public-url", "", "the URL at which callers reach this builder, if not the address listened on")
	set.StringVar(&f.secrets, "secrets", "", "a file of named upstream credentials, for auth_provider")
	set.IntVar(&f.maxOperations, "max-operations", 0, "the most operations that a server may have after its filter; 0 for no cap")
	set.StringSliceVar(&f.allowNetwork, "allow-network", nil, "private addresses or ranges that a shared builder may reach")
	return root
}

func (f *flags) config() (builder.Config, error) {
	settings, err := config.Load(os.Getenv, config.OwnDir())
	c := builder.Config{Settings: settings, MaxOperations: f.maxOperations, URL: strings.TrimRight(strings.TrimSpace(f.publicURL), "/")}
	if err != nil {
		return c, plan.ExitUsage.Errorf("%w", err)
	}
	f.Host = strings.Trim(f.Host, "[]")
	if err := f.check(c); err != nil {
		return c, err
	}
	if c.Allowed, err = address.Parse(f.allowNetwork); err != nil {
		return c, plan.ExitUsage.Errorf("--allow-network: %w", err)
	}
	if f.secrets != "" {
		if c.Secrets, err = secrets.Load(f.secrets); err != nil {
			return c, plan.ExitUsage.Errorf("cannot use --secrets %s: %w", f.secrets, err)
		}
	}
	if c.Database = cmp.Or(f.database, settings.Variable("MCPGEN_DATABASE")); c.Database == "" {
		if settings.StateDir == "" {
			return c, plan.ExitUsage.Errorf("you have no config folder to keep servers in; pass --database")
		}
		c.Database = filepath.Join(settings.StateDir, "builder.db")
	}
	return c, nil
}

func (f *flags) check(c builder.Config) error {
	public, err := url.Parse(cmp.Or(c.URL, "http://localhost"))
	usage := plan.ExitUsage.Errorf
	switch {
	case f.Check() != nil:
		return usage("%w", f.Check())
	case f.maxOperations < 0:
		return usage("--max-operations is %d; use a positive number, or 0 for no cap", f.maxOperations)
	case err != nil || public.Host == "" || public.Scheme != "http" && public.Scheme != "https" || public.User != nil || public.RawQuery != "":
		return usage("--public-url must look like https://builder.example.com")
	case !c.Shared() && (!upstream.Loopback(f.Host) || !upstream.Loopback(public.Hostname())):
		return usage("off loopback, callers must authenticate; set MCPGEN_CLIENT_KEYS to each one's key:tenant, with commas between")
	case c.Shared() && f.Transport == mcp.TransportStdio:
		return usage("MCPGEN_CLIENT_KEYS shares a builder, whose callers come by HTTP; pass --transport http, or unset it")
	}
	return nil
}
