package traffic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcpgen/plan"
)

// nameIdentifiers makes each list's items carry their identifiers under the
// names of the arguments that take them.
func (l *learner) nameIdentifiers(endpoints []*endpoint) {
	// Lists of the same things have the same fields.
	kind := func(e *endpoint) string { return e.seen.Expect + " " + thingOf(e) }
	source, names := map[*call]*endpoint{}, map[string]map[string]string{}
	for _, e := range endpoints {
		for _, c := range e.calls {
			source[c] = e
		}
	}
	for _, e := range endpoints {
		for _, arg := range e.args {
			from := cmp.Or(arg.from, arg.scopeOf)
			if from == nil || from.key == "" {
				continue
			}
			for _, same := range append([]identity{*from}, l.known[at(from.item, from.key).Text]...) {
				list := source[same.call]
				if list == nil || list.seen.Root != same.list.root || same.thing() != from.thing() || same.key != from.key && arg.scopeOf == nil {
					continue
				}
				if names[kind(list)] == nil {
					names[kind(list)] = map[string]string{}
				}
				names[kind(list)][from.key] = arg.name
			}
		}
	}
	for _, e := range endpoints {
		for key, name := range names[kind(e)] {
			if e.seen.Omit = slices.DeleteFunc(e.seen.Omit, func(path string) bool { return path == key }); key != name && !e.first().write {
				if e.seen.Rename == nil {
					e.seen.Rename = map[string]string{}
				}
				e.seen.Rename[key] = name
			}
		}
		for _, arg := range e.args {
			if e.seen.List && arg.identifies && arg.required && names[kind(e)] != nil && !slices.Contains(e.fields, arg.name) {
				e.seen.Carry = append(e.seen.Carry, arg.name)
			}
		}
	}
}

// thingOf says what an endpoint is about, in the site's own word.
func thingOf(e *endpoint) string {
	c := e.first()
	segments := strings.Split(c.path, "/")
	if c.write { // the verb is not the thing
		segments = slices.DeleteFunc(segments, func(s string) bool { return plan.Acts(s) && len(plan.Words(s)) == 1 })
	}
	var named, inReply string
	for _, s := range e.slots {
		if len(s.keys) == 1 && verbParams.MatchString(s.key()) && len(s.args) == 0 {
			named = s.node.Text
		}
	}
	if e.seen.List && (len(e.fields) > 0 || subject(segments) == "") {
		inReply = subject(strings.Split(e.seen.Root, "."))
	}
	words := plan.Words(cmp.Or(c.operation, named))
	if len(words) > 1 && (filler.MatchString(words[0]) || plan.Acts(words[0])) {
		words = words[1:]
	}
	if n := len(words); n > 1 && queryVerb.MatchString(words[n-1]) {
		words = words[:n-1]
	}
	if len(words) == 1 && (filler.MatchString(words[0]) || c.write && plan.Acts(words[0])) {
		words = nil
	}
	if inPath := subject(segments); inReply != "" && inPath != "" && !strings.Contains(inReply, plan.Singular(inPath)) && strings.HasSuffix(inPath, "s") {
		inReply = inPath // the reply's word is for how they are arranged, as in "groups"
	}
	return plan.Singular(cmp.Or(strings.Join(words, "_"), inReply, subject(segments), pluralEnd(slices.DeleteFunc(segments, anyParam.MatchString)), "item"))
}

// nameTools gives each endpoint a verb_object name. Those that would share one
// are told apart by their paths.
func nameTools(endpoints []*endpoint) {
	taken := map[string]bool{}
	for _, e := range endpoints {
		e.thing = thingOf(e)
		if i := slices.IndexFunc(endpoints[:min(len(endpoints), 200)], func(read *endpoint) bool { return read.first().path == e.first().path }); e.thing == "item" && i >= 0 {
			e.thing = thingOf(endpoints[i]) // a write to a search is about what the search finds
		}
		if e.name = readName(e); e.first().write {
			e.name = writeName(e)
		}
		if taken[e.name] {
			segments := strings.Split(e.first().path, "/")
			segments = slices.DeleteFunc(segments, func(s string) bool { return strings.Contains(e.name, plan.Singular(snake(s))) })
			if extra := subject(segments); extra != "" {
				verb, object, _ := strings.Cut(e.name, "_")
				e.name = verb + "_" + plan.Singular(extra) + "_" + object
			}
		}
		for n, stem := 2, e.name; taken[e.name]; n++ {
			e.name = fmt.Sprint(stem, "_", n)
		}
		taken[e.name] = true
	}
}

func readName(e *endpoint) string {
	i := slices.IndexFunc(e.args, func(arg *argument) bool { return arg.required && arg.scopeOf == nil })
	switch {
	case e.seen.Unanswered && !strings.Contains(strings.ToLower(e.first().path+e.first().Body), "get"):
		return "list_" + plan.Plural(e.thing)
	case !e.seen.List && i < 0:
		return "get_" + cmp.Or(snake(e.first().operation), subject(strings.Split(e.first().path, "/")), e.thing)
	case !e.seen.List && e.args[i].from != nil && e.args[i].from.thing() != e.thing:
		return "get_" + e.args[i].from.thing() + "_" + cmp.Or(subject(strings.Split(e.first().path, "/")), e.thing)
	case !e.seen.List:
		return "get_" + e.thing
	case i < 0:
		return "list_" + plan.Plural(e.thing)
	case e.args[i].search:
		return "search_" + plan.Plural(e.thing)
	case e.args[i].from != nil && e.args[i].from.thing() != e.thing:
		return "list_" + e.args[i].from.thing() + "_" + plan.Plural(e.thing)
	}
	return "list_" + plan.Plural(e.thing) + "_by_" + e.args[i].name
}

// writeName prefers the words on the button, where they say more than "Save".
func writeName(e *endpoint) string {
	c := e.first()
	owner := ""
	if i := slices.IndexFunc(e.args, func(arg *argument) bool { return arg.from != nil }); i >= 0 && e.args[i].from.thing() != e.thing {
		owner = e.args[i].from.thing() + "_"
	}
	identified := slices.ContainsFunc(e.args, func(arg *argument) bool { return arg.identifies })
	verb := map[string]string{"DELETE": "delete", "PUT": "update", "PATCH": "update"}[c.Method]
	for _, segment := range append(slices.Clone(c.segments), c.operation) {
		if words := plan.Words(segment); len(words) > 0 && !opaque(segment) && plan.Acts(words[0]) && (len(words) == 1 || segment == c.operation) {
			verb = words[0]
		}
	}
	if verb == "" && identified && !c.creates() {
		verb = "update"
	}
	if slices.ContainsFunc(e.slots, func(s slot) bool { return strings.Contains(string(s.template), "...}") }) {
		return "add_" + owner + e.thing
	}
	if words := labelWords(c); len(words) > 0 && plan.Acts(words[0]) && !slices.Contains([]string{"save", "submit", "confirm", "apply"}, words[0]) {
		verb = strings.Join(words, "_")
	}
	if words := labelWords(c); verb == "" && len(c.scene.Inputs) == 0 && len(c.slots) == 0 && len(words) > 0 {
		verb = strings.Join(words, "_") // with nothing to send, it creates nothing
	}
	switch all := strings.Contains(verb+"_", "_all_") || c.Method == "DELETE"; {
	case all && !identified && slices.ContainsFunc(e.args, func(arg *argument) bool { return searchParam.MatchString(arg.name) }):
		return strings.Replace(verb+"_", "_all_", "_", 1) + "matching_" + plan.Plural(e.thing)
	case all && !identified && len(e.args) == 0 && !strings.Contains(verb, e.thing):
		first, rest, _ := strings.Cut(strings.Replace(verb+"_", "_all_", "_", 1), "_")
		return strings.TrimSuffix(first+"_all_"+plan.Plural(e.thing)+"_"+rest, "_")
	case strings.Contains(verb, e.thing[strings.LastIndex(e.thing, "_")+1:]):
		return verb
	}
	return cmp.Or(verb, "create") + "_" + owner + e.thing
}

// labelWords gives the words of the control that caused a call, without those
// that are the record's own.
func labelWords(c *call) []string {
	label := c.scene.Label
	for _, cell := range c.scene.Record {
		if len(cell) > 3 && cell != label && !plan.Acts(cell) {
			label = strings.ReplaceAll(label, cell, "")
		}
	}
	words := slices.DeleteFunc(plan.Words(label), func(word string) bool {
		return opaque(word) || slices.Contains([]string{"a", "an", "the", "this", "selected"}, word)
	})
	return words[:min(len(words), 3)]
}

// describe says what a tool does, what it returns, and what to use with it.
func describe(e *endpoint, all []*endpoint) string {
	verb, object, _ := strings.Cut(e.name, "_")
	text := strings.ToUpper(verb[:1]) + verb[1:] + " " + strings.TrimRight(spaced(object), " 0123456789") + "."
	if strings.Contains(e.name, "_all_") || strings.Contains(e.name, "_matching_") {
		text += " It applies to many at once: do not use it for one."
	}
	if e.seen.Unanswered {
		text += " The site's page asks for this, but its reply has not been seen."
	}
	if e.first().write && strings.Contains(string(e.seen.Values), "@") {
		text += " Everything else keeps its current value."
	}
	if fields := e.fields[:min(len(e.fields), 14)]; len(fields) > 0 {
		named := make([]string, len(fields))
		for i, key := range fields {
			named[i] = cmp.Or(e.seen.Rename[key], key)
		}
		text += map[bool]string{true: " Each has ", false: " Returns "}[e.seen.List] + strings.Join(named, ", ") + "."
	}
	var lists, details []string
	for _, other := range all[:min(len(all), 200)] {
		switch {
		case other == e || other.first().write:
		case other.seen.List && len(lists) < 3 && (other.thing == e.thing || takes(e, other.thing)):
			lists = append(lists, other.name)
		case e.seen.List && len(details) < 2 && takes(other, e.thing):
			details = append(details, other.name)
		}
	}
	if len(details) > 0 {
		text += " For more about one, use " + strings.Join(details, " or ") + "."
	}
	if i := slices.IndexFunc(e.args, func(arg *argument) bool { return arg.from != nil }); i >= 0 && len(lists) > 0 {
		text += " Get " + e.args[i].name + " from " + strings.Join(lists, " or ") + "."
	} else if len(lists) > 0 && e.seen.List {
		text += " See also " + strings.Join(lists, ", ") + "."
	}
	return text
}

// takes reports whether an endpoint has an argument that identifies such a thing.
func takes(e *endpoint, thing string) bool {
	return slices.ContainsFunc(e.args, func(arg *argument) bool { return arg.from != nil && arg.from.thing() == thing })
}
