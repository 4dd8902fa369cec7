package page

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

var (
	arrows     = []string{"›", ">", "→"}
	pagerWords = newSet("pagination pager paginator pagenav paging pages tablenav")
	nextText   = regexp.MustCompile(`(?i)^[\W_]*(next|next page|next \d+.*|older|older \pL+|less recent|(load|show|view) more|more|weiter|nächste( seite)?|(page )?suivante?|siguiente|próxim[ao]|seguinte|successiv[ao]|volgende|następna|nästa|далее|следующая|впер[её]д|下一页|下一頁|次へ|다음)[\W_]*$`)
	// PageParam matches the names of the parameters that count pages or rows.
	pageParam  = regexp.MustCompile(`(?i)^(p|pg|page|paged|pagenum|page_?(no|num|number)|offset|ofs|start(_?row|_?index)?|first|from|skip|pos|after|before|cursor|seite|pagina)(\[.*)?$`)
	pageInPath = regexp.MustCompile(`/page[/-]?(\d+)(\.html?)?/?$`)
)

// Pages reports whether a query parameter counts pages or rows.
func Pages(name string) bool { return pageParam.MatchString(name) }

// nextRules each know one kind of link to the following page, surest first.
var nextRules = []func(p *Page, link *Link) bool{
	func(_ *Page, link *Link) bool { return slices.Contains(strings.Fields(attr(link.node, "rel")), "next") },
	func(_ *Page, link *Link) bool {
		return nextText.MatchString(link.Text) || nextText.MatchString(attr(link.node, "aria-label"))
	},
	func(_ *Page, link *Link) bool {
		return slices.Contains(hints(link.node), "next") || slices.Contains(hints(link.node.Parent), "next")
	},
	func(p *Page, link *Link) bool { return link.Text == strconv.Itoa(p.pageNumber(link)+1) },
	func(_ *Page, link *Link) bool { return slices.Contains(arrows, link.Text) },
	func(_ *Page, link *Link) bool { return link.Text == "»" || link.Text == ">>" },
}

// Next gives the address of the following page of a list, or nil.
func (p *Page) Next() *url.URL {
	if link := p.nextLink(); link != nil {
		return link.URL
	}
	return p.nextByButton()
}

func (p *Page) nextLink() *Link {
	var candidates []*Link
	for _, link := range p.Links() {
		if p.Local(link.URL) && !link.Acts && link.URL.RequestURI() != p.URL.RequestURI() && !p.facts[link.node].hidden && p.sameList(link.URL) &&
			!slices.Contains(classes(link.node), "disabled") && !slices.Contains(classes(link.node.Parent), "disabled") {
			candidates = append(candidates, link)
		}
	}
	for _, rule := range nextRules {
		if at := slices.IndexFunc(candidates, func(link *Link) bool { return rule(p, link) }); at >= 0 {
			return candidates[at]
		}
	}
	return nil
}

func (p *Page) sameList(target *url.URL) bool {
	bare := func(path string) string { return strings.TrimSuffix(strings.TrimSuffix(path, "/index.html"), "/") }
	own := p.URL.Path
	if strings.Contains(own, "/page") {
		own = pageInPath.ReplaceAllString(own, "")
	}
	return bare(target.Path) == bare(own) || strings.Contains(target.Path, "/page") && pageInPath.MatchString(target.Path)
}

// pageNumber gives this page's number, as the pager that a link is in counts them.
func (p *Page) pageNumber(link *Link) int {
	shown, err := strconv.Atoi(link.Text)
	if err != nil {
		return -1
	}
	if match := pageInPath.FindStringSubmatch(link.URL.Path); match != nil {
		if here := pageInPath.FindStringSubmatch(p.URL.Path); here != nil {
			number, _ := strconv.Atoi(here[1])
			return number
		}
		return 1
	}
	for name, values := range link.URL.Query() {
		there, err := strconv.Atoi(values[0])
		if err != nil || !Pages(name) {
			continue
		}
		here, err := strconv.Atoi(p.URL.Query().Get(name))
		switch {
		case err != nil:
			return 1
		case there == shown || there == shown-1: // pages, counted from one or from zero
			return here + shown - there
		case shown > 1 && there >= shown-1: // rows
			return here/(there/(shown-1)) + 1
		}
	}
	return -1
}

// nextByButton covers a pager made of the buttons of a GET form.
func (p *Page) nextByButton() *url.URL {
	for _, form := range p.Forms() {
		for _, button := range form.Buttons {
			if form.Method != "GET" || button.Disabled || !nextText.MatchString(button.Text) && !turns(button.Text) || !p.Local(form.Action) {
				continue
			}
			query := url.Values{}
			for _, entry := range form.Entries(button) {
				if !IsToken(entry.Name) {
					query.Add(entry.Name, entry.Value)
				}
			}
			target := *form.Action
			if target.RawQuery = query.Encode(); !Acts(&target) {
				return &target
			}
		}
	}
	return nil
}

// GoesOn reports whether a pager offers a next page by a button or a script,
// which Next may have no address for.
func (p *Page) GoesOn() bool {
	return first(p.main, func(n *html.Node) bool {
		scripted := is(n, "a") && strings.HasPrefix(attr(n, "href"), "javascript:")
		button := is(n, "button") || is(n, "input") && attr(n, "type") == "submit"
		if !scripted && !button || p.facts[n] == nil || p.facts[n].hidden || has(n, "disabled") ||
			slices.Contains(classes(n), "disabled") || slices.Contains(classes(n.Parent), "disabled") {
			return false
		}
		text := cmp.Or(p.text(n), attr(n, "value"))
		return scripted && text == "2" || turns(text)
	}) != nil
}

var (
	rangeOf = regexp.MustCompile(`\d+ ?(?:-|–|to) ?\d+ (?:of|/) (\d[\d,]*)`)
	counted = regexp.MustCompile(`(?:^| )(\d[\d,]*) (\pL+s)\b`)
)

// Total gives the number of items on all pages, if the pager says it.
func (p *Page) Total() int {
	link := p.nextLink()
	if link == nil {
		return 0
	}
	pager := closest(link.node, func(n *html.Node) bool { return pagerWords.any(hints(n)) && n != link.node })
	if pager == nil {
		return 0
	}
	var out strings.Builder
	p.write(&out, pager, func(n *html.Node) bool { return n.Data == "a" || p.facts[n].concealed })
	text := tidy(out.String())
	match := rangeOf.FindStringSubmatch(text)
	if match == nil {
		if match = counted.FindStringSubmatch(text); match == nil || strings.EqualFold(match[2], "pages") || strings.EqualFold(match[2], "previous") {
			return 0
		}
	}
	total, _ := strconv.Atoi(strings.ReplaceAll(match[1], ",", ""))
	return total
}

// NextForm gives the form and button of a pager that goes by POST, or nil. A form
// with something to type in, or something ticked, may be a step of a write, and is never taken for one.
func (p *Page) NextForm() (*Form, Button) {
	for _, form := range p.Forms() {
		if form.Method != http.MethodPost || form.Hidden || slices.ContainsFunc(form.Fields(), func(c *Control) bool {
			ticked := c.Options != nil && is(c.node, "input") && len(c.Values) > 0
			return ticked || c.Type == "textarea" || c.Options == nil && !Pages(c.Name) && !searchName.MatchString(c.Name)
		}) {
			continue
		}
		for _, button := range form.Buttons {
			if target := cmp.Or(button.Action, form.Action); !button.Disabled && turns(button.Text) && p.Local(target) && target.Path == p.URL.Path && !Acts(target) {
				return form, button
			}
		}
	}
	return nil, Button{}
}

// turns reports whether a button's text asks for the next page. A bare "More" is as often a row's menu.
func turns(text string) bool {
	return nextText.MatchString(text) && !strings.EqualFold(text, "more") || slices.Contains(arrows, text)
}
