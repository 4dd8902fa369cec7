package plan

import (
	"fmt"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// Rank orders the risk classes from 0 to 2. Destructive and financial are equal.
func Rank(risk domain.Risk) int {
	switch risk {
	case domain.Read, "":
		return 0
	case domain.Write:
		return 1
	}
	return 2
}

// verdict is a risk class and why it was given.
type verdict struct {
	risk   domain.Risk
	reason string
}

// evidence is what the risk rules know about one operation.
type evidence struct {
	method, path string
	// name holds the words of the source's own name, verb first, if it has one.
	name []string
	// tail holds the words of the path's last segment, and of its fixed query.
	tail    []string
	summary string
	scopes  []string
}

// A riskRule gives its own verdict, or the one so far if it has nothing to say.
type riskRule func(e *evidence, soFar verdict) verdict

var (
	apiRules = []riskRule{byMethod, postThatQueries, getThatActs, destructiveVerb, moneyWord, privileged}
	// A page's method and path say little: the form that deletes a record is
	// fetched with GET, and the page that shows one may be called "change".
	pageRules = []riskRule{leadsWithAction, destructiveVerb, moneyWord}

	safeMethods = setOf("GET HEAD OPTIONS QUERY PROPFIND REPORT SEARCH")
)

// classify gives the highest risk of a tool's routes. The tool's Risk is taken
// as a floor, and its Name as the source's own.
func classify(t *Tool, kind Kind) verdict {
	var highest verdict
	for _, route := range t.Routes {
		name := verbFirst(withoutMethodPrefix(riskWords(t.Name), route))
		e := evidence{method: route.Method, path: route.Path, name: name, summary: t.Description, scopes: t.Scopes}
		floor := verdict{t.Risk, t.RiskReason}
		v, rules := floor, pageRules
		if kind != UI && route.Web == nil {
			e.tail, rules = tailWords(route.Path), apiRules
		} else if v.risk == "" {
			v = byMethod(&e, v)
		}
		for _, rule := range rules {
			v = rule(&e, v)
		}
		if Rank(floor.risk) > Rank(v.risk) {
			v = floor
		}
		if highest.risk == "" || Rank(v.risk) > Rank(highest.risk) {
			highest = v
		}
	}
	if highest.reason == "" && highest.risk != domain.Read {
		highest.reason = "the source shows that it changes something"
	}
	return highest
}

// tailWords are where a path names its action: /jobs/{id}/cancel,
// /delete/{id}, /chat.delete, /api.php?action=delete.
func tailWords(path string) []string {
	bare := withoutQuery(path)
	if action := rpcAction(path); action != nil {
		return action
	}
	if query := riskWords(withoutParams(path[len(bare):])); len(query) > 0 {
		return query
	}
	segments := pathWords(bare)
	if len(segments) == 0 {
		return nil
	}
	return riskWords(strings.Join(segments[len(segments)-1], " "))
}

func byMethod(e *evidence, _ verdict) verdict {
	switch {
	case safeMethods[e.method]:
		return verdict{risk: domain.Read}
	case e.method == "DELETE":
		return verdict{domain.Destructive, "the method is DELETE"}
	}
	return verdict{domain.Write, "the method is " + e.method}
}

// pathQueries are the query verbs that cannot be mistaken at the end of a path,
// where "read" may mean "mark as read" and "list" may be a thing to create.
var pathQueries = setOf("search query find lookup get describe count autocomplete suggest")

func postThatQueries(e *evidence, soFar verdict) verdict {
	lead := leadVerb(e.summary)
	if e.method != "POST" || actingWord(e.name) != "" && e.name[0] != "post" || mutating(lead) && lead != "run" && lead != "execute" && lead != "post" {
		return soFar
	}
	name := e.name
	if len(name) > 0 && name[0] == "post" {
		name = name[1:]
	}
	verb := ""
	switch {
	case len(e.name) > 0 && queryVerbs[e.name[0]] && !slices.Equal(e.tail, []string{"read"}):
		verb = e.name[0]
	case len(e.tail) > 0 && (len(name) == 0 || slices.Contains(name, e.tail[0]) || looking(name[0])):
		if tail := verbFirst(e.tail); pathQueries[tail[0]] || tail[0] == "list" && (len(tail) > 1 || looking(lead)) {
			verb = tail[0]
		}
	}
	if verb == "" || actingWord(slices.Concat([]string{verb}, name)) != "" || actingWord(verbFirst(e.tail)) != "" {
		return soFar
	}
	return verdict{domain.Read, fmt.Sprintf("a POST that only asks (%q)", verb)}
}

func getThatActs(e *evidence, soFar verdict) verdict {
	if soFar.risk != domain.Read || e.method != "GET" && e.method != "HEAD" {
		return soFar
	}
	lead := leadVerb(e.summary)
	if (lead == "execute" || lead == "run") && (slices.Contains(e.tail, "query") || slices.Contains(e.tail, "search")) {
		lead = "query"
	}
	// A name that starts with "get" may have been made from the method.
	named := len(e.name) > 0 && looking(e.name[0])
	says := looking(lead) || named && e.name[0] != "get"
	tail := verbFirst(e.tail)
	verb := ""
	switch action := verbFirst(rpcAction(e.path)); {
	case len(action) > 0 && mutating(action[0]) && !aboutThing(action):
		verb = action[0]
	case len(e.name) > 0 && firmVerbs[e.name[0]], len(e.name) > 0 && looseVerbs[e.name[0]] && !looking(lead) && !aboutThing(e.name):
		verb = e.name[0]
	case named && slices.ContainsFunc(e.name, conjunctions.has) && !looking(lead):
		verb = actingWord(e.name)
	case len(tail) > 0 && firmVerbs[tail[0]] && (!says || len(tail) == 1 && destructiveVerbs[tail[0]]) && !aboutThing(tail):
		verb = tail[0]
	case len(tail) > 0 && looseVerbs[tail[0]] && !says && (lead == tail[0] || !named && len(tail) == 1 && !strings.HasSuffix(lastSegment(e.path), "}")):
		verb = tail[0]
	case firmVerbs[lead] && !says && !aboutThing(tail):
		verb = lead
	}
	if verb == "" {
		return soFar
	}
	return verdict{domain.Write, fmt.Sprintf("a %s that acts (%q)", e.method, verb)}
}

// reportNouns end a phrase that reports on an action: "sync status".
var reportNouns = setOf("status state history log logs info details progress stats list count url options requests")

func aboutThing(words []string) bool { return len(words) > 1 && reportNouns[words[len(words)-1]] }

func leadsWithAction(e *evidence, soFar verdict) verdict {
	if soFar.risk == domain.Read && len(e.name) > 0 && firmVerbs[e.name[0]] {
		return verdict{domain.Write, fmt.Sprintf("it acts (%q)", e.name[0])}
	}
	return soFar
}

func destructiveVerb(e *evidence, soFar verdict) verdict {
	if soFar.risk != domain.Write {
		return soFar
	}
	for _, words := range [][]string{e.name, e.tail, {leadVerb(e.summary)}} {
		for i, word := range words {
			// "empty" and "drop" are verbs only at either end of a phrase.
			if destructiveVerbs[word] && (firmVerbs[word] || i == 0 || i == len(words)-1 || conjunctions[words[i-1]]) {
				return verdict{domain.Destructive, fmt.Sprintf("a destructive verb (%q)", word)}
			}
		}
	}
	return soFar
}

func moneyWord(e *evidence, soFar verdict) verdict {
	if soFar.risk != domain.Write {
		return soFar
	}
	words := slices.Concat(e.name, []string{leadVerb(e.summary)})
	if e.tail != nil {
		words = slices.Concat(words, slices.Concat(pathWords(e.path)...), e.tail)
	}
	if i := slices.IndexFunc(words, moneyWords.has); i >= 0 {
		return verdict{domain.Financial, fmt.Sprintf("a money word (%q)", words[i])}
	}
	return soFar
}

var privilegedWords = setOf("admin internal")

// privileged raises an operation for administrators by one class.
func privileged(e *evidence, soFar verdict) verdict {
	if Rank(soFar.risk) > 1 {
		return soFar
	}
	raised := domain.Risks[Rank(soFar.risk)+1]
	for _, scope := range e.scopes {
		if slices.ContainsFunc(Words(scope), privilegedWords.has) {
			return verdict{raised, fmt.Sprintf("it needs the scope %q", scope)}
		}
	}
	for segment := range strings.SplitSeq(withoutQuery(e.path), "/") {
		if head, _, _ := strings.Cut(segment, "."); privilegedWords[strings.ToLower(strings.Trim(head, "_"))] {
			return verdict{raised, fmt.Sprintf("its path has the segment %q", segment)}
		}
	}
	return soFar
}

// RiskOfName classifies an action by its name alone. If the name does not say,
// it gives write and false.
func RiskOfName(name string) (domain.Risk, bool) {
	e := evidence{name: verbFirst(riskWords(name))}
	acts := actingWord(e.name) != ""
	if !acts && !mayAlsoAct(e.name) && len(e.name) > 0 && (queryVerbs[e.name[0]] || e.name[0] == "is" || e.name[0] == "has") {
		return domain.Read, true
	}
	v := moneyWord(&e, destructiveVerb(&e, verdict{risk: domain.Write}))
	return v.risk, acts || v.risk != domain.Write
}

// codeVerbs act in a function's name, though in an API they are often nouns.
var codeVerbs = setOf("exec init initialize store swap pop new make")

// mayAlsoAct reports whether a name that starts as a question goes on to an
// action, as in get_or_init, query_exec and get_set.
func mayAlsoAct(name []string) bool {
	for i := 1; i < len(name); i++ {
		if codeVerbs[name[i]] && conjunctions[name[i-1]] {
			return true
		}
	}
	return len(name) == 2 && (name[1] == "exec" || name[1] == "set")
}

// Reads reports whether Finish would class a drafted API tool as a read.
func Reads(t *Tool) bool { return classify(t, OpenAPI).risk == domain.Read }
