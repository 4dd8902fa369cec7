package traffic

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/templates/domain"
)

// endpoint is the calls that one tool stands for.
type endpoint struct {
	calls  []*call
	scenes []*Scene
	// slots are the calls' values merged, and args are the tool's arguments.
	slots  []slot
	args   []*argument
	paging *domain.Paging
	// pageSlot and pageSize carry a page's place and length.
	pageSlot, pageSize *slot
	seen               domain.Seen
	fault              string
	// shown counts the reply's values that the page showed.
	shown int
	// distinct is set if one of them could hardly be on the page by chance.
	distinct bool
	// leftOver is set if the page shows more of the reply than its main list. A second
	// endpoint then gives the rest, and has that list's path in beside.
	leftOver bool
	beside   string
	// fields name what the result holds.
	fields      []string
	name, thing string
}

func (e *endpoint) first() *call { return e.calls[0] }

// ownID matches a parameter that looks records up, which is another job than listing them.
var ownID = regexp.MustCompile(`(?i)^ids?(\[\d*\])?$`)

var anyParam = regexp.MustCompile(`\{[^}]*\}`)

// group sorts the calls into endpoints. Reads go first, since they explain writes.
func (l *learner) group() {
	l.fetched, l.byIdentifier = map[string]*endpoint{}, map[string][]*call{}
	byKey := map[string]*endpoint{}
	for _, writes := range []bool{false, true} {
		for _, c := range l.calls {
			if c.write != writes {
				continue
			}
			l.explain(c)
			key := l.keyOf(c)
			if byKey[key] == nil {
				byKey[key] = &endpoint{}
				l.endpoints = append(l.endpoints, byKey[key])
			}
			byKey[key].calls = append(byKey[key].calls, c)
			if c.write || c.Method != "GET" || c.text || !c.reply.Is(tree.Object) {
				continue
			}
			l.fetched[c.path] = byKey[key]
			if n := len(c.pathArgs); n > 0 && strings.HasSuffix(strings.TrimSuffix(strings.TrimSuffix(c.path, "/"), ".json"), "}") {
				id := c.pathArgs[n-1].name + "=" + c.pathArgs[n-1].value
				l.byIdentifier[id] = append(l.byIdentifier[id][:min(len(l.byIdentifier[id]), 3)], c)
			}
		}
	}
	for _, e := range l.endpoints {
		l.merge(e)
	}
}

// keyOf is the same for calls that do the same thing to different data.
func (l *learner) keyOf(c *call) string {
	key := []string{c.Method, c.origin, anyParam.ReplaceAllString(c.path, "{}"), c.operation, fmt.Sprint(c.unanswered)}
	for _, s := range c.slots {
		switch {
		case s.template != "" && len(s.args) == 0 && !strings.Contains(string(s.template), "${"),
			!c.write && len(s.args) > 0 && !s.args[0].search && qualifier.MatchString(s.template.Text()):
			key = append(key, s.id()+string(s.template))
		case c.write && !l.blind && s.template == "" && l.repeatable(s):
			key = append(key, s.id()+string(s.node.JSON()))
		case c.write && !l.blind, !c.write && s.in == domain.InQuery && ownID.MatchString(s.key()):
			key = append(key, s.id())
		}
	}
	return strings.Join(key, "\n")
}

// merge decides, for each value that any of the calls had, how the tool fills it.
func (l *learner) merge(e *endpoint) {
	// Some addresses wrap their list only when asked for a page of it.
	fullest := slices.MaxFunc(e.calls, func(a, b *call) int { return len(a.slots) - len(b.slots) })
	e.calls = slices.DeleteFunc(e.calls, func(c *call) bool { return !c.write && c.reply.Kind != fullest.reply.Kind })
	// The call that knew most about its identifiers speaks for the rest.
	if i := slices.IndexFunc(e.calls, func(c *call) bool {
		return !slices.ContainsFunc(c.pathArgs, func(arg *argument) bool { return arg.from == nil })
	}); i > 0 {
		e.calls[0], e.calls[i] = e.calls[i], e.calls[0]
	}
	e.args = slices.Clone(e.first().pathArgs)
	var order []string
	versions := map[string][]slot{}
	for _, c := range e.calls {
		for _, s := range c.slots {
			if versions[s.id()] == nil {
				order = append(order, s.id())
			}
			versions[s.id()] = append(versions[s.id()], s)
		}
	}
	if !e.first().write {
		order = e.findPaging(order, versions)
	}
	for _, id := range order {
		s, keep := l.mergeSlot(e, versions[id])
		if e.fault = cmp.Or(e.fault, s.fault); !keep {
			continue
		}
		for _, arg := range s.args {
			i := slices.IndexFunc(e.args, func(other *argument) bool { return other.name == arg.name })
			if i < 0 {
				e.args = append(e.args, arg)
			} else if arg.kind != "" {
				e.args[i].kind = arg.kind
			}
		}
		e.slots = append(e.slots, s)
	}
}

var epochText = regexp.MustCompile(`[^\d"]1\d{9}(\d{3})?\b`)

var cacheBuster = regexp.MustCompile(`^(_+|t|ts|_t|_dc|time|timestamp|cb|nocache|rand|random)$|^\d+$`)

func (l *learner) mergeSlot(e *endpoint, versions []slot) (s slot, keep bool) {
	always, write := len(versions) == len(e.calls), e.first().write
	s = versions[0]
	if s.in == domain.InQuery && cacheBuster.MatchString(s.key()) && len(s.args) == 0 && (s.template != "" || !l.repeatable(s)) {
		return s, false
	}
	plain := slices.IndexFunc(versions, func(v slot) bool { return v.template == "" })
	if i := slices.IndexFunc(versions, func(v slot) bool { return v.template != "" }); i >= 0 {
		if s = versions[i]; len(s.args) > 0 && !l.blind && epochText.MatchString(string(s.template)) {
			s.fault = "it sends the time inside a text (" + s.key() + ")"
			return s, false
		}
		if l.blind && write && strings.HasPrefix(s.template.Text(), "${@") {
			s.args = []*argument{e.freeArgument(s)}
			s.template = placeholder(s.args[0].name + "|" + strings.Trim(s.template.Text(), "${}"))
		}
		if write || len(s.args) == 0 {
			// With nothing typed, a write such as "delete what matches" may reach everything.
			for _, arg := range s.args {
				arg.required = arg.required || arg.search || len(e.first().scene.Inputs) == 1
			}
			if write && len(s.args) == 1 && s.template == placeholder(s.args[0].name) {
				l.keepInitial(e, &s)
			}
			return s, true
		}
		arg := s.args[0]
		arg.required = always && (plain < 0 || !slices.ContainsFunc(versions, func(v slot) bool { return v.template == "" && l.repeatable(v) }))
		l.noteValues(arg, versions)
		if always && plain >= 0 && s.template == placeholder(arg.name) && l.repeatable(versions[plain]) {
			s.template = arg.orElse(versions[plain].node)
		}
		return s, true
	}

	same := always && !slices.ContainsFunc(versions, func(v slot) bool { return string(v.node.JSON()) != string(s.node.JSON()) })
	scalar := s.node.Kind != tree.Array && s.node.Kind != tree.Object && s.node.Kind != tree.Null
	switch {
	case domain.SecretField(s.key()) && s.node.Text != "" && s.node.Kind == tree.String:
		s.fault = "it sends a secret (" + s.key() + ") outside the headers"
		return s, false
	case write && !l.blind && len(s.node.Children) > 0 && !l.repeatable(s):
		s.fault = "it sends a structure (" + s.key() + ") that only the page can put together"
		return s, false
	case same && l.repeatable(s) && (write && !l.blind || !write && !scalar):
		s.template = domain.JSON(s.node.JSON())
		return s, true
	}
	arg := e.freeArgument(s)
	s.template, s.args = placeholder(arg.name), []*argument{arg}
	switch path := strings.Join(s.keys, "."); {
	case write && e.first().Method == "PUT" && e.first().current != nil && at(e.first().current.node, path) != nil:
		s.template = placeholder(arg.name + "|@" + path)
	case write:
		arg.required = always && e.first().Method != "PATCH" && (!l.blind || s.node.Kind == tree.String && s.node.Text != "" || s.in == domain.InQuery || e.first().Method == "DELETE")
	case always && scalar && l.repeatable(s) && (same || !l.blind):
		s.template = arg.orElse(s.node)
	default:
		arg.required = always && (scalar && s.node.Text != "" || len(s.node.Children) > 0) && !l.repeatable(s)
	}
	if !write {
		l.noteValues(arg, versions)
	}
	return s, true
}

// keepInitial makes a new record's field default to what its form began with.
func (l *learner) keepInitial(e *endpoint, s *slot) {
	arg := s.args[0]
	initial := slot{keys: s.keys, node: &tree.Node{Kind: s.node.Kind, Text: arg.initial}}
	fits := s.node.Kind == tree.String || s.node.Kind == tree.Number && digits.MatchString(arg.initial) || s.node.Kind == tree.Bool && (arg.initial == "true" || arg.initial == "false")
	if c := e.first(); arg.initial != "" && fits && len(c.scene.Inputs) > 1 && c.Method != "PATCH" && (c.creates() || !slices.ContainsFunc(e.args, func(arg *argument) bool { return arg.identifies })) &&
		c.current == nil && l.repeatable(initial) && (arg.choices == nil || slices.Contains(arg.values, arg.initial)) {
		s.template, arg.required = arg.orElse(initial.node), false
	}
}

// orElse gives the template of an argument that defaults to what the page sent.
func (arg *argument) orElse(usual *tree.Node) domain.JSON {
	if usual.Text != "" {
		arg.usual = domain.JSON(usual.JSON())
	}
	if len(usual.Children) > 0 || usual.Kind == tree.Object {
		return placeholder(arg.name)
	}
	return placeholder(arg.name + "|" + string(usual.JSON()))
}

// freeArgument makes an argument of a value that nothing explains.
func (e *endpoint) freeArgument(s slot) *argument {
	arg := &argument{name: cmp.Or(snake(s.key()), "value"), value: s.node.Text, search: searchParam.MatchString(s.key()) && !e.first().write}
	if slices.ContainsFunc(e.args, func(other *argument) bool { return other.name == arg.name }) || slices.Contains([]string{"limit", "cursor", "jq"}, arg.name) {
		arg.name = snake(string(s.in) + " " + strings.Join(s.keys, " "))
	}
	arg.kind = map[tree.Kind]string{tree.Bool: "boolean", tree.Number: "number", tree.Array: "array", tree.Object: "object"}[s.node.Kind]
	if s.node.Kind == tree.Array || s.node.Kind == tree.Object {
		arg.value = string(s.node.JSON())
	}
	return arg
}

// noteValues lists the words that the page itself used for an argument.
func (l *learner) noteValues(arg *argument, versions []slot) {
	for _, v := range versions {
		if text := v.node.Text; v.node.Kind == tree.String && text != "" && text == strings.ToLower(text) && !arg.search && !arg.identifies &&
			len(arg.seen) < 8 && l.repeatable(v) && !slices.Contains(arg.seen, text) {
			arg.seen = append(arg.seen, text)
		}
	}
	slices.Sort(arg.seen)
}

// rank puts first what a person came for: lists that fill the page, then the rest.
func (e *endpoint) rank() int {
	if e.first().write {
		return -1
	}
	points := min(e.shown, 30)
	if e.paging != nil && e.seen.Total != "" {
		points += 25
	}
	if slices.ContainsFunc(e.args, func(arg *argument) bool { return arg.search || arg.from != nil }) {
		points += 20
	}
	return points
}
