package document

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

var (
	methodMark  = regexp.MustCompile(`(?i)^(?:(?:http|method|verb)[-_]+)?(get|post|put|patch|delete)$`)
	addressOnly = regexp.MustCompile(`^(/|https?://)(\{[^{}\n]*\}|\S)+$`)
)

// styledMethod gives, with a space after it, the method that a style sheet draws
// before an address, going by the element's class or data. Most elements have none.
func styledMethod(n *html.Node) string {
	for _, name := range []string{"data-method", "data-type", "class"} {
		for word := range strings.FieldsSeq(attribute(n, name)) {
			if mark := methodMark.FindStringSubmatch(word); mark != nil && addressOnly.MatchString(strings.TrimSpace(verbatim(n))) {
				return strings.ToUpper(mark[1]) + " "
			}
		}
	}
	return ""
}
