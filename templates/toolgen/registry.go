package toolgen

import (
	"path"
	"slices"

	"github.com/dave/jennifer/jen"

	"mcpgen/templates/toolgen/gotext"
)

// RegistryName is the file that lists the tools for the server.
const RegistryName = "functions_gen.go"

// Files gives, by name, the list of tools and the test that all is up to date.
// Home is the import path of the tools package.
func (m *Manifest) Files(home string) (map[string][]byte, error) {
	registry, err := m.registry(home)
	if err != nil {
		return nil, err
	}
	// The go command lists a package's files before it generates, and fails on one
	// that has gone since. It comes to an external test last, so the directive is there.
	s := newSourceIn(jen.NewFile(path.Base(home)+"_test"), home)
	s.Comment("//go:generate go run ../toolgen/update").Line()
	s.Func().Id("TestSchemasMatchTheirFunctions").Params(jen.Id("t").Op("*").Qual("testing", "T")).Block(
		jen.If(jen.Err().Op(":=").Add(s.runtime("toolgen", "Check")).Call(jen.Id("t").Dot("Context").Call(), jen.Lit(".")), jen.Err().Op("!=").Nil()).
			Block(jen.Id("t").Dot("Fatal").Call(jen.Err())))
	test, err := s.render()
	return map[string][]byte{RegistryName: registry, "functions_gen_test.go": test}, err
}

func (m *Manifest) registry(home string) ([]byte, error) {
	s := newSource(home)
	var fields, tools []jen.Code
	var receivers []string
	for _, e := range m.Tools {
		if e.Receiver == "" {
			tools = append(tools, jen.Id(e.Constructor()).Call())
			continue
		}
		tools = append(tools, jen.Id(e.Constructor()).Call(jen.Id("receivers").Dot(e.Receiver)))
		if !slices.Contains(receivers, e.Receiver) {
			receivers = append(receivers, e.Receiver)
			fields = append(fields, jen.Id(e.Receiver).Add(s.receiverType(e, "")))
		}
	}
	param := jen.Id("Receivers")
	if len(receivers) > 0 {
		param = jen.Id("receivers").Add(param)
	}
	s.Comment("Receivers are the values that tools made from methods run on. main.go supplies them.")
	s.Type().Id("Receivers").Struct(fields...)
	s.Comment("functions lists the tools made from Go functions.")
	s.Func().Id("functions").Params(param).Index().Add(s.runtime("domain", "Tool")).Block(
		jen.Return(jen.Index().Add(s.runtime("domain", "Tool")).Custom(gotext.Lines, tools...)))
	return s.render()
}
