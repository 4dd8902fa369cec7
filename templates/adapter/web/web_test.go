package web

import (
	"context"
	"strings"
	"testing"

	"mcpgen/templates/adapter/auth"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// scrolled is a browser that shows a table, and may have stopped before its end.
type scrolled struct{ partial bool }

func (s scrolled) Visit(_ context.Context, visit domain.Visit) (domain.Snapshot, error) {
	const table = `<h1>Crates</h1><table><tr><th>Name<th>Bay<tr><td>Apples<td>North<tr><td>Pears<td>South<tr><td>Plums<td>East</table>`
	return domain.Snapshot{URL: visit.URL, Status: 200, HTML: table, Partial: s.partial}, nil
}

func (s scrolled) attach(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
	ports.Browser = s
	return nil
}

func TestAListThatScrollsOnSaysSo(t *testing.T) {
	route := domain.Route{Method: "GET", Path: "/crates", Web: &domain.Web{Browser: true, List: &domain.List{Fields: []string{"name", "bay"}}}}
	service := domain.Service{BaseURL: "http://127.0.0.1", Site: &domain.Site{}, Tools: []domain.Tool{
		{Name: "list_crates", Risk: domain.Read, Paged: true, Routes: []domain.Route{route}},
	}}
	for _, partial := range []bool{false, true} {
		server, err := app.New(&service, domain.DefaultSettings(), auth.Attach, scrolled{partial}.attach, Attach)
		if err != nil {
			t.Fatal(err)
		}
		result := string(server.Call(t.Context(), domain.Caller{}, "list_crates", []byte("{}")).JSON)
		if !strings.Contains(result, "Plums") || strings.Contains(result, "The list is longer") != partial {
			t.Errorf("partial %t: %s", partial, result)
		}
	}
}
