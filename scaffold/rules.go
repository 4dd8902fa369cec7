package scaffold

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// anImport is one import of one file. Own is its folder, if it is in the project.
type anImport struct{ file, path, own string }

func (i anImport) from(dir string) bool { return within(path.Dir(i.file), dir) }

func (i anImport) isTest() bool { return strings.HasSuffix(i.file, "_test.go") }

// importRules keep a project's layers apart.
var importRules = []struct {
	broken func(anImport) bool
	fix    string
}{
	{
		func(i anImport) bool {
			first, _, _ := strings.Cut(i.path, "/")
			outside := i.own != "" || strings.Contains(first, ".")
			return i.from("internal/domain") && !i.isTest() && outside && !within(i.own, "internal/domain")
		},
		"the domain uses only the standard library; declare a port and implement it in an adapter",
	},
	{
		func(i anImport) bool {
			return within(i.path, "github.com/mark3labs/mcp-go") && !i.from("internal/adapter/mcp")
		},
		"only internal/adapter/mcp may use the MCP library",
	},
	{
		func(i anImport) bool {
			return within(i.path, "github.com/go-rod/rod") && !i.from("internal/adapter/browser")
		},
		"only internal/adapter/browser may use the browser library",
	},
	{
		func(i anImport) bool {
			return i.from("internal/app") && !i.isTest() && (within(i.own, "internal/adapter") || within(i.own, toolsDir))
		},
		"the application knows adapters and tools only through the domain",
	},
	{
		func(i anImport) bool {
			return i.from(toolsDir) && !i.isTest() && !strings.HasSuffix(i.file, "_gen.go") && within(i.own, "internal/adapter")
		},
		"tools reach adapters through a port that main.go supplies",
	},
}

// importFindings gives a line for each import that breaks a rule.
func (p *project) importFindings() ([]string, error) {
	files, err := p.goFiles()
	var findings []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, imported := range files[name].imports {
			i := anImport{file: name, path: imported}
			if own, ok := strings.CutPrefix(imported, p.module+"/"); ok {
				i.own = own
			}
			for _, rule := range importRules {
				if rule.broken(i) {
					findings = append(findings, fmt.Sprintf("%s: imports %s, but %s", name, imported, rule.fix))
					break
				}
			}
		}
	}
	return findings, err
}
