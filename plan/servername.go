package plan

import (
	"net/url"
	"slices"
	"strings"
)

// titleNoise is what titles and hosts say besides the product's name.
var titleNoise = setOf("api apis rest restful openapi swagger reference documentation docs the www http mcp")

func serverName(p *Plan) string {
	candidates := []string{p.Name}
	for _, address := range []string{p.BaseURL, p.Source.Location} {
		if u, err := url.Parse(address); err == nil && u.Host != "" {
			labels := strings.Split(u.Hostname(), ".")
			candidates = append(candidates, strings.Join(labels[:max(1, len(labels)-1)], " "))
		}
	}
	for _, candidate := range candidates {
		words := slices.DeleteFunc(latinWords(strings.ToLower(candidate)), func(word string) bool { return titleNoise[word] || isPrefixWord(word) })
		if len(words) > 0 {
			return Slug(strings.Join(words[:min(len(words), 4)], "-"))
		}
	}
	if p.Source.Kind == UI {
		return "site"
	}
	return "api"
}
