package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcpgen/cmd/cli"
	"mcpgen/host"
	"mcpgen/plan"
	"mcpgen/source"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// planning holds the flags that decide what a plan contains.
type planning struct {
	options            plan.Options
	noCache, cacheOnly bool
	curate             bool
	// pages is the text of the documentation that was read, for a model.
	pages []string
}

func (f *planning) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	cli.Choice(cmd, &o.Mode, "mode", "how to read the source", plan.Auto, plan.OpenAPI, plan.APIDocs, plan.UI)
	cli.Choice(cmd, &o.Profile, "profile", "which risks to expose (default read-only)", plan.ReadOnly, plan.Standard, plan.Full)
	cli.Choice(cmd, &o.Auth, "auth", "where the upstream credential comes from",
		domain.AuthNone, domain.AuthEnvToken, domain.AuthOAuth2, domain.AuthAPIKey, domain.AuthPassthrough)
	cli.Choice(cmd, &o.Approval, "approval", "who approves writes (default elicit)",
		domain.ApprovalElicit, domain.ApprovalPending, domain.ApprovalClient)
	cli.Choice(cmd, &o.Surface, "surface", "list tools, or find them by search",
		domain.SurfaceAuto, domain.SurfaceDirect, domain.SurfaceSearch)
	flags.StringVar(&o.BaseURL, "base-url", "", "call the upstream at this `URL`, whatever the source says")
	flags.StringVar(&o.Name, "name", "", "the server's `name` (default: from the source)")
	flags.StringSliceVar(&o.Filter.IncludeTags, "include-tag", nil, "keep only operations with this `tag`")
	flags.StringSliceVar(&o.Filter.ExcludeTags, "exclude-tag", nil, "leave out operations with this `tag`")
	flags.StringArrayVar(&o.Filter.IncludePaths, "include-path", nil, "keep only paths that match this `regexp`")
	flags.StringArrayVar(&o.Filter.ExcludePaths, "exclude-path", nil, "leave out paths that match this `regexp`")
	flags.StringVar(&o.LoginURL, "login-url", "", "the `URL` of the sign-in page, if it is not found")
	flags.IntVar(&o.MaxPages, "max-pages", 0, "read at most `N` pages (default 500 for docs, 200 for a site)")
	flags.BoolVar(&o.Verify, "verify", false, "run the read tools of a spec or docs against the API")
	flags.BoolVar(&f.noCache, "no-cache", false, "fetch every page afresh")
	flags.BoolVar(&f.cacheOnly, "cache-only", false, "use cached pages and no network")
	f.registerModel(cmd)
	cmd.MarkFlagsMutuallyExclusive("no-cache", "cache-only")
}

// request asks for the plan of a source, with progress on standard error.
func (f *planning) request(cmd *cobra.Command, src string, settings domain.Settings) source.Request {
	request := source.Request{
		Source: src, Options: f.options, Settings: settings, NoCache: f.noCache, CacheOnly: f.cacheOnly,
		Progress: func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), line) },
	}
	if f.options.Model != "" {
		request.OnPage = func(_, text string) { f.pages = append(f.pages, text) }
	}
	return request
}

// plan reads the source, and passes its notes on to the user.
func (f *planning) plan(cmd *cobra.Command, src string, settings domain.Settings) (*plan.Plan, error) {
	if err := f.options.Check(); err != nil {
		return nil, err
	}
	model, err := f.model(cmd, src, settings)
	if err != nil {
		return nil, err
	}
	p, err := cli.Interruptibly(cmd.Context(), func() (*plan.Plan, error) {
		return planSignedIn(cmd, f.request(cmd, src, settings))
	})
	if err != nil {
		return nil, err
	}
	printNotes(cmd, p.Notes)
	return p, f.design(cmd, model, p)
}

func loadPlan(cmd *cobra.Command, path string) (*plan.Plan, error) {
	return cli.Interruptibly(cmd.Context(), func() (*plan.Plan, error) { return plan.Load(path) })
}

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "note:", note)
	}
}

// planningFlagGiven names a planning flag that the user set, if there is one.
func planningFlagGiven(cmd *cobra.Command) (name string) {
	var bare cobra.Command
	new(planning).register(&bare)
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if bare.Flags().Lookup(flag.Name) != nil {
			name = flag.Name
		}
	})
	return name
}

// start assembles a plan's server in this process.
func (f *planning) start(p *plan.Plan, settings domain.Settings) (*app.App, error) {
	service, err := p.Service()
	if err != nil {
		return nil, err
	}
	// A flag is more specific than the environment.
	settings.BaseURL = cmp.Or(f.options.BaseURL, settings.BaseURL)
	settings.Approval = cmp.Or(f.options.Approval, settings.Approval)
	return host.New(service, settings)
}
