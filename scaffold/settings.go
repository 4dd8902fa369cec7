package scaffold

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"

	"mcpgen/templates/config"
	"mcpgen/templates/domain"
)

// setting is a row of a project's configuration table.
type setting struct {
	config.Variable
	Required bool
}

var variableName = regexp.MustCompile(`^[A-Z0-9_]+$`)

// required names the variables that a service's tools cannot work without.
func required(service *domain.Service) []string {
	var names []string
	needs := service.Needs()
	if base, err := url.Parse(service.BaseURL); (needs.API || needs.Web) && (err != nil || base.Host == "") {
		names = append(names, "MCPGEN_BASE_URL")
	}
	switch service.Auth.Mode {
	case domain.AuthEnvToken:
		names = append(names, domain.TokenVariable)
	case domain.AuthOAuth2:
		names = append(names, "MCPGEN_OAUTH_CLIENT_ID", "MCPGEN_OAUTH_CLIENT_SECRET")
		if service.Auth.TokenURL == "" {
			names = append(names, "MCPGEN_OAUTH_TOKEN_URL")
		}
	case domain.AuthAPIKey:
		names = append(names, "MCPGEN_CLIENT_KEYS", "MCPGEN_UPSTREAM_TOKENS")
	}
	for _, extra := range service.Auth.Extra {
		if service.Auth.Mode != domain.AuthNone && variableName.MatchString(extra.Variable) {
			names = append(names, extra.Variable)
		}
	}
	for _, tool := range service.Tools {
		for _, route := range tool.Routes {
			for _, param := range cmp.Or(route.API, &domain.API{}).Params {
				if variableName.MatchString(param.Variable) && !slices.Contains(names, param.Variable) && param.Variable != domain.TokenVariable {
					names = append(names, param.Variable)
				}
			}
		}
	}
	if service.Site != nil && service.Site.LoginURL != "" {
		names = append(names, "MCPGEN_USERNAME", "MCPGEN_PASSWORD")
	}
	return names
}

// settingsOf lists the variables that a service's server reads, the required ones first.
func settingsOf(service *domain.Service) []setting {
	var settings []setting
	names, needs := required(service), service.Needs()
	for _, name := range names {
		variable := config.Variable{Name: name, Help: "A credential that the API wants besides the token."}
		if i := slices.IndexFunc(config.Variables, func(v config.Variable) bool { return v.Name == name }); i >= 0 {
			variable = config.Variables[i]
		}
		settings = append(settings, setting{variable, true})
	}
	for _, variable := range config.Variables {
		if !slices.Contains(names, variable.Name) && applies(variable.Name, needs) {
			settings = append(settings, setting{variable, false})
		}
	}
	return settings
}

var (
	forBrowser  = regexp.MustCompile(`_(BROWSER|HEADLESS)$`)
	forUpstream = regexp.MustCompile(`_(BASE_URL|UPSTREAM_|USERNAME|PASSWORD|OAUTH_|MAX_RESPONSE_|ERROR_EXCERPT_|ALLOW_INSECURE_|CA_FILE)`)
)

// applies reports whether a variable can matter to a server with these needs.
func applies(name string, needs domain.Needs) bool {
	return (needs.Browser || !forBrowser.MatchString(name)) && (needs.API || needs.Web || !forUpstream.MatchString(name))
}
