package web

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// issued matches what may be a key or token that the site has just made.
var issued = regexp.MustCompile(`\b[A-Za-z0-9_]{32,}\b`)

// outcome says what became of a write. It reports success only on a sign of it.
func (r *run) outcome(ctx context.Context, sent filled, reply *login.Reply) (domain.Reply, error) {
	if strings.HasSuffix(reply.Media, "json") {
		var err error
		if reply, err = r.readJSON(ctx, reply); err != nil {
			return domain.Reply{}, err
		}
	}
	var notices page.Notices
	var returned *page.Form
	if reply.Page != nil {
		notices, returned = reply.Page.Notices().Since(sent.page.Notices()), sameForm(reply.Page, sent.form)
	}
	complains := len(notices.Errors)+len(notices.Fields) > 0
	switch {
	case complains && reply.Status < http.StatusInternalServerError && (len(notices.Successes) == 0 && (returned != nil || !reply.Redirected || r.backAt(sent, reply)) || reply.Status >= http.StatusBadRequest):
		return domain.Reply{}, r.rejection(notices, sent.form)
	case reply.Status >= http.StatusBadRequest && !reply.Redirected:
		failure := domain.Errorf(domain.FormRejected, "the site refused the write with HTTP %d%s", reply.Status, excerpt(reply))
		if failure.Status = reply.Status; reply.Status >= http.StatusInternalServerError {
			failure.Code, failure.Message = domain.UpstreamError, failure.Message+"; check whether it took effect before you repeat it"
		}
		return domain.Reply{}, failure
	case reply.Page != nil && !reply.Redirected && reply.Elsewhere == nil && len(notices.Successes) == 0 && !r.tookEffect(ctx, sent, reply, returned):
		return domain.Reply{}, domain.Errorf(domain.UpstreamError, "the write was sent once, but the site did not confirm it%s; check %s before you repeat it",
			cmp.Or(said(notices), excerpt(reply)), shown(sent.page.URL))
	}
	result := page.Keys(r.site, reply.URL)
	if message := strings.Join(slices.Concat(notices.Successes, notices.Others, notices.Errors), " "); message != "" {
		result.Add("message", domain.Quote(issued.ReplaceAllString(message, "[redacted]")))
	} else if strings.HasSuffix(reply.Media, "json") && len(reply.Body) > 0 {
		result.Add("message", domain.Quote(issued.ReplaceAllString(string(reply.Body), "[redacted]")))
	} else if reply.Page != nil && reply.Status < http.StatusBadRequest && reply.Page.Heading()+reply.Page.Title() != "" {
		result.Add("now_showing", domain.Quote(cmp.Or(reply.Page.Heading(), reply.Page.Title())))
	}
	result.Add("done", "true")
	return domain.Reply{Data: result.JSON(), URL: shown(reply.URL)}, nil
}

// backAt reports whether the site sent the visitor back to where they were, or up from there.
func (r *run) backAt(sent filled, reply *login.Reply) bool {
	return strings.HasPrefix(sent.page.URL.Path, reply.URL.Path)
}

// readJSON covers a form that the page's script sends, which is answered with
// where to go next or with what is wrong. It leaves the answer's message in Body.
func (r *run) readJSON(ctx context.Context, reply *login.Reply) (*login.Reply, error) {
	var answer map[string]domain.JSON
	_ = json.Unmarshal(reply.Body, &answer) // any other JSON has neither
	for _, key := range []string{"errorMessage", "error", "errors"} {
		if complaint := answer[key].Text(); !slices.Contains([]string{"", "false", "[]", "{}"}, complaint) {
			return nil, domain.Errorf(domain.FormRejected, "the site refused the form: %s", words(complaint, reply))
		}
	}
	if answer["success"] == "false" || answer["ok"] == "false" {
		return nil, domain.Errorf(domain.FormRejected, "the site refused the form%s", excerpt(reply))
	}
	reply.Body = []byte(words(answer["message"].Text(), reply))
	if next, err := reply.URL.Parse(answer["redirect"].Text()); err == nil && answer["redirect"].Text() != "" && r.session.Home(next) && !page.Acts(next) {
		if landed, err := r.session.Get(ctx, next); err == nil {
			landed.Redirected = true
			return landed, nil
		}
	}
	return reply, nil
}

// words gives the text of a message that may be written in HTML.
func words(message string, reply *login.Reply) string {
	if p, err := page.Parse(message, reply.URL, nil); err == nil && strings.HasPrefix(strings.TrimSpace(message), "<") {
		message = p.Text()
	}
	letters := []rune(message)
	return string(letters[:min(len(letters), 500)])
}

// sameForm finds, on another page, a form with the fields of one that was sent.
func sameForm(p *page.Page, sent *page.Form) *page.Form {
	if sent == nil {
		return nil
	}
	for _, form := range p.Forms() {
		missing := slices.DeleteFunc(sent.Fields(), func(c *page.Control) bool { return form.Find(domain.Input{Name: c.Name}) != nil })
		if form.Method == sent.Method && len(missing)*4 <= len(sent.Fields()) && (len(sent.Fields()) > 0 || form.Action.Path == sent.Action.Path && slices.Equal(form.Buttons, sent.Buttons)) {
			return form
		}
	}
	return nil
}

var thanks = regexp.MustCompile(`thank|success|saved|created|updated|added|deleted|removed|has been|have been|danke|erfolgreich|gespeichert|merci|succès|enregistré|gracias|guardado|obrigad|grazie|спасибо|成功`)

// mentions counts where a text has a phrase as whole words. A short value is part
// of many words, those of a complaint included.
func mentions(text, phrase string) int {
	spaced := func(s string) string { return " " + strings.Join(page.Words(strings.ToLower(s)), "  ") + " " }
	if len(page.Words(phrase)) == 0 {
		return strings.Count(text, phrase)
	}
	return strings.Count(spaced(text), spaced(phrase))
}

// tookEffect judges a write that was answered with a page and no word of success.
func (r *run) tookEffect(ctx context.Context, sent filled, reply *login.Reply, returned *page.Form) bool {
	if asks, _ := confirmation(reply); asks != nil && returned == nil && sameForm(sent.page, asks) == nil {
		return false
	}
	// Something new on the page must speak of the write: what was typed, or thanks.
	before, after := strings.ToLower(sent.page.Text()), strings.ToLower(reply.Page.Text())
	speaks := len(thanks.FindAllString(after, -1)) > len(thanks.FindAllString(before, -1)) || slices.ContainsFunc(r.given(), func(input domain.Input) bool {
		typed := r.Args[input.Arg].Text()
		return mentions(after, typed) > mentions(before, typed)
	})
	if returned == nil {
		return speaks || len(r.given()) == 0 && after != before && after != ""
	}
	// The form is back. It was stored if a fresh copy shows what was typed, or if
	// the form is blank again and the page speaks of it.
	holds := func(form *page.Form) bool {
		return form != nil && !slices.ContainsFunc(r.given(), func(input domain.Input) bool {
			now, typed := form.Find(input), sent.form.Find(input)
			return now == nil || typed == nil || now.Type != "password" && strings.TrimSpace(now.Shown().Text()) != strings.TrimSpace(typed.Shown().Text())
		})
	}
	if !holds(returned) || len(r.given()) == 0 {
		return speaks
	}
	fresh, err := r.source(ctx)
	return err == nil && holds(sameForm(fresh, sent.form))
}

func (r *run) rejection(notices page.Notices, form *page.Form) error {
	failure := domain.Errorf(domain.FormRejected, "the site refused the form")
	complaints := notices.Errors
	for _, name := range slices.Sorted(maps.Keys(notices.Fields)) {
		arg := name
		for _, input := range r.web.Inputs {
			if form != nil && form.Find(input) != nil && form.Find(input).Name == name {
				arg = input.Arg
			}
		}
		if failure.Fields == nil {
			failure.Fields = map[string]string{}
		}
		failure.Fields[arg] = notices.Fields[name]
		if !slices.Contains(complaints, notices.Fields[name]) {
			complaints = append(complaints, arg+": "+notices.Fields[name])
		}
	}
	failure.Message += ": " + strings.Join(complaints, " ")
	return failure
}
