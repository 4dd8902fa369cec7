package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
	"mcpgen/crawl"
	"mcpgen/plan"
	"mcpgen/source"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/domain"
	"mcpgen/uimode/interact"
)

func newLogin() *cobra.Command {
	var from, loginURL string
	cmd := &cobra.Command{
		Use:   "login SOURCE",
		Short: "Sign in to a website by hand, and save the login",
		Long: `login opens a browser for you to sign in, with single sign-on and second factors.
The login is saved outside any project, for you alone to read, and servers for
that site then use it. SOURCE is a URL, a plan file or a project's folder.`,
		Example: `  mcpgen login https://shop.example
  mcpgen login shop-mcp --from login.json`,
		Args: oneSource,
		RunE: func(cmd *cobra.Command, args []string) error {
			settings, err := settingsFor(cmd, args[0])
			if err != nil {
				return err
			}
			site, start, err := siteOf(args[0], settings, loginURL)
			if err != nil {
				return err
			}
			store := login.NewStore(settings.StateDir, upstream.Origin(site), "")
			if from == "" {
				err = signInByHand(cmd, settings, site, start, true)
			} else {
				err = store.Import(from)
			}
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Saved the login for %s in %s\n", upstream.Origin(site), store.Path)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "open no browser, and use this `file`, saved by mcpgen login on another machine")
	cmd.Flags().StringVar(&loginURL, "login-url", "", "the `URL` of the sign-in page, if it is not where SOURCE leads")
	return cmd
}

// siteOf gives the site that a SOURCE names, and the page to start signing in at.
func siteOf(src string, settings domain.Settings, loginURL string) (site *url.URL, start string, err error) {
	address := strings.TrimSpace(src)
	if path, ok := source.PlanPath(src); ok {
		p, err := plan.Load(path)
		if err != nil {
			return nil, "", err
		}
		if p.Site == nil {
			return nil, "", plan.ExitUsage.Errorf("%s is for an API, not a website; set its token as MCPGEN_UPSTREAM_TOKEN", src)
		}
		address, loginURL = cmp.Or(settings.BaseURL, p.BaseURL), cmp.Or(loginURL, p.Site.LoginURL)
	} else if bare, err := url.Parse("//" + address); !strings.Contains(address, "://") && err == nil {
		address = map[bool]string{true: "http://", false: "https://"}[upstream.Loopback(bare.Hostname())] + address
	}
	if site, err = url.Parse(address); err == nil && site.Host != "" && strings.HasPrefix(site.Scheme, "http") {
		if first, err := site.Parse(loginURL); err == nil {
			return site, first.String(), nil
		}
	}
	return nil, "", plan.ExitUsage.Errorf("%q is not a website, a plan or a project; give an address such as https://example.com", crawl.Clean(src))
}

// signInByHand shows the browser. With byEnter, a line on the terminal ends the wait;
// that read cannot be called off, so it is not for a command that goes on to prompt.
func signInByHand(cmd *cobra.Command, settings domain.Settings, site *url.URL, start string, byEnter bool) error {
	settings.ShowBrowser = true
	finished, how := make(chan struct{}), "close the window"
	if byEnter && cli.Interactive() {
		how = "press Enter here"
		go func() {
			_, _ = bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // the end of input ends the wait too
			close(finished)
		}()
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Sign in to %s in the browser window. If it stays open once you have, %s.\n", upstream.Origin(site), how)
	err := interact.SignInByHand(cmd.Context(), settings, site, start, finished)
	if failure, ok := errors.AsType[*domain.Error](err); ok && strings.Contains(failure.Message, "needs a display") {
		return fmt.Errorf("cannot show a browser here; run mcpgen login on a machine with a display, copy the file that it saves, and pass it as --from")
	}
	return err
}

// planSignedIn is source.Plan, but on a terminal it offers to sign in by hand
// where no password will do, and then carries on.
func planSignedIn(cmd *cobra.Command, r source.Request) (*plan.Plan, error) {
	p, err := source.Plan(cmd.Context(), r)
	failure, ok := errors.AsType[*domain.Error](err)
	if !ok || !strings.Contains(failure.Message, "mcpgen login") || !cli.Interactive() {
		return p, err
	}
	site, start, siteErr := siteOf(r.Source, r.Settings, r.Options.LoginURL)
	if siteErr != nil {
		return nil, err
	}
	cause, _, _ := strings.Cut(failure.Message, ";")
	fmt.Fprintf(cmd.ErrOrStderr(), "%s. Open a browser to sign in by hand? [Y/n] ", cause)
	var answer string
	_, _ = fmt.Fscanln(cmd.InOrStdin(), &answer) // an empty line is the default answer
	if answer != "" && !strings.HasPrefix(strings.ToLower(answer), "y") {
		return nil, err
	}
	if err := signInByHand(cmd, r.Settings, site, start, false); err != nil {
		return nil, err
	}
	r.Settings.Password = "" // it would replace the login that was just made
	return source.Plan(cmd.Context(), r)
}
