package builder

import (
	"net/url"
	"slices"

	"mcpgen/builder/secrets"
	"mcpgen/builder/store"
	"mcpgen/plan"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// The values of auth_provider that name no secret.
const (
	noAuth      = string(domain.AuthNone)
	passthrough = string(domain.AuthPassthrough)
)

// providers lists the values of auth_provider that a tenant may use.
func (b *Builder) providers(owner string) []string {
	names := []string{noAuth, passthrough}
	for _, secret := range b.config.Secrets {
		if secret.Allows(owner) {
			names = append(names, secret.Name)
		}
	}
	return names
}

// checkProvider refuses an unknown name before any slow reading is done.
func (b *Builder) checkProvider(server *store.Server) error {
	names := b.providers(server.Owner)
	if server.AuthProvider == "" || slices.Contains(names, server.AuthProvider) {
		return nil
	}
	// The name is not repeated, in case it is a token that was pasted by mistake.
	return invalid("auth_provider takes the name of a secret that the operator has set, never a token; %s",
		plan.Suggest(server.AuthProvider, names))
}

// secret finds a server's secret, which must be bound to the address that it is
// wanted for. A server that names none gets the zero value.
func (b *Builder) secret(server *store.Server, address string) (secrets.Secret, error) {
	if err := b.checkProvider(server); err != nil {
		return secrets.Secret{}, err
	}
	i := slices.IndexFunc(b.config.Secrets, func(s secrets.Secret) bool { return s.Name == server.AuthProvider })
	if i < 0 {
		return secrets.Secret{}, nil
	}
	secret := b.config.Secrets[i]
	if !secret.Covers(address) {
		return secrets.Secret{}, invalid("auth_provider %q is bound to %s, and this server calls %s; change base_url or auth_provider",
			secret.Name, secret.Origin, origin(address))
	}
	return secret, nil
}

// lend gives a hosted service its credentials. It runs each time that a server
// starts, so a secret that was withdrawn or rebound stops working.
func (b *Builder) lend(server *store.Server, service *domain.Service, settings *domain.Settings) error {
	secret, err := b.secret(server, service.BaseURL)
	if err != nil {
		return err
	}
	// A spec may name more origins and variables, but its author is not trusted with either.
	service.Origins, service.Auth.Extra, service.Auth.TokenURL = nil, nil, ""
	settings.UpstreamToken, settings.OAuth = secret.Token, secret.OAuth
	settings.Username, settings.Password = secret.Username, secret.Password
	switch {
	case server.AuthProvider == passthrough:
		service.Auth.Mode = domain.AuthPassthrough
	case secret.OAuth.ClientID != "":
		service.Auth.Mode = domain.AuthOAuth2
	case secret.Token != "" || secret.Username != "" && service.Site == nil:
		service.Auth.Mode = domain.AuthEnvToken
	default:
		service.Auth.Mode = domain.AuthNone
	}
	return nil
}

func origin(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return upstream.Origin(u)
}
