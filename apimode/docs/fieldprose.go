package docs

import (
	"cmp"
	"strings"

	"mcpgen/crawl/document"
	"mcpgen/templates/domain"
)

var (
	spanList     = "`[^`]+`(?:(?: \\([^()]*\\))?(?:,? and |,? or |, )`[^`]+`)*"
	namedInProse = lazily("(?i)(?:\\b(query|url|form|body|get|post)[ -](?:string )?)?(?:param(?:eter)?s?|arguments?|query strings?)[:,]? (?:called |named )?(" + spanList + ")|(" + spanList + ") (?:(?:sent |passed |given )?as (?:an? )?)?(?:optional |required )?(?:(query|url|form|body|get|post)[ -](?:string |or post )?)?(?:param(?:eter)?s?|arguments?)\\b")
	leadingSpans = lazily(spanList)
	// quotedName is a parameter's name between quotation marks.
	quotedName = lazily(`((?:parameter|argument) (?:called |named )?)["“]([\w-]+)["”]|["“]([\w-]+)["”]( (?:query )?(?:parameter|argument))`)
	loneQuery  = lazily("`[?&]([\\w-]+=[^`\\s]*)`")
	bodyField  = lazily("(?i)(" + spanList + ") (?:(?:field|key|attribute|propert(?:y|ie))s?\\b|(?:for \\w+ \\w+ )?in the (?:request )?body)|(?:field|key|attribute|propert(?:y|ie))s?(?: are| is| named| called|:)+ (" + spanList + ")")
	sendsBody  = lazily(`(?i)\b(body|payload|specify|send|supply|provide|post|include|accept|required)\b`)
	replying   = lazily(`(?i)return|respon|repl[yi]|result|output|gives|get back|→|->|=>|\b[2-5]\d\d\b`)
	// condition is a clause that offers a parameter, whatever the rest denies.
	condition = lazily(`^(If|When) [^,]* is (provided|given|set|present|passed|specified),`)
	denied    = lazily(`(?i)\b(not|no longer|ignored|removed|unlike|except)\b`)
)

// proseFields finds "the `name` parameter" in sentences and, for a request that
// has a body, the fields and the JSON that a sentence says to send.
func proseFields(text string, body bool) []field {
	var fields []field
	if start := strings.Index(text, `{"`); body && start >= 0 && !returning.MatchString(text[:start]) && (sendsBody.MatchString(text) || start > 0 && !replying.MatchString(text[:start])) {
		fields = bodyFields(text[start:])
	}
	if strings.ContainsAny(text, `"“`) {
		text = quotedName.ReplaceAllString(text, "$1`$2$3`$4")
	}
	if !strings.Contains(text, "`") {
		return fields
	}
	for _, query := range loneQuery.FindAllStringSubmatch(text, -1) {
		fields = append(fields, pairFields(parsePairs(query[1]), domain.InQuery)...)
	}
	for _, sentence := range sentences(strings.ReplaceAll(text, "\n", " ")) {
		lower := strings.ToLower(sentence)
		if body && sendsBody.MatchString(sentence) && !strings.Contains(lower, "respon") && !strings.Contains(lower, "return") {
			for _, m := range bodyField.FindAllStringSubmatch(sentence, -1) {
				for _, f := range namedFields(parenthesis.ReplaceAllString(m[1]+m[2], "")) {
					f.in, f.shown = domain.InField, true
					fields = append(fields, f)
				}
			}
		}
		if !strings.Contains(lower, "param") && !strings.Contains(lower, "argument") && !strings.Contains(lower, "query string") {
			continue
		}
		for _, m := range namedInProse.FindAllStringSubmatch(sentence, -1) {
			for _, f := range namedFields(parenthesis.ReplaceAllString(m[2]+m[3], "")) {
				if denied.MatchString(cmp.Or(condition.FindString(sentence), sentence)) || methodsOnly(f.name) != nil && f.name == strings.ToUpper(f.name) {
					continue
				}
				f.in, f.description = places[strings.ToLower(m[1]+m[4])], strings.Join(strings.Fields(sentence), " ")
				fields = append(fields, f)
			}
		}
	}
	return fields
}

var inlineList = lazily("^(?i:(requires|required|expects)|accepts|takes|optional) ?: *`")

// inlineFields reads "Requires: `name`, `tags (array)`".
func inlineFields(text string) []field {
	required := inlineList.FindStringSubmatch(text)[1] != ""
	var fields []field
	for _, written := range codeSpans(leadingSpans.FindString(text)) {
		for _, f := range cellFields("`" + written + "`") {
			f.required, f.optional = required, !required
			fields = append(fields, f)
		}
	}
	return fields
}

var labelledEntry = lazily("^((?i:(?:mandatory|required|optional|url|query|post|put|body|form) )+(?i:argument|parameter|field)s?): (`?[\\w-]+`? [-–—] .*)")

// labelledFields reads a parameter that carries its own label, as in
// "Optional URL argument: depth - (int) how far to look".
func labelledFields(block document.Block) []field {
	parts := labelledEntry.FindStringSubmatch(block.Text)
	label := strings.ToLower(parts[1])
	block.Text = parts[2]
	fields := entry(block)
	for i := range fields {
		fields[i].in = labelRole(label).place()
		fields[i].qualify(firstWord.FindString(label))
	}
	return fields
}
