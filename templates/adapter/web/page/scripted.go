package page

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var goesTo = regexp.MustCompile(`^\s*(?:javascript:)?\s*(?:window\.|document\.|self\.)?location(?:\.href)?\s*=\s*['"]([^'"]+)['"]\s*;?\s*(?:return false;?\s*)?$`)

// destination gives the address that a script would go to when an element which is
// no link is clicked, such as a row of a table.
func destination(n *html.Node) string {
	if match := goesTo.FindStringSubmatch(attr(n, "onclick")); match != nil {
		return match[1]
	}
	if n.Data == "tr" {
		return attr(n, "data-href")
	}
	return ""
}

// menuLinks reads the entries of a menu that a script draws from JSON in the page:
// each object with a label and a path, and no word of a method.
func (p *Page) menuLinks(script *html.Node) []*Link {
	var data any
	if attr(script, "type") != "application/json" || !slices.ContainsFunc(hints(script), isMenuWord) || json.Unmarshal([]byte(raw(script)), &data) != nil {
		return nil
	}
	var links []*Link
	var read func(any)
	read = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, member := range value {
				read(member)
			}
		case map[string]any:
			text := func(key string) string { s, _ := value[key].(string); return s }
			label, address := cmp.Or(text("label"), text("title"), text("text")), cmp.Or(text("url"), text("href"))
			if target := p.Resolve(address); label != "" && strings.HasPrefix(address, "/") && target != nil && text("method") == "" {
				links = append(links, &Link{URL: target, Text: label, Zone: Frame, node: script})
			}
			for _, key := range slices.Sorted(maps.Keys(value)) {
				read(value[key])
			}
		}
	}
	read(data)
	return links
}
