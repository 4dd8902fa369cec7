package docs

import (
	"strings"

	"mcpgen/crawl/document"
)

// role is what a part of a page is about, going by the label above it.
type role int

const (
	unlabelled role = iota
	ofResponse
	ofHeaders
	ofPath
	ofQuery
	ofBody
	// ofParams is a request's inputs, with no word on where they go.
	ofParams
	// ofFields is a record's fields, which may be sent or received.
	ofFields
	ofExample
	ofRequest
	// ofOther is a list of something else, such as scopes or allowed values.
	ofOther
)

func (r role) input() bool { return r >= ofHeaders && r <= ofParams }

// labelRules name the role of a label. The first that matches wins.
var labelRules = []struct {
	role    role
	pattern *expression
}{
	{ofRequest, lazily(`^requests? (and|&|/) responses?`)},
	{ofResponse, lazily(`\b(responses?|responds|reply|returned|result (payload|body)|status codes?|error codes?)\b|^(json |example |sample )?(returns?|results?|outputs?|errors?|success)( (values?|fields|data|example|type|object|schema|parameters|\d[\dx]{2}))?$`)},
	{ofHeaders, lazily(`\bheaders?\b`)},
	{ofQuery, lazily(`\b(query|search|get)[ -]?(strings?|param|arg|option)|^query$|\bquerystring|^(available )?filters$`)},
	{ofPath, lazily(`\b(path|route) (param|var|arg)|^path$`)},
	{ofQuery, lazily(`\bur[li] (param|arg)`)},
	{ofBody, lazily(`\b(body|payload)\b|\b(json|form|post|data)[ -](param|data|field|arg|constraint)|\brequest (json|object|structure|field|schema|data|attr|prop)`)},
	{ofParams, lazily(`\b(param(eter)?s?|arg(ument)?s|inputs?)\b|^((required|optional|supported|available) ?)+(attributes|fields|options|properties)?$|^(options|data)$`)},
	{ofExample, lazily(`\b(examples?|samples?)\b`)},
	{ofOther, lazily(`\b(scopes?|permissions?|(possible|valid|allowed) values|version history|changelog|see also)\b`)},
	{ofFields, lazily(`\b(fields|attributes|properties|keys)\b`)},
	{ofRequest, lazily(`\b(request|endpoint|url)\b`)},
}

var (
	returning = lazily(`\b(returns?|results?|output|receive)\b.*\b(following|these|fields|format|with|like)\b`)
	sending   = lazily(`\b(following|these|optional|required|supported|available|accepts?|takes?|supports?) (\w+ ){0,3}(param|arg)|\bparam\w+ (are|can|may)\b`)
	// aboutEndpoint leads into a request line, whatever it says is returned.
	aboutEndpoint = lazily(`\bfollowing (endpoint|request|call|url|route)s?\b`)
	// aboutExample leads into the values of one example, and not into all that may be sent.
	aboutExample = lazily(`^(the following|this) example\b`)
	// aboutReply starts a description of the reply that has no label of its own.
	aboutReply = lazily(`(?i)^(the )?(\S+ ){0,5}(response|result|reply)s?( \w+){0,2} (has|have|contains?|consists?|includes?|looks?|is an?|will)\b`)
	// eitherWay labels a part of a request or of a response.
	eitherWay    = lazily(`(?i)^(body|data)$`)
	statusLabel  = lazily("^Response:? `\\d{3}[ \\w]*`$")
	partOfEither = lazily(`^(Body|Headers|Schema)$`)
	// taking ends a sentence that leads into inputs without calling them so.
	taking    = lazily(`\b(accepts|takes|expects|(filter(ed)?|narrow(ed)?)( \w+){0,3} (by|with|using)):$`)
	supplying = lazily(`\b(accepts?|required|provide|supply|send|pass|specify|takes?)\b`)
)

func labelRole(label string) role {
	label = strings.ToLower(title(label))
	for _, rule := range labelRules {
		if rule.pattern.MatchString(label) {
			return rule.role
		}
	}
	return unlabelled
}

// introRole reads the sentence that leads into a list, a table or a listing.
func introRole(text string) role {
	parts := sentences(strings.ToLower(plain(text)))
	if len(parts) == 0 {
		return unlabelled
	}
	last := parts[len(parts)-1]
	leads := strings.HasSuffix(last, ":") || strings.Contains(last, "following") || strings.Contains(last, "below")
	if leads && aboutReply.MatchString(last) && !strings.Contains(last, "param") {
		return ofResponse
	}
	if leads && aboutExample.MatchString(last) && strings.Contains(last, "param") {
		return ofExample
	}
	if at := sending.FindStringIndex(last); at != nil && !strings.Contains(last[at[0]:at[1]], "response") {
		if r := labelRole(strings.NewReplacer("response", "", "returned", "", "header", "").Replace(last)); r.input() {
			return r
		}
	}
	if !leads || aboutEndpoint.MatchString(last) {
		return unlabelled
	}
	if returning.MatchString(last) {
		return ofResponse
	}
	r := labelRole(last)
	if r == ofFields && supplying.MatchString(last) || (r == unlabelled || r == ofRequest) && taking.MatchString(last) {
		return ofParams
	}
	return r
}

var sentenceEnd = lazily(`[.!?]\s+[^a-z\s]|\w\w[.!?]\s+[a-z]`)

func sentences(text string) []string {
	var parts []string
	start := 0
	for _, at := range sentenceEnd.FindAllStringIndex(text, -1) {
		end := at[0] + strings.IndexAny(text[at[0]:], ".!?") + 1
		parts, start = append(parts, strings.TrimSpace(text[start:end])), end
	}
	if last := strings.TrimSpace(text[start:]); last != "" {
		parts = append(parts, last)
	}
	return parts
}

// isLabel tells a few words that head what follows from a sentence or a field.
func isLabel(block document.Block) bool {
	text := strings.TrimSpace(block.Text)
	if statusLabel.MatchString(text) {
		return true
	}
	if block.Kind == document.Code || block.Kind == document.Table || len(text) > 50 || strings.ContainsAny(text, "`_") || strings.HasSuffix(text, ".") {
		return false
	}
	if text == strings.ToLower(text) && !strings.Contains(text, " ") && !strings.HasSuffix(text, ":") {
		return text == "parameters" || text == "response"
	}
	return stockHeading.MatchString(title(text)) || strings.Count(text, " ") < 4 && (block.Kind != document.Item && block.Lead != "" || block.Kind == document.Term && strings.Contains(text, " ") && !startsLower(text) || strings.HasSuffix(text, ":"))
}

var action = lazily(`(?i)^(get|list|create|update|delete|add|remove|set|retrieve|fetch|search|edit|send|show|view)(ting|ing|s)? (a |an |the |all )|(?i)^(list|create|update|delete|add|remove|set|retrieve|fetch|edit|send)\b`)
