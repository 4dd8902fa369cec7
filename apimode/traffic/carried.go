package traffic

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/templates/domain"
)

var (
	// browserHeader matches what a browser or a tracer adds by itself.
	browserHeader = regexp.MustCompile(`(?i)^(:|sec-|accept|content-|if-|x-b3-|x-amzn-trace|x-datadog)|^(host|origin|referer|user-agent|cookie|connection|cache-control|pragma|priority|dnt|te|range|traceparent|tracestate|baggage|sentry-trace|upgrade-insecure-requests)$|(request|correlation|trace|device)-id$`)
	tokenHeader   = regexp.MustCompile(`(?i)auth|token|csrf|xsrf|key|session|nonce|secret|signature`)
)

// related reports whether a call goes to the site's own API: on its domain, or
// elsewhere with a credential or with data that the page shows.
func (l *learner) related(c *call) bool {
	address, _ := url.Parse(c.origin) // it was parsed before
	site := func(host string) string {
		if name, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && !digits.MatchString(lastKey(host)) {
			return name
		}
		return host
	}
	if site(address.Hostname()) == site(l.base.Hostname()) || c.Header.Get("Authorization") != "" {
		return true
	}
	return !l.blind && slices.ContainsFunc(l.endpoints, func(e *endpoint) bool { return e.first().origin == c.origin && e.shown > 2 })
}

// plainHeaders gives the headers that a call's script set, and that are no secret.
func plainHeaders(c *call) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Header)), func(name string) bool {
		value := c.Header.Get(name)
		return browserHeader.MatchString(name) || tokenHeader.MatchString(name) || personalParam.MatchString(name) ||
			!keyword.MatchString(value) || opaque(value) && len(value) > 4
	})
}

// carried finds where the page keeps each token that its scripts put in a header.
func (l *learner) carried(endpoints []*endpoint) []domain.Carried {
	found := map[string]domain.Carried{}
	for _, e := range endpoints {
		for _, c := range e.sample() {
			for name := range c.Header {
				if known, ok := found[name]; tokenHeader.MatchString(name) && !browserHeader.MatchString(name) && (!ok || known.From == domain.InScript) {
					found[name] = l.holderOf(c, name)
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b domain.Carried) int { return strings.Compare(a.Header, b.Header) })
}

func (l *learner) holderOf(c *call, header string) domain.Carried {
	carried := domain.Carried{Header: header}
	token := c.Header.Get(header)
	if scheme, rest, ok := strings.Cut(token, " "); ok {
		carried.Prefix, token = scheme+" ", rest
	}
	holds := func(from domain.Holder, key, value string) bool {
		carried.From, carried.Key, carried.Field = from, key, ""
		decoded, _ := url.PathUnescape(value)
		if value == token || decoded == token || value == `"`+token+`"` {
			return true
		}
		if strings.Contains(value, token) {
			walkFields(parseJSON(value), "", func(path string, node *tree.Node) {
				if node.Text == token {
					carried.Field = path
				}
			})
		}
		return carried.Field != ""
	}
	for _, cookie := range c.scene.Login.Cookies {
		if holds(domain.InCookies, cookie.Name, cookie.Value) {
			return carried
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.scene.Login.Storage)) {
		if holds(domain.InStorage, key, c.scene.Login.Storage[key]) {
			return carried
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.scene.Tokens)) {
		if holds(domain.InPage, key, c.scene.Tokens[key]) {
			return carried
		}
	}
	for _, earlier := range slices.Concat(c.scene.Before, c.scene.Exchanges) {
		if address, err := url.Parse(earlier.URL); err == nil && earlier.Method == "GET" && earlier.Header.Get(header) == "" &&
			originOf(address) == originOf(l.base) && holds(domain.InReply, address.Path, earlier.Reply) {
			return carried
		}
	}
	return domain.Carried{Header: header, Prefix: carried.Prefix, From: domain.InScript}
}
