package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
	"mcpgen/templates/domain"
)

var (
	clientCall = lazily("(?im)(?:\\.(get|post|put|patch|delete)\\(\\s*f?[\"'`]|^[$ \\t]*https? (?:-\\S+ )*(get|post|put|patch|delete) [\"']?|\\bfetch\\(\\s*[\"'`])(https?://)")
	callMethod = lazily(`\bmethod["']?: *["'](\w+)`)
	// callData opens the object that a call sends, with the keyword that says how.
	callData = lazily("(?:\\b(json|data|params) ?[=:] *|(stringify)\\(\\s*|^[\"'`], *)\\{")
	// callItem is one of HTTPie's: name=text, name:=json or name==query.
	callItem = lazily(`^([\w-]+)(==|:=|=)(.*)$`)
)

// inClientCode finds calls such as requests.post("https://...") and fetch("https://...").
func inClientCode(p *page, at int) []*mention {
	block := p.Blocks[at]
	if block.Kind != document.Code || !strings.Contains(block.Text, "://") {
		return nil
	}
	var all []*mention
	calls := clientCall.FindAllStringSubmatchIndex(block.Text, -1)
	for i, call := range calls {
		end := len(block.Text)
		if i+1 < len(calls) {
			end = calls[i+1][0]
		}
		address, rest := cutTarget(block.Text[call[6]:min(end, call[6]+maxCommand)])
		if strings.HasPrefix(strings.TrimLeft(rest, "\"'` "), "+") {
			continue // only the start of the address
		}
		method, shell := string(clientCall.ExpandString(nil, "$1$2", block.Text, call)), call[4] >= 0
		fetches := method == ""
		if !shell {
			rest = arguments(rest)
		}
		if named := callMethod.FindStringSubmatch(rest); fetches && named != nil {
			method = named[1]
		} else if fetches {
			method = "GET"
		}
		for _, m := range mentions(methodsIn(strings.ToUpper(method)), parseTargets(address, true), example) {
			if all = append(all, m); shell {
				m.readItems(shellWords("http "+strings.TrimLeft(rest, `"'`)), strings.Contains(block.Text[call[0]:call[6]], " -f ") || strings.Contains(block.Text[call[0]:call[6]], "--form"))
			} else {
				m.readArguments(rest, fetches)
			}
		}
	}
	return all
}

// arguments cuts the text after a call's address at the call's closing bracket.
func arguments(text string) string {
	depth := 0
	for i, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				return text[:i]
			}
		}
	}
	return text
}

// readArguments takes the query and the body from a call's arguments. The object
// right after the address is a body, except that fetch has its options there.
func (m *mention) readArguments(text string, fetches bool) {
	for _, at := range callData.FindAllStringSubmatchIndex(text, 4) {
		object, keyword := text[at[1]-1:], string(callData.ExpandString(nil, "$1$2", text, at))
		var pairs []pair
		for _, f := range jsonSample(object).children {
			pairs = append(pairs, pair{f.name, f.example.Text()})
		}
		switch {
		case keyword == "params":
			m.query = slices.Concat(m.query, pairs)
		case !hasBody(m.method) || keyword == "" && fetches || m.body != "":
		case keyword == "data" && strings.Contains(text[at[0]:at[1]], "="):
			m.parts = pairs
		default:
			m.body = object
		}
	}
}

func (m *mention) readItems(words []string, form bool) {
	var members []string
	for _, word := range words {
		switch item := callItem.FindStringSubmatch(word); {
		case item == nil:
		case item[2] == "==":
			m.query = append(slices.Clip(m.query), pair{item[1], item[3]})
		case form:
			m.parts = append(m.parts, pair{item[1], item[3]})
		case item[2] == ":=":
			members = append(members, item[1]+":"+item[3])
		default:
			members = append(members, item[1]+":"+string(domain.Quote(item[3])))
		}
	}
	if members != nil {
		m.body = "{" + strings.Join(members, ",") + "}"
	}
}
