package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

var (
	addressStart = lazily("(?:^|[\\s`(\"'])(/[\\w{:<$\\[]|https?://|localhost:\\d+/)")
	sendingWord  = lazily(`\b(?i:(post|put|patch)(?:ing|ting|ed|s)?)\b[^.]*\b(?:to|at)\b|\b(?i:(get|delete) (?:request|call))`)
	negation     = lazily(`(?i)\b(no longer|is now|removed|not supported|instead of|formerly|previously|used to be|renamed)\b`)
	apiURL       = lazily(`^https?://(api\.[^/]+|[^/]+/(api|v\d+))/\w`)
	exampleLabel = lazily("(?i)^(example|sample)( \\w+){0,2}:\\s*`?$")
	servedAt     = lazily("(?i)(\\b(served|available|exposed|accessible|reachable|published|is|are) (at|under|via)|^(\\w+ ){1,3}at) `$")
	endpointWord = lazily("(?i)^`? (api )?endpoint|endpoint (is |at )?`?$")
)

// inSentence finds "send a POST request to /path" and the like.
func inSentence(p *page, at int) []*mention {
	block := p.Blocks[at]
	if block.Kind == document.Code {
		return nil
	}
	var all []*mention
	for _, sentence := range sentences(block.Text) {
		done := 0
		for _, start := range addressStart.FindAllStringSubmatchIndex(sentence, 20) {
			if start[2] < done || negation.MatchString(sentence) {
				continue
			}
			address, rest := cutTarget(sentence[start[2]:])
			before := sentence[done:start[2]]
			done = len(sentence) - len(rest)
			methods := methodsBefore(before)
			if methods == nil && len(all) == 0 && !addressStart.MatchString(rest) {
				methods = methodsIn(asParameter.ReplaceAllString(rest, ""))
			}
			if methods != nil || endpointWord.MatchString(before) || servedAt.MatchString(before) && address[0] == '/' || endpointWord.MatchString(rest) || genericName.MatchString(address) || (apiURL.MatchString(address) || strings.HasSuffix(before, "`") && p.titledBy(at, address)) && illustration.MatchString(before) {
				all = append(all, mentions(methods, parseTargets(address, true), prose)...)
			} else if exampleLabel.MatchString(before) && strings.Trim(rest, "`. ") == "" {
				all = append(all, mentions(nil, slices.DeleteFunc(parseTargets(address, true), func(t target) bool { return t.origin == "" && t.query == nil }), example)...)
			}
		}
	}
	return all
}

// titledBy reports whether a block's section is named for a segment of a URL.
func (p *page) titledBy(at int, address string) bool {
	path, _, _ := strings.Cut(address, "?")
	return strings.Contains(path, "://") && slices.Contains(split(path), p.under[at].title)
}

var methodRun = lazily(`\b` + verbs + `\b`)

func methodsBefore(text string) []string {
	if runs := methodRun.FindAllString(asParameter.ReplaceAllString(plain(text), ""), -1); runs != nil {
		return methodsIn(runs[len(runs)-1])
	}
	if m := sendingWord.FindStringSubmatch(text); m != nil {
		return []string{strings.ToUpper(m[1] + m[2])}
	}
	return nil
}
