package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcpgen/templates/domain"
)

func names(p *Plan) string {
	var list []string
	for i := range p.Tools {
		list = append(list, p.Tools[i].Name)
	}
	return strings.Join(list, " ")
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func TestProfilesAndFilters(t *testing.T) {
	for want, o := range map[string]Options{
		"list_orders get_order list_customers":                                        {},
		"list_orders get_order create_order list_customers":                           {Profile: Standard},
		"list_orders get_order create_order delete_order refund_order list_customers": {Profile: Full},
		"list_customers":           {Filter: Filter{IncludeTags: []string{" people"}}},
		"list_orders get_order":    {Filter: Filter{ExcludeTags: []string{"People"}}},
		"get_order list_customers": {Filter: Filter{IncludeTags: []string{"People"}, IncludePaths: []string{`^/orders/.*`}}},
		"get_health":               {Filter: Filter{IncludeOperations: []string{"get /health"}}},
	} {
		p := shop()
		p.Tools[5].Tags = []string{"People"}
		if got := names(finished(t, p, o)); got != want || len(p.Tools)+len(p.Dropped) != 7 {
			t.Errorf("%+v: got %s, and %d dropped", o, got, len(p.Dropped))
		}
	}
}

func TestMistakesInOptionsGetASuggestion(t *testing.T) {
	for want, o := range map[string]Options{
		`did you mean "people"`:      {Filter: Filter{IncludeTags: []string{"poeple"}}},
		`use '^/orders/.*$'`:         {Filter: Filter{IncludePaths: []string{"/orders/*"}}},
		`use '^.*/orders$'`:          {Filter: Filter{ExcludePaths: []string{"**/orders"}}},
		`not a regular expression`:   {Filter: Filter{ExcludePaths: []string{"/a("}}},
		`did you mean "/orders"`:     {Filter: Filter{IncludePaths: []string{"^/ordres"}}},
		`did you mean "GET /orders"`: {Filter: Filter{IncludeOperations: []string{"GET /order"}}},
		`read-only, standard, full`:  {Profile: "all"},
		`cannot hold credentials`:    {BaseURL: "https://me:hunter2@shop.example"},
	} {
		p := shop()
		p.Tools[5].Tags = []string{"People"}
		if err := Finish(p, o); ExitOf(err) != ExitUsage || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestTokenEndpointsAndProbesAreDropped(t *testing.T) {
	for key, want := range map[string]string{
		"POST /oauth/token": "token", "POST /api/v1/login/access-token": "token", "POST /auth/refresh": "token", "POST /issue": "token", "GET /user/login": "token",
		"GET /healthz": "health", "GET /-/ready": "health", "GET /api/health/live": "health", "HEAD /ping": "health",
		"POST /users/{id}/tokens": "", "GET /tokens": "", "POST /refresh": "", "GET /patients/{id}/health": "", "GET /cluster/health": "", "GET /status": "",
	} {
		got := uselessness(op("", key).Routes[0], domain.Auth{TokenURL: "https://shop.example/api/issue"})
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q", key, got)
		}
	}
}

func TestSummarySaysWhichFlagBringsTheRestIn(t *testing.T) {
	p := finished(t, shop(), Options{})
	wantIn(t, p.Summary("shop-mcp"), "shop: 3 tools (3 read)", "1 write. Bring them in with: mcpgen refresh shop-mcp --profile standard", "1 destructive, 1 financial. Bring them in with: mcpgen refresh shop-mcp --profile full")
	p.Tools[0].Description = "red\x1b[31m\tand\nlong"
	var table strings.Builder
	if err := p.Table(&table); err != nil {
		t.Fatal(err)
	}
	wantIn(t, table.String(), "list_orders", "red [31m and long", "NOT EXPOSED", "DELETE /orders/{id}", "needs --profile full")
}

func TestReportHasEveryKeyOfTheContract(t *testing.T) {
	report := reported(t, finished(t, draft(op("getOrder", "GET /orders/{id}")), Options{}))
	for path, want := range map[string]string{
		"name": `"shop"`, "base_url": `"https://shop.example/api"`, "source.kind": `"openapi"`, "source.location": `"shop.json"`, "dropped": "[]",
		"tools.0.risk": `"read"`, "tools.0.via": `"http"`, "tools.0.verified": "false", "tools.0.routes.0.path": `"/orders/{id}"`,
		"tools.0.input_schema.properties.@keys": `["id","limit","cursor","jq"]`,
	} {
		if got := gjson.Get(report, path).Raw; got != want {
			t.Errorf("%s: got %s", path, got)
		}
	}
	wantIn(t, reported(t, finished(t, draft(), Options{})), `"tools": []`)
}

func TestALargeSiteKeepsItsOrderAndPinsItsTop(t *testing.T) {
	p := &Plan{Source: Source{Kind: UI}}
	for i := range directLimit + 1 {
		p.Tools = append(p.Tools, Tool{Name: fmt.Sprintf("list_%d", 99-i), Risk: domain.Read, Routes: []domain.Route{{Method: "GET", Path: "/admin/health", Web: &domain.Web{}}}})
	}
	finished(t, p, Options{})
	if p.Tools[0].Name != "list_99" || slices.IndexFunc(p.Tools, func(t Tool) bool { return !t.Pinned }) != pinnedTop {
		t.Errorf("got %+v", p.Tools)
	}
}

func TestExamplesAreRepairedOrMadeUp(t *testing.T) {
	input := &Schema{Required: []string{"when", "n", "kind", "tags"}, Properties: Properties{
		{"when", &Schema{Type: Types{"string"}, Format: "date"}},
		{"n", &Schema{Type: Types{"integer"}, Minimum: "5"}},
		{"kind", &Schema{Ref: "#/$defs/kind"}},
		{"tags", &Schema{Type: Types{"array"}, MinItems: 2, Items: &Schema{Type: Types{"boolean"}}}},
		{"note", &Schema{Type: Types{"string"}}},
	}, Defs: Properties{{"kind", &Schema{Enum: []domain.JSON{`"a"`}}}}}
	const want = `{"when":"2024-01-31","n":5,"kind":"a","tags":[true,true],"note":"hi"}`
	if got := exampleFor(input, `{"n":"many","note":"hi","stray":1}`); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnExampleShowsAnOptionalBodyWhole(t *testing.T) {
	tool := op("", "POST /notes", "style")
	tool.Input.Properties[0].Schema = &Schema{Type: Types{"object"}}
	tool.Routes[0].API.Params[0].Needed = true
	if got := finished(t, draft(tool), Options{Profile: Full}).Tools[0]; got.Example != `{"style":{"key":"example"}}` || len(got.Input.Required) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAWriteThatRequiresNothingStillHasAnExample(t *testing.T) {
	p := service(t, finished(t, draft(op("", "POST /notes", "title", "text"), op("", "GET /notes", "title")), Options{Profile: Full}))
	if write, read := p.Tools[0].Example, p.Tools[1].Example; write != `{"title":"example"}` || read != "" {
		t.Errorf("got %s and %s", write, read)
	}
}

// The quick writer lists the fields by hand, so this fills them all by reflection.
func TestSchemaJSONWritesEveryField(t *testing.T) {
	var s Schema
	for _, field := range reflect.ValueOf(&s).Elem().Fields() {
		switch target := field.Addr().Interface().(type) {
		case *int:
			*target = 2
		case **Schema:
			*target = &Schema{Title: "é\"<\n"}
		case *[]*Schema:
			*target = []*Schema{{}, {Type: Types{"null"}}}
		case *Properties:
			*target = Properties{{"b", &Schema{}}, {"a", &Schema{}}}
		default:
			if field.Kind() == reflect.Slice {
				field.Set(reflect.MakeSlice(field.Type(), 2, 2))
				field.Index(0).SetString("1")
				field = field.Index(1)
			}
			field.SetString("7")
		}
	}
	if want, err := domain.Encode(&s); err != nil || s.JSON() != want {
		t.Errorf("got %s\nwant %s (%v)", s.JSON(), want, err)
	}
}

func large(operations int) *Plan {
	p := draft()
	for i := range operations {
		key := fmt.Sprintf("%s /groups/{group}/things%d/{id}", []string{"GET", "PUT", "DELETE"}[i%3], i/3)
		p.Tools = append(p.Tools, op([]string{"", "same"}[i%2], key, "sort", "state", "since", "label!"))
	}
	return p
}

func BenchmarkPlan(b *testing.B) {
	for _, size := range []int{1_200, 12_000, 50_000} {
		b.Run(fmt.Sprint("finish/", size), func(b *testing.B) {
			drafted := large(size).Tools
			for b.Loop() {
				if _, err := finished(b, draft(slices.Clone(drafted)...), Options{Profile: Full}).Service(); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(fmt.Sprint("save/", size), func(b *testing.B) {
			p := finished(b, large(size), Options{Profile: Full})
			for b.Loop() {
				saved(b, p)
			}
		})
		b.Run(fmt.Sprint("refresh/", size), func(b *testing.B) {
			text := saved(b, finished(b, large(size), Options{Profile: Full}))
			for b.Loop() {
				p := parsed(b, text)
				if _, err := p.Refresh(large(size-1), Options{}, nil); err != nil {
					b.Fatal(err)
				}
				saved(b, p)
			}
		})
		b.Run(fmt.Sprint("load/", size), func(b *testing.B) {
			text := saved(b, finished(b, large(size), Options{Profile: Full}))
			for b.Loop() {
				parsed(b, text)
			}
		})
	}
}
