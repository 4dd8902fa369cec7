package mcp

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/app"
)

// door keeps web pages from using a server through their visitor's browser.
type door struct {
	hosts, origins []string
	// anyHost is set where the server is meant to be reached by names that it was not told.
	anyHost bool
}

func newDoor(a *app.App, o Options) door {
	s := a.Settings()
	return door{
		hosts: s.AllowedHosts, origins: s.AllowedOrigins,
		anyHost: len(s.AllowedHosts) == 0 && (o.Public || s.Public || o.Host != "" && !upstream.Loopback(o.Host)),
	}
}

// admit answers the request itself unless it may go on.
func (d door) admit(w http.ResponseWriter, r *http.Request) bool {
	if !d.knowsHost(r.Host) {
		refuse(w, http.StatusForbidden, "this server does not answer to that Host; add it to MCPGEN_ALLOWED_HOSTS")
		return false
	}
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	if slices.ContainsFunc(d.origins, func(allowed string) bool { return strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin) }) {
		return share(w, r, origin)
	}
	// An origin that matches an unchecked Host proves nothing: DNS rebinding gives just that.
	if page, err := url.Parse(origin); err == nil && upstream.Loopback(page.Hostname()) {
		return true
	}
	refuse(w, http.StatusForbidden, "pages of that Origin may not call this server; add it to MCPGEN_ALLOWED_ORIGINS")
	return false
}

func (d door) knowsHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	// An address cannot be rebound, as a name can.
	if _, err := netip.ParseAddr(name); err == nil || d.anyHost || upstream.Loopback(name) {
		return true
	}
	return slices.ContainsFunc(d.hosts, func(allowed string) bool {
		return strings.EqualFold(allowed, name) || strings.EqualFold(allowed, host)
	})
}

// share lets an allowed page read the response, and answers its preflight.
func share(w http.ResponseWriter, r *http.Request, origin string) bool {
	header := w.Header()
	header.Add("Vary", "Origin")
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate")
	if r.Method != http.MethodOptions {
		return true
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
	header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	w.WriteHeader(http.StatusNoContent)
	return false
}
