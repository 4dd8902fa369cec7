package interact

import (
	"regexp"
	"slices"
	"strings"

	"mcpgen/apimode/traffic"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/domain"
)

// longestFixedList is the most entries that an accordion or a menu is taken to have.
const longestFixedList = 12

// wording matches the addresses of an app's own texts.
var wording = regexp.MustCompile(`(?i)locale|i18n|l10n|/lang|translation`)

// dataOf gives all the JSON that a page has fetched, in lower case.
func dataOf(scene *traffic.Scene) string {
	var data strings.Builder
	for _, e := range slices.Concat(scene.Before, scene.Exchanges) {
		if domain.IsJSON(e.Media) && !wording.MatchString(e.URL) {
			data.WriteString(e.Reply)
		}
	}
	return strings.ToLower(strings.ReplaceAll(data.String(), `": "`, `":"`))
}

// fetched reports whether a control's name has a text that is a value in the data.
func fetched(c browser.Control, data string) bool {
	return slices.ContainsFunc(c.Cells, func(cell string) bool {
		return len(cell) > 2 && strings.Contains(c.Name, cell) && strings.Contains(data, ":"+strings.ToLower(string(domain.Quote(cell)))) ||
			len(cell) > 2 && c.Name == cell && strings.Contains(data, strings.ToLower(string(domain.Quote(cell))))
	})
}

// findFixedLists tells the sections of an accordion or the entries of a menu from
// records, which look the same: no reply has their names. Each is then tried for itself.
func (x *explorer) findFixedLists(result outcome) {
	data := dataOf(result.scene)
	entries, records := map[int]int{}, map[int]bool{}
	for _, c := range result.controls {
		if isRecordLink(c) {
			entries[c.List]++
			records[c.List] = records[c.List] || fetched(c, data) || len(c.Cells) > 1 && c.Name != c.Cells[0] && c.Href == "" && !c.Opens
		}
	}
	for i, c := range result.controls {
		if data != "" && isRecordLink(c) && !records[c.List] && entries[c.List] <= longestFixedList && c.Href == "" {
			result.controls[i].Rows = 0
			x.unsure[signature(result.controls[i])] = true
		}
	}
}
