package upstream

import (
	"net/netip"
	"net/url"
	"strings"

	"mcpgen/templates/domain"
)

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// Origin gives a URL's scheme, host and port in the one form that can be compared.
func Origin(u *url.URL) string {
	scheme := strings.ToLower(u.Scheme)
	return scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPorts[scheme])
}

// Loopback reports whether a host name, without its port, means this machine.
func Loopback(host string) bool {
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return address.IsLoopback()
	}
	return strings.EqualFold(strings.TrimSuffix(host, "."), "localhost")
}

// CheckSecure refuses a URL to which a credential would travel unencrypted.
func CheckSecure(u *url.URL, network domain.Network) error {
	if strings.EqualFold(u.Scheme, "https") || network.AllowInsecureHTTP || Loopback(u.Hostname()) {
		return nil
	}
	return domain.Errorf(domain.UpstreamInsecure,
		"credentials would go to %s unencrypted; use https, or set MCPGEN_ALLOW_INSECURE_HTTP=true", Origin(u))
}
