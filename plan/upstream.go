package plan

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// upstreamPart is one key of a plan that says where credentials go.
type upstreamPart struct {
	key   string
	value func(*Plan) string
	// follow takes the source's value and reports true, if that sends no
	// credential anywhere new.
	follow func(p, source *Plan) bool
}

var upstreamParts = []upstreamPart{
	{"base_url", func(p *Plan) string { return p.BaseURL }, func(p, source *Plan) bool {
		if originOf(p.BaseURL) != originOf(source.BaseURL) {
			return false
		}
		p.BaseURL = source.BaseURL
		return true
	}},
	{"origins", func(p *Plan) string { return "[" + strings.Join(p.Origins, ", ") + "]" }, func(p, source *Plan) bool {
		if slices.ContainsFunc(source.Origins, func(origin string) bool { return !slices.Contains(p.Origins, origin) }) {
			return false
		}
		p.Origins = source.Origins
		return true
	}},
	{"auth", func(p *Plan) string {
		auth := p.Auth
		auth.Mode, auth.Scopes = "", nil
		text, _ := domain.Encode(auth) // plain data always encodes
		return string(text)
	}, func(_, _ *Plan) bool { return false }},
	{"site", func(p *Plan) string {
		site := p.Site
		if site != nil {
			// The records decide which links are on show, and in what order pages are met.
			site = new(*site)
			site.Acting, site.Pages = nil, slices.Sorted(slices.Values(site.Pages))
		}
		text, _ := domain.Encode(site) // plain data always encodes
		return string(text)
	}, func(p, source *Plan) bool {
		if source.Site == nil {
			return false
		}
		login := originOf(source.Site.LoginURL)
		if login != "" && login != originOf(p.BaseURL) && (p.Site == nil || login != originOf(p.Site.LoginURL)) {
			return false
		}
		p.Site = source.Site
		return true
	}},
}

// difference says how a part changed. Of an object, which may be long, it names the keys.
func difference(was, now string) string {
	if was[0] != '{' || now[0] != '{' {
		return fmt.Sprintf("it was %s, and is now %s", was, now)
	}
	before, after := members(domain.JSON(was)), members(domain.JSON(now))
	var keys []string
	for _, m := range slices.Concat(before, after) {
		if valueOf(before, m.name) != valueOf(after, m.name) {
			keys = appendMissing(keys, m.name)
		}
	}
	return "it differs in " + strings.Join(keys, ", ")
}

func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	if u.Host == "" {
		return ""
	}
	return strings.ToLower(u.Scheme + "://" + u.Host)
}

func (p *Plan) upstreamPrints() []string {
	prints := make([]string, len(upstreamParts))
	for i, part := range upstreamParts {
		prints[i] = part.key + "." + fingerprint(part.value(p))
	}
	return prints
}

// refreshUpstream follows the source's harmless changes of address. It holds
// back the others, and reports them each time until the user has decided.
func (p *Plan) refreshUpstream(source *Plan) []Change {
	// An exported spec may name no host, and then says nothing about it.
	hostless := originOf(source.BaseURL) == "" && strings.HasSuffix(strings.TrimRight(p.BaseURL, "/"), strings.TrimRight(source.BaseURL, "/"))
	if p.Site != nil && source.Site != nil {
		// A link that was once seen to act stays refused.
		p.Site.Acting = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Site.Acting, source.Site.Acting))))
		source.Site.Acting = p.Site.Acting
	}
	var changes []Change
	mine, theirs := p.upstreamPrints(), source.upstreamPrints()
	seen := make([]string, len(upstreamParts))
	for i, part := range upstreamParts {
		base := mine[i]
		if j := slices.IndexFunc(p.SeenUpstream, func(seen string) bool { return strings.HasPrefix(seen, part.key+".") }); j >= 0 {
			base = p.SeenUpstream[j]
		}
		was, now := cmp.Or(part.value(p), "nothing"), cmp.Or(part.value(source), "nothing")
		switch seen[i] = theirs[i]; {
		case theirs[i] == base, theirs[i] == mine[i]:
		case part.key == "base_url" && hostless:
			seen[i] = base
		case mine[i] == base && part.follow(p, source):
			changes = append(changes, Change{Changed, part.key, "", difference(was, now)})
		default:
			fix := "to accept that, write it in the plan"
			if part.key == "base_url" {
				fix = "choose with: mcpgen refresh DIR --base-url URL"
			}
			seen[i] = base
			changes = append(changes, Change{Held, part.key, "", fmt.Sprintf("this decides where credentials go, so the plan keeps %s although the source now says %s; %s", was, now, fix)})
		}
	}
	p.SeenUpstream = seen
	return changes
}
