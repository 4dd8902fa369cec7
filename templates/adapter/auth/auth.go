// Package auth knows who may call the server, and how each caller signs in to
// the upstream. It sends a credential only to the origins that the plan pins.
package auth

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// keeper implements domain.Upstream and domain.Access.
type keeper struct {
	service  *domain.Service
	settings domain.Settings
	mode     domain.AuthMode
	// base is nil if the service has no base URL.
	base      *url.URL
	origins   map[string]bool
	transport *http.Transport
	oauth     *oauthSource
}

// Attach provides the Upstream and Access ports. It fails if a setting that
// every tool needs is missing.
func Attach(service *domain.Service, settings domain.Settings, ports *domain.Ports) error {
	transport, err := upstream.Transport(settings.Network)
	if err != nil {
		return err
	}
	k := &keeper{
		service: service, settings: settings, mode: cmp.Or(service.Auth.Mode, domain.AuthNone),
		origins: map[string]bool{}, transport: transport,
	}
	for i, address := range append([]string{cmp.Or(settings.BaseURL, service.BaseURL)}, service.Origins...) {
		if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
			k.origins[upstream.Origin(parsed)] = true
			if i == 0 {
				k.base = parsed
			}
		}
	}
	switch k.mode {
	case domain.AuthOAuth2:
		k.oauth = newOAuthSource(k)
	case domain.AuthNone, domain.AuthEnvToken, domain.AuthAPIKey, domain.AuthPassthrough:
	default:
		return fmt.Errorf("the auth mode %q is unknown; use none, env-token, oauth2, api-key or passthrough", k.mode)
	}
	if err := k.checkStart(); err != nil {
		return err
	}
	ports.Upstream, ports.Access = k, k
	ports.Closers = append(ports.Closers, k)
	return nil
}

func (k *keeper) Close() error {
	k.transport.CloseIdleConnections()
	return nil
}

func (k *keeper) checkStart() error {
	s := k.settings
	for key := range s.ClientKeys {
		if placeholder(key) {
			return missing("MCPGEN_CLIENT_KEYS", key, "keys of your own")
		}
	}
	// Signing in with a placeholder could lock the account. With nothing set, a saved login may serve.
	if site := k.service.Site; site != nil && site.LoginURL != "" {
		if placeholder(s.Username) {
			return missing("MCPGEN_USERNAME", s.Username, "your user name on the site")
		}
		if placeholderPassword(s.Password) {
			return missing("MCPGEN_PASSWORD", s.Password, "your password on the site")
		}
	}
	worksWithout := func(tool domain.Tool) bool {
		return tool.Func != nil || slices.ContainsFunc(tool.Routes, func(route domain.Route) bool { return !needsToken(&route) })
	}
	switch {
	case len(k.service.Tools) == 0 || k.mode == domain.AuthPassthrough || slices.ContainsFunc(k.service.Tools, worksWithout):
		return nil
	case k.mode != domain.AuthAPIKey || len(s.ClientKeys) == 0 && s.UpstreamToken != "":
		return k.lacks(domain.Caller{}, s)
	case len(s.ClientKeys) == 0:
		return missing("MCPGEN_CLIENT_KEYS", "", "each client's key:tenant, with commas between")
	case len(s.UpstreamTokens) == 0:
		return missing("MCPGEN_UPSTREAM_TOKENS", "", "each tenant:token, with commas between")
	}
	return nil
}

// needsToken is false for a page of a website, whose runner signs in by itself.
func needsToken(route *domain.Route) bool {
	return route.Web == nil && (route.API == nil || !route.API.Public)
}

func (k *keeper) Ready(caller domain.Caller, route *domain.Route) error {
	if !needsToken(route) {
		return nil
	}
	s := k.current()
	if err := k.lacks(caller, s); err != nil {
		return err
	}
	if k.base != nil && (k.oauth != nil || k.token(caller, s) != "") {
		return upstream.CheckSecure(k.base, k.settings.Network)
	}
	return nil
}

// current gives the settings that hold the credentials. Only client keys and
// tenants' tokens change while the server runs.
func (k *keeper) current() domain.Settings {
	s := k.settings
	if k.mode == domain.AuthAPIKey || len(s.ClientKeys) > 0 {
		now := s.Current()
		s.ClientKeys, s.UpstreamTokens = now.ClientKeys, now.UpstreamTokens
	}
	return s
}

func (k *keeper) Client(_ context.Context, caller domain.Caller) (*http.Client, error) {
	return &http.Client{Transport: &signer{k, caller}}, nil
}

func (k *keeper) Secrets(caller domain.Caller) []string {
	s := k.current()
	secrets := []string{s.SealKey, s.OAuth.ClientSecret}
	// A password that is also the user's name is all over a site, and no secret.
	if s.Password != s.Username {
		secrets = append(secrets, s.Password)
	}
	for _, token := range []string{k.token(caller, s), s.UpstreamToken} {
		secrets = append(secrets, spellings(k.service.Auth, token)...)
	}
	for _, extra := range k.service.Auth.Extra {
		secrets = append(secrets, variable(s, extra.Variable))
	}
	for key, holder := range s.ClientKeys {
		if holder == caller {
			secrets = append(secrets, key)
		}
	}
	if k.oauth != nil {
		secrets = append(secrets, k.oauth.secrets()...)
	}
	return secrets
}
