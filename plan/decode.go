package plan

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"mcpgen/templates/domain"
)

const (
	maxDepth   = 200
	maxAliased = 1_000_000
)

// placed is a fault at one place in a file.
type placed struct {
	line, column int
	message      string
}

func (e placed) Error() string { return fmt.Sprintf("%d:%d: %s", e.line, e.column, e.message) }

func faultAt(node *yaml.Node, format string, args ...any) error {
	return placed{max(node.Line, 1), max(node.Column, 1), fmt.Sprintf(format, args...)}
}

// decoder fills Go values from YAML nodes. Unlike the library's, it follows
// json tags, keeps numbers exact and properties in order, and names the fix.
type decoder struct {
	depth int
	// aliased counts the values reached through aliases, which can multiply.
	inAlias, aliased int
}

// within runs step on the value that a node stands for, inside the limits.
func (d *decoder) within(node *yaml.Node, step func(*yaml.Node) error) error {
	if node.Kind == yaml.AliasNode {
		d.inAlias++
		defer func() { d.inAlias-- }()
		node = node.Alias
	}
	if d.inAlias > 0 {
		if d.aliased += 1 + len(node.Value)/100; d.aliased > maxAliased {
			return faultAt(node, "the aliases expand to more than %d values; write them out", maxAliased)
		}
	}
	if d.depth++; d.depth > maxDepth {
		return faultAt(node, "values nest more than %d deep, which is the limit", maxDepth)
	}
	err := step(node)
	d.depth--
	return err
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// decode sets out from the node, whose key is for messages.
func (d *decoder) decode(node *yaml.Node, key string, out reflect.Value) error {
	if out.Type() == jsonType {
		text, err := d.json(node)
		out.SetString(string(text))
		return err
	}
	return d.within(node, func(node *yaml.Node) error {
		if isNull(node) && out.Type() != typesType && out.Type() != reflect.TypeFor[jsonKind]() {
			return nil
		}
		for out.Kind() == reflect.Pointer {
			out.Set(reflect.New(out.Type().Elem()))
			out = out.Elem()
		}
		switch kind := out.Kind(); {
		case out.Type() == propertiesType:
			return d.properties(node, key, out.Addr().Interface().(*Properties))
		case out.Type() == typesType:
			var kinds []jsonKind
			err := d.list(node, key, reflect.ValueOf(&kinds).Elem())
			out.Set(reflect.ValueOf(Types(texts(kinds))))
			return err
		case kind == reflect.Struct && out.Type() != sightingType:
			return d.record(node, key, out)
		case kind == reflect.Slice || kind == reflect.Array:
			return d.list(node, key, out)
		case kind == reflect.Map:
			out.Set(reflect.MakeMap(out.Type()))
			return entries(node, key, func(name, value *yaml.Node) error {
				item := reflect.New(out.Type().Elem()).Elem()
				err := d.decode(value, name.Value, item)
				out.SetMapIndex(reflect.ValueOf(name.Value).Convert(out.Type().Key()), item)
				return err
			})
		}
		return scalar(node, key, out)
	})
}

// entries visits a mapping, which may hold each key once.
func entries(node *yaml.Node, key string, visit func(name, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode {
		return faultAt(node, "%s must be a mapping, as in {key: value}", key)
	}
	lines := make(map[string]int, 8)
	for i := 0; i < len(node.Content); i += 2 {
		name := node.Content[i]
		if name.Kind != yaml.ScalarNode {
			return faultAt(name, "a key in %s must be text; put quotes around a value that starts with a brace", key)
		}
		if line, twice := lines[name.Value]; twice {
			return faultAt(name, "the key %q is also on line %d; remove one", name.Value, line)
		}
		lines[name.Value] = name.Line
		if err := visit(name, node.Content[i+1]); err != nil {
			return err
		}
	}
	return nil
}

// keyHints answer the keys that people expect a plan to have.
var keyHints = map[string]string{
	"hidden": "to hide a parameter, give its tool `fixed: {name: value}`", "hide": "to hide a parameter, give its tool `fixed: {name: value}`",
	"enabled": "to leave a tool out, give it `drop: <reason>`", "disabled": "to leave a tool out, give it `drop: <reason>`",
	"input_schema": `did you mean "parameters"?`,
}

func (d *decoder) record(node *yaml.Node, key string, out reflect.Value) error {
	s := shapeOf(out.Type())
	return entries(node, key, func(name, value *yaml.Node) error {
		field, known := s.fields[name.Value]
		if !known {
			field, known = s.fields[foldName(name.Value)]
		}
		if !known {
			hint, hinted := keyHints[name.Value]
			if !hinted {
				hint = Suggest(name.Value, s.keys)
			}
			return faultAt(name, "unknown key %q in %s; %s", OneLine(name.Value, 80), key, hint)
		}
		target := out.FieldByIndex(field.Index)
		if !target.IsZero() {
			return faultAt(name, "the key %q is here in two spellings; remove one", name.Value)
		}
		// Read as absent, an empty drop would leave the tool exposed.
		if field.Name == "Drop" && value.Kind == yaml.ScalarNode && (isNull(value) || strings.TrimSpace(value.Value) == "") {
			return faultAt(name, "this tool "+needsReason)
		}
		return d.decode(value, name.Value, target)
	})
}

func (d *decoder) properties(node *yaml.Node, key string, out *Properties) error {
	return entries(node, key, func(name, value *yaml.Node) error {
		schema := &Schema{}
		*out = append(*out, Property{name.Value, schema})
		return d.decode(value, name.Value, reflect.ValueOf(schema).Elem())
	})
}

// list reads a sequence. One text stands for a list of one.
func (d *decoder) list(node *yaml.Node, key string, out reflect.Value) error {
	items := node.Content
	if node.Kind == yaml.ScalarNode && out.Type().Elem().Kind() == reflect.String {
		items = []*yaml.Node{node}
	} else if node.Kind != yaml.SequenceNode {
		return faultAt(node, "%s must be a list; start each item with a dash", key)
	}
	if out.Kind() == reflect.Slice {
		out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
	} else if out.Len() != len(items) {
		return faultAt(node, "%s must have %d items", key, out.Len())
	}
	for i, item := range items {
		if err := d.decode(item, key, out.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func scalar(node *yaml.Node, key string, out reflect.Value) error {
	if node.Kind != yaml.ScalarNode {
		return faultAt(node, "%s must be a single value; put quotes around text that has a colon or starts with a bracket", key)
	}
	text := strings.TrimSpace(node.Value)
	switch {
	case out.Type() == sightingType:
		if err := out.Addr().Interface().(*Sighting).UnmarshalText([]byte(text)); err != nil {
			return faultAt(node, "%v", err)
		}
	case out.Kind() == reflect.Bool:
		value, known := booleans[strings.ToLower(text)]
		if !known {
			return faultAt(node, "%s must be true or false", key)
		}
		out.SetBool(value)
	case out.Kind() != reflect.String || out.Type() == numberType:
		if !jsonNumber.MatchString(text) || json.Unmarshal([]byte(text), out.Addr().Interface()) != nil {
			return faultAt(node, "%s must be a number in plain digits, such as 10", key)
		}
	case choices[out.Type()] != nil && text != "":
		allowed := choices[out.Type()]
		i := slices.Index(allowed, text)
		if i < 0 {
			i = slices.IndexFunc(allowed, func(choice string) bool { return foldName(choice) == foldName(text) })
		}
		if i < 0 {
			return faultAt(node, "%s cannot be %q; use one of %s", key, OneLine(text, 80), strings.Join(allowed, ", "))
		}
		out.SetString(allowed[i])
	default:
		out.SetString(node.Value)
	}
	return nil
}

// json gives a node's value as JSON.
func (d *decoder) json(node *yaml.Node) (domain.JSON, error) {
	var out []byte
	var write func(*yaml.Node) error
	item := func(node *yaml.Node) error {
		err := d.within(node, write)
		out = append(out, ',')
		return err
	}
	closeWith := func(bracket byte) { out = append(out[:len(out)-btoi(out[len(out)-1] == ',')], bracket) }
	write = func(node *yaml.Node) error {
		switch node.Kind {
		case yaml.MappingNode:
			out = append(out, '{')
			defer closeWith('}')
			return entries(node, "this value", func(name, value *yaml.Node) error {
				out = append(appendString(out, name.Value), ':')
				return item(value)
			})
		case yaml.SequenceNode:
			out = append(out, '[')
			defer closeWith(']')
			for _, child := range node.Content {
				if err := item(child); err != nil {
					return err
				}
			}
		default:
			out = appendScalar(out, node)
		}
		return nil
	}
	err := d.within(node, write)
	return domain.JSON(out), err
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// appendScalar takes for a number only what JSON would, so 007 stays as typed.
func appendScalar(out []byte, node *yaml.Node) []byte {
	plain := node.Style == 0
	switch tag := node.ShortTag(); {
	case plain && jsonNumber.MatchString(node.Value):
		return append(out, node.Value...)
	case tag == "!!null":
		return append(out, "null"...)
	case tag == "!!bool":
		return strconv.AppendBool(out, booleans[strings.ToLower(node.Value)])
	}
	return appendString(out, node.Value)
}
