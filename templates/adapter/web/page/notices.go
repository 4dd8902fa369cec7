package page

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	badWords    = newSet("error errors errorlist errornote errormsg invalid danger negative failure failed fehler fehlermeldung erreur erreurs errore erro fout foutmelding blad")
	goodWords   = newSet("success positive succeeded updated erfolg succes exito sucesso successo")
	noticeWords = newSet("flash alert notice message messagelist messages toast msg notification meldung hinweis")
)

func isComplaint(n *html.Node) bool { return badWords.any(hints(n)) }

// Notices are what a page says about the request that led to it.
type Notices struct {
	// Errors are complaints about no field in particular, and Fields those about
	// one, by the control's name.
	Errors []string
	Fields map[string]string
	// Successes are marked as good news, and Others as neither good nor bad.
	Successes, Others []string
}

// Notices finds the page's messages. Compare them with those that it had before,
// since some pages always carry a warning.
func (p *Page) Notices() Notices {
	notices := Notices{Fields: map[string]string{}}
	p.forms()
	marked := func(n *html.Node) bool {
		words := hints(n)
		return !p.facts[n].hidden && p.facts[n].letters > 0 && (badWords.any(words) || goodWords.any(words) || noticeWords.any(words) || attr(n, "role") == "alert" || attr(n, "role") == "status")
	}
	walk(p.document.Nodes[0], func(n *html.Node) bool {
		if p.facts[n].hidden || is(n, "a", "button", "label", "pre", "code", "time") || isControl(n) || n.Data == "table" && p.tables(n) != nil && first(n, p.holdsValue) == nil {
			return false
		}
		if !marked(n) || first(n, p.holdsValue) != nil || p.facts[n].letters > 600 || p.facts[n].headed {
			return true
		}
		text, words := p.text(n), hints(n)
		bad, good := badWords.any(words), goodWords.any(words)
		switch {
		case !bad && !good && first(n, func(inner *html.Node) bool { return inner != n && marked(inner) }) != nil:
			return true
		case text == "", bad && p.onlyLabels(n):
		case bad:
			if c := p.blamed(n); c != nil {
				notices.Fields[c.Name] = strings.TrimSpace(notices.Fields[c.Name] + " " + text)
			} else {
				notices.Errors = append(notices.Errors, text)
			}
		case good:
			notices.Successes = append(notices.Successes, text)
		default:
			notices.Others = append(notices.Others, text)
		}
		return false
	})
	p.blameUnexplained(notices)
	return notices
}

// onlyLabels reports whether an element has no text but a control's label, as
// when a site wraps the label of a refused field to colour it.
func (p *Page) onlyLabels(n *html.Node) bool {
	label := first(n, func(inner *html.Node) bool { return inner.Data == "label" && !isComplaint(inner) })
	return label != nil && has(label, "for") && p.facts[label].letters == p.facts[n].letters
}

// blamed finds the one control that a complaint is about.
func (p *Page) blamed(complaint *html.Node) *Control {
	for _, form := range p.Forms() {
		fields := form.Fields()
		if id := attr(complaint, "id"); id != "" {
			if at := slices.IndexFunc(fields, func(c *Control) bool {
				return slices.Contains(strings.Fields(attr(c.node, "aria-describedby")+" "+attr(c.node, "aria-errormessage")), id)
			}); at >= 0 {
				return fields[at]
			}
		}
		if complaint == form.node || !within(complaint, form.node) {
			continue
		}
		for box := complaint.Parent; box != form.node; box = box.Parent {
			near := slices.DeleteFunc(slices.Clone(fields), func(c *Control) bool { return !within(c.node, box) })
			if len(near) == 1 {
				return near[0]
			} else if len(near) > 1 {
				break
			}
		}
		for before := complaint.PrevSibling; before != nil && !is(before, "label"); before = before.PrevSibling {
			if at := slices.IndexFunc(fields, func(c *Control) bool { return c.node == before }); at >= 0 {
				return fields[at]
			}
		}
	}
	return nil
}

// blameUnexplained covers a control that is marked as wrong, with the reason elsewhere.
func (p *Page) blameUnexplained(notices Notices) {
	for _, form := range p.Forms() {
		for _, c := range form.Fields() {
			if notices.Fields[c.Name] == "" && (attr(c.node, "aria-invalid") == "true" || isComplaint(c.node) || isComplaint(c.node.Parent) && c.node.Parent != form.node) {
				notices.Fields[c.Name] = "This value was not accepted."
				if len(notices.Errors) == 1 {
					notices.Fields[c.Name] = notices.Errors[0]
				}
			}
		}
	}
}

// Since leaves out the notices that an earlier page had too.
func (n Notices) Since(before Notices) Notices {
	old := slices.Concat(before.Errors, before.Successes, before.Others)
	fresh := func(texts []string) []string {
		return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return slices.Contains(old, text) })
	}
	since := Notices{Errors: fresh(n.Errors), Successes: fresh(n.Successes), Others: fresh(n.Others), Fields: map[string]string{}}
	for name, text := range n.Fields {
		if before.Fields[name] != text {
			since.Fields[name] = text
		}
	}
	return since
}

var emptiness = regexp.MustCompile(`(?i)\b(no|0|zero) ([\pL-]+ ){0,3}(found|results?|match\w*|items?|records?|entries|posts|rows|yet|available|to (show|display))\b|\bthere (are|is) no |` +
	`\b(results?|matches|hits) ?(\(0\)|: 0\b)|\bno data\b|\bnothing (was |to |here|found|matched)|\b(is|are) empty\b|\bempty result|did not match|\bhave no |\bhas no |\bdoesn.t have any|\bdon.t have any|` +
	`\bkeine? \pL+|\baucune? \pL+|\bningun|\bningún|\bno (hay|se encontr)|\bnenhum|\bnessun|\bgeen \pL+|\bbrak \pL+|не найден|ничего|没有|暂无|ありません|見つかりません`)

var noneCounted = regexp.MustCompile(`(^|[^\pL\d.,])0 \pL+s\b`)

// SaysEmpty reports whether the content says that there is nothing to list.
func (p *Page) SaysEmpty() bool {
	said := false
	walk(p.main, func(n *html.Node) bool {
		if f := p.facts[n]; !said && !f.hidden && f.letters > 0 && f.letters < 200 && !is(n, "a", "label", "select", "button") {
			text := p.text(n)
			said = emptiness.MatchString(text) && f.linked*2 < f.letters || pagerWords.any(hints(n)) && noneCounted.MatchString(text)
		}
		// The cells of a long table are data, whatever they say.
		return !said && !p.facts[n].hidden && !is(n, "a", "label", "select", "button") && (n.Data != "tbody" || p.facts[n].children < 20)
	})
	return said
}
