package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
)

// mention is one place where a page names an endpoint.
type mention struct {
	target
	method string
	form   form
	// guessed is set if the page gave no method.
	guessed bool
	// hosted is set if the address spells out the API's real host.
	hosted bool
	page   *page
	at     int
	// note is what the same line or table row says of the endpoint.
	note string
	// id is the name of an RPC command.
	id string
	// allowed holds the methods that the text around a route for commands names.
	allowed []string
	// fields are the parameters that the same table row or title lists.
	fields []field
	sample
	endpoint *endpoint
}

// sample is what an example request sends besides its address.
type sample struct {
	headers []pair
	body    string
	media   string
	// parts are the fields of a form; a file's value starts with "@".
	parts []pair
	basic bool
}

// form is how firmly a mention says that its endpoint exists, firmest first.
type form int

const (
	// declared stands alone, as the subject of the text around it.
	declared form = iota
	// listed is a row of a table, or a link in a list of contents.
	listed
	// bare is an address alone, with no method and no label.
	bare
	// prose is part of a sentence.
	prose
	example
)

// notations are the ways to write an endpoint. The first that finds any in a
// block has it.
var notations = []struct {
	name string
	find func(p *page, at int) []*mention
}{
	{"table", inTable},
	{"command", inCommand},
	{"request line", inRequestLine},
	{"address", inAddress},
	{"client code", inClientCode},
	{"sentence", inSentence},
}

func (p *page) findMentions() {
	for at, block := range p.Blocks {
		if block.Kind != document.Table && !strings.Contains(block.Text, "/") && !requestStart.MatchString(plain(block.Text[:min(len(block.Text), 40)])) {
			continue
		}
		for _, notation := range notations {
			found := notation.find(p, at)
			for _, m := range found {
				m.page = p
				if m.at == 0 {
					m.at = at
				}
			}
			if p.mentions = append(p.mentions, found...); len(found) > 0 {
				break
			}
		}
	}
	slices.SortStableFunc(p.mentions, func(a, b *mention) int { return a.at - b.at })
	p.nestPaths()
}

func mentions(methods []string, targets []target, f form) []*mention {
	var out []*mention
	for _, t := range targets {
		for _, method := range methods {
			out = append(out, &mention{target: t, method: method, form: f})
		}
		if len(methods) == 0 {
			out = append(out, &mention{target: t, method: "GET", form: f, guessed: true})
		}
	}
	return out
}

const (
	verb  = `(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|COPY|MOVE|PROPFIND|MKCOL|DEL)`
	verbs = verb + `(?:\s*(?:[,/|&+]|or|and|\s)\s*` + verb + `)*`
)

var (
	commonVerb = lazily(`(?i)\b(get|post|put|patch|delete|del|head)\b`)
	methodWord = lazily(`\b` + verb + `\b`)
	methodList = lazily(`(?i)^[\[(]?\s*` + verbs + `\s*[\])]?:?$`)
	// requestStart matches up to the address. A method in lower case must be
	// followed by what is plainly one.
	requestStart  = lazily(`^[>$*#\s]*(?:(?i:(?:http |api )?(?:endpoint|request|url|route|method|path|definition|usage|syntax|call))\s*:\s*)?(?:[\[(]?(` + verbs + `)[\])]?(?:\s*[:–—-]\s+|\s+|(/|https?:))|((?i:` + verbs + `)):?\s+(/[^\s/]|https?://))`)
	requestInside = lazily(`\b(` + verbs + `)\s+(/|https?://)`)
	alternate     = lazily(`^,?\s+(or |and |\| )?\s*`)
	protocol      = lazily(`^\s+HTTP/\d`)
	headerLine    = lazily(`^([A-Za-z][\w-]*):\s*(.*)$`)
	illustration  = lazily(`(?i)\b(example|sample|e\.g|for instance|such as)`)
)

func methodsIn(text string) []string {
	var methods []string
	for _, method := range methodWord.FindAllString(text, -1) {
		if method == "DEL" {
			method = "DELETE"
		}
		if !slices.Contains(methods, method) {
			methods = append(methods, method)
		}
	}
	return methods
}

// methodsOnly gives the methods of a text that holds nothing else.
func methodsOnly(text string) []string {
	if len(text) > 60 || !methodList.MatchString(plain(text)) {
		return nil
	}
	// "Options" and "Copy" are more often a label and a button.
	return methodsIn(commonVerb.ReplaceAllStringFunc(text, strings.ToUpper))
}

// requestLine reads "METHOD address", and returns what follows it.
func requestLine(line string) (found []*mention, rest string) {
	at := requestStart.FindStringSubmatchIndex(line)
	if at == nil {
		return nil, ""
	}
	start := at[1]
	if glued := max(at[4], at[8]); glued >= 0 {
		start = glued
	}
	address, rest := cutTarget(line[start:])
	if strings.HasPrefix(address, "{") && !hostSymbol.MatchString(address) && strings.Contains(address, "}/") {
		address = "/" + address // the address of a parent record, which an example may spell out
	}
	// "GET users" is an endpoint only where nothing else is on the line.
	alone := strings.TrimSpace(rest) == "" && address != strings.ToUpper(address) || strings.Count(address, "/") > 0 && (protocol.MatchString(rest) || strings.ContainsAny(address, "{:<"))
	methods := methodsIn(strings.ToUpper(string(requestStart.ExpandString(nil, "$1$3", line, at))))
	return mentions(methods, parseTargets(address, !alone), declared), rest
}

// inRequestLine finds "GET /path" at the start of a line, or anywhere in a heading.
func inRequestLine(p *page, at int) []*mention {
	block := p.Blocks[at]
	text := block.Text
	switch block.Kind {
	case document.Code:
	case document.Heading, document.Term:
		text = title(text)
		if inside := requestInside.FindStringIndex(text); inside != nil {
			text = text[inside[0]:]
		}
	default:
		text = plain(text)
	}
	var all []*mention
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 && methodsOnly(lines[i-1]) != nil {
			line = strings.TrimSpace(lines[i-1]) + " " + line
		}
		found, rest := requestLine(strings.TrimSpace(line))
		if len(found) > 0 && block.Kind != document.Code && !strings.Contains(line, "/") && !strings.Contains(block.Text, "`") {
			continue // "GET requests"
		}
		for joined := alternate.FindString(rest); joined != "" && found != nil; joined = alternate.FindString(rest) {
			more, after := requestLine(rest[len(joined):])
			if more == nil {
				break
			}
			found, rest = append(found, more...), after
		}
		for _, m := range found {
			if block.Kind == document.Code {
				m.readMessage(lines[i+1:])
			}
			m.note = strings.Trim(rest, " \t:#-–—[]()")
			if m.note == "" && block.Kind == document.Item {
				m.note = p.firstRemark(at)
			}
			switch words := strings.Fields(rest); {
			case strings.Contains(rest, " HTTP/1") || protocol.MatchString(rest):
				m.note = ""
				opens := len(p.mentions) == 0 || p.mentions[len(p.mentions)-1].at < p.under[at].start
				if !m.templated() && (len(lines) > 1 || !opens) || p.illustrates(at) {
					m.form = example
				}
			case block.Kind == document.Heading || block.Kind == document.Term:
			case len(words) > 1 && block.Kind != document.Code && words[0][0] >= 'a' && words[0][0] <= 'z', i > 0 && block.Kind != document.Code && len(all) == 0 && len(lines[i-1]) > 40:
				m.form = prose
			case block.Kind == document.Item && len(block.Links) > 0:
				m.form = listed
			case p.illustrates(at) && !m.templated():
				m.form = example
			}
		}
		all = append(all, found...)
	}
	return all
}

// firstRemark is the item under another that says in plain words what it is.
func (p *page) firstRemark(at int) string {
	if at+1 == len(p.Blocks) {
		return ""
	}
	next := p.Blocks[at+1]
	if next.Kind != document.Item || next.Depth <= p.Blocks[at].Depth || next.Lead != "" || isLabel(next) || entry(next) != nil || requestStart.MatchString(next.Text) {
		return ""
	}
	return plain(next.Text)
}

// illustrates reports whether the page calls a block an example.
func (p *page) illustrates(at int) bool {
	if p.roles[at] == ofExample || p.roles[at] == ofResponse || p.Blocks[at].Kind == document.Code && topicTitle.MatchString(p.under[at].title) {
		return true
	}
	if at == 0 || p.Blocks[at-1].Kind != document.Paragraph {
		return false
	}
	before := sentences(p.Blocks[at-1].Text)
	return len(before) > 0 && illustration.MatchString(before[len(before)-1]) && !strings.HasSuffix(before[len(before)-1], ".")
}
