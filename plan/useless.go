package plan

import (
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// dropRules find the operations that no model should be offered.
var dropRules = []struct {
	reason  string
	matches func(route domain.Route, auth domain.Auth) bool
}{
	{"a token endpoint: the server signs in by itself, and credentials never pass through the model", isTokenEndpoint},
	{"a health probe: it is for monitors, and does no task", isHealthProbe},
}

// uselessness gives the reason to drop an API operation whatever the profile, or "".
func uselessness(route domain.Route, auth domain.Auth) string {
	for _, rule := range dropRules {
		if rule.matches(route, auth) {
			return rule.reason
		}
	}
	return ""
}

var (
	signInWords = setOf("oauth oauth2 auth authentication login signin jwt openid connect")
	tokenWords  = setOf("token access refresh obtain authorize authenticate login signin")
)

func isTokenEndpoint(route domain.Route, auth domain.Auth) bool {
	if route.Method != "POST" && route.Method != "GET" || strings.Contains(route.Path, "{") {
		return false
	}
	words := resourceWords(route.Path)
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	if (last == "login" || last == "signin") && len(words) <= 2 {
		return true
	}
	if route.Method == "GET" {
		return (last == "token" || last == "authorize") && strings.HasPrefix(words[0], "oauth")
	}
	if auth.TokenURL != "" && strings.HasSuffix(strings.TrimRight(auth.TokenURL, "/"), strings.TrimRight(route.Path, "/")) {
		return true
	}
	return tokenWords[last] && last != "access" && (last != "refresh" || len(words) > 1) &&
		!slices.ContainsFunc(words, func(word string) bool { return !signInWords[word] && !tokenWords[word] && !isPrefixWord(word) })
}

var (
	probeWords = setOf("health healthz healthcheck healthy livez liveness readyz readiness ping heartbeat")
	// probeCompany may stand beside a probe word; any other word makes the path
	// about something, as in /cluster/health.
	probeCompany = setOf("check live ready startup status actuator q system")
)

func isHealthProbe(route domain.Route, _ domain.Auth) bool {
	if route.Method != "GET" && route.Method != "HEAD" || strings.Contains(route.Path, "{") {
		return false
	}
	words := resourceWords(route.Path)
	return (slices.ContainsFunc(words, probeWords.has) || slices.Equal(words, []string{"ready"})) &&
		!slices.ContainsFunc(words, func(word string) bool { return !probeWords[word] && !probeCompany[word] })
}
