package jq

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// A single step of gojq cannot be stopped, and some can take gigabytes: a
// repeated string, a far index, or printing a value that shares its parts. So a
// filter is rewritten to check before or after each such step.
const prelude = `
def _times(l; r): _operands(l; r) | .[0] * .[1];
def _minus(l; r): _operands(l; r) | .[0] - .[1];
def _scale(p; r): r as $r | p |= _times(.; $r);
def _remove(p; r): r as $r | p |= _minus(.; $r);
def _at(p): path(p) as $p | getpath(_near($p));
.`

// guardedOperators gives the prelude's function that stands in for an operator.
var guardedOperators = map[gojq.Operator]string{
	gojq.OpMul: "_times", gojq.OpSub: "_minus", gojq.OpUpdateMul: "_scale", gojq.OpUpdateSub: "_remove",
}

var assignments = []gojq.Operator{
	gojq.OpAssign, gojq.OpModify, gojq.OpUpdateAdd, gojq.OpUpdateSub, gojq.OpUpdateMul,
	gojq.OpUpdateDiv, gojq.OpUpdateMod, gojq.OpUpdateAlt,
}

// guardedArguments gives the check that a builtin's first argument goes through.
var guardedArguments = map[string]string{"setpath": "_near", "fromstream": "_near_event", "pick": "_at", "join": "_separator"}

func guard(query *gojq.Query) (*gojq.Query, error) {
	if err := rewriteAll(reflect.ValueOf(query)); err != nil {
		return nil, err
	}
	definitions, err := gojq.Parse(prelude)
	if err != nil {
		return nil, err
	}
	query.FuncDefs = append(definitions.FuncDefs, query.FuncDefs...)
	return query, nil
}

// rewriteAll visits a syntax tree from the leaves up.
func rewriteAll(node reflect.Value) error {
	var children []reflect.Value
	switch {
	case node.Kind() == reflect.Slice:
		for i := range node.Len() {
			children = append(children, node.Index(i))
		}
	case node.Kind() == reflect.Pointer && !node.IsNil():
		for _, field := range node.Elem().Fields() {
			children = append(children, field)
		}
	default:
		return nil
	}
	for _, child := range children {
		if err := rewriteAll(child); err != nil {
			return err
		}
	}
	switch node := node.Interface().(type) {
	case *gojq.Query:
		rewrite(node)
	case *gojq.FuncDef:
		return checkNames(append([]string{node.Name}, node.Args...)...)
	case *gojq.Func:
		if check := guardedArguments[node.Name]; check != "" && len(node.Args) > 0 {
			node.Args[0] = call(check, node.Args[0])
		}
		return checkNames(node.Name)
	}
	return nil
}

func checkNames(names ...string) error {
	for _, name := range names {
		if strings.HasPrefix(name, "_") {
			return fmt.Errorf("names such as %s, which start with an underscore, are reserved", name)
		}
	}
	return nil
}

func rewrite(query *gojq.Query) {
	step := *query
	step.FuncDefs, step.Imports = nil, nil
	assigns := slices.Contains(assignments, step.Op)
	if assigns {
		step.Left = call("_at", step.Left)
	}
	term := step.Term
	switch name := guardedOperators[step.Op]; {
	case name != "":
		step = *call(name, step.Left, step.Right)
	case assigns, step.Op == gojq.OpAdd:
	case term != nil && (term.Array != nil || term.Object != nil || term.Func != nil && term.Func.Name[0] != '$' ||
		term.Format != "" || term.Str != nil && term.Str.Queries != nil):
	default:
		return
	}
	*query = gojq.Query{Imports: query.Imports, FuncDefs: query.FuncDefs, Left: &step, Op: gojq.OpPipe, Right: call("_bounded")}
}

func call(name string, arguments ...*gojq.Query) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeFunc, Func: &gojq.Func{Name: name, Args: arguments}}}
}
