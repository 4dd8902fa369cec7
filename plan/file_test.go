package plan

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"

	"mcpgen/templates/domain"
)

// op drafts an API tool. Its parameters are those of its path, and queries.
func op(name, key string, queries ...string) Tool {
	method, path, _ := strings.Cut(key, " ")
	t := Tool{Name: name, Description: "About " + path + ".", Input: &Schema{}, Paged: true}
	api := &domain.API{}
	for _, param := range pathParams(path) {
		t.Input.Properties = append(t.Input.Properties, Property{param, &Schema{Type: Types{"integer"}}})
		t.Input.Required = append(t.Input.Required, param)
		api.Params = append(api.Params, domain.Param{Arg: param, In: domain.InPath})
	}
	for _, query := range queries {
		query, required := strings.CutSuffix(query, "!")
		t.Input.Properties = append(t.Input.Properties, Property{query, &Schema{Type: Types{"string"}, Description: "The " + query + "."}})
		api.Params = append(api.Params, domain.Param{Arg: query, In: domain.InQuery})
		if required {
			t.Input.Required = append(t.Input.Required, query)
		}
	}
	t.Routes = []domain.Route{{Method: method, Path: path, API: api}}
	return t
}

func draft(tools ...Tool) *Plan {
	return &Plan{Name: "Shop API", BaseURL: "https://shop.example/api", Source: Source{OpenAPI, "shop.json"}, Tools: tools}
}

func shop() *Plan {
	return draft(
		op("listOrders", "GET /orders", "status", "region!"),
		op("getOrder", "GET /orders/{id}"),
		op("createOrder", "POST /orders", "note"),
		op("deleteOrder", "DELETE /orders/{id}"),
		op("refundOrder", "POST /orders/{id}/refund"),
		op("listCustomers", "GET /customers"),
		op("health", "GET /health"),
	)
}

func finished(t testing.TB, p *Plan, o Options) *Plan {
	t.Helper()
	if err := Finish(p, o); err != nil {
		t.Fatal(err)
	}
	return p
}

func saved(t testing.TB, p *Plan) string {
	t.Helper()
	text, err := p.YAML()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func parsed(t testing.TB, text string) *Plan {
	t.Helper()
	p, err := Parse([]byte(text), "plan.yaml")
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return p
}

func reported(t testing.TB, p *Plan) string {
	t.Helper()
	text, err := p.Report()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// edit replaces the first of each old text with the new one after it.
func edit(t testing.TB, text string, oldNew ...string) string {
	t.Helper()
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			t.Fatalf("no %q in\n%s", oldNew[i], text)
		}
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	return text
}

var update = flag.Bool("update", false, "rewrite testdata/shop.plan.yaml")

func TestSavedPlanMatchesItsSnapshot(t *testing.T) {
	const snapshot = "testdata/shop.plan.yaml"
	p := finished(t, shop(), Options{Profile: Standard})
	text := saved(t, p)
	if *update {
		if err := os.WriteFile(snapshot, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(snapshot); err != nil || !bytes.Equal(want, []byte(text)) {
		t.Errorf("the plan differs from %s (%v); if that is meant, run with -update:\n%s", snapshot, err, text)
	}
	if got, want := reported(t, parsed(t, text)), reported(t, p); got != want {
		t.Errorf("loaded:\n%s\nwant:\n%s", got, want)
	}
}
