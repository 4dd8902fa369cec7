package web

import (
	"context"
	"strings"
	"testing"

	"mcpgen/templates/adapter/auth"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// scrolled is a browser that shows a table and a pager, and may have stopped before the end.
type scrolled struct {
	pager   string
	partial bool
}

func (s scrolled) Visit(_ context.Context, visit domain.Visit) (domain.Snapshot, error) {
	const table = `<h1>Crates</h1><table><tr><th>Name<th>Bay<tr><td>Apples<td>North<tr><td>Pears<td>South<tr><td>Plums<td>East</table>`
	return domain.Snapshot{URL: visit.URL, Status: 200, HTML: table + s.pager, Partial: s.partial}, nil
}

func (s scrolled) attach(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
	ports.Browser = s
	return nil
}

func TestAListThatGoesOnSaysSo(t *testing.T) {
	route := domain.Route{Method: "GET", Path: "/crates", Web: &domain.Web{Browser: true, List: &domain.List{Fields: []string{"name", "bay"}}}}
	service := domain.Service{BaseURL: "http://127.0.0.1", Site: &domain.Site{}, Tools: []domain.Tool{
		{Name: "list_crates", Risk: domain.Read, Paged: true, Routes: []domain.Route{route}},
	}}
	for shown, goesOn := range map[scrolled]bool{
		{}:              false,
		{partial: true}: true,
		{pager: `<form method=post><input type=submit value=Next></form>`}: true,
		{pager: `<form method=post><button disabled>Next</button></form>`}: false,
		{pager: `1 <a href="javascript:turn(2)">2</a>`}:                    true,
		{pager: `<button>More</button>`}:                                   false,
	} {
		server, err := app.New(&service, domain.DefaultSettings(), auth.Attach, shown.attach, Attach)
		if err != nil {
			t.Fatal(err)
		}
		result := string(server.Call(t.Context(), domain.Caller{}, "list_crates", []byte("{}")).JSON)
		if !strings.Contains(result, "Plums") || strings.Contains(result, "The list is longer") != goesOn {
			t.Errorf("%+v: %s", shown, result)
		}
	}
}
