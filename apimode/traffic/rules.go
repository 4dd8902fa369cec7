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
		if input.Type != "checkbox" && input.Type != "select" && strings.EqualFold(input.Value, text) {
			return &scene.Inputs[i]
		}
	}
	return nil
}

func inputArgument(input *Input, key string) *argument {
	arg := &argument{title: input.Label, value: input.Value, required: input.Required, search: input.Search,
		choices: input.Choices, values: input.Values}
	switch words := len(plan.Words(input.Label)); {
	case input.Search:
		arg.name = "query"
	case len(key) > 2 && (words == 0 || words > 2 || strings.Contains(fold(input.Label), fold(key))):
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
	for i, input := range c.scene.Inputs {
		arg := inputArgument(&c.scene.Inputs[i], s.key())
		switch chosen := slices.Index(input.Choices, input.Value); {
		case input.Type == "checkbox":
		case chosen >= 0:
			// A short value such as 1 may be anything, unless the names agree too.
			sure := len(s.node.Text) > 2 || len(c.scene.Inputs) == 1 || akin(s.key(), input)
			if strings.EqualFold(s.node.Text, input.Value) {
				arg.values = arg.choices
			}
			if sure && strings.EqualFold(s.node.Text, arg.values[chosen]) && !pageParam(s.key()) {
				s.template = placeholder(arg.name)
			}
		default:
			s.template = embed(s.node.Text, arg)
		}
		if s.template != "" {
			if s.node.Kind == tree.Number {
				arg.kind = "number"
			}
			s.args = []*argument{arg}
			return
		}
	}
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
	if i := slices.IndexFunc(c.pathArgs, func(arg *argument) bool { return arg.identifies && arg.value == value }); i >= 0 && identifying.MatchString(s.key()) {
		arg = c.pathArgs[i]
	} else if id := l.identify(c, value, s.key()); id != nil && id.key != "" && (idParam.MatchString(s.key()) || strings.EqualFold(s.key(), id.key) || snake(s.key()) == id.thing()) {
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
