package traffic

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// argument is something that a caller of a tool supplies.
type argument struct {
	name, title string
	// kind is a JSON type. Empty means a string.
	kind, format string
	// value is what the page sent, as a caller would give it.
	value string
	// input is the field that it was typed in.
	input *Input
	// initial is what its field held before anything was typed.
	initial  string
	required bool
	search   bool
	// identifies marks a record's identifier, and from is the list that had it.
	identifies bool
	from       *identity
	slashes    bool
	// scopeOf is set where the argument says where such a record is kept.
	scopeOf *identity
	// choices are visible texts, and values what is sent for each.
	choices, values []string
	// seen are other values that are safe to mention, and usual is the page's own.
	seen  []string
	usual domain.JSON
}

// slot is one value in a request's query or body.
type slot struct {
	in domain.Place
	// keys lead to the value. There are none for a body that is not an object.
	keys []string
	node *tree.Node
	// template is in the notation of domain.Seen, and is empty if nothing explains the value.
	template domain.JSON
	args     []*argument
	// fault says why the value cannot be reproduced.
	fault string
}

func (s slot) id() string { return string(s.in) + " " + strings.Join(s.keys, "\x00") }

func (s slot) key() string {
	if len(s.keys) == 0 {
		return "body"
	}
	return s.keys[len(s.keys)-1]
}

// slotsIn flattens the objects of a query or body.
func slotsIn(node *tree.Node, in domain.Place, keys []string, slots []slot) []slot {
	switch {
	case node == nil:
	case node.Kind == tree.Object && (len(node.Children) > 0 && len(keys) < 4 && !isMap(node) || len(keys) == 0):
		for i, member := range node.Children {
			slots = slotsIn(&node.Children[i], in, append(slices.Clone(keys), member.Key), slots)
		}
	default:
		slots = append(slots, slot{in: in, keys: keys, node: node})
	}
	return slots
}

func placeholder(name string) domain.JSON { return domain.Quote("${" + name + "}") }

// explain ties each of a call's values to what caused it.
func (l *learner) explain(c *call) {
	c.slots = slotsIn(c.body, domain.InField, nil, slotsIn(&c.query, domain.InQuery, nil, nil))
	// What was typed as the name of a member is optional, and has no place in a template.
	c.slots = slices.DeleteFunc(c.slots, func(s slot) bool {
		return slices.ContainsFunc(s.keys, func(key string) bool {
			input := typedAs(c.scene, key)
			return input != nil && input.Choices == nil && !input.Search
		})
	})
	ids := slices.DeleteFunc(slices.Clone(c.pathArgs), func(arg *argument) bool { return !arg.identifies })
	inPath := len(ids)
	for i := range c.slots {
		s := &c.slots[i]
		l.apply(c, s)
		for _, arg := range s.args {
			if arg.identifies && inPath == 0 && len(ids) == 0 {
				ids = append(ids, arg)
			}
		}
	}
	if c.write {
		if c.current = l.currentOf(c, ids); c.current != nil {
			keepCurrent(c, ids)
		}
	}
}

func (l *learner) apply(c *call, s *slot) {
	if s.node.Kind == tree.Array || s.node.Kind == tree.Object {
		l.applyWithin(c, s)
		return
	}
	for _, rule := range rules {
		if rule(l, c, s); s.template != "" {
			return
		}
	}
}

// applyWithin explains an array or object if something in it is explained, and
// the rest is safe to repeat.
func (l *learner) applyWithin(c *call, s *slot) {
	var parts []string
	var args []*argument
	for i, child := range s.node.Children {
		part := slot{in: s.in, keys: s.keys, node: &s.node.Children[i]}
		if s.node.Kind == tree.Object {
			part.keys = append(slices.Clone(s.keys), child.Key)
		}
		if l.apply(c, &part); part.template == "" {
			if !l.repeatable(part) {
				continue
			}
			part.template = domain.JSON(child.JSON())
		}
		if args = append(args, part.args...); s.node.Kind == tree.Object {
			part.template = domain.Quote(child.Key) + ":" + part.template
		}
		parts = append(parts, string(part.template))
	}
	s.args = args
	if len(args) > 0 && len(parts) == len(s.node.Children) {
		brackets := map[tree.Kind]string{tree.Array: "[%s]", tree.Object: "{%s}"}
		s.template = domain.JSON(fmt.Sprintf(brackets[s.node.Kind], strings.Join(compactArguments(parts), ",")))
	}
}

// compactArguments keeps one of several identifiers in a list, since a caller gives one.
func compactArguments(parts []string) []string {
	return slices.CompactFunc(parts, func(a, b string) bool { return a == b && strings.HasPrefix(a, `"${`) })
}

// keepCurrent makes a write keep what the record already has, as the page did.
func keepCurrent(c *call, ids []*argument) {
	for i := range c.slots {
		s := &c.slots[i]
		path := strings.Join(s.keys, ".")
		had := at(c.current.node, path)
		if had == nil && len(s.keys) > 1 { // the record is wrapped, as in {"task": {...}}
			path = strings.Join(s.keys[1:], ".")
			had = at(c.current.node, path)
		}
		if same := fieldWith(c.current.node, s); had == nil && same != "" && !c.creates() {
			s.template = placeholder("@" + same)
		}
		switch {
		case had == nil || s.in != domain.InField || len(s.keys) == 0 || len(s.args) > 0 && slices.Contains(ids, s.args[0]):
		case len(s.args) == 1 && s.node.Kind == tree.Array && len(s.node.Children) == len(had.Children)+1:
			s.args[0].required = true
			s.template = "[" + placeholder("@"+path+"...") + "," + placeholder(s.args[0].name) + "]"
		case len(s.args) == 1 && s.template == placeholder(s.args[0].name) && !s.args[0].identifies:
			if c.Method != "PATCH" && !c.creates() {
				s.template, s.args[0].required = placeholder(s.args[0].name+"|@"+path), false
			}
		case c.creates():
		case string(had.JSON()) == string(s.node.JSON()) && (s.node.Kind != tree.Bool || len(c.slots) > 2):
			s.template, s.args, s.fault = placeholder("@"+path), nil, ""
		case had.Kind == tree.Array && len(s.node.Children) < len(had.Children) && c.scene.Label != "":
			s.fault = "it sends what is left of a list, and which item it takes out is not known"
		}
	}
}

// fieldWith finds the field of a record that has a generated value which nothing
// else explains, such as the revision that a write must name.
func fieldWith(record *tree.Node, s *slot) (found string) {
	if s.template == "" && len(s.node.Text) > 5 && opaque(s.node.Text) {
		walkFields(record, "", func(path string, value *tree.Node) {
			if found == "" && value.Text == s.node.Text {
				found = path
			}
		})
	}
	return found
}

// creates reports whether a write adds something to the record that it names.
func (c *call) creates() bool {
	return c.Method == "POST" && len(c.pathArgs) > 0 && !strings.HasSuffix(strings.TrimSuffix(c.path, "/"), "}") &&
		plan.Singular(subject(c.segments)) != subject(c.segments)
}

var (
	searchParam   = regexp.MustCompile(`(?i)^(q|s|query|search|search_?(term|text|query)|term|text|keywords?|filter)$`)
	personalParam = regexp.MustCompile(`(?i)name|mail|user|title|subject|body|note|comment|descr|phone|address|city|message|content`)
	keyword       = regexp.MustCompile(`^[-+*/]?([A-Za-z_][\w.,:/+-]{0,60})?$|^-?\d{1,4}$`)
)

// repeatable reports whether a value is part of the site and not of a user's
// data, so that a plan may hold it.
func (l *learner) repeatable(s slot) bool {
	switch node := s.node; node.Kind {
	case tree.Array, tree.Object:
		return !isMap(node) && !slices.ContainsFunc(node.Children, func(child tree.Node) bool {
			return !l.repeatable(slot{keys: []string{cmp.Or(child.Key, s.key())}, node: &child})
		})
	case tree.String, tree.Number:
		if node.Text == "" {
			return true
		}
		small := digits.MatchString(node.Text)
		personal := personalParam.MatchString(s.key()) && !slices.Contains([]string{"0", "1", "true", "false"}, node.Text) || searchParam.MatchString(s.key()) || l.blind && node.Text != strings.ToLower(node.Text)
		return !domain.SecretField(s.key()) && !personal && !idParam.MatchString(s.key()) &&
			(keyword.MatchString(node.Text) && (small || !opaque(node.Text) && l.known[node.Text] == nil) || !l.blind && l.isCode(node.Text))
	}
	return true
}

var codeMark = regexp.MustCompile(`[=<>(){},*]|(?i)\b(asc|desc)$`)

// isCode reports whether a text is an expression of the app's own, such as an
// ordering or a list of fields: it has no word of any record, and nothing generated.
func (l *learner) isCode(text string) bool {
	return len(text) <= 500 && codeMark.MatchString(text) && !strings.ContainsAny(text, "@$") &&
		!slices.ContainsFunc(wordsOf(text), func(word string) bool { return len(word) > 3 && (l.words[word] || opaque(word)) })
}
