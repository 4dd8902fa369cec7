package traffic

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

var (
	searchWord = regexp.MustCompile(`(?i)(^|[/_.-])(search|query|find|filter|list|lookup)(/?$|[_.-])`)
	// verbParams carry the name of the operation on sites with one address for all.
	verbParams = regexp.MustCompile(`(?i)^(action|act|op|operation|operationName|cmd|command|do|method|_method|task|fn|func|function|module|route|r|resource|endpoint)$`)
)

// Searches reports whether a POST's address says that it searches or lists.
func Searches(exchange domain.Exchange) bool {
	address, err := url.Parse(exchange.URL)
	return err == nil && exchange.Method == http.MethodPost && searchWord.MatchString(address.Path) && !Acts(exchange)
}

// Acts reports whether a request names a mutating verb, in its path or where an
// operation is usually named.
func Acts(exchange domain.Exchange) bool {
	address, err := url.Parse(exchange.URL)
	if err != nil {
		return true
	}
	names, last := namesOf(exchange, address)
	for i, name := range names {
		// Words such as "post" and "run" are mostly things where they have an id after them.
		if exchange.Method == http.MethodGet && (i < last || name == "open") {
			name = "get " + name
		}
		if !opaque(name) && plan.Acts(name) {
			return true
		}
	}
	return false
}

// namesGesture reports whether a GET's address has the verb of the button that sent it.
func namesGesture(exchange domain.Exchange, scene *Scene) bool {
	words := plan.Words(scene.Label)
	return Acts(exchange) && len(words) > 0 && plan.Acts(words[0]) && slices.Contains(plan.Words(exchange.URL), words[0])
}

// namesOf gives the segments of a request's path, of which the last is at index
// last, and then the values that name its operation.
func namesOf(exchange domain.Exchange, address *url.URL) (names []string, last int) {
	names, body := strings.Split(strings.TrimSuffix(address.Path, "/"), "/"), parseJSON(exchange.Body)
	last = len(names) - 1
	if body == nil {
		body = parseForm(exchange.Body)
	}
	for _, part := range []*tree.Node{parseForm(address.RawQuery), body} {
		for _, member := range part.Members() {
			if verbParams.MatchString(member.Key) || member.Key == "query" && strings.HasPrefix(strings.TrimSpace(member.Text), "mutation") {
				names = append(names, strings.Replace(member.Text, "mutation", "update ", 1))
			}
		}
	}
	return names, last
}

// asks reports whether a POST's own name has a plain query verb, and no other.
func asks(exchange domain.Exchange) bool {
	address, err := url.Parse(exchange.URL)
	if err != nil || exchange.Method != http.MethodPost || Acts(exchange) {
		return false
	}
	names, _ := namesOf(exchange, address)
	words := plan.Words(names[len(names)-1])
	return len(words) > 0 && (queryVerb.MatchString(words[0]) || queryVerb.MatchString(words[len(words)-1]) && words[len(words)-1] != "list")
}

var queryVerb = regexp.MustCompile(`^(get|list|search|find|query)$`)
