package docs

import (
	"strings"

	"mcpgen/crawl/document"
)

var (
	titleParts = lazily(` [|–—·•»-] |: `)
	aboutDocs  = lazily(`(?i)\b(apis?|rest(ful?l)?|https?|web|json|rpc|reference|documentation|docs|developers?|guides?|manual|overview|introduction|endpoints?|the|home|v?\d+(\.\d+)*)\b|[®™()/]`)
	properNoun = lazily(`\b[a-z]+ ([A-Z][a-z]\w+)`)
)

// product is the part of the entry page's title that is not about documentation
// and that most pages repeat, or else the name that the docs' text uses most.
func (r *Reference) product() string {
	var names tally[string]
	for i, p := range r.pages {
		text := p.Title
		if text == "" && len(p.sections) > 1 {
			text = p.sections[1].title
		}
		for _, part := range titleParts.Split(text, -1) {
			if name := strings.Join(strings.Fields(aboutDocs.ReplaceAllString(title(part), " ")), " "); name != "" && !requestStart.MatchString(part) && (i == 0 || names.votes[name] > 0) {
				names.add(name, 1)
			}
		}
	}
	if name, votes := names.winner(); votes > 0 {
		return name
	}
	for _, p := range r.pages[:min(len(r.pages), 5)] {
		for _, block := range p.Blocks {
			if block.Kind == document.Paragraph {
				for _, m := range properNoun.FindAllStringSubmatch(block.Text, -1) {
					names.add(m[1], 1)
				}
			}
		}
	}
	if name, votes := names.winner(); votes > 2 {
		return name
	}
	return ""
}
