package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

var (
	addressLabel   = lazily(`(?i)^(?:(?:http|api|request|resource|rest|endpoint) )*(?:(?:url|uri|endpoint|path|route|syntax|address)s?(?: (?:structure|format|pattern|path))?\s*(?::\s*|\s+|$)|(?:request|call):\s+)`)
	methodLabel    = lazily(`(?im)^(?:(?:http|request|supported|allowed) )*(?:methods?|verbs?|request type|operations supported)(?:\(s\))?(?: allowed)?[ \t]*(?::|[ \t]|$)[ \t]*(.*)$`)
	bracketed      = lazily(`[\[(](/[^\s]*)[\])]$`)
	calledEndpoint = lazily(`(?i)^(?:the )?(/\S+) (?:(?:http|api|rest) )*(?:endpoint|route|resource)$`)
	methodTitle    = lazily(`^(` + verbs + `)(?:$|[ :])|[\[( ](` + verbs + `)[\])]?$`)
	methodGroup    = lazily(`^` + verb + `(?i: (endpoints|operations|requests|routes|methods|calls))?$`)
	leadingMethods = lazily(`^ ?[-–—:] [\[(]?` + verbs + `[\])]? [-–—] `)
	baseLabel      = lazily(`(?i)\b(base|root)[ _-]?(url|uri|path|endpoint|address)|\bapi (root|base|host|url|prefix)|(?m:^(host|server):)|\b(endpoints|routes|api)\b.* (mounted|rooted) (at|under|on)|\bprefix(ed)?\b|\brelative to\b|\b(all|every)\b.*\b(start|begin|made to|sent to|under|accessed|served)|\bapi\b.* (reachable|found|reached|available|located|served|accessible|accessed|lives|hosted|exposed) (under|at|from|via)`)
)

// inAddress finds an address that stands alone, and looks around it for the method.
func inAddress(p *page, at int) []*mention {
	block := p.Blocks[at]
	titled := block.Kind == document.Heading || block.Kind == document.Term
	text := plain(block.Text)
	if titled {
		if text = title(text); bracketed.MatchString(text) {
			text = bracketed.FindStringSubmatch(text)[1]
		}
		text = calledEndpoint.ReplaceAllString(text, "$1")
	}
	if block.Kind == document.Code && (strings.HasPrefix(text, "{") && !hostSymbol.MatchString(text) || strings.Count(text, "\n") > 20) {
		return nil
	}
	var all []*mention
	lines := strings.Split(text, "\n")
	// Paths among other lines are a program's output.
	mixed := block.Kind == document.Code && slices.ContainsFunc(lines, func(line string) bool { return line != "" && !strings.Contains(line, "/") && line[0] != '#' })
	for i, line := range lines {
		if line = strings.TrimSpace(line); mixed && strings.HasPrefix(line, "/") && i > 0 {
			continue
		}
		label := addressLabel.FindString(line)
		if label == "" && i > 0 && block.Kind != document.Code && len(all) == 0 {
			continue
		}
		address, rest := cutTarget(line[len(label):])
		labelled := label != "" || at > 0 && addressLabel.ReplaceAllString(title(p.Blocks[at-1].Text), "") == "" && p.Blocks[at-1].Text != ""
		methods := methodsOnly(strings.Trim(rest, " -–—:,"))
		if first := leadingMethods.FindString(rest); methods == nil && first != "" {
			methods, rest = methodsIn(first), rest[len(first)-2:]
		}
		noted := block.Kind != document.Code && block.Kind != document.Paragraph && separator.MatchString(rest) ||
			block.Kind == document.Item && strings.HasPrefix(address, "/") && !startsLower(strings.TrimSpace(rest)) &&
				(len(block.Links) > 0 && block.Links[0].Text == address || block.Lead == address && variable(address))
		var more []target
		if titled && strings.HasPrefix(rest, ", /") {
			_, more = cellEndpoints(rest[2:], false)
		}
		// A URL that is set off as code may have a short remark beside it.
		remarked := block.Lead == address && strings.Contains(address, "://") && len(rest) < 40 && !startsLower(strings.TrimSpace(rest))
		if methods == nil && strings.Trim(rest, " .:") != "" && !noted && !remarked && more == nil {
			continue
		}
		if methods == nil {
			methods = p.badge(at)
		}
		targets := parseTargets(address, methods == nil && !labelled || !strings.Contains(address, "/"))
		if len(targets) == 0 || methods == nil && (p.roles[at] == ofResponse || p.statesBase(at) && !targets[0].templated()) {
			continue
		}
		found := p.withMethods(at, methods, append(targets, more...))
		for _, m := range found {
			switch {
			case p.illustrates(at) && !m.templated() && !titled:
				m.form = example
			case block.Kind == document.Item && noted && (len(block.Links) > 0 || m.guessed && m.origin == ""):
				m.form = listed
			case m.guessed && !labelled && !titled:
				m.form = bare
			}
			if noted {
				m.note = strings.Trim(rest, " :-–—")
			}
		}
		all = append(all, found...)
	}
	return all
}

// statesBase reports whether a block, or the one that leads into it, is about the base URL.
func (p *page) statesBase(at int) bool {
	return at > 0 && p.Blocks[at].Kind != document.Heading && p.Blocks[at-1].Kind < document.Code && baseLabel.MatchString(p.Blocks[at-1].Text)
}

// badge gives the methods that stand alone just before an address, or just after it.
func (p *page) badge(at int) []string {
	var methods []string
	for i := at - 1; i >= 0 && p.Blocks[i].Kind != document.Heading && methodsOnly(p.Blocks[i].Text) != nil; i-- {
		methods = append(methodsOnly(p.Blocks[i].Text), methods...)
	}
	if methods == nil && at+1 < len(p.Blocks) && p.Blocks[at+1].Kind == document.Paragraph && p.Blocks[at].Kind != document.Heading {
		return methodsOnly(p.Blocks[at+1].Text)
	}
	return methods
}

// near bounds how many blocks from an address its method may be.
const near = 200

// withMethods makes the mentions of an address, asking each rule in turn for
// the methods if none was beside it.
func (p *page) withMethods(at int, methods []string, targets []target) []*mention {
	if methods != nil {
		return mentions(methods, targets, declared)
	}
	s := p.under[at]
	// A path with its methods under it: each has its own text.
	var all []*mention
	labelled := false
	for i := at + 1; i < min(s.end, at+near) && !p.startsAddress(i); i++ {
		block := p.Blocks[i]
		if labelled = methodLabel.MatchString(plain(p.Blocks[i-1].Text)) || labelled && isMethod(p.Blocks[i-1].Text); labelled {
			continue
		}
		heads := block.Kind == document.Heading || block.Kind == document.Term || s.start == at && (block.Lead != "" && separator.MatchString(strings.TrimPrefix(plain(block.Text), strings.TrimRight(block.Lead, ":"))) || block.Kind == document.Item || methodsOnly(block.Text) != nil)
		heads = heads || block.Depth > p.Blocks[at].Depth && (p.Blocks[at].Kind == document.Term && block.Kind != document.Code || p.Blocks[at].Kind == document.Item && block.Kind == document.Item)
		if m := methodTitle.FindStringSubmatch(title(block.Text)); heads && m != nil && !strings.Contains(block.Text, " /") {
			for _, found := range mentions(methodsIn(m[1]+m[2]), targets, declared) {
				if found.at = i; block.Kind != document.Heading {
					found.note = strings.TrimLeft(title(block.Text)[len(m[0]):], " :-–—")
				}
				all = append(all, found)
			}
		}
	}
	if all != nil {
		return all
	}
	for _, rule := range []func(s *section, at int) []string{p.labelledMethod, p.titleMethod, p.proseMethod} {
		if methods = rule(s, at); methods != nil {
			break
		}
	}
	return mentions(methods, targets, declared)
}

func (p *page) startsAddress(at int) bool {
	text := title(p.Blocks[at].Text[:min(len(p.Blocks[at].Text), 80)])
	return strings.HasPrefix(text[len(addressLabel.FindString(text)):], "/")
}

// labelledMethod finds the nearest "Method: POST".
func (p *page) labelledMethod(s *section, at int) []string {
	for distance := range 8 {
		for _, i := range []int{at + distance, at - distance} {
			if i < s.start || i >= s.end || p.under[i] != s {
				continue
			}
			if m := methodLabel.FindStringSubmatch(plain(p.Blocks[i].Text)); m != nil {
				if m[1] == "" && i+1 < s.end {
					m[1] = p.Blocks[i+1].Text
					for next := i + 2; next < min(s.end, i+8) && p.Blocks[next].Kind == document.Item && isMethod(p.Blocks[next].Text); next++ {
						m[1] += " " + p.Blocks[next].Text
					}
				}
				if methods := methodsOnly(m[1]); methods != nil {
					return methods
				}
				if methods := methodsIn(m[1]); methods != nil {
					return methods
				}
			}
		}
	}
	return nil
}

func (p *page) titleMethod(s *section, _ int) []string {
	if m := methodTitle.FindStringSubmatch(s.title); m != nil {
		return methodsIn(m[1] + m[2])
	}
	if s.parent != nil && methodGroup.MatchString(s.parent.title) {
		return methodsIn(s.parent.title)
	}
	return nil
}

var asParameter = lazily(verbs + ` (param|arg|var)\w*`)

// proseMethod takes the method that the sentence before or after names.
func (p *page) proseMethod(s *section, at int) []string {
	for _, i := range []int{at - 1, at + 1, at - 2, at + 2} {
		if i >= s.start && i < s.end && p.under[i] == s && p.Blocks[i].Kind == document.Paragraph && (i > at || p.Blocks[i].Depth <= p.Blocks[at].Depth) && !requestInside.MatchString(plain(p.Blocks[i].Text)) {
			text := asParameter.ReplaceAllString(p.Blocks[i].Text, "")
			if s.start == at && len(methodsIn(text)) > 0 && len(methodsIn(text)) == len(methodsIn(strings.Join(codeSpans(text), " "))) {
				return methodsIn(text) // under a path's heading, each method is set off as code
			}
			if methods := methodsIn(methodRun.FindString(plain(text))); methods != nil {
				return methods
			}
		}
	}
	return nil
}
