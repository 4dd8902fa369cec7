package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// rememberedTokens is how many issued tokens are still scrubbed from results.
const rememberedTokens = 8

// oauthSource gets access tokens by client credentials or, given a user name,
// by the password flow.
type oauthSource struct {
	settings domain.Settings
	config   oauth2.Config
	client   *http.Client
	// turn lets one call at a time fetch a token, and the others give up waiting.
	turn chan struct{}

	mu     sync.Mutex
	latest oauth2.Token
	issued []string
}

func newOAuthSource(k *keeper) *oauthSource {
	s := k.settings
	address := cmp.Or(s.OAuth.TokenURL, k.service.Auth.TokenURL)
	if address != "" && k.base != nil {
		if resolved, err := k.base.Parse(address); err == nil {
			address = resolved.String()
		}
	}
	endpoint := oauth2.Endpoint{TokenURL: address}
	if s.OAuth.ClientID == "" {
		endpoint.AuthStyle = oauth2.AuthStyleInParams // or an empty client would try to authenticate
	}
	return &oauthSource{
		settings: s,
		config: oauth2.Config{
			ClientID: s.OAuth.ClientID, ClientSecret: s.OAuth.ClientSecret,
			Endpoint: endpoint, Scopes: k.service.Auth.Scopes,
		},
		// A redirect would take the secrets in the form to another address.
		client: &http.Client{Transport: k.transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		turn:   make(chan struct{}, 1),
	}
}

func (o *oauthSource) lacks() error {
	unset := func(value string) bool { return value == "" || placeholder(value) }
	switch s := o.settings; {
	case o.config.Endpoint.TokenURL == "":
		return missing("MCPGEN_OAUTH_TOKEN_URL", "", "the provider's token endpoint")
	case s.Username != "" && (s.Password == "" || placeholderPassword(s.Password)):
		return missing("MCPGEN_PASSWORD", s.Password, "the password of MCPGEN_USERNAME")
	case s.Username != "":
		return nil
	case unset(s.OAuth.ClientID):
		return missing("MCPGEN_OAUTH_CLIENT_ID", s.OAuth.ClientID, "the client's id (or set MCPGEN_USERNAME for the password flow)")
	case unset(s.OAuth.ClientSecret):
		return missing("MCPGEN_OAUTH_CLIENT_SECRET", s.OAuth.ClientSecret, "the client's secret")
	}
	return nil
}

func (o *oauthSource) token(ctx context.Context) (string, error) {
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	o.mu.Lock()
	held := o.latest
	o.mu.Unlock()
	if held.Valid() {
		return held.AccessToken, nil
	}
	fresh, err := o.fetch(context.WithValue(ctx, oauth2.HTTPClient, o.client), held.RefreshToken)
	if err != nil {
		return "", explain(err)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.latest = *fresh
	o.issued = append(o.issued[max(len(o.issued)-rememberedTokens, 0):], fresh.AccessToken, fresh.RefreshToken)
	return fresh.AccessToken, nil
}

func (o *oauthSource) fetch(ctx context.Context, refresh string) (*oauth2.Token, error) {
	endpoint, err := url.Parse(o.config.Endpoint.TokenURL)
	if err != nil || endpoint.Host == "" {
		return nil, domain.Errorf(domain.UpstreamAuthMissing, "the token endpoint is not a URL; correct MCPGEN_OAUTH_TOKEN_URL")
	}
	if err := upstream.CheckSecure(endpoint, o.settings.Network); err != nil {
		return nil, err
	}
	if refresh != "" {
		if token, err := o.config.TokenSource(ctx, &oauth2.Token{RefreshToken: refresh}).Token(); err == nil {
			return token, nil
		}
	}
	if o.settings.Username != "" {
		return o.config.PasswordCredentialsToken(ctx, o.settings.Username, o.settings.Password)
	}
	flow := clientcredentials.Config{
		ClientID: o.config.ClientID, ClientSecret: o.config.ClientSecret, TokenURL: endpoint.String(), Scopes: o.config.Scopes,
	}
	return flow.Token(ctx)
}

// explain leaves out the provider's reply, which may repeat what it was sent.
func explain(err error) error {
	refusal, answered := errors.AsType[*oauth2.RetrieveError](err)
	if !answered {
		return upstream.Failure(err)
	}
	status := refusal.Response.StatusCode
	reason := fmt.Sprintf("%.60s", cmp.Or(refusal.ErrorCode, http.StatusText(status)))
	failure := domain.Errorf(domain.UpstreamAuthInvalid,
		"the token endpoint refused (%s); check MCPGEN_OAUTH_CLIENT_ID and MCPGEN_OAUTH_CLIENT_SECRET, or MCPGEN_USERNAME and MCPGEN_PASSWORD", reason)
	if refusal.ErrorCode == "invalid_scope" {
		failure.Message = "the token endpoint refused (invalid_scope); keep only those of the plan's scopes that this client may have"
	}
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
		failure = domain.Errorf(domain.UpstreamError, "the token endpoint failed (%s); try again", reason)
		failure.Retryable = true
	}
	failure.Status = status
	return failure
}

// discard ends a token that the upstream has refused.
func (o *oauthSource) discard(access string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.latest.AccessToken == access {
		o.latest.Expiry = time.Unix(1, 0)
	}
}

func (o *oauthSource) secrets() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.issued)
}
