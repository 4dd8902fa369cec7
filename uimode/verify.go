package uimode

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/explore"
	"mcpgen/uimode/infer"
)

// nonsense is a word that no search finds.
const nonsense = "zqxjvkwy"

// trial runs one candidate with the same code that a server runs it with.
type trial struct {
	*infer.Candidate
	runner  web.Runner
	timeout time.Duration
	// saw is set to what a list gave, by which its twins are known.
	saw *string
}

// verify keeps the candidates that work, and gives the reason for each of the others.
func verify(ctx context.Context, runner web.Runner, timeout time.Duration, candidates []*infer.Candidate) (kept []*infer.Candidate, dropped []plan.Dropped) {
	failures := make([]error, len(candidates))
	saw := make([]string, len(candidates))
	watched := slices.DeleteFunc(slices.Clone(candidates), func(c *infer.Candidate) bool { return !c.Scripted })
	watched = watched[:min(len(watched), mostWatched)]
	var group errgroup.Group
	group.SetLimit(4)
	for i, c := range candidates {
		group.Go(func() error {
			t := trial{c, runner, timeout, &saw[i]}
			switch web := c.Route.Web; {
			case web.List != nil && web.Form != nil:
				failures[i] = t.form(ctx, false)
			case web.List != nil:
				failures[i] = t.list(ctx)
			case web.Record != nil:
				failures[i] = t.record(ctx)
			case web.Form != nil:
				failures[i] = t.form(ctx, slices.Contains(watched, c))
			}
			c.Verified = c.Risk == domain.Read && c.Route.Web.Form == nil
			return nil
		})
	}
	_ = group.Wait() // failures are kept for each candidate
	for i, c := range candidates {
		twin := slices.IndexFunc(kept, func(other *infer.Candidate) bool {
			return saw[i] != "" && saw[slices.Index(candidates, other)] == saw[i] && len(other.Args) >= len(c.Args) && isVariant(c, other)
		})
		if twin >= 0 {
			twin = slices.Index(candidates, kept[twin])
		} else if failures[i] == nil && c.Route.Web.Record != nil {
			twin = slices.IndexFunc(candidates, func(other *infer.Candidate) bool {
				return other.Route.Web.Record != nil && failures[slices.Index(candidates, other)] == nil && isTab(c, other) && trial{c, runner, timeout, nil}.repeats(ctx, other)
			})
		}
		switch {
		case twin >= 0:
			dropped = append(dropped, plan.Dropped{Method: c.Route.Method, Path: c.Route.Path, Reason: "it shows the same as " + candidates[twin].Route.Key()})
		case failures[i] != nil:
			dropped = append(dropped, plan.Dropped{Method: c.Route.Method, Path: c.Route.Path, Reason: reason(failures[i])})
		default:
			kept = append(kept, c)
		}
	}
	return kept, dropped
}

// reason explains a failure without its message, which may quote a record.
func reason(err error) string {
	failure, ok := errors.AsType[*domain.Error](err)
	switch {
	case !ok:
		return "it failed its check: " + err.Error()
	case failure.Code == domain.SiteChanged:
		return "it failed its check: a second look at the page did not find what the first did"
	}
	return "it failed its check with " + string(failure.Code)
}

func (t trial) call(args domain.Args) domain.Call {
	return domain.Call{Tool: &domain.Tool{Risk: t.Risk}, Route: &t.Route, Args: args}
}

func (t trial) run(ctx context.Context, args domain.Args) (domain.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	return t.runner.Run(ctx, t.call(args))
}

func (t trial) items(ctx context.Context, args domain.Args) ([]domain.JSON, error) {
	if t.Requires("query") && args["query"] == "" {
		args = with(args, "query", domain.Quote(t.Word))
	}
	reply, err := t.run(ctx, args)
	if err != nil {
		return nil, err
	}
	var items []domain.JSON
	return items, json.Unmarshal([]byte(reply.Data), &items)
}

func with(args domain.Args, name string, value domain.JSON) domain.Args {
	args = maps.Clone(args)
	args[name] = value
	return args
}

// elsewhere runs try on other examples than the one that the candidate came from,
// until one passes. An example that is not there says nothing of the tool.
func (t trial) elsewhere(try func(domain.Args) error) error {
	var failed error
	for _, args := range t.Others {
		err := try(args)
		if err == nil {
			return nil
		}
		if failure, ok := errors.AsType[*domain.Error](err); !ok || failure.Status/100 != 4 {
			failed = err
		}
	}
	if failed != nil {
		return failed
	}
	return try(t.Own)
}

func (t trial) record(ctx context.Context) error {
	// Labels that some record lacks are no sign of a change.
	for _, args := range t.Others[:min(len(t.Others), 2)] {
		_, err := t.run(ctx, args)
		if domain.HasCode(err, domain.SiteChanged) {
			t.Route.Web.Record.Fields = nil
		}
	}
	return t.elsewhere(func(args domain.Args) error {
		_, err := t.run(ctx, args)
		return err
	})
}

func (t trial) list(ctx context.Context) error {
	whole, err := t.items(ctx, t.Own)
	if err != nil {
		return err
	}
	if t.Route.Web.List.Fields == nil {
		return nil
	}
	if *t.saw = fmt.Sprint(page.Address(t.Route.Path).Args(), t.Route.Web.List.Link, whole); len(whole) == 0 {
		return errors.New("the list came back empty")
	}
	if len(t.Others) > 0 {
		if err := t.elsewhere(func(args domain.Args) error {
			_, err := t.items(ctx, args)
			return err
		}); err != nil && t.learnEmpty(ctx, t.Others[0]) != nil {
			return err
		}
		t.dropIdleKeys(ctx, whole)
	}
	for _, input := range slices.Clone(t.Route.Web.Inputs) {
		if err := t.filter(ctx, input, whole); err != nil && t.Requires(input.Arg) {
			return err
		} else if err != nil {
			t.Remove(input.Arg)
		}
	}
	return nil
}

// dropIdleKeys removes a parameter that links carry along although the list is
// the same for any value of it, and for none.
func (t trial) dropIdleKeys(ctx context.Context, whole []domain.JSON) {
	for _, name := range page.Address(t.Route.Path).Args() {
		path := t.Route.Path
		bare := strings.TrimRight(regexp.MustCompile(`([?&])[^?&=]+=\{`+name+`\}&?`).ReplaceAllString(path, "$1"), "?&")
		same := func(args domain.Args) bool {
			items, err := t.items(ctx, args)
			return err == nil && slices.Equal(items, whole)
		}
		if bare == path || !slices.ContainsFunc(t.Others, func(args domain.Args) bool { return args[name] != t.Own[name] && same(with(t.Own, name, args[name])) }) {
			continue
		}
		if t.Route.Path = bare; same(t.Own) {
			t.Remove(name)
		} else {
			t.Route.Path = path
		}
	}
}

func (t trial) filter(ctx context.Context, input domain.Input, whole []domain.JSON) error {
	if input.Arg != "query" {
		if len(input.Choices) == 0 {
			return nil
		}
		_, err := t.items(ctx, with(t.Own, input.Arg, domain.Quote(input.Choices[len(input.Choices)-1].Text)))
		return err
	}
	missing := with(t.Own, "query", domain.Quote(nonsense))
	none, err := t.items(ctx, missing)
	if err != nil {
		return t.learnEmpty(ctx, missing)
	}
	if slices.Equal(none, whole) {
		return errors.New("the search gives the same items for any word")
	}
	// A word of the last item is not the one that the tool was inferred from.
	var last map[string]domain.JSON
	_ = json.Unmarshal([]byte(whole[len(whole)-1]), &last) // an item is an object
	for _, name := range t.Route.Web.List.Fields {
		if words := explore.SearchWords(last[name].Text()); len(words) > 0 {
			_, err = t.items(ctx, with(t.Own, "query", domain.Quote(words[len(words)-1])))
			break
		}
	}
	return err
}

var sentenceEnd = regexp.MustCompile(`[.!?。:]\s*`)

// learnEmpty finds what the site says when the list has nothing in it, in words
// that the extractor does not know, and checks that the list is then read as empty.
func (t trial) learnEmpty(ctx context.Context, args domain.Args) error {
	list := t.Route.Web.List
	address, err := page.Address(t.Route.Path).Fill(args)
	if err != nil {
		return err
	}
	target, err := t.runner.Keeper.Origin.Parse(address)
	if err != nil {
		return err
	}
	query := target.Query()
	for _, input := range t.Route.Web.Inputs {
		if input.Arg == "query" && (args["query"] != "" || t.Requires("query")) {
			query.Set(input.Name, nonsense)
		}
	}
	target.RawQuery = query.Encode()
	reply, err := t.runner.Keeper.Session(domain.Caller{}).Open(ctx, target)
	if err != nil {
		return err
	}
	if reply.Page != nil && list.Empty == "" {
		for _, sentence := range slices.Backward(sentenceEnd.Split(reply.Page.Text(), -1)) {
			for part := range strings.SplitSeq(sentence, nonsense) {
				part = strings.Trim(part, ` "'“”«»„`)
				quotes := slices.ContainsFunc(slices.Collect(maps.Values(args)), func(value domain.JSON) bool { return strings.Contains(part, value.Text()) })
				if len(part) > max(7, len(list.Empty)) && len(part) < 100 && !quotes && !strings.Contains(t.Sample.Text(), part) {
					list.Empty = part
				}
			}
		}
	}
	_, err = t.items(ctx, args)
	return err
}
