package traffic

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
)

// templatePath turns the segments that were typed, or that identify a record, into parameters.
func (l *learner) templatePath(c *call) {
	var parts []string
	for i := 0; i < len(c.segments); i++ {
		segment, hint := c.segments[i], cmp.Or(subject(parts), pluralEnd(parts))
		var arg *argument
		suffix := ""
		if stem, ok := strings.CutSuffix(segment, ".json"); ok {
			segment, suffix = stem, ".json"
		}
		rest := strings.Join(c.segments[i:], "/")
		if input := typedAs(c.scene, segment); input != nil {
			arg = inputArgument(input, "")
			arg.required = true
		} else if id := l.identify(c, rest, hint); id != nil && hint != "" && id.key == "path" {
			arg, suffix, i = recordArgument(id, hint, rest), "", len(c.segments)
			arg.slashes = true
		} else if id := l.identify(c, segment, hint); opaque(segment) && (i > 0 && hint != "" || len(segment) > 2) || id != nil && (hint != "" || l.clicked[fold(segment)] && inAddress(c.scene, segment)) {
			if id == nil && i > 0 && strings.HasPrefix(parts[len(parts)-1], "{") { // the hint is its owner's
				hint = cmp.Or(lastKey(recordIn(c).root), "item")
			}
			arg = recordArgument(id, hint, segment)
		} else if hint != "" && i == len(c.segments)-1 && l.once[segment] && l.clicked[fold(segment)] && inAddress(c.scene, segment) {
			arg = &argument{name: plan.Singular(hint), value: segment, identifies: true, required: true} // a link in a record's cell
		} else if hint != "" && i == len(c.segments)-1 && endsPage(c, segment) && l.varies(c) {
			arg = &argument{name: "name", value: segment, identifies: true, required: true}
		}
		if arg == nil {
			parts = append(parts, strings.ReplaceAll(c.segments[i], "/", "%2F"))
			continue
		}
		for slices.ContainsFunc(c.pathArgs, func(other *argument) bool { return other.name == arg.name }) {
			arg.name = "sub_" + arg.name
		}
		c.pathArgs = append(c.pathArgs, arg)
		parts = append(parts, "{"+arg.name+"}"+suffix)
	}
	scopes(c, parts)
	c.path = "/" + strings.Join(parts, "/")
}

// scopes makes a parameter of each segment that says where a record is kept, such
// as its project or namespace. The record's own item says it too.
func scopes(c *call, parts []string) {
	i := slices.IndexFunc(c.pathArgs, func(arg *argument) bool { return arg.from != nil })
	if i < 0 || len(parts) != len(c.segments) {
		return
	}
	id := c.pathArgs[i].from
	for place := slices.Index(parts, "{"+c.pathArgs[i].name+"}") - 1; place > 0; place-- {
		walkFields(id.item, "", func(path string, value *tree.Node) {
			name := snake(lastKey(path))
			if value.Kind == tree.String && value.Text == c.segments[place] && scopeField.MatchString(name) && !strings.HasPrefix(parts[place], "{") &&
				!slices.ContainsFunc(c.pathArgs, func(arg *argument) bool { return arg.name == name }) {
				before := len(anyParam.FindAllString(strings.Join(parts[:place], "/"), -1))
				scope := &argument{name: name, value: value.Text, required: true, scopeOf: &identity{id.call, id.list, id.item, path}}
				parts[place], c.pathArgs = "{"+name+"}", slices.Insert(c.pathArgs, before, scope)
			}
		})
	}
}

var scopeField = regexp.MustCompile(`^(namespace|project|owner|org|organi[sz]ation|workspace|tenant|realm|v?host|bucket|database|db|schema|cluster|queue|folder|space)(_(name|id|key|slug))?$`)

// spreadTemplates gives a call the path of a sibling that has parameters, if its
// own segments identify records in the same way.
func (l *learner) spreadTemplates() {
	siblings := map[string][]*call{}
	family := func(c *call) string { return fmt.Sprint(c.origin, len(c.segments)) }
	for _, c := range l.calls {
		if known := siblings[family(c)]; len(c.pathArgs) > 0 && len(known) < maxIdentities && strings.Count(c.path, "/") == len(c.segments) &&
			!slices.ContainsFunc(known, func(other *call) bool { return other.path == c.path }) {
			siblings[family(c)] = append(known, c)
		}
	}
	for _, c := range l.calls {
		for _, sibling := range siblings[family(c)] {
			if args := l.argumentsAs(c, sibling); len(args) > len(c.pathArgs) {
				c.path, c.pathArgs = sibling.path, args
			}
		}
	}
}

// argumentsAs reads a call's segments by a sibling's path, and gives nothing if they do not fit it.
func (l *learner) argumentsAs(c, sibling *call) (args []*argument) {
	for i, part := range strings.Split(sibling.path, "/")[1:] {
		if !strings.HasPrefix(part, "{") {
			if c.segments[i] != sibling.segments[i] {
				return nil
			}
			continue
		}
		arg := *sibling.pathArgs[len(args)]
		arg.value = c.segments[i]
		if arg.scopeOf == nil && (arg.from == nil || !slices.ContainsFunc(l.known[arg.value], func(id identity) bool {
			return id.key == arg.from.key && id.thing() == arg.from.thing()
		})) {
			return nil
		}
		args = append(args, &arg)
	}
	return args
}

// endsPage reports whether a segment is both the text of the item that was opened
// and the end of its page's address.
func endsPage(c *call, segment string) bool {
	return strings.HasSuffix(c.scene.Page, "/"+segment) && slices.Contains(c.scene.Record, segment)
}

// varies reports whether opening another item gave the same call but for its last
// segment, with a reply of the same shape. The pages of a menu differ in shape.
func (l *learner) varies(c *call) bool {
	last := len(c.segments) - 1
	keys := func(c *call) (keys string) {
		for _, member := range c.reply.Members()[:min(len(c.reply.Members()), 3)] {
			keys += member.Key + " "
		}
		return keys
	}
	return slices.ContainsFunc(l.calls, func(other *call) bool {
		return len(other.segments) == last+1 && other.segments[last] != c.segments[last] && slices.Equal(other.segments[:last], c.segments[:last]) &&
			endsPage(other, other.segments[last]) && keys(other) == keys(c) && keys(c) != ""
	})
}
