package gotext

import (
	"go/constant"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/dave/jennifer/jen"
)

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{
		"", "*/ `a` \"b\"\n\n//go:generate x\r\n", "\uFEFF\"\x00\xff", "\"\u202e",
		"," + strings.Repeat("0", 100),
		`{"properties":{` + strings.Repeat(`"a":{"description":"}, \" {"},`, 600) + `"b":{}}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, code := range []*jen.Statement{String(text), JSON(text), Literal(text)} {
			source := code.GoString()
			value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, source)
			if err != nil || constant.StringVal(value.Value) != text {
				t.Errorf("%q was written as %s (%v)", text, source, err)
			}
		}
	})
}
