package builder

import (
	"cmp"
	"net/url"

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

// secret finds a server's secret, which must be bound to the address that it is
// wanted for. A server that names none gets the zero value.
func (b *Builder) secret(server *store.Server, address string) (secrets.Secret, error) {
	name := cmp.Or(server.AuthProvider, noAuth)
	if name == noAuth || name == passthrough {
		return secrets.Secret{}, nil
	}
	for _, secret := range b.config.Secrets {
		if secret.Name != name || !secret.Allows(server.Owner) {
			continue
		}
		if !secret.Covers(address) {
			return secrets.Secret{}, invalid("auth_provider %q is bound to %s, and this server calls %s; change base_url or auth_provider",
				name, secret.Origin, origin(address))
		}
		return secret, nil
	}
	// The name is not repeated, in case it is a token that was pasted by mistake.
	return secrets.Secret{}, invalid("auth_provider takes the name of a secret that the operator has set, never a token; %s",
		plan.Suggest(name, b.providers(server.Owner)))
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
