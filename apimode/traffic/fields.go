package traffic

import (
	"regexp"
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// maxSamples bounds the items and values that are looked at for one decision.
const maxSamples = 24

// isMap reports whether an object's keys are data, and so must stay out of a plan.
func isMap(node *tree.Node) bool {
	members := node.Members()
	if slices.ContainsFunc(members, func(m tree.Node) bool { return !fieldName.MatchString(m.Key) || opaque(m.Key) }) {
		return true
	}
	return len(members) >= 3 && len(members[0].Members()) > 0 && !slices.ContainsFunc(members, func(m tree.Node) bool {
		return len(m.Members()) != len(members[0].Children) || m.Children[0].Key != members[0].Children[0].Key
	})
}

// walkFields visits the values that are reached through objects alone.
func walkFields(node *tree.Node, path string, visit func(string, *tree.Node)) {
	for i, member := range node.Members() {
		if !fieldName.MatchString(member.Key) {
			continue
		}
		visit(join(path, member.Key), &node.Children[i])
		if strings.Count(path, ".") < 3 {
			walkFields(&node.Children[i], join(path, member.Key), visit)
		}
	}
}

// field gathers the values that one path had in several records.
type field struct {
	key     string
	texts   []string
	numbers []string
	fields  []*field
	byKey   map[string]*field
	// other is set if it held a number or a truth value, which pages show in their own way.
	other bool
}

func (f *field) add(node *tree.Node, depth int) {
	switch {
	case node == nil:
	case node.Kind == tree.String:
		if node.Text != "" && len(f.texts) < maxSamples && !slices.Contains(f.texts, node.Text) {
			f.texts = append(f.texts, node.Text)
		}
	case node.Kind == tree.Array || node.Kind == tree.Object && (depth > 3 || isMap(node)):
		for i := range node.Children[:min(len(node.Children), maxSamples)] {
			if node.Kind == tree.Object { // nothing below a map has a path of its own
				f.add(&tree.Node{Kind: tree.String, Text: node.Children[i].Key}, depth)
				f.add(&node.Children[i], 4)
			} else {
				f.add(inner(&node.Children[i]), depth)
			}
		}
	case node.Kind == tree.Object:
		for i, member := range node.Children {
			if f.byKey == nil {
				f.byKey = map[string]*field{}
			}
			if f.byKey[member.Key] == nil {
				f.byKey[member.Key] = &field{key: member.Key}
				f.fields = append(f.fields, f.byKey[member.Key])
			}
			f.byKey[member.Key].add(&node.Children[i], depth+1)
		}
	case node.Kind != tree.Null:
		if f.other = true; node.Kind == tree.Number && len(f.numbers) < maxSamples {
			f.numbers = append(f.numbers, node.Text)
		}
	}
}

// page is all that could be read while an endpoint's replies were on show.
type page []string

var markup = regexp.MustCompile(`</?[a-z][a-z0-9]*(\s[^>]*)?/?>|\]\([^)]*\)`)

// shows reports whether a text could be read. Pages cut long texts short.
func (p page) shows(text string) bool {
	folded := []rune(fold(markup.ReplaceAllString(text[:min(len(text), 2000)], "")))
	start := string(folded[:min(len(folded), 24)])
	return start != "" && slices.ContainsFunc(p, func(shown string) bool { return strings.Contains(shown, start) })
}

// count gives the number of a field's texts, at any depth, that could be read.
func (p page) count(f *field) (shown int) {
	for _, text := range f.texts {
		if len(text) > 2 && p.shows(text) {
			shown++
		}
	}
	for _, child := range f.fields {
		shown += p.count(child)
	}
	return shown
}

// pictured matches fields that pages turn into an icon, a colour or a link.
var pictured = regexp.MustCompile(`(?i)^(status|state|type|kind|health|priority|severity|level|url|currency|unit)$|error$`)

// sift lists the fields under f that the page did not show, and the secrets that it did.
func (p page) sift(f *field, path string, seen *domain.Seen) {
	for _, child := range f.fields {
		at := join(path, child.key)
		shown := p.count(child) > 0 || slices.ContainsFunc(child.texts, p.shows)
		switch {
		case domain.SecretField(child.key):
			// A secret counts as shown only in full: pages often show its first characters.
			if len(child.texts) > 0 && !slices.ContainsFunc(child.texts, func(text string) bool {
				return len(text) < 6 || !slices.ContainsFunc(p, func(shown string) bool { return strings.Contains(shown, fold(text)) })
			}) {
				seen.Show = append(seen.Show, at)
			}
		case shown:
			p.sift(child, at, seen)
		case fold(strings.Join(child.texts, "")) == "" && len(child.fields) == 0, pictured.MatchString(child.key), child.key == seen.Expect && path == "":
		case len(child.texts) > 0 && timeText.MatchString(child.texts[0]):
		case len(child.texts) == 0 && !slices.ContainsFunc(child.fields, func(f *field) bool { return !f.other }):
		default:
			seen.Omit = append(seen.Omit, at)
		}
	}
}

// shape finds where a read's data is in its replies, and what of it to return.
func (l *learner) shape(e *endpoint) {
	var shown page
	taken := map[*Scene]bool{}
	for _, c := range e.calls {
		for _, scene := range l.shownIn[requestKey(c.Exchange)] {
			if !taken[scene] {
				taken[scene] = true
				if slices.ContainsFunc(scene.Exchanges, func(made domain.Exchange) bool { return made.URL == c.URL && made.Method == c.Method }) {
					e.scenes = append(e.scenes, scene)
				}
				if text := l.texts[scene]; len(shown) < 4*maxSamples && !slices.Contains(shown, text) {
					shown = append(shown, text)
				}
			}
		}
	}
	if e.seen.Unanswered = e.first().unanswered; e.first().write || e.seen.Unanswered {
		return
	}
	gather := func(root string) *field {
		all := &field{}
		for _, c := range e.sample() {
			all.add(at(c.reply, root), 0)
		}
		return all
	}
	weigh := shown.count
	if l.blind {
		weigh = size
	}

	if e.seen.Text = e.first().text; e.seen.Text {
		if e.fields = []string{"text"}; len(e.args) > 0 {
			e.shown = 2 * weigh(gather(""))
		}
		return
	}
	e.seen.Root = recordIn(e.first()).root
	whole, best := weigh(gather(e.seen.Root)), -1
	record := at(e.first().reply, e.seen.Root)
	// What has an identifier of its own is a record, however long its lists are.
	if !slices.ContainsFunc(record.Members(), func(m tree.Node) bool {
		return identifying.MatchString(m.Key) && m.Text != "" && len(e.first().pathArgs) > 0 && m.Key != "code" || m.Key == "id" && e.seen.Root != "" || m.Key == "ID"
	}) {
		for _, found := range e.first().lists {
			items := gather(found.root)
			points := weigh(items)
			named := filler.MatchString(lastKey(found.root)) || plan.Singular(snake(lastKey(found.root))) == plan.Singular(subject(e.first().segments))
			if named || len(items.fields) > 0 {
				points += points + 1
			}
			if points > best && (found.root == "" || points > whole || named && whole <= 2 || named && len(items.fields) > 0) {
				best, e.seen.Root, e.seen.List = points, found.root, true
			}
		}
	}

	if e.beside != "" {
		e.seen.Root, e.seen.List = recordIn(e.first()).root, false
	}

	data := gather(e.seen.Root)
	e.leftOver = e.seen.List && !l.blind && whole > weigh(data) && e.paging == nil && e.pageSize == nil &&
		!slices.ContainsFunc(e.args, func(arg *argument) bool { return arg.search })
	e.shown, e.seen.Expect = weigh(data), expected(e, data)
	e.distinct = slices.ContainsFunc(data.fields, func(f *field) bool {
		return slices.ContainsFunc(slices.Concat(f.texts, f.numbers), func(text string) bool {
			return len(fold(text)) > 2 && strings.ContainsAny(text, "123456789") && !timeText.MatchString(text) && shown.shows(text)
		})
	})
	if e.seen.List {
		if e.seen.Total = e.totalIn(e.seen.Root); slices.Contains(e.first().keyed, e.seen.Root) {
			e.seen.Keyed = keyField
		}
	}
	if l.blind {
		omitTokens(data, "", &e.seen)
	} else {
		shown.sift(data, "", &e.seen)
	}
	if path := strings.TrimPrefix(e.beside, e.seen.Root+"."); path != "" && e.seen.Expect != path {
		e.seen.Omit = append(e.seen.Omit, path)
	}
	slices.Sort(e.seen.Omit)
	for _, child := range data.fields {
		if (child.other || size(child) > 0) && !slices.Contains(e.seen.Omit, child.key) && !domain.SecretField(child.key) {
			e.fields = append(e.fields, child.key)
		}
	}
}

func size(f *field) int {
	count := len(f.texts)
	for _, child := range f.fields {
		count += size(child)
	}
	return count
}

// omitTokens leaves out what looks like a key, where no page says what is shown.
func omitTokens(f *field, path string, seen *domain.Seen) {
	for _, child := range f.fields {
		if len(child.texts) > 0 && len(child.texts[0]) >= 32 && opaque(child.texts[0]) && !uuidText.MatchString(child.texts[0]) && !idParam.MatchString(child.key) {
			seen.Omit = append(seen.Omit, join(path, child.key))
		}
		omitTokens(child, join(path, child.key), seen)
	}
}

// expected picks a field that every record had, by choice its identifier.
func expected(e *endpoint, data *field) string {
	always := slices.DeleteFunc(slices.Clone(data.fields), func(f *field) bool {
		return domain.SecretField(f.key) || slices.ContainsFunc(e.sample(), func(c *call) bool {
			records := at(c.reply, e.seen.Root)
			if records.Is(tree.Object) {
				return records.Get(f.key) == nil
			}
			return slices.ContainsFunc(records.Items(), func(item tree.Node) bool { return inner(&item).Get(f.key) == nil })
		})
	})
	if len(always) == 0 {
		return ""
	}
	return always[max(0, slices.IndexFunc(always, func(f *field) bool { return identifying.MatchString(f.key) }))].key
}
