package apimode

import (
	"cmp"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// credential is a parameter whose value the operator supplies, never the model.
type credential struct {
	in   domain.Place
	name string
	// uses counts the operations that have it, and needs those that require it.
	uses, needs int
	described   bool
	// variable holds the value, where the runner and not the client has to send it.
	variable string
}

type credentials []*credential

// Names, squashed. The first kind is a credential wherever it is a parameter;
// the second only with a further sign.
var (
	secretEndings = []string{
		"apikey", "apitoken", "accesstoken", "authtoken", "authkey", "apisecret", "subscriptionkey", "authorization",
		"clientsecret", "appkey", "appsecret", "secretkey",
	}
	secretNames   = []string{"privatetoken", "oauthtoken", "accesskey", "bearertoken", "xtoken", "authentication"}
	doubtfulNames = []string{"key", "token", "auth", "secret", "appid", "xappid", "applicationkey", "sessiontoken"}
)

func surelySecret(name string) bool {
	return slices.Contains(secretNames, name) || slices.ContainsFunc(secretEndings, func(end string) bool { return strings.HasSuffix(name, end) })
}

// A credentialRule judges a candidate, given how many operations the API has.
type credentialRule func(c *credential, operations int) bool

var credentialRules = []credentialRule{namedAsSecret, describedAsSecret, askedEverywhere}

// inEnvelope is false for a path or a body, where a key is usually the thing that
// an operation is about, as in DELETE /keys/{api_key}.
func (c *credential) inEnvelope() bool {
	return c.in == domain.InQuery || c.in == domain.InHeader || c.in == domain.InCookie
}

func namedAsSecret(c *credential, operations int) bool {
	return surelySecret(domain.Squash(c.name)) && (c.inEnvelope() || c.uses > 1 && c.uses*2 > operations)
}

func describedAsSecret(c *credential, operations int) bool {
	return c.described && (c.inEnvelope() || c.uses > 1 && c.uses*2 > operations)
}

func askedEverywhere(c *credential, operations int) bool {
	return c.in != domain.InPath && c.needs >= 5 && c.needs*10 >= operations*9 && domain.Squash(c.name) != "appid"
}

// findCredentials finds the credential-like parameters, and records in auth how
// each is supplied.
func findCredentials(auth *domain.Auth, ops []Operation) credentials {
	found := slices.DeleteFunc(candidates(auth, ops), func(c *credential) bool {
		return !declares(auth, c) && !slices.ContainsFunc(credentialRules, func(rule credentialRule) bool { return rule(c, len(ops)) })
	})
	slices.SortStableFunc(found, func(a, b *credential) int { return cmp.Or(b.needs-a.needs, b.uses-a.uses) })
	hasMain := auth.Scheme != ""
	for _, c := range found {
		name := domain.Squash(c.name)
		switch {
		case declares(auth, c):
		case !hasMain && c.inEnvelope():
			auth.Scheme, auth.Name = TokenPlace(c.in, c.name)
		case !hasMain || name == domain.Squash(auth.Name) && c.needs > 0:
			c.variable = domain.TokenVariable
		case c.needs == 0: // another way to send the token
		case auth.Scheme == domain.SchemeBearer && strings.HasSuffix(name, "token"):
			c.variable = domain.TokenVariable
		default:
			c.variable = Variable(c.name)
			if !slices.ContainsFunc(auth.Extra, func(extra domain.Credential) bool { return extra.Variable == c.variable }) {
				auth.Extra = append(auth.Extra, domain.Credential{Name: c.name, Variable: c.variable})
			}
		}
		hasMain = true
	}
	return found
}

func candidates(auth *domain.Auth, ops []Operation) credentials {
	var all credentials
	byKey := map[[2]string]*credential{}
	for i := range ops {
		for _, param := range ops[i].Params {
			key := [2]string{string(param.In), param.Name}
			c, seen := byKey[key]
			if !seen {
				c = &credential{in: param.In, name: param.Name}
				if name := domain.Squash(param.Name); surelySecret(name) || slices.Contains(doubtfulNames, name) || declares(auth, c) {
					all = append(all, c)
				} else {
					c = nil
				}
				byKey[key] = c
			}
			if c == nil || !canHoldSecret(param) {
				continue
			}
			if c.uses++; param.Required {
				c.needs++
			}
			c.described = c.described || mentions(description(param), "api key", "apikey", "api token", "access token",
				"auth token", "authentication", "authorization token", "secret key", "application key")
		}
	}
	return slices.DeleteFunc(all, func(c *credential) bool { return c.uses == 0 })
}

func canHoldSecret(param Param) bool {
	return param.Schema == nil || len(param.Schema.Enum) == 0 && (len(param.Schema.Type) == 0 || hasType(param.Schema, "string"))
}

// declares reports whether the client already sends this parameter.
func declares(auth *domain.Auth, c *credential) bool {
	sends := func(scheme domain.Scheme, name string) bool {
		if scheme == domain.SchemeBearer || scheme == domain.SchemeBasic {
			scheme, name = domain.SchemeHeader, "Authorization"
		}
		return string(scheme) == string(c.in) && strings.EqualFold(name, c.name)
	}
	return sends(auth.Scheme, auth.Name) ||
		slices.ContainsFunc(auth.Extra, func(extra domain.Credential) bool { return sends(extra.Scheme, extra.Name) })
}

// TokenPlace gives the scheme and name that put a token in a parameter.
func TokenPlace(in domain.Place, name string) (domain.Scheme, string) {
	if in == domain.InHeader && strings.EqualFold(name, "Authorization") {
		return domain.SchemeBearer, ""
	}
	return domain.Scheme(in), name
}

// Variable names the environment variable of a credential that is not the main one.
func Variable(name string) string {
	variable := "MCPGEN_UPSTREAM_" + strings.ToUpper(strings.TrimPrefix(plan.ToolName(name), "x_"))
	if strings.TrimSuffix(variable, "S") == domain.TokenVariable {
		return variable + "_2"
	}
	return variable
}

// supply reports whether a parameter is a credential, and has the runner send it
// if the client does not.
func (all credentials) supply(param Param, api *domain.API) bool {
	i := slices.IndexFunc(all, func(c *credential) bool { return c.in == param.In && c.name == param.Name })
	if i < 0 || !canHoldSecret(param) {
		return false
	}
	api.Public = api.Public && !param.Required
	if variable := all[i].variable; variable != "" && (param.Required || !all[i].inEnvelope()) {
		api.Params = append(api.Params, domain.Param{In: param.In, Name: param.Name, Variable: variable, Needed: param.Required})
		if param.In == domain.InField {
			api.Media = cmp.Or(api.Media, "application/json")
		}
	}
	return true
}
