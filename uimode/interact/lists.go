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
	return slices.ContainsFunc(c.Cells, func(cell string) bool { return strings.Contains(c.Name, cell) && isValue(cell, data) })
}

func isValue(text, data string) bool {
	quoted := strings.ToLower(string(domain.Quote(text)))
	return len(text) > 2 && slices.ContainsFunc([]string{":" + quoted, quoted + ",", quoted + "]"}, func(form string) bool { return strings.Contains(data, form) })
}

// findFixedLists tells the sections of an accordion or the entries of a menu from
// records, which look the same: no reply has their names. Each is then tried for itself.
func (x *explorer) findFixedLists(result outcome) {
	data := dataOf(result.scene)
	entries, records := map[int]int{}, map[int]bool{}
	for _, c := range result.controls {
		if isRecordLink(c) {
			entries[c.List]++
			records[c.List] = records[c.List] || fetched(c, data) || len(c.Cells) > 2 && c.Rows > 1 && strings.HasPrefix(c.Name, c.Cells[0]+" "+c.Cells[1]) && !c.Opens
		}
	}
	for i, c := range result.controls {
		if data != "" && isRecordLink(c) && !records[c.List] && entries[c.List] <= longestFixedList && c.Href == "" {
			result.controls[i].Rows = 0
			x.unsure[signature(result.controls[i])] = true
		}
	}
}

// lastRecordFirst puts the last record of each list ahead of the others, to be
// one of its samples. The first ones are often built in, and cannot be changed.
func lastRecordFirst(controls []browser.Control, data string) []browser.Control {
	last := map[int]int{}
	for _, c := range controls {
		if isRecordLink(c) && c.Item < 10 && fetched(c, data) {
			last[c.List] = c.Item
		}
	}
	var ahead, rest []browser.Control
	for _, c := range controls {
		if item, known := last[c.List]; known && item == c.Item {
			ahead = append(ahead, c)
		} else {
			rest = append(rest, c)
		}
	}
	return append(ahead, rest...)
}

// noteNames remembers the records whose names are segments of their addresses.
func (x *explorer) noteNames(result outcome) {
	data := dataOf(result.scene)
	for _, c := range result.controls {
		if isRecordLink(c) && isValue(c.Name, data) && strings.Contains(c.Href+"/", "/"+c.Name+"/") && len(x.names) < 1000 {
			x.names[c.Name] = true
		}
	}
}

// kindOf is the same for addresses that differ only in identifiers, values and the names of records.
func (x *explorer) kindOf(address string) string {
	route, query, _ := strings.Cut(shapeOf(address), "?")
	segments := strings.Split(route, "/")
	for i, segment := range segments {
		if i > 1 && x.names[segment] {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/") + "?" + query
}
