package crawl

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	secretName = regexp.MustCompile(`(?i)token|secret|passw|pwd|credential|signature|session|jwt|api.?key|access.?key|^x-(amz|goog)-|(^|[-_.])(key|sig|auth|authorization|code|pass|sid)$`)
	userinfo   = regexp.MustCompile(`^([^/?#]*//)?[^/?#]*@`)
)

// Clean takes the credentials out of a URL: the user and password, and the
// query parameters whose names say that they are secret. The rest is unchanged.
func Clean(address string) string {
	address = userinfo.ReplaceAllString(address, "$1")
	address, fragment, _ := strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	if query = withoutSecrets(query); query != "" {
		address += "?" + query
	}
	if fragment = withoutSecrets(fragment); fragment != "" {
		address += "#" + fragment
	}
	return address
}

func withoutSecrets(query string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, value, valued := strings.Cut(pair, "=")
		// A value may itself be a URL, as in ?url=https://user:password@host/spec.
		inner, _ := url.QueryUnescape(value)
		return valued && (secretName.MatchString(name) || strings.Contains(inner, "/") && Clean(inner) != inner)
	}), "&")
}
