package openapi

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/apimode"
	"mcpgen/apimode/openapi/tree"
	"mcpgen/templates/domain"
)

// security notes what an operation needs: nothing, if any alternative is empty,
// and otherwise the scopes of the alternative that asks for fewest.
func (r *reader) security(op *apimode.Operation, node value) {
	requirements := cmp.Or(node.Get("security"), r.spec.Get("security"))
	if !requirements.Is(tree.Array) {
		return
	}
	r.securityUses[requirements]++
	op.Public = len(requirements.Children) == 0
	for i := range requirements.Children {
		var scopes []string
		for _, scheme := range requirements.Children[i].Members() {
			scopes = append(scopes, scheme.Strings()...)
		}
		op.Public = op.Public || len(requirements.Children[i].Children) == 0
		if i == 0 || len(scopes) < len(op.Scopes) {
			op.Scopes = scopes
		}
	}
}

// schemePreference lists the places of a token, the easiest to supply first.
var schemePreference = []domain.Scheme{domain.SchemeBearer, domain.SchemeHeader, domain.SchemeQuery, domain.SchemeBasic, domain.SchemeCookie}

// auth chooses the way to sign in that most operations accept.
func (r *reader) auth(baseURL string) domain.Auth {
	declared := firstOf(r.spec.get("components").get("securitySchemes"), r.spec.get("securityDefinitions"))
	uses, companions := r.countSchemes()
	schemes := map[string]domain.Auth{}
	var names []string
	for entry := range declared.children() {
		definition, _ := r.resolve(entry)
		if auth := readScheme(definition, baseURL); auth.Scheme != "" {
			schemes[entry.Key], names = auth, append(names, entry.Key)
		}
	}
	if len(names) == 0 {
		return domain.Auth{}
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(uses[b]-uses[a], slices.Index(schemePreference, schemes[a].Scheme)-slices.Index(schemePreference, schemes[b].Scheme),
			isIdentifier(schemes[a])-isIdentifier(schemes[b]))
	})
	auth := schemes[names[0]]
	for _, name := range names[1:] {
		other := schemes[name]
		if other.Scheme == domain.SchemeBearer && auth.Scheme == domain.SchemeBearer && auth.TokenURL == "" {
			auth.TokenURL = other.TokenURL
		}
		if together := companions[[2]string{names[0], name}]; together*2 > uses[names[0]] && other.Name != "" && other.Name != auth.Name {
			auth.Extra = append(auth.Extra, domain.Credential{Scheme: other.Scheme, Name: other.Name, Variable: apimode.Variable(other.Name)})
		}
	}
	return auth
}

// isIdentifier is 1 for the half of a pair that says who, so that the half which
// proves it becomes the token.
func isIdentifier(auth domain.Auth) int {
	if name := domain.Squash(auth.Name); strings.HasSuffix(name, "id") || strings.HasSuffix(name, "host") || strings.Contains(name, "user") || strings.Contains(name, "email") {
		return 1
	}
	return 0
}

// countSchemes counts the operations that accept each scheme, and those that
// accept it only together with another.
func (r *reader) countSchemes() (uses map[string]int, companions map[[2]string]int) {
	uses, companions = map[string]int{}, map[[2]string]int{}
	for requirements, operations := range r.securityUses {
		smallest := map[string][]tree.Node{}
		for _, alternative := range requirements.Children {
			for _, scheme := range alternative.Members() {
				if known, ok := smallest[scheme.Key]; !ok || len(alternative.Children) < len(known) {
					smallest[scheme.Key] = alternative.Children
				}
			}
		}
		for name, together := range smallest {
			uses[name] += operations
			for _, other := range together {
				companions[[2]string{name, other.Key}] += operations
			}
		}
	}
	return uses, companions
}

func readScheme(v value, baseURL string) domain.Auth {
	kind, scheme := strings.ToLower(v.Str("type")), strings.ToLower(v.Str("scheme"))
	switch {
	case kind == "apikey":
		return readAPIKey(v)
	case kind == "basic" || kind == "http" && scheme == "basic":
		return domain.Auth{Scheme: domain.SchemeBasic}
	case kind == "http" && (scheme == "token" || scheme == "apikey"):
		return domain.Auth{Scheme: domain.SchemeHeader, Name: "Authorization", Prefix: v.Str("scheme") + " "}
	case kind == "http" && scheme != "digest" || kind == "openidconnect":
		return domain.Auth{Scheme: domain.SchemeBearer}
	case kind == "oauth2":
		return domain.Auth{Scheme: domain.SchemeBearer, TokenURL: tokenURL(v, baseURL)}
	}
	return domain.Auth{}
}

// prefixInProse finds the word before a token, which only a scheme's description
// can state: `Authorization: Token <key>`, or `prefixed with "token"`.
var prefixInProse = regexp.MustCompile("(?i)(?:authorization[\"'`]?:\\s*[\"'`]?([\\w-]+) +[<{$\\[]|(?:prefix|prepend)\\w*(?: with| by)?(?: the word)? [\"'`]([\\w-]+) ?[\"'`]|[\"'`](token|bearer|apikey|api-key|key) [<{$\\[])")

func readAPIKey(v value) domain.Auth {
	in, name := places[strings.ToLower(v.Str("in"))], strings.TrimSpace(v.Str("name"))
	if name == "" || in != domain.InHeader && in != domain.InQuery && in != domain.InCookie {
		return domain.Auth{}
	}
	auth := domain.Auth{Scheme: domain.Scheme(in), Name: name}
	if in != domain.InHeader || !strings.EqualFold(name, "Authorization") {
		return auth
	}
	description := v.Str("description")
	if match := prefixInProse.FindStringSubmatch(description); match != nil {
		auth.Prefix = match[1] + match[2] + match[3] + " "
	}
	// Swagger has no bearer scheme, so specs spell it as a key in this header.
	if strings.EqualFold(auth.Prefix, "bearer ") || auth.Prefix == "" && strings.Contains(strings.ToLower(v.Key+description), "bearer") {
		return domain.Auth{Scheme: domain.SchemeBearer}
	}
	return auth
}

// tokenURL gives the endpoint of a flow that a server can run with nobody present.
func tokenURL(v value, baseURL string) string {
	flows := v.Get("flows")
	address := cmp.Or(flows.Get("clientCredentials").Str("tokenUrl"), flows.Get("password").Str("tokenUrl"),
		v.Str("tokenUrl"), flows.Get("authorizationCode").Str("tokenUrl"))
	base, err := url.Parse(baseURL + "/")
	if address == "" || err != nil {
		return ""
	}
	resolved, err := base.Parse(strings.TrimSpace(address))
	if err != nil {
		return ""
	}
	resolved.User = nil
	return resolved.String()
}
