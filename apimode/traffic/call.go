package traffic

import (
	"net/http"
	"net/url"
	"regexp"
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
	// packed names the query's members that are JSON, and keyed the reply's lists that were objects.
	packed, keyed []string
	// unanswered is set for a read that was not let out.
	unanswered bool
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
	l.clicked = map[string]bool{}
	taken := map[string]bool{}
	for _, scene := range scenes {
		l.texts[scene] = fold(scene.Text)
		for _, cell := range scene.Record {
			l.clicked[fold(cell)] = true
		}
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

// namelessBuster matches a made-up word that only keeps a reply out of caches.
var namelessBuster = regexp.MustCompile(`(^|&)[a-z0-9.]{8,}(&|$)`)

var graphQLField = regexp.MustCompile(`\{\s*(?:\w+\s*:\s*)?(\w+)`)

// parse returns nil for what is not a call to an API.
func (l *learner) parse(exchange domain.Exchange, scene *Scene) *call {
	address, err := url.Parse(exchange.URL)
	if err != nil || address.Host == "" || exchange.Document || exchange.Method == http.MethodOptions || exchange.Method == http.MethodHead {
		return nil
	}
	c := &call{Exchange: exchange, scene: scene, origin: originOf(address), query: *parseForm(namelessBuster.ReplaceAllString(address.RawQuery, "$1")), reply: parseJSON(exchange.Reply)}
	for segment := range strings.SplitSeq(strings.TrimPrefix(address.EscapedPath(), "/"), "/") {
		text, _ := url.PathUnescape(segment) // EscapedPath is always valid
		c.segments = append(c.segments, text)
	}
	c.body, c.packed = parseBody(exchange), unpack(&c.query)
	if field := graphQLField.FindStringSubmatch(c.body.Str("query")); field != nil && (c.body.Get("variables") != nil || strings.Contains(address.Path, "graphql")) {
		c.operation = field[1]
	} else if c.body.Get("jsonrpc") != nil {
		c.operation = c.body.Str("method")
	}

	if c.reply == nil && !l.blind && exchange.Method == http.MethodGet && textMedia.MatchString(exchange.Media) && len(scene.Record) > 0 &&
		exchange.Reply != "" && !strings.Contains(exchange.Reply, "<script") && !strings.Contains(exchange.Reply, "{{") {
		c.text, c.reply = true, &tree.Node{Kind: tree.Object, Children: []tree.Node{{Kind: tree.String, Key: "text", Text: exchange.Reply}}}
	}

	if c.unanswered = exchange.Blocked && len(scene.Inputs) == 0 && !plan.Acts(scene.Label) && asks(exchange); c.unanswered {
		c.reply = &tree.Node{Kind: tree.Object}
	}

	c.write = exchange.Blocked && !c.unanswered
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
	c.keyed = unkey(c.reply, "", nil)
	c.lists = listsIn(c.reply, "", nil)
	return c
}
