package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// A nameRule tidies the words of an operation's own name.
type nameRule func(words []string, route domain.Route) []string

var nameRules = []nameRule{fromRouteIfSpelled, withoutMethodPrefix, withoutRouteSuffix, withoutFrameworkWords, withVerbFirst, withVerb, withLetterFirst}

// nameOf gives the name that a drafted tool would have if it were alone.
func nameOf(t *Tool, kind Kind) string {
	route := t.Routes[0]
	words := splitVerb(latinWords(t.Name))
	if len(words) == 0 {
		words = wordsFromRoute(route)
	} else if kind != UI && route.Web == nil {
		for _, rule := range nameRules {
			words = rule(words, route)
		}
	}
	return shorten(strings.Join(words, "_"))
}

// fromRouteIfSpelled replaces a name that only spells out its method and path:
// PostCustomersCustomer is update_customer. A short one such as postMessage
// may be meant, and stays.
func fromRouteIfSpelled(words []string, route domain.Route) []string {
	if len(words) < 2 || !strings.EqualFold(words[0], route.Method) {
		return words
	}
	last := words[len(words)-1]
	if !strings.Contains(route.Path, "{") && (route.Method != "POST" || singular(last) == last) {
		return words
	}
	path := latinWords(route.Path)
	for len(path) >= len(words) && isPrefixWord(path[0]) {
		path = path[1:]
	}
	if slices.Equal(words[1:], path) {
		return wordsFromRoute(route)
	}
	return words
}

// withoutMethodPrefix removes a method that stands before the real verb:
// GET_CreateUser is create_user.
func withoutMethodPrefix(words []string, route domain.Route) []string {
	if len(words) > 2 && strings.EqualFold(words[0], route.Method) &&
		(slices.Equal(words[1:], rpcAction(route.Path)) || route.Method == "POST" && (plainVerbs[words[1]] || firmVerbs[words[len(words)-1]] && slices.Equal(words[1:], resourceWords(route.Path)))) {
		return words[1:]
	}
	return words
}

var actionParam = regexp.MustCompile(`(?i)[?#&](?:action|cmd|command|method|op|operation|do)=([^&#{}]+)(?:&|$)`)

// rpcAction gives the words of the command that a path names in its fixed
// query, as in /api?action=CreateUser.
func rpcAction(path string) []string {
	if match := actionParam.FindStringSubmatch(path[len(withoutQuery(path)):]); match != nil {
		return latinWords(match[1])
	}
	return nil
}

// withoutRouteSuffix removes a path and method that a framework appended:
// search_books_search_post is search_books.
func withoutRouteSuffix(words []string, route domain.Route) []string {
	last := len(words) - 1
	if last < 2 || !strings.EqualFold(words[last], route.Method) {
		return words
	}
	path := latinWords(route.Path)
	if cut := last - len(path); cut > 0 && slices.Equal(words[cut:last], path) {
		// A router's prefix is in the name even where the base URL holds it.
		for cut > 1 && isPrefixWord(words[cut-1]) {
			cut--
		}
		return words[:cut]
	}
	return words
}

var versionWord = regexp.MustCompile(`^v?\d+((alpha|beta)\d*)?$`)

func isPrefixWord(word string) bool {
	return word == "api" || word == "rest" || (word[0] == 'v' || word[0] <= '9') && versionWord.MatchString(word)
}

// withoutFrameworkWords removes "using GET 1", "controller" and the like.
func withoutFrameworkWords(words []string, route domain.Route) []string {
	if i := slices.Index(words, "using"); i > 0 && i+1 < len(words) && strings.EqualFold(words[i+1], route.Method) {
		words = words[:i]
	}
	if i := slices.Index(words, "controller"); i > 0 && i+1 < len(words) && isVerb(words[i+1]) {
		words = slices.Delete(words, i, i+1)
	}
	if i := slices.Index(words, "partial"); i >= 0 && i+1 < len(words) && words[i+1] == "update" {
		words = slices.Replace(words, i, i+2, "patch")
	}
	for len(words) > 2 && isPrefixWord(words[0]) && !slices.Contains(resourceWords(route.Path), words[0]) && words[1] != "key" && words[1] != "keys" {
		words = words[1:]
	}
	return words
}

// withLetterFirst puts a verb before a name that starts with a digit, for which
// some model providers refuse every tool of the server.
func withLetterFirst(words []string, route domain.Route) []string {
	if words[0][0] > '9' {
		return words
	}
	return slices.Concat([]string{methodVerb(route, words[len(words)-1])}, words)
}

// verbIndex finds the verb of a name, or gives -1. A sure verb wins over an
// earlier word that may be a noun, as in "merge_requests_list".
func verbIndex(words []string) int {
	if len(words) == 0 {
		return -1
	}
	if queryVerbs[words[0]] || firmVerbs[words[0]] || plainVerbs[words[0]] {
		return 0
	}
	last := len(words) - 1
	if words[last] == "get" {
		return last
	}
	// "list" and "set" are nouns too, as in export_list and data_set_get_rows.
	if i := slices.IndexFunc(words, func(w string) bool { return w != "set" && plainVerbs[w] || firmVerbs[w] }); i >= 0 &&
		(!isVerb(words[0]) || !looking(words[i]) || i < last || strings.HasSuffix(words[i-1], "s")) {
		return i
	}
	return slices.IndexFunc(words, func(w string) bool { return isVerb(w) && !strings.HasSuffix(w, "s") })
}

var plainVerbs = setOf("get list search find retrieve update set")

// verbFirst moves a name's verb to the front.
func verbFirst(words []string) []string {
	i := verbIndex(words)
	if i <= 0 {
		return words
	}
	return slices.Concat(words[i:i+1], words[:i], words[i+1:])
}

// withVerbFirst turns group_verb_object around, and says the group only once:
// issueCreateIssue is create_issue, and repos/get is get_repo.
func withVerbFirst(words []string, route domain.Route) []string {
	i := verbIndex(words)
	switch last := len(words) - 1; {
	case i > 0 && strings.EqualFold(words[last], route.Method) && route.Method != "POST": // users.sendAs.patch
		i = last
	case last > 1 && words[0] == "list" && (words[1] == "get" || !safeMethods[route.Method] && (firmVerbs[words[1]] || words[1] == "update")): // listAddMember
		i = 1
	}
	if i <= 0 || !knownObject(words[:i], route) && !plainVerbs[words[i]] && !firmVerbs[words[i]] {
		return words
	}
	verbs, group, rest := words[i:i+1], slices.Clone(words[:i]), words[i+1:]
	if len(rest) > 1 && conjunctions[rest[0]] {
		verbs, rest = words[i:i+3], rest[2:]
	}
	group = slices.DeleteFunc(slices.CompactFunc(group, sameNoun), func(word string) bool {
		return slices.ContainsFunc(rest, func(other string) bool { return sameNoun(word, other) })
	})
	if last := len(group) - 1; last >= 0 && (len(rest) == 0 || prepositions[rest[0]]) {
		group[last] = inflect(group[last], verbs[0], route)
	} else if last >= 0 && strings.Contains(route.Path, "/"+group[last]+"/{") {
		group[last] = singular(group[last])
	}
	// The outermost groups say least, so they give way in a long name.
	for len(group) > 1 && len(strings.Join(slices.Concat(verbs, group, rest), "_")) > maxName {
		group = group[1:]
	}
	return slices.Concat(verbs, group, rest)
}

var prepositions = setOf("for by in of from to with")

// knownObject reports whether the words before a verb name a thing in the path.
// If not, they may be a verb that we do not know, as in "lend_copy".
func knownObject(group []string, route domain.Route) bool {
	return slices.ContainsFunc(slices.Concat(pathWords(route.Path)...), func(word string) bool { return sameNoun(word, group[0]) })
}

func sameNoun(a, b string) bool {
	return strings.TrimSuffix(a, "s") == strings.TrimSuffix(b, "s")
}

// inflect makes a noun plural for a verb about many, and singular where the
// route is about one.
func inflect(noun, verb string, route domain.Route) string {
	switch {
	case verb == "list" || verb == "search":
		if !strings.HasSuffix(noun, "s") {
			return Plural(noun)
		}
	case verb == "create" || aboutOne(route) || !safeMethods[route.Method] && strings.Contains(route.Path, "{") && !strings.HasSuffix(route.Path, noun):
		return singular(noun)
	}
	return noun
}

func singular(noun string) string {
	if len(noun) < 4 || !strings.HasSuffix(noun, "s") || strings.HasSuffix(noun, "ss") || strings.HasSuffix(noun, "us") || strings.HasSuffix(noun, "is") {
		return noun
	}
	return Singular(noun)
}

func aboutOne(route domain.Route) bool { return strings.HasPrefix(lastSegment(route.Path), "{") }

// withVerb completes a name that is only a noun, or only a verb.
func withVerb(words []string, route domain.Route) []string {
	switch {
	case len(words) == 1 && isVerb(words[0]):
		object := slices.DeleteFunc(resourceWords(route.Path), func(word string) bool { return word == words[0] })
		if len(object) > 0 {
			return []string{words[0], inflect(object[len(object)-1], words[0], route)}
		}
	case verbIndex(words) >= 0:
	case rpcAction(route.Path) != nil:
	case route.Method == "GET", knownObject(words, route) && !slices.Equal(tailWords(route.Path), words[:1]):
		return slices.Concat([]string{methodVerb(route, words[len(words)-1])}, words)
	}
	return words
}

// resourceWords are a path's words without its version prefix and file type.
func resourceWords(path string) []string {
	return slices.Concat(resourceSegments(path)...)
}

var fileTypes = setOf("json xml php aspx cgi do html")

func resourceSegments(path string) [][]string {
	segments := pathWords(path)
	for len(segments) > 1 && !slices.ContainsFunc(segments[0], func(word string) bool { return !isPrefixWord(word) }) {
		segments = segments[1:]
	}
	if last := len(segments) - 1; last >= 0 {
		words := segments[last]
		if end := words[len(words)-1]; fileTypes[end] && strings.HasSuffix(withoutQuery(path), "."+end) {
			if segments[last] = words[:len(words)-1]; len(words) == 1 {
				segments = segments[:last]
			}
		}
	}
	return segments
}

func methodVerb(route domain.Route, noun string) string {
	switch route.Method {
	case "GET":
		if !aboutOne(route) && singular(noun) != noun {
			return "list"
		}
	case "POST":
		if aboutOne(route) {
			return "update"
		}
		return "create"
	case "PUT", "PATCH":
		return "update"
	}
	return cmp.Or(ToolName(route.Method), "call")
}

// wordsFromRoute names an operation by its method and path: GET
// /users/{id}/orders is list_user_orders.
func wordsFromRoute(route domain.Route) []string {
	segments := resourceSegments(route.Path)
	if query := latinWords(withoutParams(route.Path[len(withoutQuery(route.Path)):])); len(query) > 0 {
		segments = append(segments, query)
	}
	if len(segments) == 0 {
		return append([]string{methodVerb(route, "")}, cmp.Or(ToolName(strings.Join(pathParams(route.Path), " ")), "root"))
	}
	last := segments[len(segments)-1]
	var words []string
	for _, segment := range segments[:len(segments)-1] {
		if end := len(segment) - 1; strings.Contains(strings.ToLower(route.Path), segment[end]+"/{") {
			segment[end] = singular(segment[end])
		}
		words = append(words, segment...)
	}
	if action := verbFirst(last); route.Method != "DELETE" && (firmVerbs[action[0]] || queryVerbs[action[0]] || route.Method != "GET" && isVerb(action[0]) && !strings.HasSuffix(action[0], "s")) {
		return slices.Concat(action[:1], words, action[1:])
	}
	verb := methodVerb(route, last[len(last)-1])
	if verb == "create" || aboutOne(route) {
		last[len(last)-1] = singular(last[len(last)-1])
	}
	return slices.Concat([]string{verb}, words, last)
}
