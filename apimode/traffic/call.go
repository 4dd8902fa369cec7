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

// call is one request to an API, taken apart.
type call struct {
	domain.Exchange
	scene    *Scene
	origin   string
	segments []string
	// query is an object, so that it can be walked as a body is.
	query       tree.Node
	body, reply *tree.Node
	// operation is the name of a GraphQL or JSON-RPC operation.
	operation string
	write     bool
	// text is set where reply wraps a record's document, such as a readme.
	text bool
	// lists are the arrays in the reply.
	lists []list

	// path has its parameters as {name}, and pathArgs says what they are.
	path     string
	pathArgs []*argument
	slots    []slot
	// current is the record that a write was about.
	current *record
}

func originOf(address *url.URL) string { return address.Scheme + "://" + address.Host }

func requestKey(e domain.Exchange) string { return e.Method + " " + e.URL + " " + e.Body }

// read takes apart each scene's requests to an API.
func (l *learner) read(scenes []*Scene) {
	l.shownIn, l.texts = map[string][]*Scene{}, map[*Scene]string{}
	taken := map[string]bool{}
	for _, scene := range scenes {
		l.texts[scene] = fold(scene.Text)
		for _, exchange := range scene.Before {
			l.shownIn[requestKey(exchange)] = append(l.shownIn[requestKey(exchange)], scene)
		}
		for _, exchange := range scene.Exchanges {
			key := requestKey(exchange)
			l.shownIn[key] = append(l.shownIn[key], scene)
			// The same request says something new only after a gesture that may explain it.
			explained := key + "\n" + scene.Label + strings.Join(scene.Record, "\n")
			if taken[explained] {
				continue
			}
			if c := l.parse(exchange, scene); c != nil {
				taken[explained] = true
				l.calls = append(l.calls, c)
			}
		}
	}
}

var textMedia = regexp.MustCompile(`^text/(plain|markdown|x-markdown|html)$`)

var graphQLField = regexp.MustCompile(`\{\s*(?:\w+\s*:\s*)?(\w+)`)

// parse returns nil for what is not a call to an API.
func (l *learner) parse(exchange domain.Exchange, scene *Scene) *call {
	address, err := url.Parse(exchange.URL)
	if err != nil || address.Host == "" || exchange.Document || exchange.Method == http.MethodOptions || exchange.Method == http.MethodHead {
		return nil
	}
	c := &call{Exchange: exchange, scene: scene, origin: originOf(address), query: *parseForm(address.RawQuery), reply: parseJSON(exchange.Reply)}
	for segment := range strings.SplitSeq(strings.TrimPrefix(address.EscapedPath(), "/"), "/") {
		text, _ := url.PathUnescape(segment) // EscapedPath is always valid
		c.segments = append(c.segments, text)
	}
	if c.body = parseJSON(exchange.Body); c.body == nil && domain.IsForm(exchange.Header.Get("Content-Type")) {
		c.body = parseForm(exchange.Body)
	}
	if field := graphQLField.FindStringSubmatch(c.body.Str("query")); field != nil && (c.body.Get("variables") != nil || strings.Contains(address.Path, "graphql")) {
		c.operation = field[1]
	} else if c.body.Get("jsonrpc") != nil {
		c.operation = c.body.Str("method")
	}

	if c.reply == nil && !l.blind && exchange.Method == http.MethodGet && textMedia.MatchString(exchange.Media) && len(scene.Record) > 0 &&
		exchange.Reply != "" && !strings.Contains(exchange.Reply, "<script") && !strings.Contains(exchange.Reply, "{{") {
		c.text, c.reply = true, &tree.Node{Kind: tree.Object, Children: []tree.Node{{Kind: tree.String, Key: "text", Text: exchange.Reply}}}
	}

	c.write = exchange.Blocked
	if l.blind {
		c.write = !exchange.Reads() && !Searches(exchange) || Acts(exchange)
	}
	switch {
	case !exchange.Blocked && (exchange.Status < 200 || exchange.Status > 299):
		return nil
	case !c.write && c.reply == nil, exchange.Renews():
		return nil
	case exchange.Blocked && exchange.Reads() && !namesGesture(exchange, scene):
		return nil // it was stopped only to be safe
	case c.write && !l.blind && scene.Label == "" && len(scene.Inputs) == 0:
		return nil // nobody asked for it
	}
	c.lists = listsIn(c.reply, "", nil)
	return c
}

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
	names, body := strings.Split(strings.TrimSuffix(address.Path, "/"), "/"), parseJSON(exchange.Body)
	last := len(names) - 1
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

// parseJSON gives an object or array, and nil for anything else.
func parseJSON(text string) *tree.Node {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	wrapped, err := tree.Parse([]byte(`{"":` + text + `}`))
	if err != nil {
		return nil
	}
	return wrapped.Get("")
}

// parseForm reads a query or a form as an object. A repeated name gives an array.
func parseForm(text string) *tree.Node {
	form, places := &tree.Node{Kind: tree.Object}, map[string]int{}
	for pair := range strings.SplitSeq(text, "&") {
		name, value, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		value, _ = url.QueryUnescape(value)
		member := tree.Node{Kind: tree.String, Key: name, Text: value}
		place, repeated := places[name]
		switch {
		case name == "":
		case !repeated:
			places[name] = len(form.Children)
			form.Children = append(form.Children, member)
		case form.Children[place].Kind == tree.Array:
			form.Children[place].Children = append(form.Children[place].Children, member)
		default:
			form.Children[place] = tree.Node{Kind: tree.Array, Key: name, Children: []tree.Node{form.Children[place], member}}
		}
	}
	return form
}

// at follows a dotted path.
func at(node *tree.Node, path string) *tree.Node {
	if path == "" {
		return node
	}
	for key := range strings.SplitSeq(path, ".") {
		node = node.Get(key)
	}
	return node
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func lastKey(path string) string { return path[strings.LastIndex(path, ".")+1:] }
