package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// reservedNames belong to the tools that the runtime adds.
var reservedNames = setOf("search_tools describe_tool call_read_tool call_write_tool approvals_list approvals_decide")

// Reserved reports whether a name belongs to a tool that the runtime adds.
func Reserved(name string) bool { return reservedNames[name] }

// makeUnique renames the tools that share a name. The plainest route keeps it,
// and the others add what sets them apart, so that the order of a spec's paths
// does not matter. A website's tools are ranked, so there the first keeps it.
func makeUnique(tools []Tool, kind Kind) {
	order := make([]*Tool, len(tools))
	uses := make(map[string]int, len(tools))
	for i := range tools {
		order[i] = &tools[i]
		uses[tools[i].Name]++
	}
	order = slices.DeleteFunc(order, func(t *Tool) bool { return uses[t.Name] == 1 && !reservedNames[t.Name] })
	if kind != UI {
		slices.SortStableFunc(order, func(a, b *Tool) int {
			x, y := a.Routes[0], b.Routes[0]
			return cmp.Or(len(x.Path)-len(y.Path), strings.Compare(x.Path, y.Path), strings.Compare(x.Method, y.Method))
		})
	}
	keepers := map[string]*Tool{}
	for _, t := range order {
		keeper, taken := keepers[t.Name]
		if !taken && !reservedNames[t.Name] {
			keepers[t.Name] = t
			continue
		}
		base := t.Name
		for _, suffix := range distinctions(t, keeper) {
			if t.Name = shorten(base + "_" + suffix); suffix != "" && uses[t.Name] == 0 {
				break
			}
		}
		for stem := t.Name; uses[t.Name] > 0; {
			uses[stem]++
			t.Name = shorten(stem + "_" + strconv.Itoa(uses[stem]))
		}
		uses[t.Name] = 1
	}
}

// distinctions are suffixes that could tell a tool from the keeper of its name,
// best first.
func distinctions(t, keeper *Tool) []string {
	route := t.Routes[0]
	if keeper == nil {
		return []string{"upstream"}
	}
	other := keeper.Routes[0]
	known := slices.Concat(Words(t.Name), slices.Concat(pathWords(other.Path)...))
	words := slices.DeleteFunc(slices.Concat(pathWords(route.Path)...), func(word string) bool { return slices.Contains(known, word) })
	params := slices.DeleteFunc(pathParams(route.Path), func(name string) bool { return strings.Contains(other.Path, "{"+name+"}") })
	suffixes := []string{strings.Join(words, "_")}
	if len(params) > 0 {
		suffixes = append(suffixes, ToolName("by "+strings.Join(params, " ")))
	}
	if route.Method != other.Method {
		suffixes = append(suffixes, ToolName(route.Method), ToolName(strings.Join(slices.Concat(words, params), " ")+" "+route.Method))
	}
	return append(suffixes, digest(route.Key()))
}
