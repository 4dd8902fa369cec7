package interact

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/apimode/traffic"
	"mcpgen/plan"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

var (
	// generic matches a button that agrees to whatever was asked.
	generic = regexp.MustCompile(`(?i)^(ok(ay)?|yes\b.*|confirm|continue|proceed)\??$`)
	// harmless matches verbs that, on a button, usually only change what is shown.
	harmless = regexp.MustCompile(`(?i)^(open|run quer|execute|apply|submit|refresh|reload|toggle|clear (search|filter)|close)`)
	// starts matches verbs that seem only to look, but set the server to work.
	starts = regexp.MustCompile(`(?i)^(check|test|scan|verify|validate|export|build|ping)\b`)
	// display matches what changes the language or the look, which later probes would inherit.
	display = regexp.MustCompile(`(?i)^(english|deutsch|français|español)\b|language|locale|translations|theme|(dark|light)[ -]?(mode)?$`)
	// consents matches a button that agrees to cookies.
	consents = regexp.MustCompile(`(?i)^(accept|allow|agree)( all)?( cookies)$|^(accept|allow) all$`)
	// opener matches a button that shows a form.
	opener = regexp.MustCompile(`(?i)^(edit|new|add|create|rename|compose|reply|pencil|pen|plus|\+)(\b|$)`)
	// sender matches a button that sends a form.
	sender = regexp.MustCompile(`(?i)^(save|create|add|send|submit|apply|update|post|rename|ok|done|run|execute|comment|invite|publish|search|find|filter|change|set|confirm)\b|^go$`)
	// backsOut matches a button that undoes the step before it.
	backsOut  = regexp.MustCompile(`(?i)^(cancel|close|dismiss|back|no|×|x|x-lg|times|skip to .*|copy\b.*|print|download\b.*)$`)
	searching = regexp.MustCompile(`(?i)search|filter|find|look ?up|suche|recherch|buscar|cerca|zoek|szukaj|поиск|検索|搜索|^q$`)
	nextWord  = regexp.MustCompile(`(?i)^(view |go to |show )?(next|older)\b|^(load|show|view|see) (\d+ )?more|^more results|^(2|page 2|go to page 2|[>›»→]|weiter|suivant|siguiente)$`)
	loadsMore = regexp.MustCompile(`(?i)^(load|show|view|see) (\d+ )?more`)
	pageSize  = regexp.MustCompile(`(?i)page|rows|limit|size|show|^\d+$`)
	pageWord  = regexp.MustCompile(`page|offset|cursor|after|skip|start|limit`)
	// saves matches addresses that keep or count what a person searched for.
	saves    = regexp.MustCompile(`(?i)histor|recent|pref|setting|state|draft|track|event|analytic|metric|telemetr|/log`)
	download = regexp.MustCompile(`(?i)\.(pdf|zip|gz|tar|csv|xlsx?|docx?|png|jpe?g|gif|svg|ico|mp[34]|json|xml|txt|eml)$|/(api|raw|download)(/|$)`)
	wayBack  = regexp.MustCompile(`(?i)^(return|redirect|back|refer)`)
	digitRun = regexp.MustCompile(`\s*\d[\d,.]*`)
	withID   = regexp.MustCompile(`[^/#]*\d[^/#]*|[A-Za-z]{20,}`)
	prefixed = regexp.MustCompile(`^\pL+:`)
)

// commands reports whether a control's words ask for a change. A long text is a
// record's own, whatever verbs it has.
func commands(name string) bool {
	words := strings.Fields(name)
	if len(words) > 5 {
		name = words[0]
	}
	return (plan.Acts(name) || page.Destroys(name)) && !harmless.MatchString(name)
}

// acts reports whether a request's own words say that it changes something.
func acts(request domain.Exchange) bool {
	address, err := url.Parse(request.URL)
	return err != nil || traffic.Acts(request) || page.Acts(address)
}

// leaves reports whether a control ends the login. It is never used.
func leaves(c browser.Control) bool {
	return page.Leaves(c.Name + " " + c.Label + " " + c.Icon + " " + pathOf(c.Href))
}

func withoutDigits(text string) string { return digitRun.ReplaceAllString(text, "") }

// iconWords gives what a picture alone means on a button.
var iconWords = map[string]string{"trash": "Delete", "delete": "Delete", "bin": "Delete", "pencil": "Edit", "pen": "Edit", "edit": "Edit", "plus": "Add"}

// label gives a control's words, or those of its tooltip or its picture.
func label(c browser.Control) string {
	picture, _, _ := strings.Cut(c.Icon, "-")
	if c.Label != "" && len(c.Label) < 30 && strings.HasPrefix(squeeze(c.Label), squeeze(c.Name)) {
		return c.Label // the fuller or better spaced of the two
	}
	return cmp.Or(c.Name, c.Label, iconWords[picture], c.Icon, c.Key, c.TestID)
}

func squeeze(text string) string { return strings.ToLower(strings.ReplaceAll(text, " ", "")) }

// prompt matches a placeholder that does not say what its field is.
var prompt = regexp.MustCompile(`(?i)^(type|enter|select|choose|add|write)\b`)

// caption gives a field's name, or the heading of its row if the name is only a prompt.
func caption(c browser.Control) string {
	if name := label(c); len(c.Cells) == 0 || len(c.Cells) > 4 || name != "" && !prompt.MatchString(name) {
		return name
	}
	return c.Cells[0]
}

// signature is the same for controls that do the same thing, on any page and in any row.
func signature(c browser.Control) string {
	name := withoutDigits(c.Name) + "|" + withoutDigits(c.Label)
	if isRecord(c) && (isBox(c) || isRecordLink(c)) {
		name = "item"
	} else if first, _, _ := strings.Cut(c.Name, " "); isRecord(c) && slices.ContainsFunc(c.Cells, func(cell string) bool {
		return cell != c.Name && len(cell) > 3 && strings.Contains(c.Name, cell)
	}) {
		name = first // as in "Delete Brass Anchor"
	}
	return strings.Join([]string{c.Role, name, c.Key, withoutDigits(c.TestID)[:min(len(withoutDigits(c.TestID)), 12)], c.Icon, c.Drawing, c.Area}, "|")
}

// framing reports whether a control is in the frame that a site puts around every page.
func framing(c browser.Control) bool {
	return slices.Contains([]string{"nav", "header", "footer", "menu", "tablist"}, c.Area)
}

// isRecord reports whether a control is in an item of a list of records.
func isRecord(c browser.Control) bool {
	return c.List != 0 && !framing(c) && !heads(c) && c.Role != "tab" && c.Role != "menuitem" && (len(c.Cells) > 1 && c.Rows > 0 || c.Rows > 1 && len(c.Cells) > 0)
}

// isRecordLink reports whether a control is the item itself or its title, and not a button that each item has.
func isRecordLink(c browser.Control) bool { return isRecord(c) && c.Own && !isText(c) && !isBox(c) }

func isText(c browser.Control) bool {
	return c.Choices == nil && c.Type != "password" && (c.Role == "textbox" || c.Role == "searchbox" || c.Role == "spinbutton" ||
		c.Role == "combobox" && c.Type != "" && c.Type != "button" && c.Type != "submit")
}

// isPicker reports whether a control is a select that a script draws, whose options show only once it is opened.
func isPicker(c browser.Control) bool {
	return c.Role == "combobox" && c.Choices == nil && !isSearchBox(c)
}

func setsPageSize(c browser.Control) bool {
	return isPicker(c) && c.Form == 0 && pageSize.MatchString(label(c))
}

// heads reports whether a control is in a table's heading, where it only sorts or selects everything.
func heads(c browser.Control) bool {
	return (c.Area == "thead" || c.Area == "columnheader") && !isText(c) && c.Choices == nil
}

func isBox(c browser.Control) bool {
	return c.Role == "checkbox" || c.Role == "switch" || c.Role == "radio"
}

func isSearchBox(c browser.Control) bool {
	return isText(c) && (c.Role == "searchbox" || c.Area == "search" || searching.MatchString(c.Name+" "+c.Label) || searching.MatchString(c.Key))
}

func isPager(c browser.Control) bool {
	return !isText(c) && !isBox(c) && c.Area != "dialog" && (c.Href == "" || pageWord.MatchString(c.Href) || strings.Contains(c.Href, "p=")) &&
		(nextWord.MatchString(c.Name) || c.Name == "" && (strings.Contains(c.Icon, "right") || strings.Contains(c.Icon, "next")) && !isRecord(c))
}

// shapeOf is the same for addresses that differ only in identifiers and values.
func shapeOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	route, query, _ := strings.Cut(parsed.Fragment, "?")
	keys, _ := url.ParseQuery(parsed.RawQuery + "&" + query) // what does not parse does not count
	maps.DeleteFunc(keys, func(key string, _ []string) bool {
		return pageWord.MatchString(key) && len(keys) > 1 || wayBack.MatchString(key)
	})
	return withID.ReplaceAllString(strings.TrimSuffix(parsed.Path+"#"+route, "#"), "*") + "?" + strings.Join(slices.Sorted(maps.Keys(keys)), "&")
}

// qualifierOf tells a link to "tag:x" from one to "from:x".
func qualifierOf(address *url.URL) string {
	query := address.Query()
	for _, key := range slices.Sorted(maps.Keys(query)) {
		if word := prefixed.FindString(query.Get(key)); word != "" {
			return word
		}
	}
	return ""
}
