package uimode

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/infer"
)

// mostWatched bounds the forms that are also tried in the browser, which is slow.
const mostWatched = 8

// form fills the form and inspects the request, which is never sent.
func (t trial) form(ctx context.Context, inBrowser bool) error {
	ctx, cancel := context.WithTimeout(ctx, 2*t.timeout)
	defer cancel()
	typed := domain.Args{}
	for _, arg := range t.Args {
		if t.Own[arg.Name] == "" && !arg.Rare && arg.Schema.Type[0] == "string" && arg.Schema.Enum == nil && !strings.HasPrefix(arg.Schema.Description, infer.ByText) {
			typed[arg.Name] = domain.Quote(nonsense)
		}
	}
	var request *http.Request
	var body []byte
	try := func(example domain.Args) (err error) {
		args := maps.Clone(typed)
		maps.Copy(args, example)
		if request, err = t.runner.Rehearse(ctx, t.call(args)); err != nil {
			return err
		}
		if body, err = io.ReadAll(request.Body); err == nil && strings.Count(string(body), nonsense) < len(typed) {
			err = errors.New("the request lacks a value that was filled in")
		}
		return err
	}
	// A form may be offered for only some records, as "reopen" is.
	if t.elsewhere(try) != nil {
		if err := try(t.Own); err != nil {
			return err
		}
	}
	if inBrowser {
		t.watch(ctx, request, string(body), typed)
	}
	return nil
}

var flag = regexp.MustCompile(`^(true|1|yes|json|ajax)$`)

// watch presses the button in the browser, which aborts the request, and learns
// what the page's script adds to what plain HTTP would send.
func (t trial) watch(ctx context.Context, ours *http.Request, body string, typed domain.Args) {
	var steps []domain.Step
	for _, input := range t.Route.Web.Inputs {
		if typed[input.Arg] != "" && (t.Requires(input.Arg) || len(steps) == 0) {
			steps = append(steps, domain.Step{Do: domain.Fill, Name: input.Label, Key: input.Name, Value: nonsense})
		}
	}
	send := domain.Step{Do: domain.Click, Role: "button", Name: t.Route.Web.Form.Button}
	alike := 0
	for _, form := range t.Sample.Forms() {
		alike += len(slices.DeleteFunc(slices.Clone(form.Buttons), func(b page.Button) bool { return b.Text != send.Name }))
	}
	if alike > 1 {
		send = domain.Step{Do: domain.Press, Value: "Enter"} // in the field that was filled last
	}
	steps = append(steps, send)
	reply, err := t.runner.Keeper.Session(domain.Caller{}).Visit(ctx, domain.Visit{URL: ours.Referer(), Steps: steps})
	if err != nil {
		return // the form is then sent as a browser without scripts would send it
	}
	for _, theirs := range reply.Snapshot.Traffic {
		target, err := url.Parse(theirs.URL)
		fields, _ := url.ParseQuery(theirs.Body)
		if err != nil || !theirs.Blocked || theirs.Document || target.Path != ours.URL.Path || !strings.Contains(theirs.Body, nonsense) {
			continue
		}
		added := url.Values{}
		for name, values := range fields {
			if flag.MatchString(values[0]) && !page.IsToken(name) && !strings.Contains(body, url.QueryEscape(name)) {
				added[name] = values
			}
		}
		t.Route.Web.Form.Added, t.Route.Web.Form.Scripted = added.Encode(), theirs.Header.Get("X-Requested-With") != ""
	}
}
