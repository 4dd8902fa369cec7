package interact

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/browser"
)

// marker gives a value that can be told from every other in a request.
func marker(field browser.Control, n int) string {
	switch {
	case len(field.Choices) > 1:
		return field.Choices[len(field.Choices)-1]
	case isBox(field):
		return fmt.Sprint(!field.Checked)
	case field.Role == "spinbutton":
		return fmt.Sprint(37 + 2*n)
	}
	word := fmt.Sprintf("probe%cx", 'a'+n)
	return cmp.Or(map[string]string{
		"email": word + "@example.com", "url": "https://example.com/" + word, "tel": fmt.Sprint("55501", 10+n),
		"date": fmt.Sprint("2031-03-", 10+n), "time": fmt.Sprint("11:", 10+n), "datetime-local": fmt.Sprintf("2031-03-%dT11:15", 10+n),
	}[field.Type], word)
}

var plainWord = regexp.MustCompile(`\pL{4,}`)

// wordFrom picks the word that fewest list items have, so that a search for it
// finds something and leaves something out.
func wordFrom(controls []browser.Control) string {
	counts, seen := map[string]int{}, map[[2]int]bool{}
	var words []string
	for _, c := range controls {
		if item := [2]int{c.List, c.Item}; isRecord(c) && !seen[item] {
			seen[item] = true
			for _, word := range plainWord.FindAllString(strings.Join(c.Cells, " "), 8) {
				// Later items are more surely of a list of records, and not of a toolbar.
				if counts[word]++; !plan.Acts(word) && (c.Href != "" || len(c.Cells) > 2) {
					words = append(words, word)
				}
			}
		}
	}
	if len(words) == 0 {
		return "probe"
	}
	slices.Reverse(words)
	return slices.MinFunc(words, func(a, b string) int { return counts[a] - counts[b] })
}
