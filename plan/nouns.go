package plan

import (
	"strings"
	"sync"

	"github.com/gertd/go-pluralize"
)

var english = sync.OnceValue(func() *pluralize.Client {
	rules := pluralize.NewClient()
	rules.AddIrregularRule("cache", "caches")
	rules.AddIrregularRule("schema", "schemas")
	rules.AddUncountableRule("dns")
	return rules
})

// Singular gives the lower-case name of one thing, from a name for several.
func Singular(name string) string { return withLastWord(name, english().Singular) }

// Plural gives the lower-case name of several things, from a name for one.
func Plural(name string) string { return withLastWord(name, english().Plural) }

func withLastWord(name string, change func(string) string) string {
	name = strings.ToLower(name)
	last := strings.LastIndexAny(name, "_ ") + 1
	if last == len(name) {
		return name
	}
	return name[:last] + change(name[last:])
}
