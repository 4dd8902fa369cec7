// Package mcpgen_test checks rules that span the whole repository.
package mcpgen_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// mayImport is the table of docs/architecture.md. Any folder may also import
// itself and templates/domain.
var mayImport = map[string][]string{
	"plan":      {},
	"templates": {},
	"inspect":   {"plan", "templates"},
	"crawl":     {"templates"},
	"host":      {"plan", "templates"},
	"apimode":   {"plan", "crawl", "templates"},
	"uimode":    {"plan", "crawl", "apimode", "host", "templates"},
	"source":    {"plan", "crawl", "apimode", "uimode", "host", "templates"},
	"curate":    {"plan", "host", "templates"},
	"scaffold":  {"plan", "inspect", "templates"},
	"builder":   {"plan", "crawl", "apimode", "uimode", "source", "host", "templates"},
}

// soleImporters keeps each SDK behind one adapter.
var soleImporters = map[string]string{
	"github.com/mark3labs/mcp-go": "mcpgen/templates/adapter/mcp",
	"github.com/go-rod/rod":       "mcpgen/templates/adapter/browser",
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

func folder(path string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(path, "mcpgen/"), "/")
	return name
}

func TestImportRules(t *testing.T) {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports}, "./...")
	if err != nil || len(all) < len(mayImport) {
		t.Fatalf("loaded %d packages: %v", len(all), err)
	}
	for _, pkg := range all {
		// A package named like "buildertest" supports tests, and is in no program.
		if slices.Contains([]string{"mcpgen", "cmd", "scripts"}, folder(pkg.PkgPath)) || strings.HasSuffix(pkg.Name, "test") {
			continue
		}
		for path := range pkg.Imports {
			if why := forbidden(pkg.PkgPath, path); why != "" {
				t.Errorf("%s imports %s: %s", pkg.PkgPath, path, why)
			}
		}
	}
}

func forbidden(from, path string) string {
	allowed, listed := mayImport[folder(from)]
	if !listed {
		return "its folder has no rule"
	}
	for sdk, adapter := range soleImporters {
		if within(path, sdk) && !within(from, adapter) {
			return "only " + adapter + " may"
		}
	}
	own := within(path, "mcpgen")
	switch {
	case from == "mcpgen/templates/domain" && (own || strings.Contains(folder(path), ".")):
		return "the domain imports only the standard library"
	case within(from, "mcpgen/templates/app") && within(path, "mcpgen/templates/adapter"):
		return "the app reaches adapters only through ports"
	case own && path != "mcpgen/templates/domain" && folder(path) != folder(from) && !slices.Contains(allowed, folder(path)):
		return "its folder may import only " + strings.Join(allowed, ", ")
	}
	return ""
}
