package app

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// resolve fills in the settings' defaults, and gives a copy of the service with
// the operator's choices in place of the plan's.
func resolve(planned *domain.Service, s domain.Settings) (*domain.Service, domain.Settings, error) {
	defaults := domain.DefaultSettings()
	s.Timeout = cmp.Or(s.Timeout, defaults.Timeout)
	s.ApprovalTimeout = cmp.Or(s.ApprovalTimeout, defaults.ApprovalTimeout)
	s.Pending = cmp.Or(s.Pending, defaults.Pending)
	s.MaxResponseBytes = cmp.Or(s.MaxResponseBytes, defaults.MaxResponseBytes)
	s.Log = cmp.Or(s.Log, defaults.Log)

	service := *planned
	service.Approval = cmp.Or(s.Approval, planned.Approval, domain.ApprovalElicit)
	if s.BaseURL != "" {
		service.BaseURL = rebase(planned.BaseURL, s.BaseURL)
		// A credential for the new address must not follow a link back to the old one.
		service.Origins = slices.DeleteFunc(slices.Clone(planned.Origins), func(origin string) bool {
			return strings.HasPrefix(planned.BaseURL+"/", strings.TrimSuffix(origin, "/")+"/")
		})
	}
	err := checkBaseURL(service.BaseURL)
	if errors.Is(err, errNoBaseURL) && (len(service.Tools) == 0 || slices.ContainsFunc(service.Tools, isFunc)) {
		err = nil // only the calls that need it fail
	}
	if s.BaseURL != "" {
		s.BaseURL = service.BaseURL
	}
	return &service, s, err
}

func isFunc(tool domain.Tool) bool { return tool.Func != nil }

// rebase keeps the path of a planned address that has no real host, if the
// operator gave a host alone.
func rebase(planned, given string) string {
	parsed, err := url.Parse(given)
	if err != nil || strings.Trim(parsed.Path, "/") != "" || !errors.Is(checkBaseURL(planned), errNoBaseURL) {
		return given
	}
	if _, rest, hasHost := strings.Cut(planned, "://"); hasHost {
		planned = rest
	}
	_, prefix, _ := strings.Cut(planned, "/")
	if prefix == "" || strings.ContainsAny(prefix, placeholderMarks) {
		return given
	}
	return strings.TrimSuffix(given, "/") + "/" + prefix
}

const placeholderMarks = "{}<>"

var errNoBaseURL = errors.New("the upstream's address is not known; set MCPGEN_BASE_URL, as in https://api.example.com")

// checkBaseURL never quotes the address, which may hold a password.
func checkBaseURL(address string) error {
	if address == "" || strings.HasPrefix(address, "/") || strings.ContainsAny(address, placeholderMarks) {
		return errNoBaseURL
	}
	parsed, err := url.Parse(address)
	var fault string
	switch {
	case err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		fault = "is not an http:// or https:// URL; correct it"
	case parsed.User != nil:
		fault = "holds credentials; put them in MCPGEN_UPSTREAM_TOKEN, or MCPGEN_USERNAME and MCPGEN_PASSWORD"
	case strings.Contains(address, "#"):
		fault = "has a fragment; remove the # and what follows"
	case strings.Contains(address, "?"):
		fault = "has a query; remove the ? and what follows"
	default:
		return nil
	}
	return fmt.Errorf("the base URL (MCPGEN_BASE_URL, or the plan's) %s", fault)
}
