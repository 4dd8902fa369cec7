package scaffold

import (
	"bytes"
	"cmp"
	"path"
	"reflect"
	"runtime"
	"slices"

	"github.com/dave/jennifer/jen"
	"golang.org/x/sync/errgroup"

	"mcpgen/scaffold/output"
	"mcpgen/templates/domain"
	"mcpgen/templates/toolgen/gotext"
)

// toolsDir holds a project's tools, both generated and handwritten.
const toolsDir = "internal/tools"

// serviceFile holds the tools of the plan.
const serviceFile = toolsDir + "/service_gen.go"

func newFile(module, name string) *jen.File {
	file := jen.NewFile(name)
	file.HeaderComment(generatedMark)
	file.ImportName(module+"/internal/domain", "domain")
	return file
}

// toolFiles writes a service as Go values.
func toolFiles(module string, service *domain.Service) ([]output.File, error) {
	l := literals{module: module}
	head := *service
	head.Tools = nil
	kind, fields := l.typeOf(reflect.TypeFor[domain.Service]()), l.items(reflect.ValueOf(head))
	all := jen.Id("functions").Call(jen.Id("receivers"))
	if len(service.Tools) > 0 {
		all = jen.Qual("slices", "Concat").Call(jen.Id("planned"), all)
	}

	file := newFile(module, "tools")
	file.Comment("Service describes the server and all of its tools.")
	file.Func().Id("Service").Params(jen.Id("receivers").Id("Receivers")).Op("*").Add(kind).Block(
		jen.Return(jen.Op("&").Add(kind).Custom(gotext.Lines, append(fields, jen.Id("Tools:").Add(all))...)),
	)
	if len(service.Tools) > 0 {
		file.Line().Comment("planned are the tools of mcpgen.plan.yaml. To change one, edit the plan and run `mcpgen .`.")
		file.Add(l.table(nil))
	}
	text, err := gotext.Render(file, module)
	if err != nil || l.err != nil || len(service.Tools) == 0 {
		return []output.File{{Path: serviceFile, Content: text}}, cmp.Or(err, l.err)
	}
	rows, err := tableRows(module, service.Tools)
	text = slices.Concat(bytes.TrimSuffix(text, []byte("}\n")), []byte("\n"), rows, []byte("}\n"))
	return []output.File{{Path: serviceFile, Content: text}}, err
}

func (l *literals) table(tools []domain.Tool) *jen.Statement {
	v := reflect.ValueOf(tools)
	return jen.Var().Id("planned").Op("=").Add(l.typeOf(v.Type())).Custom(gotext.Lines, l.items(v)...)
}

// tableRows gives the lines between the braces of the table of tools. Formatting
// is the slowest step in writing a large project, so the cores share it.
func tableRows(module string, tools []domain.Tool) ([]byte, error) {
	pieces := slices.Collect(slices.Chunk(tools, 16))
	rows := make([][]byte, len(pieces))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, piece := range pieces {
		group.Go(func() error {
			var out bytes.Buffer
			l := literals{module: module}
			err := l.table(piece).RenderWithFile(&out, newFile(module, "tools"))
			_, text, _ := bytes.Cut(out.Bytes(), []byte("\n"))
			rows[i] = bytes.TrimSuffix(text, []byte("}"))
			return cmp.Or(err, l.err)
		})
	}
	err := group.Wait()
	return slices.Concat(rows...), err
}

// wireFile lists the adapters for the composition root.
func wireFile(module string, f features) (output.File, error) {
	file := newFile(module, "main")
	var adapters []jen.Code
	for _, adapter := range f.adapters() {
		file.ImportName(module+"/internal/"+adapter, path.Base(adapter))
		adapters = append(adapters, jen.Qual(module+"/internal/"+adapter, "Attach"))
	}
	file.Comment("adapters connect the tools to their upstream. Each may use those before it.")
	file.Var().Id("adapters").Op("=").Index().Qual(module+"/internal/domain", "Adapter").Custom(gotext.Lines, adapters...)
	text, err := gotext.Render(file, module)
	return output.File{Path: "wire_gen.go", Content: text}, err
}
