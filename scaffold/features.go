package scaffold

import (
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// features name the optional parts of the runtime that a project has: its
// adapters in the order that they attach, and then funcsFeature.
type features []string

// funcsFeature is the support for tools that are Go functions.
const funcsFeature = "funcs"

func featuresOf(needs domain.Needs, funcs bool) features {
	f := features{}
	add := func(needed bool, name string) {
		if needed {
			f = append(f, name)
		}
	}
	add(needs.Browser, "browser")
	add(needs.Web, "web")
	add(needs.API, "httpapi")
	add(funcs, funcsFeature)
	return f
}

// everyFeatureSet lists the combinations that a project can have.
func everyFeatureSet() []features {
	var all []features
	for _, site := range []domain.Needs{{}, {Web: true}, {Web: true, Browser: true}} {
		for _, site.API = range []bool{false, true} {
			all = append(all, featuresOf(site, false), featuresOf(site, true))
		}
	}
	return all
}

func (f features) name() string { return strings.Join(append([]string{"base"}, f...), "-") }

// adapters gives the packages whose Attach the project calls, relative to the runtime.
func (f features) adapters() []string {
	packages := []string{"adapter/auth"}
	for _, name := range f {
		if name != funcsFeature {
			packages = append(packages, "adapter/"+name)
		}
	}
	return packages
}

// packages gives the runtime packages that a project's own files import.
func (f features) packages() []string {
	packages := append(f.adapters(), "domain", "app", "config", "adapter/mcp", "adapter/mcp/mcptest", "adapter/stdout")
	if slices.Contains(f, funcsFeature) {
		packages = append(packages, "bind", "toolgen/update")
	}
	return packages
}
