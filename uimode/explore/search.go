package explore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/uimode/shape"
)

const (
	wordsToTry = 4
	// searchAfter is how many pages give enough words to search for.
	searchAfter = 20
)

// search tries the search boxes that lead to a list which no link does.
func (e *explorer) search(ctx context.Context, idle bool) []*Sample {
	if !idle && len(e.Samples) < searchAfter && e.fetched < e.MaxPages {
		return nil
	}
	listing := map[string]bool{}
	for _, sample := range e.Samples {
		pattern := e.Model.Of(sample.Page.URL).Pattern
		listing[pattern] = listing[pattern] || sample.Page.Main() != nil || sample.Page.SaysEmpty()
	}
	var found []*Sample
	var words []string
	judged := map[string]bool{}
	for _, sample := range e.Samples {
		for _, form := range sample.Page.Forms() {
			box := form.SearchBox()
			if form.Method != http.MethodGet || box == nil || !e.Session.Home(form.Action) || Backstage(form.Action.RequestURI(), e.Entries[0].URL.Path) > 0 {
				continue
			}
			target := e.Model.Of(searchFor(form, box, ""))
			if judged[target.Pattern] {
				continue
			}
			judged[target.Pattern] = true
			pinned := e.pinned(form, box)
			pattern := target.Pinned(pinned).Pattern
			// A search that found nothing is tried once more at the end, when more words are known.
			attempt := fmt.Sprint(pattern, " ", idle || e.fetched >= e.MaxPages)
			if listing[pattern] || e.searched[pattern] || e.searched[attempt] {
				continue
			}
			if e.searched[attempt] = true; words == nil {
				words = e.commonWords()
			}
			if result := e.trySearch(ctx, form, box, words); result != nil {
				result.Lead = e.lead(result.Page.URL, sample.Depth+1)
				result.Pinned, e.searched[pattern] = pinned, true
				result.Menu, result.Labels = true, append(result.Labels, box.Label)
				found = append(found, result)
			}
		}
	}
	return found
}

// pinned names the hidden values that a search form has the same on every page. They
// say which page does the searching, not which record is searched.
func (e *explorer) pinned(form *page.Form, box *page.Control) (params []string) {
	if form.Zone != page.Frame {
		return nil
	}
	var twins []url.Values
	for _, sample := range e.Samples {
		for _, twin := range sample.Page.Forms() {
			if twin.Zone == page.Frame && twin.Action.Path == form.Action.Path && twin.SearchBox() != nil && twin.SearchBox().Name == box.Name {
				twins = append(twins, searchFor(twin, box, "").Query())
			}
		}
	}
	own := searchFor(form, box, "").Query()
	for _, c := range form.Controls {
		if c.Type == "hidden" && own.Has(c.Name) && len(twins) > 3 && !slices.ContainsFunc(twins, func(twin url.Values) bool { return twin.Get(c.Name) != own.Get(c.Name) }) {
			params = append(params, c.Name)
		}
	}
	return params
}

func searchFor(form *page.Form, box *page.Control, word string) *url.URL {
	query := url.Values{}
	var pressed page.Button
	// Without its button, a search may jump to the record that has the word for its name.
	if len(form.Buttons) > 1 && strings.EqualFold(form.Buttons[0].Text, "search") {
		pressed = form.Buttons[0]
	}
	for _, entry := range form.Entries(pressed) {
		if entry.Value != "" && !page.IsToken(entry.Name) {
			query.Add(entry.Name, entry.Value)
		}
	}
	query.Set(box.Name, word)
	target := *form.Action
	target.RawQuery = query.Encode()
	return &target
}

func (e *explorer) trySearch(ctx context.Context, form *page.Form, box *page.Control, words []string) (shell *Sample) {
	for _, word := range words {
		target := searchFor(form, box, word)
		if page.Acts(target) || e.Allowed != nil && !e.Allowed(target) {
			return nil
		}
		reply, _ := e.get(ctx, target)
		if reply == nil || reply.Page == nil || reply.Status >= http.StatusMultipleChoices {
			return nil
		}
		p := reply.Page
		if c := p.Main(); c != nil && len(c.Items) > 1 && p.URL.Path == target.Path {
			return &Sample{Page: p, Search: box.Name, Word: word}
		}
		if shell == nil && p.AwaitsScript() {
			shell = &Sample{Page: p, Search: box.Name, Word: word}
		}
	}
	return shell
}

// commonWords gives words that the names of several records share.
func (e *explorer) commonWords() []string {
	titles, counts := map[string]bool{}, map[string]int{}
	for _, sample := range e.Samples {
		for _, c := range sample.Page.Collections() {
			for _, item := range c.Items {
				if item.Link != nil && !titles[item.Link.Text] && len(e.Model.Of(item.Link.URL).Vars) > 0 {
					titles[item.Link.Text] = true
					for _, word := range SearchWords(item.Link.Text) {
						counts[word]++
					}
				}
			}
		}
	}
	// A whole name may lead straight to its record, so words of the texts follow.
	inTexts := map[string]int{}
	for _, sample := range e.Samples {
		if s := e.Model.Of(sample.Page.URL); len(s.Vars) > 0 && sample.Page.Main() == nil && strings.HasSuffix(s.Pattern, shape.Slot) && len(sample.Page.Forms()) <= len(e.Entries[0].Forms()) || sample.Depth == 0 {
			for _, word := range slices.Compact(slices.Sorted(slices.Values(SearchWords(sample.Page.Document().Find("p").Text())))) {
				inTexts[word]++
			}
		}
	}
	return slices.Concat(commonest(counts), commonest(inTexts))
}

func commonest(counts map[string]int) []string {
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return words[:min(len(words), wordsToTry)]
}

var stopWords = strings.Fields("this that with from have what your about there")

// SearchWords gives the words of a text that a search is unlikely to ignore.
func SearchWords(text string) []string {
	return slices.DeleteFunc(page.Words(strings.ToLower(text)), func(word string) bool {
		return len(word) < 4 || strings.ContainsFunc(word, unicode.IsDigit) || slices.Contains(stopWords, word)
	})
}
