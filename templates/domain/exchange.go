package domain

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// Exchange is one request of a page, and the reply if there was one.
type Exchange struct {
	Method string
	URL    string
	Header http.Header
	Body   string
	// Document is set for a navigation, as opposed to a script's request.
	Document bool
	// Blocked is set if the request never left the browser.
	Blocked bool
	Status  int
	// Media is the content type of Reply.
	Media string
	Reply string
}

// Reads reports whether the request, on its face, changes nothing: a GET, HEAD
// or OPTIONS, or a GraphQL query.
func (e Exchange) Reads() bool {
	switch e.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		target, err := url.Parse(e.URL)
		return err == nil && !graphQLMutation.MatchString(graphQLCode(target.Query().Get("query")))
	case http.MethodPost:
		return onlyQueries(e.Body)
	}
	return false
}

// Renews reports whether the request is a POST that keeps a login alive.
func (e Exchange) Renews() bool {
	target, err := url.Parse(e.URL)
	return err == nil && e.Method == http.MethodPost && (renewalPath.MatchString(target.Path) || renewalGrant.MatchString(e.Body))
}

var (
	renewalPath  = regexp.MustCompile(`(?i)(auth|token|session|jwt)s?[/_-](refresh|renew|rotate)/?$|refresh[_-]?token/?$`)
	renewalGrant = regexp.MustCompile(`grant_type\W{1,4}(refresh_token|authorization_code)`)

	graphQLText     = regexp.MustCompile(`(?s)""".*?"""|"(?:[^"\\]|\\.)*"|#[^\n\r]*`)
	graphQLQuery    = regexp.MustCompile(`(?s)^[\s,]*(query\b|fragment\b|\{\s*[A-Za-z_.]).*\}\s*$`)
	graphQLMutation = regexp.MustCompile(`(^|\})[\s,]*mutation\b[^{]*\{`)
)

// graphQLCode drops a document's strings and comments, which may hold any word.
func graphQLCode(document string) string {
	return graphQLText.ReplaceAllString(document, " ")
}

// onlyQueries reports whether body is one GraphQL query, or a batch of them.
func onlyQueries(body string) bool {
	if !strings.HasPrefix(strings.TrimSpace(body), "[") {
		body = "[" + body + "]"
	}
	var batch []struct{ Query string }
	if json.Unmarshal([]byte(body), &batch) != nil {
		return false
	}
	for _, operation := range batch {
		code := graphQLCode(operation.Query)
		if !graphQLQuery.MatchString(code) || graphQLMutation.MatchString(code) {
			return false
		}
	}
	return len(batch) > 0
}
