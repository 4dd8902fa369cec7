package toolgen

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"math"
	"regexp"
	"slices"
	"strconv"

	"mcpgen/templates/domain"
)

// mapper turns the types of one side of a function into schemas.
type mapper struct {
	function *Function
	// input says that values are read from JSON. Otherwise they are written as
	// JSON, and their schemas allow whatever Go could put there.
	input       bool
	definitions map[string]*definition
	order       []*definition
	// size counts the schemas made so far, and depth those now being made.
	size, depth int
	inField     bool
}

// wellKnown are the types whose JSON form their declaration does not show.
var wellKnown = map[string]schema{
	"time.Time": {Type: "string", Format: "date-time", sample: `"2030-01-02T15:04:05Z"`},
	"time.Duration": {
		Type: "string", Description: `A duration, such as "90s" or "1h30m".`, sample: `"90s"`,
		Pattern: `^[-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$`,
	},
	"encoding/json.RawMessage": {Description: "Any JSON value."},
	"encoding/json.Number":     {Type: "number"},
	"math/big.Int":             {Type: "integer"},
}

func (m *mapper) schemaOf(t types.Type) (*schema, error) {
	const deepest = 200
	m.size++
	m.depth++
	defer func() { m.depth-- }()
	if m.depth > deepest {
		return nil, fmt.Errorf("it nests more than %d deep", deepest)
	}
	if known, ok := wellKnown[types.TypeString(t, nil)]; ok {
		return &known, nil
	}
	switch t := t.(type) {
	case *types.Alias:
		return m.schemaOf(t.Rhs())
	case *types.Named:
		return m.named(t)
	case *types.Basic:
		return m.basic(t)
	case *types.Pointer:
		return m.schemaOfPointer(t)
	case *types.Slice:
		if element, ok := t.Elem().Underlying().(*types.Basic); ok && element.Kind() == types.Byte && m.marshaled(t.Elem()) == nil {
			return &schema{Type: "string", ContentEncoding: "base64", Description: "Bytes, in base64."}, nil
		}
		items, err := m.schemaOf(t.Elem())
		return &schema{Type: "array", Items: items}, err
	case *types.Array:
		items, err := m.schemaOf(t.Elem())
		length := json.Number(strconv.FormatInt(t.Len(), 10))
		return &schema{Type: "array", Items: items, MinItems: length, MaxItems: length}, err
	case *types.Map:
		return m.schemaOfMap(t)
	case *types.Struct:
		if marshaled := m.marshaled(t); marshaled != nil { // through a type that it embeds
			return marshaled, nil
		}
		return m.object(t)
	case *types.Chan:
		return nil, noForm(t, "a channel")
	case *types.Signature:
		return nil, noForm(t, "a function")
	case *types.TypeParam:
		return nil, noForm(t, "a type parameter")
	}
	return nil, fmt.Errorf("%s is an interface, so its JSON form is unknown (json.RawMessage takes any JSON)", typeName(t))
}

func noForm(t types.Type, kind string) error {
	return fmt.Errorf("%s is %s, which has no JSON form", typeName(t), kind)
}

func typeName(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

func (m *mapper) schemaOfPointer(t *types.Pointer) (*schema, error) {
	s, err := m.schemaOf(t.Elem())
	if err == nil {
		s.nullable = true
	}
	return s, err
}

// ranges holds the least and greatest value of each kind of number.
var ranges = map[types.BasicKind]struct {
	least    int64
	greatest uint64
}{
	types.Int: {math.MinInt64, math.MaxInt64}, types.Int8: {math.MinInt8, math.MaxInt8},
	types.Int16: {math.MinInt16, math.MaxInt16}, types.Int32: {math.MinInt32, math.MaxInt32},
	types.Int64: {math.MinInt64, math.MaxInt64}, types.Uint: {0, math.MaxUint64},
	types.Uint8: {0, math.MaxUint8}, types.Uint16: {0, math.MaxUint16}, types.Uint32: {0, math.MaxUint32},
	types.Uint64: {0, math.MaxUint64}, types.Uintptr: {0, math.MaxUint64},
}

func (m *mapper) basic(t *types.Basic) (*schema, error) {
	switch info := t.Info(); {
	case info&types.IsString != 0:
		return &schema{Type: "string"}, nil
	case info&types.IsBoolean != 0:
		return &schema{Type: "boolean"}, nil
	case info&types.IsInteger != 0 && m.input:
		r := ranges[t.Kind()]
		return &schema{Type: "integer", Minimum: json.Number(fmt.Sprint(r.least)), Maximum: json.Number(fmt.Sprint(r.greatest))}, nil
	case info&types.IsInteger != 0:
		return &schema{Type: "integer"}, nil
	case t.Kind() == types.Float32 && m.input:
		return &schema{Type: "number", Minimum: "-3.4028235e38", Maximum: "3.4028235e38"}, nil
	case info&types.IsFloat != 0:
		return &schema{Type: "number"}, nil
	case info&types.IsComplex != 0:
		return nil, noForm(t, "a complex number")
	case t.Kind() == types.UnsafePointer:
		return nil, noForm(t, "a raw pointer")
	}
	return nil, errors.New("its type does not compile")
}

func (m *mapper) schemaOfMap(t *types.Map) (*schema, error) {
	s := &schema{Type: "object"}
	key, _ := t.Key().Underlying().(*types.Basic)
	switch {
	case m.hasMethod(t.Key(), "Text"), typeName(t.Key()) == "time.Duration", key != nil && key.Info()&types.IsString != 0:
	case key != nil && key.Info()&types.IsInteger != 0:
		s.Keys = &schema{Pattern: `^-?[0-9]+$`}
	default:
		return nil, fmt.Errorf("the keys of %s are not strings, integers or text, so it has no JSON form", typeName(t))
	}
	// map[string]any is Go's way to say "any JSON object".
	if values, ok := types.Unalias(t.Elem()).(*types.Interface); ok && values.Empty() {
		return s, nil
	}
	var err error
	s.Values, err = m.schemaOf(t.Elem())
	return s, err
}

// hasMethod reports whether a type reads or writes its own form, "JSON" or "Text".
func (m *mapper) hasMethod(t types.Type, form string) bool {
	name, results := "Marshal"+form, 2
	if m.input {
		name, results = "Unmarshal"+form, 1
	}
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	method, ok := found.(*types.Func)
	return ok && !types.IsInterface(t) && method.Signature().Results().Len() == results
}

// marshaled gives the schema of a type that has a form of its own, or nil.
func (m *mapper) marshaled(t types.Type) *schema {
	switch text, own := m.hasMethod(t, "Text"), m.hasMethod(t, "JSON"); {
	case text && (m.input || !own):
		return &schema{Type: "string", Description: "A " + typeName(t) + ", as text."}
	case own:
		return &schema{Description: "A " + typeName(t) + ", in its own JSON form."}
	}
	return nil
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

func (m *mapper) named(t *types.Named) (*schema, error) {
	if marshaled := m.marshaled(t); marshaled != nil {
		return marshaled, nil
	}
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return m.enum(t, basic)
	}
	key := types.TypeString(t, nil)
	if d, met := m.definitions[key]; met {
		d.shared = d.shared || d.schema == nil || d.size > largestRepeated
		if !d.shared {
			m.size += d.size
		}
		return &schema{definition: d}, nil
	}
	if _, ok := t.Underlying().(*types.Pointer); ok {
		return m.schemaOf(t.Underlying())
	}
	base := cmp.Or(notInName.ReplaceAllString(t.Obj().Name(), ""), "Type")
	d := &definition{name: base}
	for n := 2; slices.ContainsFunc(m.order, func(other *definition) bool { return other.name == d.name }); n++ {
		d.name = base + strconv.Itoa(n)
	}
	m.definitions[key], m.order = d, append(m.order, d)
	before := m.size
	var err error
	switch underlying := t.Underlying().(type) {
	case *types.Interface:
		d.schema, err = m.union(t, underlying)
	case *types.Struct:
		// As one field among others it is {}, as encoding/json has it.
		if !m.inField && underlying.NumFields() > 0 && len(jsonFields(underlying)) == 0 {
			return nil, fmt.Errorf("%s has no exported fields, so JSON cannot carry it", typeName(t))
		}
		d.schema, err = m.object(underlying)
	default:
		d.schema, err = m.schemaOf(underlying)
	}
	d.size = m.size - before
	return &schema{definition: d}, err
}

// document gives a root schema's JSON, with the definitions that it refers to.
func (m *mapper) document(root *schema) domain.JSON {
	whole := *root.spelledOut()
	for _, d := range m.order {
		if d.shared {
			whole.Defs = append(whole.Defs, member{d.name, d.schema})
		}
	}
	return whole.json()
}
