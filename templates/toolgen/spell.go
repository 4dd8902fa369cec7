package toolgen

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"mcpgen/templates/toolgen/gotext"
)

// speller writes types as the wrapper's package has to.
type speller struct {
	home string
	// file is nil where the only question is whether a type can be written.
	file *jen.File
}

func (f *Function) speller(file *jen.File) speller { return speller{f.home, file} }

// ownNames are the identifiers of generated code, which an import must not hide.
var ownNames = []string{"arguments", "ctx", "err", "functions", "in", "planned", "receiver", "receivers", "result"}

func (s speller) qualify(path, packageName, name string) *jen.Statement {
	switch {
	case s.file == nil, packageName == "": // jennifer then gives the import a name
	case slices.Contains(ownNames, packageName):
		s.file.ImportAlias(path, packageName+"pkg")
	default:
		s.file.ImportName(path, packageName)
	}
	return jen.Qual(path, name)
}

func (s speller) spell(t types.Type) (*jen.Statement, error) {
	switch t := t.(type) {
	case *types.Basic:
		return jen.Id(t.Name()), nil
	case *types.Alias:
		if code, err := s.declared(t.Obj(), t.TypeParams(), t.TypeArgs()); err == nil {
			return code, nil
		}
		return s.spell(t.Rhs())
	case *types.Named:
		return s.declared(t.Obj(), t.TypeParams(), t.TypeArgs())
	case *types.Pointer:
		return s.after(jen.Op("*"), t.Elem())
	case *types.Slice:
		return s.after(jen.Index(), t.Elem())
	case *types.Array:
		return s.after(jen.Index(jen.Lit(int(t.Len()))), t.Elem())
	case *types.Map:
		key, err := s.spell(t.Key())
		if err != nil {
			return nil, err
		}
		return s.after(jen.Map(key), t.Elem())
	case *types.Struct:
		return s.anonymous(t)
	case *types.Interface:
		if t.Empty() {
			return jen.Any(), nil
		}
	}
	return nil, fmt.Errorf("%s has no JSON form", typeName(t))
}

func (s speller) after(prefix *jen.Statement, t types.Type) (*jen.Statement, error) {
	code, err := s.spell(t)
	return prefix.Add(code), err
}

func (s speller) declared(name *types.TypeName, params *types.TypeParamList, args *types.TypeList) (*jen.Statement, error) {
	pkg := name.Pkg()
	switch {
	case pkg == nil:
		return jen.Id(name.Name()), nil
	case params.Len() > args.Len():
		return nil, fmt.Errorf("%s has type parameters; use it, with its types, in a function of your own", name.Name())
	case pkg.Path() != s.home && !name.Exported():
		return nil, fmt.Errorf("%s.%s is unexported, so no other package can make one", pkg.Name(), name.Name())
	case !Importable(pkg.Path(), s.home):
		return nil, fmt.Errorf("%s.%s is in an internal package, so no other module can make one", pkg.Name(), name.Name())
	}
	var list []jen.Code
	for arg := range args.Types() {
		code, err := s.spell(arg)
		if err != nil {
			return nil, err
		}
		list = append(list, code)
	}
	return s.qualify(pkg.Path(), pkg.Name(), name.Name()).Types(list...), nil
}

func (s speller) anonymous(t *types.Struct) (*jen.Statement, error) {
	var fields []jen.Code
	for i := range t.NumFields() {
		field, code := t.Field(i), jen.Null()
		if !field.Exported() && field.Pkg().Path() != s.home {
			return nil, fmt.Errorf("%s has an unexported field, so no other package can make one; give the struct a name", typeName(t))
		}
		if !field.Embedded() {
			code = jen.Id(field.Name())
		}
		code, err := s.after(code, field.Type())
		if err != nil {
			return nil, err
		}
		if t.Tag(i) != "" {
			code.Add(gotext.Literal(t.Tag(i)))
		}
		fields = append(fields, code)
	}
	return jen.Struct(fields...), nil
}

// Importable reports whether Go's rule for internal packages lets from import path.
func Importable(path, from string) bool {
	i := strings.LastIndex("/"+path+"/", "/internal/")
	return !strings.HasPrefix(path, "vendor/") && (i < 0 || i > 0 && strings.HasPrefix(from+"/", path[:i]))
}

// initialisms are the words that Go's style writes in one case.
var initialisms = strings.Fields(`ACL API ASCII CPU CSS DNS EOF GUID HTML HTTP HTTPS ID IP JSON LHS QPS RAM RHS RPC SLA
	SMTP SQL SSH TCP TLS TTL UDP UI UID URI URL UTF8 UUID VM XML XMPP XSRF XSS`)

// Exported gives a name, in snake or camel case, as an exported Go identifier.
func Exported(name string) string {
	var identifier strings.Builder
	for _, word := range words(name) {
		if upper := strings.ToUpper(word); slices.Contains(initialisms, upper) {
			word = upper
		} else if strings.EqualFold(word, "ids") {
			word = "IDs"
		}
		identifier.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	if text := identifier.String(); text != "" && unicode.IsUpper(rune(text[0])) {
		return text
	}
	return "X" + identifier.String()
}

// unexported gives a name in snake case as an unexported Go identifier.
func unexported(name string) string {
	exported, first := Exported(name), len(Exported(strings.Split(name, "_")[0]))
	return strings.ToLower(exported[:first]) + exported[first:]
}

// words splits an ASCII name at underscores, and where a capital follows a small letter.
func words(name string) []string {
	var spaced []rune
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(name[i-1])) {
			spaced = append(spaced, '_')
		}
		spaced = append(spaced, r)
	}
	return strings.FieldsFunc(string(spaced), func(r rune) bool { return r == '_' })
}
