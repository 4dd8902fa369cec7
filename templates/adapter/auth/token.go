package auth

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"regexp"
	"strings"

	"mcpgen/templates/domain"
)

// token gives the fixed credential that a caller's requests carry, or nothing.
func (k *keeper) token(caller domain.Caller, s domain.Settings) string {
	var token string
	switch {
	case k.mode == domain.AuthPassthrough:
		return caller.Credential
	case k.mode == domain.AuthAPIKey && caller.Tenant != "":
		token = s.UpstreamTokens[caller.Tenant]
	case s.UpstreamToken == "" && s.Username != "" && k.service.Auth.Scheme == domain.SchemeBasic && k.oauth == nil:
		token = s.Username + ":" + s.Password
	default:
		token = s.UpstreamToken
	}
	if placeholder(token) {
		return ""
	}
	return token
}

// lacks names the setting without which a caller cannot sign in, if there is one.
func (k *keeper) lacks(caller domain.Caller, s domain.Settings) error {
	if k.mode == domain.AuthNone {
		return nil
	}
	for _, extra := range k.service.Auth.Extra {
		if extra.Scheme != "" && variable(s, extra.Variable) == "" {
			return missing(extra.Variable, "", "the API's "+extra.Name)
		}
	}
	switch {
	case k.token(caller, s) != "":
		return nil
	case k.oauth != nil:
		return k.oauth.lacks()
	case k.mode == domain.AuthPassthrough:
		return domain.Errorf(domain.UpstreamAuthMissing, "this server forwards the caller's own credential; call it over HTTP with the %s header", k.passedHeader())
	case k.mode == domain.AuthAPIKey && caller.Tenant != "":
		return domain.Errorf(domain.UpstreamAuthMissing, "the tenant %s has no token; add it to MCPGEN_UPSTREAM_TOKENS", caller.Tenant)
	case k.service.Auth.Scheme == domain.SchemeBasic:
		return missing("MCPGEN_UPSTREAM_TOKEN", s.UpstreamToken, "user:password")
	}
	return missing("MCPGEN_UPSTREAM_TOKEN", s.UpstreamToken, "the API's token")
}

func missing(name, value, want string) error {
	state := "is not set"
	if value != "" {
		state = "is still a placeholder"
	}
	return domain.Errorf(domain.UpstreamAuthMissing, "%s %s; set it to %s, in the environment or in the server's .env", name, state, want)
}

var placeholderForm = regexp.MustCompile(`(?i)^(?:bearer +)?(?:<.*>|\$\{.*\}|\{\{.*\}\}|\.\.\.|…|x{3,}|\*{3,}|todo|placeholder|` +
	`(?:change|replace)[-_ ]?(?:me|this)|(?:your|paste|insert)[-_ ][a-z_ -]*(?:token|key|secret|password|id|here))$`)

// placeholder reports whether a value is what instructions put where a secret goes.
func placeholder(value string) bool { return placeholderForm.MatchString(value) }

// placeholderPassword spares the word that some systems really have as their first password.
func placeholderPassword(value string) bool { return placeholder(value) && value != "changeme" }

func variable(s domain.Settings, name string) string {
	// A plan must not be able to send any other variable to its origin.
	if s.Variable == nil || !strings.HasPrefix(name, "MCPGEN_UPSTREAM_") || name == "MCPGEN_UPSTREAM_TOKENS" {
		return ""
	}
	if value := s.Variable(name); !placeholder(value) {
		return value
	}
	return ""
}

var schemeWord = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]* +`)

// bare removes the word before a token, as in "Bearer abc".
func bare(token string) string { return token[len(schemeWord.FindString(token)):] }

// withoutPrefix removes the API's own prefix or "Bearer ", which people add as often as not.
func withoutPrefix(token, prefix string) string {
	for _, word := range []string{"Bearer ", prefix} {
		if len(token) > len(word) && strings.EqualFold(token[:len(word)], word) {
			token = strings.TrimSpace(token[len(word):])
		}
	}
	return token
}

// place puts a token where the scheme says.
func place(request *http.Request, auth domain.Auth, token string) {
	switch auth.Scheme {
	case domain.SchemeQuery:
		setQuery(request.URL, auth.Name, withoutPrefix(token, ""))
	case domain.SchemeCookie:
		setCookie(request.Header, auth.Name, strings.TrimPrefix(withoutPrefix(token, ""), auth.Name+"="))
	default:
		name, value := header(auth, token)
		request.Header.Set(name, value)
	}
}

func header(auth domain.Auth, token string) (name, value string) {
	name, prefix := cmp.Or(auth.Name, "Authorization"), auth.Prefix
	if auth.Scheme == domain.SchemeBasic {
		return "Authorization", "Basic " + basic(withoutPrefix(token, "Basic "))
	}
	if auth.Scheme != domain.SchemeHeader {
		name, prefix = "Authorization", cmp.Or(prefix, "Bearer ")
	}
	// In this header, a token that names its own scheme is the whole value.
	if strings.EqualFold(name, "Authorization") && bare(token) != token && (auth.Prefix == "" && prefix == "" || withoutPrefix(token, prefix) == token) {
		return name, token
	}
	return name, prefix + withoutPrefix(token, prefix)
}

// basic takes user:password, the same already encoded, or a key that serves as the user.
func basic(token string) string {
	if decoded, err := base64.StdEncoding.DecodeString(token); err == nil && printablePair.Match(decoded) {
		return token
	}
	if !strings.Contains(token, ":") {
		token += ":"
	}
	return base64.StdEncoding.EncodeToString([]byte(token))
}

var printablePair = regexp.MustCompile(`^[ -~]*:[ -~]*$`)

// spellings are the forms in which a token may come back from the upstream.
func spellings(auth domain.Auth, token string) []string {
	if token == "" {
		return nil
	}
	forms := []string{bare(token), withoutPrefix(token, auth.Prefix)}
	if auth.Scheme == domain.SchemeBasic {
		encoded := basic(withoutPrefix(token, "Basic "))
		pair, _ := base64.StdEncoding.DecodeString(encoded) // basic has just encoded or checked it
		user, password, _ := strings.Cut(string(pair), ":")
		if forms = append(forms, encoded); password != user {
			forms = append(forms, cmp.Or(password, user))
		}
	}
	return forms
}
