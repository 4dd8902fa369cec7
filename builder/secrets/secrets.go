// Package secrets reads the credentials that an operator lends to hosted
// servers. A caller names a secret, and never sees it or says where it goes.
package secrets

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// Format is the version of the secrets file.
const Format = "1"

// Secret is one credential, bound to the origin that it may go to.
type Secret struct {
	Name   string
	Origin string
	// Tenants may use the secret on a shared builder; "*" stands for all.
	Tenants []string

	Token              string
	OAuth              domain.OAuth
	Username, Password string
}

// Allows reports whether a tenant may use the secret. The sole user of a local
// builder, who has no tenant, may use every one.
func (s Secret) Allows(tenant string) bool {
	return tenant == "" || slices.Contains(s.Tenants, tenant) || slices.Contains(s.Tenants, "*")
}

// Covers reports whether the secret may go to a URL.
func (s Secret) Covers(address string) bool {
	u, err := url.Parse(address)
	return err == nil && upstream.Origin(u) == s.Origin
}

// Load reads a secrets file in YAML or JSON. No error quotes a value from it.
func Load(path string) ([]Secret, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	root, err := tree.Parse(data)
	if err != nil && len(bytes.TrimSpace(data)) > 0 {
		return nil, errors.New("it is not valid YAML or JSON; check its indentation, and put quotes around each secret")
	}
	if format := root.Str("format"); format != "" && format != Format {
		return nil, fmt.Errorf("this release reads only format %s; upgrade mcp-builder", Format)
	}
	if !root.Get("secrets").Is(tree.Object) {
		return nil, errors.New(`it needs a "secrets:" section with an entry for each name`)
	}
	var all []Secret
	for _, entry := range root.Get("secrets").Members() {
		secret, err := read(&entry)
		if err == nil && slices.ContainsFunc(all, func(s Secret) bool { return s.Name == secret.Name }) {
			err = errors.New("the name is used twice; rename one")
		}
		if err != nil {
			return nil, fmt.Errorf("secret %q: %w", entry.Key, err)
		}
		all = append(all, secret)
	}
	return all, nil
}

var fields = []string{"origin", "tenants", "token", "client_id", "client_secret", "token_url", "username", "password"}

func read(entry *tree.Node) (Secret, error) {
	for _, field := range entry.Members() {
		if !slices.Contains(fields, field.Key) {
			return Secret{}, fmt.Errorf("it has an unknown field; %s", plan.Suggest(field.Key, fields))
		}
		if field.Key != "tenants" && !field.Is(tree.String) {
			// YAML may have respelled a number.
			return Secret{}, fmt.Errorf("%s must be text; put quotes around it", field.Key)
		}
	}
	text := func(field string) string { return strings.TrimSpace(entry.Str(field)) }
	s := Secret{
		Name: strings.ToLower(strings.TrimSpace(entry.Key)), Tenants: entry.Get("tenants").Strings(), Token: text("token"),
		OAuth:    domain.OAuth{ClientID: text("client_id"), ClientSecret: text("client_secret"), TokenURL: text("token_url")},
		Username: text("username"), Password: entry.Str("password"),
	}
	origin, err := url.Parse(text("origin"))
	if err != nil || origin.Host == "" || origin.User != nil || strings.Trim(origin.Path, "/") != "" {
		return s, errors.New("origin must be a scheme and a host with no path, such as https://api.example.com")
	}
	s.Origin = upstream.Origin(origin)
	switch {
	case s.Name == string(domain.AuthNone) || s.Name == string(domain.AuthPassthrough):
		return s, errors.New("auth_provider gives that name another meaning; rename it")
	case s.OAuth != domain.OAuth{} && (s.OAuth.ClientID == "" || s.OAuth.ClientSecret == "" || s.OAuth.TokenURL == ""):
		// A token URL from a spec would let the spec's author collect the secret.
		return s, errors.New("client credentials need all of client_id, client_secret and token_url")
	case s.Token == "" && s.OAuth.ClientID == "" && (s.Username == "" || s.Password == ""):
		return s, errors.New("give it a token; or client_id, client_secret and token_url; or username and password")
	}
	return s, nil
}
