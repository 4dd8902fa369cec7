package scaffold

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"

	"mcpgen/templates"
	"mcpgen/templates/domain"
	"mcpgen/templates/toolgen/gotext"
)

// literals writes domain values as the Go expressions that make them. Working
// by reflection is what keeps a project's tools equal to those that host runs.
type literals struct {
	module string
	// err is set once a value is met that has no literal.
	err error
}

// of writes a value. Within a list or map, Go lets its type go unsaid.
func (l *literals) of(v reflect.Value, within bool) *jen.Statement {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return l.text(v)
	case kind == reflect.Bool, v.CanInt(), v.CanUint(), v.CanFloat():
		return jen.Id(number(v))
	case kind == reflect.Pointer && v.IsNil():
		return jen.Nil()
	case kind == reflect.Pointer && v.Elem().Kind() != reflect.Struct:
		return jen.New(l.typeOf(v.Type().Elem()).Call(l.of(v.Elem(), false)))
	case kind == reflect.Pointer && within:
		return l.of(v.Elem(), true)
	case kind == reflect.Pointer:
		return jen.Op("&").Add(l.of(v.Elem(), false))
	}
	code := &jen.Statement{}
	if !within {
		code = l.typeOf(v.Type())
	}
	items := l.items(v)
	if len(items) < 2 || width(v, lineWidth) >= 0 {
		return code.Values(items...)
	}
	return code.Custom(gotext.Lines, items...)
}

// items writes what goes between a composite literal's braces.
func (l *literals) items(v reflect.Value) []jen.Code {
	var items []jen.Code
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() {
				if !field.CanInterface() {
					l.err = fmt.Errorf("%s has a value in an unexported field, which cannot be written as Go", v.Type())
				}
				items = append(items, jen.Id(v.Type().Field(i).Name+":").Add(l.of(field, false)))
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			items = append(items, l.of(v.Index(i), true))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, key := range keys {
			items = append(items, l.of(key, true).Op(":").Add(l.of(v.MapIndex(key), true)))
		}
	default:
		l.err = fmt.Errorf("a %s cannot be written as Go", v.Type())
	}
	return items
}

func number(v reflect.Value) string {
	if v.CanInt() {
		return strconv.FormatInt(v.Int(), 10) // not by its String method, as a duration would be
	}
	return fmt.Sprint(v)
}

func (l *literals) text(v reflect.Value) *jen.Statement {
	if v.Type() == reflect.TypeFor[domain.JSON]() {
		return gotext.JSON(v.String())
	}
	if v.Type().PkgPath() == domainPath {
		if name, ok := domainConstants()[constant{v.Type().Name(), v.String()}]; ok {
			return jen.Qual(l.module+"/internal/domain", name)
		}
	}
	return gotext.String(v.String())
}

func (l *literals) typeOf(t reflect.Type) *jen.Statement {
	switch {
	case t.PkgPath() != "":
		return jen.Qual(strings.Replace(t.PkgPath(), templates.Root, l.module+"/internal", 1), t.Name())
	case t.Kind() == reflect.Pointer:
		return jen.Op("*").Add(l.typeOf(t.Elem()))
	case t.Kind() == reflect.Slice:
		return jen.Index().Add(l.typeOf(t.Elem()))
	case t.Kind() == reflect.Array:
		return jen.Index(jen.Lit(t.Len())).Add(l.typeOf(t.Elem()))
	case t.Kind() == reflect.Map:
		return jen.Map(l.typeOf(t.Key())).Add(l.typeOf(t.Elem()))
	}
	return jen.Id(t.Name())
}

// lineWidth is roughly how long a literal may be and still stay on one line.
const lineWidth = 90

// width takes a value's rough length from room, and stops once none is left.
func width(v reflect.Value, room int) int {
	switch v.Kind() {
	case reflect.String:
		room -= v.Len() + 4
	case reflect.Pointer:
		room = width(v.Elem(), room)
	case reflect.Struct:
		for i := 0; i < v.NumField() && room >= 0; i++ {
			if !v.Field(i).IsZero() {
				room = width(v.Field(i), room-10)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && room >= 0; i++ {
			room = width(v.Index(i), room-4)
		}
	case reflect.Map:
		room -= 30 * v.Len()
	default:
		room -= 5
	}
	return room
}

const domainPath = templates.Root + "/domain"

type constant struct{ kind, value string }

// domainConstants names the domain's string constants, which reflection cannot see.
var domainConstants = sync.OnceValue(func() map[constant]string {
	names := map[constant]string{}
	note := func(node ast.Node) bool {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || len(spec.Values) != 1 || !spec.Names[0].IsExported() {
			return true
		}
		kind, named := spec.Type.(*ast.Ident)
		if literal, ok := spec.Values[0].(*ast.BasicLit); ok && named {
			if value, err := strconv.Unquote(literal.Value); err == nil {
				names[constant{kind.Name, value}] = spec.Names[0].Name
			}
		}
		return false
	}
	files, _ := fs.Glob(templates.Files, "domain/*.go")
	for _, name := range files {
		text, _ := templates.Files.ReadFile(name)
		if file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution); err == nil && !strings.HasSuffix(name, "_test.go") {
			ast.Inspect(file, note)
		}
	}
	return names
})
