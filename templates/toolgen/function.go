package toolgen

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcpgen/templates/domain"
)

// Function is a Go function, seen as a tool.
type Function struct {
	// Tool lacks only its Func.
	Tool domain.Tool
	// Signature is the function's declaration, and Result its results but an error.
	Signature, Result string

	// Entry is what the manifest says about the function.
	Entry Entry

	pkg *Package
	// home is the import path of the package that gets the wrapper.
	home   string
	object *types.Func
	// receiver is the type that the function is a method of, or nil.
	receiver *types.TypeName

	hasContext bool
	params     []value
	// spread says that the sole parameter is a struct whose fields are the arguments.
	spread  bool
	results []value
	// failure is the type of the final result, if that is an error.
	failure types.Type
	// mayBeEmpty says that the sole result is a pointer to a struct, whose nil becomes {}.
	mayBeEmpty bool
	unions     []union
}

// value is a parameter or a result, with its name in JSON.
type value struct {
	*types.Var
	name string
}

// UnsupportedError says why a function cannot be a tool.
type UnsupportedError struct {
	At     token.Position
	Reason string
}

func (e *UnsupportedError) Error() string {
	if !e.At.IsValid() {
		return e.Reason
	}
	return e.At.String() + ": " + e.Reason
}

// Describe reads the function that an entry names. Home is the import path of
// the package that will call it.
func (p *Package) Describe(entry Entry, home string) (*Function, error) {
	f := &Function{Entry: entry, pkg: p, home: home}
	if err := f.find(); err != nil {
		return nil, err
	}
	f.Signature = types.ObjectString(f.object, (*types.Package).Name)
	f.Tool = domain.Tool{
		Name: entry.Name, Risk: entry.Risk, Pinned: true,
		Description: cmp.Or(p.program.noteOn(f.object).text(), "Calls "+f.label()+"."),
	}
	if err := f.readParams(); err != nil {
		return nil, err
	}
	if err := f.readResults(); err != nil {
		return nil, err
	}
	if f.object.Signature().TypeParams().Len() > 0 {
		return nil, f.unsupported(f.object, "%s has type parameters; call it, with its types, from a function of your own", f.label())
	}
	return f, nil
}

func (f *Function) label() string { return f.pkg.Name + "." + f.Entry.Func }

func (f *Function) unsupported(at types.Object, format string, args ...any) error {
	return &UnsupportedError{At: f.pkg.program.position(at), Reason: fmt.Sprintf(format, args...)}
}

func (f *Function) find() error {
	scope, err := f.pkg.Scope()
	if err != nil {
		return err
	}
	first, method, isMethod := strings.Cut(f.Entry.Func, ".")
	object := scope.Lookup(first)
	if owner, isType := object.(*types.TypeName); isType && isMethod {
		if !owner.Exported() {
			return f.unsupported(owner, "%s is unexported, so main.go cannot supply one; start its name with a capital letter", first)
		}
		if _, err := f.speller(nil).spell(owner.Type()); err != nil {
			return f.unsupported(owner, "%s cannot be a receiver: %v", first, err)
		}
		f.receiver, f.Entry.Interface = owner, types.IsInterface(owner.Type())
		object, _, _ = types.LookupFieldOrMethod(owner.Type(), true, owner.Pkg(), method)
	} else if isMethod {
		object = nil
	}
	if object == nil {
		return &UnsupportedError{Reason: fmt.Sprintf("%s has no function %s%s", f.pkg.ImportPath, f.Entry.Func, nearest(scope, first))}
	}
	function, ok := object.(*types.Func)
	switch {
	case !ok:
		return f.unsupported(object, "%s is not a function; name one as pkg.Func or pkg.Type.Method", f.label())
	case !object.Exported():
		return f.unsupported(object, "%s is unexported; start its name with a capital letter", f.label())
	}
	f.object = function
	return nil
}

func nearest(scope *types.Scope, name string) string {
	for _, other := range scope.Names() {
		if other != name && strings.EqualFold(other, name) {
			return "; did you mean " + other + "?"
		}
	}
	return ""
}

var argumentName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)

// nameAll gives each variable its own name, or a numbered one where that will not do.
func nameAll(variables []*types.Var, prefix string) []value {
	var values []value
	for i, v := range variables {
		name := v.Name()
		if name == "_" || !argumentName.MatchString(name) {
			name = prefix + strconv.Itoa(i+1)
			for slices.ContainsFunc(variables, func(other *types.Var) bool { return other.Name() == name }) {
				name += "_"
			}
		}
		values = append(values, value{v, name})
	}
	return values
}

func (f *Function) readParams() error {
	signature := f.object.Signature()
	params := slices.Collect(signature.Params().Variables())
	if f.hasContext = len(params) > 0 && types.TypeString(types.Unalias(params[0].Type()), nil) == "context.Context"; f.hasContext {
		params = params[1:]
	}
	f.params = nameAll(params, "arg")
	m := &mapper{function: f, input: true, definitions: map[string]*definition{}}
	root := m.newObject()
	for i, param := range f.params {
		s, err := m.schemaOf(param.Type())
		if err == nil {
			_, err = f.speller(nil).spell(param.Type())
		}
		if err != nil {
			return f.unsupported(param, "parameter %s of %s: %v", param.name, f.label(), err)
		}
		if whole := s.spelledOut(); len(params) == 1 && whole.isStruct() && whole.namesArguments() {
			f.spread, root, whole.nullable = true, whole, false
			break
		}
		m.add(root, param.name, s, signature.Variadic() && i == len(params)-1)
	}
	f.Tool.Input, f.Tool.Example = m.document(root), root.example(8)
	return nil
}

func (s *schema) isStruct() bool { return s.Type == "object" && s.Properties != nil }

func (s *schema) namesArguments() bool {
	return !slices.ContainsFunc(s.Properties, func(m member) bool { return !argumentName.MatchString(m.name) })
}

var errorType = types.Universe.Lookup("error").Type()

func (f *Function) readResults() error {
	results := slices.Collect(f.object.Signature().Results().Variables())
	if n := len(results); n > 0 && isFailure(results[n-1].Type()) {
		f.failure, results = results[n-1].Type(), results[:n-1]
	}
	f.results = nameAll(results, "result")
	m := &mapper{function: f, definitions: map[string]*definition{}}
	root := m.newObject()
	var names []string
	for _, result := range f.results {
		s, err := m.schemaOf(result.Type())
		if err != nil {
			return f.unsupported(result, "result %s of %s: %v", strings.TrimPrefix(result.name, "result"), f.label(), err)
		}
		names = append(names, typeName(result.Type()))
		m.add(root, result.name, s, false)
	}
	switch len(results) {
	case 0:
		m.add(root, "status", &schema{Type: "string"}, false)
	case 1:
		root = root.Properties[0].schema.spelledOut()
		// MCP wants an object, so that is what a nil pointer to a struct becomes.
		if f.mayBeEmpty = root.nullable && root.isStruct(); f.mayBeEmpty {
			root.nullable, root.Required = false, nil
		}
	}
	f.Result, f.Tool.Output = strings.Join(names, ", "), m.document(root)
	return nil
}

// isFailure reports whether a type is an error that can be nil.
func isFailure(t types.Type) bool {
	target, isPointer := dereference(t)
	_, isParam := t.(*types.TypeParam)
	methods, _ := errorType.Underlying().(*types.Interface)
	valid := target.Underlying() != types.Typ[types.Invalid] // what did not compile implements everything
	return valid && !isParam && (isPointer || types.IsInterface(t)) && types.Implements(t, methods)
}
