package openapi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"mcpgen/apimode"
	"mcpgen/plan"
	"mcpgen/templates/adapter/upstream"
)

// settleServers chooses the base URL, and leaves a server only on the operations
// that differ from it. With no host to be had, the base URL is a bare prefix.
func (r *reader) settleServers(p *plan.Plan, ops []apimode.Operation) {
	own := r.server(r.spec.get("servers"))
	if r.swagger && own == "" {
		own = r.swaggerServer()
	}
	if own == "" && !slices.ContainsFunc(ops, func(op apimode.Operation) bool { return op.Server == "" && op.Fault == "" && !op.Deprecated }) {
		for _, op := range ops {
			own = cmp.Or(own, op.Server)
		}
	}
	p.BaseURL = strings.TrimRight(cmp.Or(r.options.BaseURL, own, r.absolute("/")), "/")
	base := webURL(p.BaseURL)
	for i := range ops {
		op := &ops[i]
		if op.Server == "" {
			continue
		}
		if base != nil && strings.HasPrefix(op.Server, "/") {
			op.Server = upstream.Origin(base) + op.Server
		}
		op.Server = strings.TrimRight(op.Server, "/")
		server := webURL(op.Server)
		if r.options.BaseURL != "" || server == nil || op.Server == p.BaseURL {
			op.Server = ""
		} else if origin := upstream.Origin(server); (base == nil || origin != upstream.Origin(base)) && !slices.Contains(p.Origins, origin) {
			p.Origins = append(p.Origins, origin)
			r.notes = append(r.notes, "Some operations are served by "+origin+", so credentials go there too.")
		}
	}
}

// server chooses from a list: the one that served the spec, or else the first.
// Where that one is plain HTTP and listed with HTTPS too, it is HTTPS.
func (r *reader) server(servers value) string {
	var addresses []string
	for server := range servers.children() {
		if server.Get("url") != nil {
			addresses = append(addresses, r.absolute(substitute(server)))
		}
	}
	if len(addresses) == 0 {
		return ""
	}
	if home := webURL(r.spec.doc.location); home != nil {
		for _, address := range addresses {
			if u := webURL(address); u != nil && upstream.Origin(u) == upstream.Origin(home) {
				return address
			}
		}
	}
	if secure := strings.Replace(addresses[0], "http://", "https://", 1); slices.Contains(addresses, secure) {
		return secure
	}
	return addresses[0]
}

func substitute(server value) string {
	address := strings.TrimSpace(server.Str("url"))
	for variable := range server.get("variables").children() {
		choices := append([]string{variable.Str("default")}, variable.Get("enum").Strings()...)
		if choice := cmp.Or(choices...); choice != "" || strings.Contains(address, "/{"+variable.Key+"}") && !strings.Contains(address, "//{") {
			address = strings.ReplaceAll(address, "{"+variable.Key+"}", choice)
		}
	}
	return address
}

func (r *reader) swaggerServer() string {
	host, path := strings.TrimSpace(r.spec.Str("host")), "/"+strings.Trim(r.spec.Str("basePath"), "/ ")
	if host == "" || strings.Contains(host, "://") {
		return r.absolute(strings.TrimRight(host, "/") + path)
	}
	scheme, schemes := "https", r.spec.Get("schemes").Strings()
	if home := webURL(r.spec.doc.location); home != nil && (len(schemes) == 0 || strings.EqualFold(home.Host, host)) {
		scheme = home.Scheme
	} else if slices.Contains(schemes, "http") && !slices.Contains(schemes, "https") {
		scheme = "http"
	}
	return r.absolute(scheme + "://" + strings.TrimRight(host, "/") + path)
}

// absolute resolves a server's address against the spec's own. It gives only the
// path where the host is unknown or a placeholder.
func (r *reader) absolute(address string) string {
	if first, _, _ := strings.Cut(address, "/"); !strings.Contains(address, "://") && strings.Contains(strings.Trim(first, "."), ".") && !startsVersion(first) {
		address = "https://" + address // a host with its scheme left out
	}
	u, err := url.Parse(address)
	if err != nil || strings.Contains(address, "{") {
		_, rest, _ := strings.Cut(address, "//")
		if _, path, _ := strings.Cut(rest, "/"); !strings.Contains(path, "{") {
			return "/" + path
		}
		return "/"
	}
	if home := webURL(r.spec.doc.location); home != nil {
		u = home.ResolveReference(u)
	} else if u.Host != "" {
		u.Scheme = cmp.Or(u.Scheme, "https")
	}
	if u.User, u.RawQuery, u.Fragment = nil, "", ""; webURL(u.String()) == nil {
		return "/" + strings.TrimLeft(u.EscapedPath(), "./")
	}
	return u.String()
}

// startsVersion tells "v1.0" from a host name.
func startsVersion(segment string) bool {
	return strings.Trim(segment, "v0123456789.") == "" && strings.Count(segment, ".") < 3
}
