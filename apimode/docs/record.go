package docs

import (
	"slices"
	"strings"

	"mcpgen/crawl/document"
	"mcpgen/plan"
)

// withoutRecords puts a placeholder in the place of each record's identifier.
func withoutRecords(segments []string) []string {
	segments = slices.Clone(segments)
	for i, segment := range segments {
		if parts := identifier.FindStringSubmatch(segment); parts != nil && i > 0 && !rootWord.MatchString(segments[i-1]) {
			name := "id"
			if !variable(segments[i-1]) {
				name = placeholderName(singular(strings.Join(plan.Words(segments[i-1]), " "))) + "_id"
			}
			segments[i] = "{" + name + "}" + parts[len(parts)-2]
		}
	}
	return segments
}

var (
	// fixedWord stands where a record's name could, and is none.
	fixedWord = lazily(`(?i)^(me|self|my|current|own|all|new|search|find|lookup|query|list|count|show|get|view|info|details?|status|random|latest|recent|popular|top|bulk|batch|by[-_]?\w+)$`)
	stockName = lazily(`(?i)^(alice|bob|carol|j(ohn|ane)?[._-]?doe|acme|hello-?world)$`)
	oneOfKind = lazily(`\b(?:an?|one|single|specific|given|particular) ([a-z]+)`)
	byKey     = lazily(`\bby (?:its )?(name|slug|code|key|username|handle|id)\b`)
	offered   = lazily("(?i)\\b(?:(?:for example|for instance|e\\.g\\.|such as|named|called),? [`\"']([\\w.-]+)[`\"']|replace [`\"']([\\w.-]+)[`\"'] with (?:the|your|an?) )")
)

// recordRules tell that a word in an example's path is one record's name, and
// give the name of its argument.
var recordRules = []func(m *mention, at int, heading string) string{stockRecord, titledRecord, keyedRecord, offeredRecord}

// recordName is the argument that a word in an example's path stands for, or nothing.
func (m *mention) recordName(at int) string {
	word, heading := m.segments[at], strings.ToLower(m.page.under[m.at].title)
	if at > 0 && numbered(word, m.segments[at-1]) {
		return placeholderName(singular(m.segments[at-1]))
	}
	if at == 0 || m.form != example && m.form != bare || variable(word) || variable(m.segments[at-1]) || rootWord.MatchString(word) || rootWord.MatchString(m.segments[at-1]) ||
		fixedWord.MatchString(word) || strings.Contains(heading, singular(word)) || plan.Acts(word) {
		return ""
	}
	for _, rule := range recordRules {
		if name := rule(m, at, heading); name != "" {
			return placeholderName(name)
		}
	}
	return ""
}

// numbered reports whether a word is one of a collection with a number, as in /jobs/job-3.
func numbered(word, collection string) bool {
	kind := strings.TrimRight(word, "0123456789")
	return kind != word && strings.TrimRight(kind, "-_") == singular(collection)
}

// stockRecord knows the names that writers make up.
func stockRecord(m *mention, at int, _ string) string {
	if stockName.MatchString(m.segments[at]) {
		return singular(m.segments[at-1])
	}
	return ""
}

// titledRecord reads "Get a user" above /users/maria.
func titledRecord(m *mention, at int, heading string) string {
	kind := singular(m.segments[at-1])
	if kind == m.segments[at-1] || at == len(m.segments)-1 && (m.method == "POST" || len(m.query) > 0) {
		return ""
	}
	for _, one := range oneOfKind.FindAllStringSubmatchIndex(heading, -1) {
		// "A user's avatar" is more than the user, so the path must go on.
		if rest := heading[one[1]:]; heading[one[2]:one[3]] == kind && (rest == "" || strings.HasPrefix(rest, " by ") || at < len(m.segments)-1) {
			return kind
		}
	}
	return ""
}

// keyedRecord reads "Find by name" above a path that has no other argument.
func keyedRecord(m *mention, at int, heading string) string {
	key := byKey.FindStringSubmatch(heading)
	if key == nil || at < len(m.segments)-1 || len(m.sent()) > 0 || variable(strings.Join(withoutRecords(m.segments), "")) {
		return ""
	}
	return key[1]
}

// offeredRecord reads `a zone (for example "north")` just before the example.
func offeredRecord(m *mention, at int, _ string) string {
	for _, block := range m.page.Blocks[max(m.page.under[m.at].start, m.at-2):m.at] {
		if block.Kind == document.Paragraph && len(block.Text) < maxDescription && slices.ContainsFunc(offered.FindAllStringSubmatch(block.Text, -1), func(word []string) bool { return word[1]+word[2] == m.segments[at] }) {
			return singular(m.segments[at-1])
		}
	}
	return ""
}

// template is a mention's path with a placeholder for each record, be it named
// by an identifier or by a word.
func (m *mention) template() []string {
	segments := withoutRecords(m.segments)
	for at := range segments {
		if !variable(segments[at]) && (at == 0 || !variable(segments[at-1])) {
			if name := m.recordName(at); name != "" {
				segments[at] = "{" + name + "}"
			}
		}
	}
	return segments
}

// apartFrom reports whether an example is no instance of a template that was
// itself made from an example, as /users/me is none of /users/42.
func (m *mention) apartFrom(e *endpoint) bool {
	if !e.inferred {
		return false
	}
	for at, segment := range m.segments {
		if variable(e.segments[at]) && (fixedWord.MatchString(segment) || !variable(segment) && !valueLike.MatchString(segment) && strings.Contains(strings.ToLower(m.page.under[m.at].title), singular(segment))) {
			return true
		}
	}
	return false
}
