// Package style finds, in a site's style sheets, the rules that decide what a
// person at a desktop browser can see.
package style

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"

	"mcpgen/templates/adapter/web/page"
)

// Sheet gathers the rules of several style sheets.
type Sheet struct {
	rules []rule
}

type rule struct {
	selector         string
	specificity      cascadia.Specificity
	hides, important bool
}

const screenWidth = 1280

var (
	widthTest = regexp.MustCompile(`(min-width:|max-width:|width[<>]=?) ?([\d.]+)(px|r?em)`)
	offScreen = regexp.MustCompile(`^-\d{4,}`)
	// What these match depends on what the person has done.
	transient = regexp.MustCompile(`::|:(hover|focus|active|target|before|after|has\()`)
	// These are in force only until a script has run.
	beforeScript = regexp.MustCompile(`cloak|^(html|body|\*)?$`)
)

// applies reports whether an at-rule's block counts on a desktop screen.
func applies(name, condition string) bool {
	if name != "@media" {
		return name == "@layer" || name == "@supports" && !strings.HasPrefix(condition, "not")
	}
	return slices.ContainsFunc(strings.Split(condition, ","), func(query string) bool {
		for _, test := range widthTest.FindAllStringSubmatch(query, -1) {
			width, _ := strconv.ParseFloat(test[2], 64)
			if test[3] != "px" {
				width *= 16
			}
			if atLeast := strings.HasPrefix(test[1], "min") || strings.Contains(test[1], ">"); atLeast != (width <= screenWidth) {
				return false
			}
		}
		rest := widthTest.ReplaceAllString(query, "")
		return !strings.Contains(rest, "print") && !strings.Contains(rest, ":") && !strings.Contains(rest, "not")
	})
}

// Add reads one style sheet, and gives the addresses of those that it imports.
func (s *Sheet) Add(text string) (imports []string) {
	parser := css.NewParser(parse.NewInputString(text), false)
	var blocks []bool
	var selectors []string
	depth := 0
	for {
		kind, _, name := parser.Next()
		var values strings.Builder
		for _, token := range parser.Values() {
			values.Write(token.Data)
		}
		switch value := strings.TrimSpace(values.String()); kind {
		case css.ErrorGrammar:
			if !parser.HasParseError() {
				return imports
			}
		case css.AtRuleGrammar:
			if string(name) == "@import" {
				imports = append(imports, strings.Trim(strings.TrimPrefix(value, "url"), `()"' `))
			}
		case css.BeginAtRuleGrammar:
			blocks = append(blocks, applies(string(name), strings.ToLower(value)))
		case css.EndAtRuleGrammar:
			blocks = blocks[:max(len(blocks)-1, 0)]
		case css.QualifiedRuleGrammar:
			selectors = append(selectors, value)
		case css.BeginRulesetGrammar:
			if depth++; depth == 1 {
				selectors = append(selectors, splitList(value)...)
			}
		case css.EndRulesetGrammar:
			if depth = max(depth-1, 0); depth == 0 {
				selectors = nil
			}
		case css.DeclarationGrammar:
			if depth == 1 && !slices.Contains(blocks, false) {
				s.declare(selectors, string(name), strings.ToLower(value))
			}
		}
	}
}

// splitList divides a list of selectors at the commas outside brackets.
func splitList(list string) []string {
	var selectors []string
	depth, start := 0, 0
	for i, r := range list + "," {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == ',' && depth == 0:
			selectors, start = append(selectors, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return selectors
}

func (s *Sheet) declare(selectors []string, property, value string) {
	value, important := strings.CutSuffix(strings.ReplaceAll(value, " ", ""), "!important")
	// Text that is kept for screen readers is moved or clipped out of sight.
	unseen := property == "left" && offScreen.MatchString(value) || property == "clip" && (strings.HasPrefix(value, "rect(0") || strings.HasPrefix(value, "rect(1px"))
	if property != "display" && !unseen {
		return
	}
	for _, text := range selectors {
		if transient.MatchString(text) || beforeScript.MatchString(text) {
			continue
		}
		if selector, err := cascadia.Parse(text); err == nil {
			s.rules = append(s.rules, rule{text, selector.Specificity(), unseen || value == "none", important || unseen})
		}
	}
}

// Selectors gives all the rules in the form of domain.Site.Styles.
func (s *Sheet) Selectors() []string {
	rules := slices.Clone(s.rules)
	slices.SortStableFunc(rules, func(a, b rule) int {
		switch {
		case a.important != b.important && b.important, a.important == b.important && a.specificity.Less(b.specificity):
			return -1
		case a.important != b.important, b.specificity.Less(a.specificity):
			return 1
		}
		return 0
	})
	selectors := make([]string, len(rules))
	for i, rule := range rules {
		if selectors[i] = rule.selector; !rule.hides {
			selectors[i] = "!" + rule.selector
		}
	}
	return selectors
}

var className = regexp.MustCompile(`[.#][\w-]+`)

// Needed keeps the selectors that hide something on the pages, and those that
// show such a thing again.
func Needed(selectors []string, pages []*page.Page) []string {
	styles, needed := page.NewStyles(selectors), make([]bool, len(selectors))
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		hide, show := styles.Decide(n)
		if hide > show {
			needed[hide] = needed[hide] || n.FirstChild != nil || n.Data == "input"
			if n.Data != "form" && !hasForm(n) {
				return
			}
		} else if hide >= 0 {
			needed[show] = true
		}
		for child := range n.ChildNodes() {
			if child.Type == html.ElementNode {
				visit(child)
			}
		}
	}
	for _, p := range pages {
		for _, body := range p.Document().Find("body").Nodes {
			visit(body)
		}
	}
	var kept []string
	var hiding [][]string
	for i, selector := range selectors {
		names := className.FindAllString(selector, -1)
		// A state that no sample was in, such as ".note.open" after ".note".
		undoes := selector[0] == '!' && slices.ContainsFunc(hiding, func(hidden []string) bool {
			return len(hidden) > 0 && len(names) == len(hidden)+1 && strings.Contains(selector[strings.LastIndexAny(selector, " >")+1:], hidden[len(hidden)-1]) &&
				!slices.ContainsFunc(hidden, func(name string) bool { return !slices.Contains(names, name) })
		})
		if needed[i] && selector[0] != '!' {
			hiding = append(hiding, names)
		}
		if needed[i] || undoes {
			kept = append(slices.DeleteFunc(kept, func(other string) bool { return other == selector }), selector)
		}
	}
	return kept
}

func hasForm(n *html.Node) bool {
	for inner := range n.Descendants() {
		if inner.Type == html.ElementNode && inner.Data == "form" {
			return true
		}
	}
	return false
}
