package toolgen

import (
	"fmt"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// landmark matches a number that marks a point in a range, and is no choice.
var landmark = regexp.MustCompile(`(^(min|max|default)|Min|Max|Default)(imum)?([A-Z_0-9]|$)`)

// enum gives the schema of a named basic type. Two or more constants are its
// only values, unless they are landmarks, or flags or units, which callers combine.
func (m *mapper) enum(t *types.Named, basic *types.Basic) (*schema, error) {
	s, err := m.basic(basic)
	if err != nil || s.Type != "string" && s.Type != "integer" {
		return s, err
	}
	var values []domain.JSON
	var labels []string
	open, choices := false, 0
	for _, c := range m.constantsOf(t) {
		value := domain.JSON(c.Val().ExactString())
		label := string(value) + " (" + c.Name() + ")"
		if c.Val().Kind() == constant.String {
			value = domain.Quote(constant.StringVal(c.Val()))
			label = string(value)
		}
		open = open || m.function.pkg.program.noteOn(c).computed
		if s.Type == "string" || !landmark.MatchString(c.Name()) {
			choices++
		}
		if !slices.Contains(values, value) {
			values, labels = append(values, value), append(labels, label)
		}
	}
	// A result gets no enum: Go can put any value there, and clients would refuse it.
	closed := len(values) > 1 && choices > 1 && !open && m.input
	if closed {
		s.Enum, s.Minimum, s.Maximum = values, "", ""
	}
	if len(values) > 0 && (!closed || s.Type == "integer") {
		s.Description = "Named values: " + strings.Join(labels, ", ") + "."
	}
	return s, nil
}

// constantsOf gives a type's exported constants, or its others if it has none.
func (m *mapper) constantsOf(t *types.Named) []*types.Const {
	var exported, hidden []*types.Const
	for _, object := range m.function.pkg.program.siblings(t) {
		switch c, ok := object.(*types.Const); {
		case !ok || !types.Identical(c.Type(), t) || c.Val().Kind() == constant.Unknown:
		case c.Exported():
			exported = append(exported, c)
		default:
			hidden = append(hidden, c)
		}
	}
	if len(exported) == 0 && t.Obj().Pkg() == m.function.pkg.types {
		return hidden
	}
	return exported
}

// unionDirective, in a sealed interface's comment, makes it a tagged union.
const unionDirective = "//mcp:union"

// union is a sealed interface, and the structs that implement it.
type union struct {
	sealed   *types.Named
	tag      string
	variants []variant
}

type variant struct {
	*types.Named
	pointer bool
}

func (m *mapper) union(t *types.Named, methods *types.Interface) (*schema, error) {
	u := union{sealed: t, variants: m.variantsOf(t, methods)}
	if len(u.variants) == 0 {
		return nil, fmt.Errorf("%s is an interface, so its JSON form is unknown", typeName(t))
	}
	if !m.function.Entry.Unions && !m.function.pkg.program.noteOn(t.Obj()).has(unionDirective) {
		return nil, fmt.Errorf("%s is a sealed interface; to make it a tagged union, pass --unions or put %s in its comment", typeName(t), unionDirective)
	}
	u.tag = u.freeTag()
	if !slices.ContainsFunc(m.function.unions, func(other union) bool { return types.Identical(other.sealed, t) }) {
		m.function.unions = append(m.function.unions, u)
	}
	s := &schema{nullable: !m.input}
	for _, v := range u.variants {
		fields, _ := v.Underlying().(*types.Struct)
		object, err := m.object(fields)
		if err != nil {
			return nil, fmt.Errorf("variant %s: %w", v.Obj().Name(), err)
		}
		tag := member{u.tag, &schema{Type: "string", Enum: []domain.JSON{domain.Quote(v.Obj().Name())}}}
		object.Description = m.function.pkg.program.noteOn(v.Obj()).text()
		object.Properties, object.Required = slices.Insert(object.Properties, 0, tag), slices.Insert(object.Required, 0, u.tag)
		s.AnyOf = append(s.AnyOf, object)
	}
	return s, nil
}

// variantsOf gives nothing unless an unexported method seals the interface,
// and each exported type that implements it is a plain struct.
func (m *mapper) variantsOf(t *types.Named, methods *types.Interface) []variant {
	if !slices.ContainsFunc(slices.Collect(methods.Methods()), func(method *types.Func) bool { return !method.Exported() }) {
		return nil
	}
	var variants []variant
	for _, object := range m.function.pkg.program.siblings(t) {
		named, ok := object.Type().(*types.Named)
		if !ok || named.Obj() != object || named.TypeParams().Len() > 0 || !types.Implements(types.NewPointer(named), methods) {
			continue
		}
		if !object.Exported() && object.Pkg().Path() != m.function.home {
			continue
		}
		if _, isStruct := named.Underlying().(*types.Struct); !isStruct || m.marshaled(named) != nil {
			return nil
		}
		variants = append(variants, variant{named, !types.Implements(named, methods)})
	}
	return variants
}

// freeTag gives a name for the tag that no variant has as a field.
func (u union) freeTag() string {
	tag := "type"
	taken := func(v variant) bool {
		fields, _ := v.Underlying().(*types.Struct)
		return slices.ContainsFunc(jsonFields(fields), func(f field) bool { return strings.EqualFold(f.name, tag) })
	}
	for slices.ContainsFunc(u.variants, taken) {
		tag = "_" + tag
	}
	return tag
}
