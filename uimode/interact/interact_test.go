package interact_test

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"mcpgen/host"
	"mcpgen/plan"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
	"mcpgen/uimode"
)

func settingsWith(t *testing.T, user, secret string) domain.Settings {
	settings := domain.DefaultSettings()
	settings.Username, settings.Password, settings.StateDir = user, secret, t.TempDir()
	return settings
}

// generate gives a site's plan as it is after saving and loading, and its text.
func generate(t *testing.T, address string, settings domain.Settings) (*plan.Plan, string) {
	t.Helper()
	options := plan.Options{Profile: plan.Full}
	p, err := uimode.Draft(t.Context(), uimode.Request{URL: address, Options: options, Settings: settings})
	if err == nil {
		err = plan.Finish(p, options)
	}
	if err != nil {
		t.Fatal(err)
	}
	text, err := p.YAML()
	if err == nil {
		p, err = plan.Parse(text, plan.FileName)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p, string(text)
}

// server calls a plan's tools, and approves every write.
type server struct {
	*testing.T
	app *app.App
}

func serve(t *testing.T, p *plan.Plan, settings domain.Settings) server {
	t.Helper()
	service, err := p.Service()
	if err != nil {
		t.Fatal(err)
	}
	running, err := host.New(service, settings, app.WithApprover(domain.ApproverFunc(func(context.Context, domain.ApprovalRequest) error { return nil })))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = running.Close() })
	return server{t, running}
}

func (s server) call(tool, arguments string) domain.Result {
	return s.app.Call(s.Context(), domain.Caller{}, tool, json.RawMessage(arguments))
}

// expect checks that a result has each text, or lacks it if it starts with "!".
func (s server) expect(tool, arguments string, texts ...string) {
	s.Helper()
	said := string(s.call(tool, arguments).JSON)
	for _, text := range texts {
		if unwanted, lacks := strings.CutPrefix(text, "!"); strings.Contains(said, unwanted) == lacks {
			s.Errorf("%s %s: want %s in %s", tool, arguments, text, said)
		}
	}
}

func TestSinglePageApp(t *testing.T) {
	site := newChoreApp()
	web := httptest.NewServer(site)
	defer web.Close()
	settings := settingsWith(t, username, password)
	p, text := generate(t, web.URL, settings)
	if changes := site.changed(); len(changes) > 0 {
		t.Errorf("exploring sent %q", changes)
	}
	for _, private := range []string{password, "guard7", "Mend", "Wenna", "hush", "Gull"} {
		if strings.Contains(text, private) {
			t.Errorf("the plan holds %q", private)
		}
	}
	for _, name := range []string{"list_chores", "search_chores", "get_chore"} {
		if i := slices.IndexFunc(p.Tools, func(tool plan.Tool) bool { return tool.Name == name }); i < 0 || !p.Tools[i].Verified || p.Tools[i].Routes[0].InBrowser() {
			t.Fatalf("%s is not a verified HTTP tool in:\n%s", name, text)
		}
	}

	s := serve(t, p, settings)
	s.expect("list_chores", `{"limit":20}`, `"chore_id":501`, "Bail dinghy", "!never displayed", "!hush")
	s.expect("list_chores", `{"page":3}`, "Bail dinghy", "!Mend")
	s.expect("list_chores", `{"limit":2}`, `"omitted":5`, "next_cursor")
	s.expect("search_chores", `{"query":"${query} \"x"}`, `"data":[]`)
	s.expect("search_chores", `{"query":"bell"}`, "Polish bell", "!Mend")
	s.expect("get_chore", `{"chore_id":504}`, "Takes 14 hours", "!never displayed", "!hush")
	s.expect("list_tides", `{}`, `"high_water":"15:07"`)

	site.with(func() { clear(site.tokens) })
	s.expect("update_chore", `{"chore_id":503,"title":"Coil rope"}`, "success")
	s.expect("delete_chore", `{"chore_id":507}`, "success")
	s.expect("act", `{"path":"/","steps":[{"do":"click","name":"Tides"},{"do":"fill","name":"Message","value":"ahoy"},{"do":"press","value":"Enter"}]}`, "Saltmarsh")
	s.expect("create_tide", `{"message":"avast"}`, "success")
	site.with(func() {
		if kept := site.chores[2]; kept.Title != "Coil rope" || kept.Notes != "Takes 13 hours" || kept.Margin == "" {
			t.Errorf("the update left %+v", kept)
		}
		site.listKey = "entries"
	})
	s.expect("list_chores", `{}`, "SITE_CHANGED", "mcpgen refresh")
	if got, want := site.changed(), []string{"PUT /chores/503", "DELETE /chores/507", "socket ahoy", "socket avast"}; !slices.Equal(got, want) {
		t.Errorf("the tools sent %q", got)
	}
}
