package docs

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"mcpgen/templates/adapter/upstream"
)

// tally counts votes. A tie goes to what was voted for first.
type tally[K comparable] struct {
	order []K
	votes map[K]int
}

func (t *tally[K]) add(key K, votes int) {
	if t.votes == nil {
		t.votes = map[K]int{}
	}
	if _, known := t.votes[key]; !known {
		t.order = append(t.order, key)
	}
	t.votes[key] += votes
}

func (t *tally[K]) winner() (key K, votes int) {
	for _, candidate := range t.order {
		if t.votes[candidate] > votes {
			key, votes = candidate, t.votes[candidate]
		}
	}
	return key, votes
}

var (
	madeUpHost = lazily(`[{<\[$(*_]|[A-Z]{3}|(?i)(^|[.-])(example|your\w*|my(site|domain|server|host|company|app|instance|store|shop)|(sub)?domain|host(name)?|server|instance|acme|company|x{3,})([.:-]|$)|\.(test|invalid|local|tld)(:|$)|^\d+(\.\d+){3}|^[^.]*$|:\D`)
	signInPath = lazily(`(?i)/oauth2?/|/(authorize|token)$`)
	rootWord   = lazily(`(?i)^(api|rest|v\d+(\.\d+)*((alpha|beta)\d*)?|\d+\.\d+|\d)$`)
)

func hostOf(origin string) string {
	_, host, _ := strings.Cut(origin, "://")
	return host
}

func hostname(origin string) string { return (&url.URL{Host: hostOf(origin)}).Hostname() }

// standIn reports whether an origin stands for wherever the user runs the API.
func standIn(origin string) bool {
	return madeUpHost.MatchString(hostOf(origin)) || upstream.Loopback(hostname(origin))
}

func madeUpOrigin(origin string) bool { return strings.Contains(origin, "example.") }

func domainOf(origin string) string {
	name, _ := publicsuffix.EffectiveTLDPlusOne(strings.ToLower(hostname(origin)))
	return name
}

// site is where the documented API lives.
type site struct {
	// origin is empty if the docs name no real host.
	origin string
	// prefix is what the docs leave off the paths that they write short.
	prefix []string
}

// locate works out the API's host and prefix, rewrites each mention's path to
// start at the host's root, and leaves out the mentions of other services.
func locate(pages []*page, all []*mention) (site, []*mention) {
	var short trie
	for _, m := range all {
		if m.short() && m.form != example {
			node := short.node(m.segments)
			node.endpoints = append(node.endpoints[:0], &endpoint{target: m.target})
		}
	}
	var hosts, prefixes tally[string]
	byPage := map[*page]*tally[string]{}
	counted, agrees := map[string]bool{}, map[string]bool{}
	for _, m := range all {
		key := m.origin + " " + shape(m.path())
		if counted[key] || m.short() && m.form != example || m.page.foreign {
			continue
		}
		counted[key] = true
		weight := map[form]int{declared: 4, listed: 4, example: 2, bare: 1, prose: 1}[m.form]
		if signInPath.MatchString(m.path()) {
			weight = min(weight, 1) // signing in is often on a host of its own
		}
		if prefix, ok := impliedPrefix(&short, m.segments); ok && m.origin != anyHost {
			weight, agrees[m.origin] = weight+4, true
			if byPage[m.page] == nil {
				byPage[m.page] = &tally[string]{}
			}
			if m.origin != "" || prefix != "" {
				prefixes.add(prefix, 1)
				byPage[m.page].add(prefix, 1)
			}
		}
		if m.origin != "" && m.origin != anyHost {
			hosts.add(m.origin, weight)
		}
	}
	statements := statedBases(pages)
	var stated []target
	for _, base := range statements {
		stated = append(stated, base.target)
	}
	if opening := openingBase(all); opening != nil && len(stated) == 0 && len(agrees) == 0 {
		stated, all = []target{opening.target}, all[1:]
	} else if len(stated) == 0 && len(agrees) == 0 {
		stated = passingBase(pages, all)
	}
	for i, base := range stated {
		if base.origin != "" && base.origin != anyHost && (hosts.votes[base.origin] > 0 || len(agrees) == 0 && i == 0 || strings.Contains(base.origin+base.path(), "api")) {
			hosts.add(base.origin, 6)
			agrees[base.origin] = true
		}
	}
	s := site{origin: chooseOrigin(&hosts, agrees, all, pages[0].URL, stated)}
	prefix, votes := prefixes.winner()
	if votes == 1 && len(counted) > 8 && !slices.ContainsFunc(split(prefix), rootWord.MatchString) {
		prefix, votes = "", 0 // one of many examples fits by chance
	}
	for _, base := range stated {
		if base.isPrefix(s.origin) && (votes == 0 || prefixes.votes[base.path()] == votes) {
			prefix = base.path()
			break
		}
	}
	s.prefix = split(prefix)
	omitted := s.prefix
	if spelledOut(s.prefix, all) {
		omitted = nil
	}

	var own []*mention
	leads, parts := exampleLeads(all, &short), localBases(statements, s.origin)
	for _, m := range all {
		if lead, shown := leads[m]; shown {
			m.segments = lead
		} else if m.short() {
			lead := omitted
			for scope := m.page.under[m.at]; scope != nil; scope = scope.parent {
				if parts[scope] != nil {
					lead = parts[scope]
					break
				}
			}
			if local := byPage[m.page]; local != nil {
				if prefix, votes := local.winner(); votes > 1 || votes == 1 && local.votes["/"+strings.Join(lead, "/")] == 0 && slices.ContainsFunc(split(prefix), rootWord.MatchString) {
					lead = split(prefix)
				}
			}
			m.segments = join(lead, m.segments)
		}
		sibling := m.form <= listed && !m.guessed && !strings.HasSuffix(m.path(), "/authorize") && s.origin != "" && domainOf(m.origin) == domainOf(s.origin)
		if m.short() || standIn(m.origin) || hostOf(m.origin) == hostOf(s.origin) || agrees[m.origin] && m.form == example {
			m.hosted = s.origin != "" && m.origin == s.origin
			m.origin, own = "", append(own, m)
		} else if sibling {
			own = append(own, m)
		}
	}
	complete(own)
	return s, own
}

// chooseOrigin takes the real host that the docs use most, unless they mostly
// use stand-ins: then a real host is someone's demo, or another service.
func chooseOrigin(hosts *tally[string], agrees map[string]bool, all []*mention, docsURL string, stated []target) string {
	var named tally[string]
	others := 0
	docs, _ := parseTarget(docsURL, true)
	for _, origin := range hosts.order {
		// Only docs on a machine can know what else runs on it.
		local := upstream.Loopback(hostname(origin)) && upstream.Loopback(hostname(docs.origin))
		beside := !strings.ContainsAny(origin, "{<$") &&
			(hostname(origin) == hostname(docs.origin) || local && slices.ContainsFunc(stated, func(t target) bool { return t.origin == origin }))
		// Beside a plain stand-in, a host such as myshelf.com is another.
		mine := strings.HasPrefix(hostname(origin), "my") && slices.ContainsFunc(hosts.order, madeUpOrigin)
		if (standIn(origin) || mine) && !beside {
			others += hosts.votes[origin]
		} else {
			named.add(origin, hosts.votes[origin])
		}
	}
	origin, votes := named.winner()
	if !agrees[origin] && !slices.ContainsFunc(stated, func(t target) bool { return t.origin == origin }) {
		for _, m := range all {
			if m.short() && (m.form <= listed || !m.guessed) {
				others += 2
			}
		}
	}
	if votes <= others {
		return ""
	}
	if secure := "https://" + hostOf(origin); hosts.votes[secure] > 0 {
		return secure
	}
	return origin
}

// manyBranches under one folder make it the API's root, and not a resource.
const manyBranches = 10

// basePath is the part of every path that belongs in the base URL: the docs'
// own prefix, or else what all share up to a word such as "api" or "v2".
func basePath(s site, endpoints []*endpoint) []string {
	shared := endpoints[0].segments
	for _, e := range endpoints {
		n := 0
		for n < min(len(shared), len(e.segments)) && shared[n] == e.segments[n] && !variable(shared[n]) {
			n++
		}
		shared = shared[:n]
	}
	if len(s.prefix) > 0 && len(shared) >= len(s.prefix) && slices.Equal(shared[:len(s.prefix)], s.prefix) {
		return s.prefix
	}
	branches := map[string]bool{}
	for _, e := range endpoints {
		if len(e.segments) > len(shared) && !variable(e.segments[len(shared)]) {
			branches[e.segments[len(shared)]] = true
		}
	}
	for len(shared) > 0 && len(branches) < manyBranches && !rootWord.MatchString(shared[len(shared)-1]) {
		shared = shared[:len(shared)-1]
	}
	return shared
}
