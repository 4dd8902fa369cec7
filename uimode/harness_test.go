package uimode_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"mcpgen/host"
	"mcpgen/plan"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
	"mcpgen/testdata/site"
	"mcpgen/uimode"
)

func serve(t *testing.T, handler http.Handler) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func visitor() domain.Settings {
	settings := domain.DefaultSettings()
	settings.RateLimit = 0
	return settings
}

func keeper(t *testing.T) domain.Settings {
	settings := visitor()
	settings.Username, settings.Password, settings.StateDir = site.Username, site.Password, t.TempDir()
	return settings
}

// withoutBrowser names a browser that is not there.
func withoutBrowser(t *testing.T, settings domain.Settings) domain.Settings {
	settings.Browser = t.TempDir() + "/chromium"
	return settings
}

// draft plans a site with every tool exposed, and with approval left to the client.
func draft(t *testing.T, address string, settings domain.Settings) *plan.Plan {
	t.Helper()
	options := plan.Options{Profile: plan.Full, Approval: domain.ApprovalClient}
	p, err := uimode.Draft(t.Context(), uimode.Request{URL: address, Options: options, Settings: settings})
	if err == nil {
		err = plan.Finish(p, options)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func names(p *plan.Plan) []string {
	var all []string
	for _, tool := range p.Tools {
		all = append(all, tool.Name)
	}
	slices.Sort(all)
	return all
}

type server struct {
	*testing.T
	app *app.App
}

// run serves a plan as it would be read back from its file.
func run(t *testing.T, p *plan.Plan, settings domain.Settings) server {
	t.Helper()
	text, err := p.YAML()
	if err != nil {
		t.Fatal(err)
	}
	saved, err := plan.Parse(text, plan.FileName)
	if err != nil {
		t.Fatal(err)
	}
	service, err := saved.Service()
	if err != nil {
		t.Fatal(err)
	}
	a, err := host.New(service, settings)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close() })
	return server{t, a}
}

type result struct {
	Data       domain.JSON
	NextCursor string `json:"next_cursor"`
	Error      domain.Error
}

func (s server) call(tool, arguments string) result {
	s.Helper()
	var r result
	if err := json.Unmarshal([]byte(s.app.Call(s.Context(), domain.Caller{}, tool, json.RawMessage(arguments)).JSON), &r); err != nil {
		s.Fatal(err)
	}
	return r
}

func (s server) expect(tool, arguments, want string) {
	s.Helper()
	if r := s.call(tool, arguments); string(r.Data) != want {
		s.Errorf("%s %s\n got %s %s\nwant %s", tool, arguments, r.Data, r.Error.Message, want)
	}
}

func (s server) refuse(tool, arguments string, code domain.Code) domain.Error {
	s.Helper()
	r := s.call(tool, arguments)
	if r.Error.Code != code {
		s.Errorf("%s %s gave %s %s %s, want %s", tool, arguments, r.Data, r.Error.Code, r.Error.Message, code)
	}
	return r.Error
}
