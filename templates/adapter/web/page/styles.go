package page

import (
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Styles are the rules of a site's style sheets that decide what is displayed.
// They let a page that was fetched over HTTP be read as a browser would show it.
type Styles struct {
	// byKey holds each rule under a class, id or tag that its subject must have.
	byKey map[string][]style
}

type style struct {
	selector cascadia.Sel
	rank     int
	hides    bool
}

var (
	bracketed  = regexp.MustCompile(`\([^()]*\)|\[[^\]]*\]`)
	subjectKey = regexp.MustCompile(`[.#][\w-]+`)
)

// NewStyles compiles selectors in the form of domain.Site.Styles. It skips those
// that cannot be judged without a browser.
func NewStyles(selectors []string) *Styles {
	s := &Styles{byKey: map[string][]style{}}
	for rank, text := range selectors {
		text, shows := strings.CutPrefix(text, "!")
		selector, err := cascadia.Parse(text)
		if err != nil {
			continue
		}
		bare := bracketed.ReplaceAllString(bracketed.ReplaceAllString(text, ""), "")
		subject, key := bare[strings.LastIndexAny(bare, " >+~")+1:], ""
		if keys := subjectKey.FindAllString(subject, -1); len(keys) > 0 && !strings.Contains(text, `\`) {
			key = keys[len(keys)-1]
		}
		s.byKey[key] = append(s.byKey[key], style{selector, rank, !shows})
	}
	return s
}

// Decide gives the positions of the strongest rule that hides an element and of
// the strongest that shows it, or -1. The later one wins.
func (s *Styles) Decide(n *html.Node) (hide, show int) {
	hide, show = -1, -1
	if s == nil {
		return hide, show
	}
	try := func(key string) {
		for _, rule := range s.byKey[key] {
			switch {
			case !rule.selector.Match(n):
			case rule.hides:
				hide = max(hide, rule.rank)
			default:
				show = max(show, rule.rank)
			}
		}
	}
	try("")
	try("#" + attr(n, "id"))
	for class := range strings.FieldsSeq(attr(n, "class")) {
		try("." + class)
	}
	return hide, show
}
