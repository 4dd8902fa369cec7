package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
	"mcpgen/templates/domain"
)

// credential is one way to prove who is calling.
type credential struct {
	scheme       domain.Scheme
	name, prefix string
}

var (
	keyHeader  = lazily(`(?i)^(x-[\w-]*(key|token|secret|auth)|[\w-]*(api-?key|api-?token|access-token|auth-token|private-token|subscription-key)|token)$`)
	notAKey    = lazily(`(?i)csrf|xsrf|idempoten|page|next|continuation`)
	keyParam   = lazily(`(?i)^(api[_-]?key|api[_-]?token|access[_-]?token|access[_-]?key|auth[_-]?token|private[_-]token|app[_-]?key|appid)$`)
	vagueParam = lazily(`(?i)^(key|token|auth)$`)
	authTitle  = lazily(`(?i)\bauth|api[ -]?keys?|access tokens?|credentials|getting started`)
	authHeader = lazily(`\b([A-Za-z][\w-]*)["']?: ?["']?(\S+(?: \S+)?)`)
	authWords  = lazily(`(?i)\b(bearer) (token|auth)|\b(basic) (access )?auth`)
)

func headerCredential(name, value string) (credential, bool) {
	if !strings.EqualFold(name, "authorization") {
		return credential{scheme: domain.SchemeHeader, name: name}, keyHeader.MatchString(name) && !notAKey.MatchString(name)
	}
	word, rest, spaced := strings.Cut(strings.TrimSpace(value), " ")
	switch {
	case strings.EqualFold(word, "bearer"):
		return credential{scheme: domain.SchemeBearer}, true
	case strings.EqualFold(word, "basic"):
		return credential{scheme: domain.SchemeBasic}, true
	case spaced && isWord(word) && strings.HasPrefix(rest, "token="):
		return credential{domain.SchemeHeader, "Authorization", word + " token="}, true
	case spaced && isWord(word):
		return credential{domain.SchemeHeader, "Authorization", word + " "}, true
	}
	if spaced && strings.ContainsAny(word[len(word)-1:], ">}]") {
		return credential{scheme: domain.SchemeBearer}, true // the scheme itself is a stand-in
	}
	return credential{scheme: domain.SchemeHeader, name: "Authorization"}, true
}

func isWord(text string) bool {
	return len(text) < 20 && !notName.MatchString(text) && !strings.Contains(text, "_")
}

func (m *mention) credentials() []credential {
	var found []credential
	for _, header := range m.headers {
		if c, ok := headerCredential(header.name, header.value); ok {
			found = append(found, c)
		}
	}
	if m.basic {
		found = append(found, credential{scheme: domain.SchemeBasic})
	}
	for _, p := range m.query {
		if keyParam.MatchString(p.name) || vagueParam.MatchString(p.name) && (strings.Contains(strings.ToLower(p.value), "api") && exampleValue(p.value) == "" || authTitle.MatchString(m.page.under[m.at].title)) {
			found = append(found, credential{scheme: domain.SchemeQuery, name: p.name})
		}
	}
	return found
}

// describedCredentials reads a block of a section on authentication.
func describedCredentials(block document.Block) []credential {
	var found []credential
	for _, m := range authHeader.FindAllStringSubmatch(plain(block.Text), 20) {
		if c, ok := headerCredential(m[1], m[2]); ok && strings.Contains(m[1], "-") || strings.EqualFold(m[1], "authorization") {
			found = append(found, c)
		}
	}
	if block.Kind == document.Code {
		return found
	}
	for _, name := range codeSpans(block.Text) {
		if c, ok := headerCredential(name, ""); ok && c.name != "Authorization" && strings.Contains(block.Text, "header") {
			found = append(found, c)
		} else if (keyParam.MatchString(name) || vagueParam.MatchString(name)) && strings.Contains(block.Text, "param") {
			found = append(found, credential{scheme: domain.SchemeQuery, name: name})
		}
	}
	if m := authWords.FindStringSubmatch(block.Text); m != nil {
		found = append(found, credential{scheme: domain.Scheme(strings.ToLower(m[1] + m[3]))})
	}
	return found
}

// findAuth takes the credential that the examples and the sections on
// authentication name most. One that few examples carry, and no section
// describes, belongs to those endpoints alone.
func findAuth(pages []*page, all []*mention) domain.Auth {
	var votes tally[credential]
	examples, described := 0, false
	together := map[[2]credential]int{}
	for _, m := range all {
		found := m.credentials()
		if m.form == example || found != nil {
			examples++
		}
		for _, c := range found {
			votes.add(c, 1)
			described = described || authTitle.MatchString(m.page.under[m.at].title)
			for _, other := range found {
				together[[2]credential{c, other}]++
			}
		}
	}
	for _, p := range pages {
		for _, s := range p.sections[1:] {
			if !authTitle.MatchString(s.title) && !authTitle.MatchString(s.parent.title) && (s.start > 0 || len(p.mentions) == 0 && p != pages[0]) {
				continue
			}
			for _, block := range p.Blocks[s.start:p.ownEnd(s)] {
				for _, c := range describedCredentials(block) {
					votes.add(c, 1)
					described = true
				}
			}
		}
	}
	main, count := votes.winner()
	if count == 0 || !described && 4*count < examples {
		return domain.Auth{Mode: domain.AuthNone}
	}
	needed := slices.DeleteFunc(slices.Clone(votes.order), func(c credential) bool { return c != main && 2*together[[2]credential{main, c}] <= count })
	if at := slices.IndexFunc(needed, func(c credential) bool { return c.name == "" }); at >= 0 {
		main = needed[at]
	}
	auth := domain.Auth{Mode: domain.AuthEnvToken, Scheme: main.scheme, Name: main.name, Prefix: main.prefix}
	for _, c := range needed {
		if c != main && c.name != "" && !strings.EqualFold(c.name, main.name) {
			name := strings.ToUpper(strings.ReplaceAll(strings.TrimPrefix(strings.ToLower(c.name), "x-"), "-", "_"))
			auth.Extra = append(auth.Extra, domain.Credential{Scheme: c.scheme, Name: c.name, Variable: "MCPGEN_UPSTREAM_" + name})
		}
	}
	return auth
}

// supplied reports whether a parameter is a credential that the server adds.
func supplied(auth domain.Auth, name string) bool {
	return strings.EqualFold(name, auth.Name) || auth.Mode != domain.AuthNone && keyParam.MatchString(name) && !strings.EqualFold(name, "appid") ||
		slices.ContainsFunc(auth.Extra, func(c domain.Credential) bool { return strings.EqualFold(c.Name, name) })
}
