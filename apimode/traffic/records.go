package traffic

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// list is an array in a reply.
type list struct {
	root  string
	items []tree.Node
}

// identity says that a value picks out one item of a list.
type identity struct {
	call *call
	list list
	item *tree.Node
	// key is the item's field that holds the value, and is empty in a list of texts.
	key string
}

// record is an object that the page had read, and how to read it again.
type record struct {
	call *call
	root string
	node *tree.Node
	// by is set where the record is an item of a list.
	by *argument
}

// identifying matches the names of fields by which records are addressed.
var (
	identifying = regexp.MustCompile(`(?i)^_?(id|uid|uuid|guid|pk|key|slug|number|code|sku|path|name|username|login|handle)$|(_id|Id|ID|_uid|Uid)$`)
	idParam     = regexp.MustCompile(`(?i:^_?(id|uid|uuid|pk)s?$|_u?ids?$)|(Id|ID|Uid|UID)s?$`)
)

// listsIn finds the arrays that are reached through objects alone.
func listsIn(node *tree.Node, root string, found []list) []list {
	if node.Is(tree.Array) {
		return append(found, list{root, node.Children})
	}
	if strings.Count(root, ".") < 3 {
		for i, member := range node.Members() {
			if fieldName.MatchString(member.Key) && !opaque(member.Key) {
				found = listsIn(&node.Children[i], join(root, member.Key), found)
			}
		}
	}
	return found
}

// inner gives the record in a list item, which a GraphQL connection wraps.
func inner(item *tree.Node) *tree.Node { return cmp.Or(item.Get("node"), item) }

// index notes every value that identifies an item of a list, and every text that is a record's.
func (l *learner) index() {
	l.known, l.once, l.words = map[string][]identity{}, map[string]bool{}, map[string]bool{}
	for _, c := range l.calls {
		for _, found := range c.lists {
			counts := map[[2]string]int{}
			eachValue(found, func(_ *tree.Node, key string, value *tree.Node) { counts[[2]string{key, value.Text}]++ })
			eachValue(found, func(item *tree.Node, key string, value *tree.Node) {
				if counts[[2]string{key, value.Text}] > 1 {
					return
				}
				if l.once[value.Text] = true; len(value.Text) < 200 {
					for _, word := range wordsOf(value.Text) {
						l.words[word] = true
					}
				}
				if identifies(item, key, value) && len(l.known[value.Text]) < maxIdentities {
					l.known[value.Text] = append(l.known[value.Text], identity{c, found, item, key})
				}
			})
		}
	}
}

// eachValue visits the texts and numbers of a list's items, with their dotted paths.
func eachValue(found list, visit func(item *tree.Node, key string, value *tree.Node)) {
	for i := range found.items {
		item := inner(&found.items[i])
		if item.Is(tree.String) {
			visit(item, "", item)
		}
		walkFields(item, "", func(path string, value *tree.Node) {
			if value.Text != "" && (value.Kind == tree.String || value.Kind == tree.Number) && strings.Count(path, ".") < 2 {
				visit(item, path, value)
			}
		})
	}
}

// identifies reports whether a field may be what its item is addressed by. A nested
// one usually belongs to another record, unless the item has no identifier of its own.
func identifies(item *tree.Node, key string, value *tree.Node) bool {
	if strings.Contains(key, ".") && !wraps(item) {
		return false
	}
	return key == "" || identifying.MatchString(lastKey(key)) || !domain.SecretField(lastKey(key)) && (uuidText.MatchString(value.Text) || hexText.MatchString(value.Text) && !digits.MatchString(value.Text))
}

// wraps reports whether an item keeps its own fields in a nested object.
func wraps(item *tree.Node) bool {
	return !slices.ContainsFunc(item.Members(), func(m tree.Node) bool { return identifying.MatchString(m.Key) })
}

// maxIdentities keeps the work linear where one value is in every reply.
const maxIdentities = 64

// thing says in one singular word what a list holds.
func (id identity) thing() string {
	if word := subject(strings.Split(id.list.root, ".")); word != "" && id.call.operation == "" {
		return plan.Singular(word)
	}
	static := slices.DeleteFunc(slices.Clone(id.call.segments), func(segment string) bool {
		return typedAs(id.call.scene, segment) != nil || endsPage(id.call, segment)
	})
	return plan.Singular(cmp.Or(snake(id.call.operation), subject(static), pluralEnd(static), "item"))
}

// pluralEnd gives a path's last segment if it is a plural, however plain a word it is.
func pluralEnd(segments []string) string {
	if n := len(segments); n > 0 && fieldName.MatchString(segments[n-1]) && strings.HasSuffix(segments[n-1], "s") {
		return snake(segments[n-1])
	}
	return ""
}

// inAddress reports whether a value is a segment of a scene's address, below its first.
func inAddress(scene *Scene, value string) bool {
	address, err := url.Parse(scene.Page)
	if err != nil {
		return false
	}
	route, _, _ := strings.Cut(cmp.Or(address.Fragment, address.Path), "?")
	segments := strings.Split(strings.Trim(route, "/!"), "/")
	return slices.Contains(segments[1:], value)
}

// identify finds the item that a value in a request stands for. hint is the word
// before it in the path, or its parameter's name.
func (l *learner) identify(c *call, value, hint string) *identity {
	var best *identity
	top := 0
	for i, id := range l.known[value] {
		if requestKey(id.call.Exchange) == requestKey(c.Exchange) {
			continue
		}
		points := 0
		if strings.HasPrefix(plan.Singular(snake(hint)), id.thing()) {
			points += 6
		}
		if opened(c.scene, id.item) || !digits.MatchString(value) && l.clicked[fold(value)] && inAddress(c.scene, value) && !slices.Contains(id.call.segments, value) {
			points += 4
		}
		if opaque(value) && !digits.MatchString(value) {
			points += 4
		}
		if points > 0 && idParam.MatchString(id.key) && len(id.key) <= 4 {
			points++ // an item's own id, and not a reference to another record
		}
		if points > top {
			best, top = &l.known[value][i], points
		}
	}
	return best
}

// opened reports whether an item is the one that was clicked on the way to a scene.
func opened(scene *Scene, item *tree.Node) bool {
	reads := func(text string) bool {
		return text != "" && slices.ContainsFunc(scene.Record, func(cell string) bool { return fold(cell) == fold(text) })
	}
	found := reads(item.Text)
	walkFields(item, "", func(path string, value *tree.Node) {
		// A nested text is another record's, unless the item wraps its own fields.
		found = found || value.Kind == tree.String && reads(value.Text) && (!strings.Contains(path, ".") || wraps(item))
	})
	return found
}

// recordArgument makes the argument that takes an identifier.
func recordArgument(id *identity, hint, value string) *argument {
	arg := &argument{name: plan.Singular(cmp.Or(snake(hint), "item")), value: value, identifies: true, required: true}
	if id == nil {
		if !idParam.MatchString(hint) {
			arg.name += "_id"
		}
		return arg
	}
	arg.from, arg.name = id, id.thing()
	if at(id.item, id.key).Is(tree.Number) {
		arg.kind = "integer" // as the list gives it
	}
	if key := snake(lastKey(id.key)); strings.HasPrefix(key, arg.name) || strings.Contains(key, "_") {
		arg.name = key
	} else if key != "" {
		arg.name += "_" + key
	}
	return arg
}

// currentOf finds the record that a write is about: one that the page read by
// the same identifier, or else the list item that the identifier came from.
func (l *learner) currentOf(c *call, ids []*argument) *record {
	if len(ids) == 0 {
		if e := l.fetched[c.path]; e != nil && c.Method != "POST" && e.first().reply.Is(tree.Object) {
			return recordIn(e.first()) // a single object, such as settings
		}
		return nil
	}
	last := ids[len(ids)-1]
	var found *record
	for _, read := range l.byIdentifier[last.name+"="+last.value] {
		if found == nil || len(read.path) < len(found.call.path) {
			found = recordIn(read)
		}
	}
	if from := last.from; found == nil && from != nil && from.key != "" && from.call.Method == "GET" && len(from.call.pathArgs) < len(ids) {
		found = &record{call: from.call, root: from.list.root, node: from.item, by: last}
	}
	return found
}

// recordIn unwraps a reply such as {"status": "ok", "data": {...}}.
func recordIn(c *call) *record {
	found := &record{call: c, node: c.reply}
	for range 3 {
		var inside []*tree.Node
		for i, member := range found.node.Members() {
			if !envelopeField.MatchString(member.Key) {
				inside = append(inside, &found.node.Children[i])
			}
		}
		if len(inside) != 1 || inside[0].Kind != tree.Object || !fieldName.MatchString(inside[0].Key) {
			break
		}
		found.root, found.node = join(found.root, inside[0].Key), inside[0]
	}
	return found
}

var envelopeField = regexp.MustCompile(`(?i)^(status|success|ok|code|message|msg|errors?|warnings|jsonrpc|id|extensions|links)$`)
