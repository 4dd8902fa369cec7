package crawl

import (
	"bytes"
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

// shortestSecret keeps a value such as code=en from being found in every page.
const shortestSecret = 6

// repeatsSecret reports whether a page holds a secret from the query of one of
// its addresses, as its links to itself and its error messages may.
func repeatsSecret(body []byte, addresses ...string) bool {
	for _, address := range addresses {
		address, _, _ = strings.Cut(address, "#")
		_, query, _ := strings.Cut(address, "?")
		for pair := range strings.SplitSeq(query, "&") {
			_, value, _ := strings.Cut(pair, "=")
			if len(value) < shortestSecret || withoutSecrets(pair) != "" {
				continue
			}
			decoded, err := url.QueryUnescape(value)
			if bytes.Contains(body, []byte(value)) || err == nil && bytes.Contains(body, []byte(decoded)) {
				return true
			}
		}
	}
	return false
}
