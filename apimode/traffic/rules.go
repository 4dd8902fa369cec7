package traffic

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// rule explains a value, or leaves the slot alone.
type rule func(l *learner, c *call, s *slot)

// rules are tried in order, until one has given the slot a template.
var rules = []rule{operationText, typedValue, tickedBox, recordIdentifier, clickedText, freshValue}

// operationText keeps the text that names or defines the operation.
func operationText(_ *learner, c *call, s *slot) {
	defines := c.operation != "" && len(s.keys) == 1 && slices.Contains([]string{"query", "jsonrpc", "id"}, s.key())
	if defines && s.key() == "id" {
		s.template = "1"
	} else if (defines || len(s.keys) == 1 && verbParams.MatchString(s.key()) && !opaque(s.node.Text)) && !strings.Contains(s.node.Text, "${") {
		s.template = domain.JSON(s.node.JSON())
	}
}

// typedAs finds the input whose value is text.
func typedAs(scene *Scene, text string) *Input {
	for i, input := range scene.Inputs {
		if input.Type != "checkbox" && (input.Type != "select" || len(text) > 2 && input.Value == text) && strings.EqualFold(input.Value, text) {
			return &scene.Inputs[i]
		}
	}
	return nil
}

func inputArgument(input *Input, key string) *argument {
	arg := &argument{input: input, title: input.Label, value: input.Value, initial: input.Initial, required: input.Required, search: input.Search,
		choices: input.Choices, values: input.Values}
	switch words := len(plan.Words(input.Label)); {
	case input.Search:
		arg.name = "query"
	case len(key) > 2 && (words == 0 || words > 2 || plan.Acts(input.Label) || strings.Contains(fold(input.Label), fold(key))):
		arg.name = snake(key) // the label is a prompt, or says the same
	default:
		arg.name = cmp.Or(snake(input.Label), snake(input.Key), snake(key), "value")
	}
	if input.Type == "date" || input.Type == "email" {
		arg.format = input.Type
	}
	return arg
}

// embed gives the template of a text that holds an argument's value, or "".
func embed(text string, arg *argument) domain.JSON {
	found := regexp.MustCompile(`(?i)(^|[^\pL\pN])(` + regexp.QuoteMeta(arg.value) + `)($|[^\pL\pN])`).FindStringSubmatchIndex(text)
	if found == nil || arg.value == "" || strings.Contains(text, "${") {
		return ""
	}
	return domain.Quote(text[:found[4]] + "${" + arg.name + "}" + text[found[5]:])
}

// typedValue ties a value to the field in which it was typed or chosen.
func typedValue(_ *learner, c *call, s *slot) {
	// Several selects may send the same value, so one whose name agrees goes first.
	for _, named := range []bool{true, false} {
		for i, input := range c.scene.Inputs {
			if input.Type == "checkbox" || akin(s.key(), input) != named {
				continue
			}
			arg := inputArgument(&c.scene.Inputs[i], s.key())
			arg.name = cmp.Or(nameGiven(c, arg.input), arg.name)
			// A value such as 1 or true may be anything, unless the names agree too.
			sure := named || len(c.scene.Inputs) == 1 || len(s.node.Text) > 2 && s.node.Text != "true" && s.node.Text != "false"
			if input.Choices == nil {
				s.template = embed(s.node.Text, arg)
			} else if sure && !pageParam(s.key()) && chose(arg, s.node.Text) {
				s.template = placeholder(arg.name)
			}
			if s.template != "" {
				arg.kind = map[tree.Kind]string{tree.Number: "number", tree.Bool: "boolean"}[s.node.Kind]
				s.args = []*argument{arg}
				return
			}
		}
	}
}

// nameGiven gives the argument that another of a call's values already takes from a field.
func nameGiven(c *call, input *Input) string {
	args := slices.Clone(c.pathArgs)
	for _, s := range c.slots {
		args = append(args, s.args...)
	}
	if i := slices.IndexFunc(args, func(arg *argument) bool { return arg.input == input }); i >= 0 {
		return args[i].name
	}
	return ""
}

// chose reports whether a value is the option that was chosen, and notes how options are sent.
func chose(arg *argument, sent string) bool {
	switch chosen := slices.Index(arg.choices, arg.value); {
	case chosen < 0:
		return false
	case sent == arg.values[chosen]:
	case sent == arg.value:
		arg.values = arg.choices
	case sent == strings.ToLower(arg.value):
		arg.values = strings.Split(strings.ToLower(strings.Join(arg.choices, "\n")), "\n")
	default:
		return false
	}
	return true
}

func akin(key string, input Input) bool {
	key = strings.TrimPrefix(strings.TrimSuffix(fold(key), "id"), "is")
	return key != "" && strings.Contains(fold(input.Key+input.Label), key)
}

// tickedBox ties a truth value to the checkbox of the same name.
func tickedBox(_ *learner, c *call, s *slot) {
	for i, input := range c.scene.Inputs {
		if input.Type == "checkbox" && (s.node.Text == "true" || s.node.Text == "false") &&
			(akin(s.key(), input) || len(c.scene.Inputs) == 1 && doneField.MatchString(s.key())) {
			arg := inputArgument(&c.scene.Inputs[i], s.key())
			if !akin(s.key(), input) {
				arg.name, arg.title = snake(s.key()), "" // its label is the record's own text
			}
			arg.kind, arg.value = "boolean", s.node.Text
			s.template, s.args = placeholder(arg.name), []*argument{arg}
			return
		}
	}
}

var doneField = regexp.MustCompile(`(?i)^(is_?)?(done|completed?|checked|enabled|active|finished|starred)$`)

// recordIdentifier ties a value to the list item that it identifies.
func recordIdentifier(l *learner, c *call, s *slot) {
	value := s.node.Text
	if value == "" || s.node.Kind == tree.Bool || pageParam(s.key()) || domain.SecretField(s.key()) {
		return
	}
	var arg *argument
	if i := slices.IndexFunc(c.pathArgs, func(arg *argument) bool {
		return arg.value == value && (arg.identifies && identifying.MatchString(s.key()) && !refersToOther(s.key(), value, arg.name) || strings.HasPrefix(arg.name, snake(s.key())))
	}); i >= 0 {
		arg = c.pathArgs[i]
	} else if id := l.identify(c, value, hintFor(c, s.key())); id != nil && id.key != "" && !refersToOther(s.key(), value, id.thing()+"_"+snake(id.key)) && namesIdentity(s.key(), value, id) {
		if c.write && len(c.pathArgs) > 0 && c.Method != "POST" {
			return // a field of the record that the path names
		}
		arg = recordArgument(id, s.key(), value)
	} else {
		return
	}
	if s.node.Kind == tree.Number {
		arg.kind = "integer"
	}
	s.template, s.args = placeholder(arg.name), []*argument{arg}
}

// refersToOther reports whether a field such as owner_id is for another kind of record
// than the one that name identifies. Small numbers are equal by chance.
func refersToOther(key, value, name string) bool {
	words := plan.Words(key)
	return len(words) > 1 && digits.MatchString(value) && len(value) < 6 &&
		!slices.ContainsFunc(words[:len(words)-1], func(word string) bool {
			return strings.Contains(name, plan.Singular(word)) || filler.MatchString(word+"s")
		})
}

// hintFor says what a parameter is about: a bare id is about what the path names.
func hintFor(c *call, key string) string {
	if ownID.MatchString(key) {
		return cmp.Or(subject(c.segments), key)
	}
	return key
}

// namesIdentity reports whether a parameter can be taken to mean the item that its value identifies.
func namesIdentity(key, value string, id *identity) bool {
	one := plan.Singular(snake(key))
	return idParam.MatchString(key) || one == snake(lastKey(id.key)) || one == id.thing() || one == id.thing()+"_"+snake(lastKey(id.key)) ||
		uuidText.MatchString(value) || hexText.MatchString(value)
}

var qualifier = regexp.MustCompile(`(\pL+)\W{1,3}\$\{`)

// clickedText ties a read's value to the link or tab that reads the same.
func clickedText(_ *learner, c *call, s *slot) {
	if c.write || !c.scene.Clicked || c.scene.Pager || len(c.scene.Label) < 2 || pageParam(s.key()) || s.node.Kind != tree.String {
		return
	}
	arg := &argument{name: snake(s.key()), value: c.scene.Label}
	if strings.EqualFold(s.node.Text, arg.value) {
		arg.value = s.node.Text
	}
	if searchParam.MatchString(s.key()) {
		arg.name, arg.search = "query", true
	}
	template := embed(s.node.Text, arg)
	if word := qualifier.FindStringSubmatch(template.Text()); word != nil {
		// As in tag:Urgent, which is a filter of its own.
		arg.name, arg.search = snake(word[1]), false
	} else if template != placeholder(arg.name) {
		return
	}
	s.template, s.args = embed(s.node.Text, arg), []*argument{arg}
}

// freshValue recognises the clock, and an identifier that the page made up.
func freshValue(l *learner, c *call, s *slot) {
	number, _ := strconv.ParseFloat(s.node.Text, 64)
	when, unit := time.UnixMilli(int64(number)), "ms"
	if number < 1e11 {
		when, unit = time.Unix(int64(number), 0), "s"
	}
	if parsed, err := time.Parse(time.RFC3339, s.node.Text); err == nil {
		when, unit = parsed, "iso"
	}
	// A read often asks for the last hour or day. A write's time is now, or is data.
	offset := when.Sub(c.scene.At).Round(5 * time.Minute)
	switch {
	case c.scene.At.IsZero():
	case offset == 0 || !c.write && !pageParam(s.key()) && math.Abs(offset.Hours()) <= 31*24:
		s.template = placeholder(fmt.Sprintf("#%s%+d", unit, int(offset.Seconds())))
	case c.Method == "POST" && c.write && !l.blind && uuidText.MatchString(s.node.Text) && l.known[s.node.Text] == nil && len(s.key()) <= 4:
		s.template = placeholder("#uuid")
	}
}
