package curate

import (
	"strings"
	"testing"

	"mcpgen/curate/llm"
	"mcpgen/curate/llm/llmtest"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

const shopPlan = `format: 1
name: shop
base_url: https://shop.example/api
source: {kind: api_docs, location: "https://shop.example/docs"}
options: {profile: standard, max_tools: 4}
tools:
  - name: list_orders
    description: Lists orders.
    risk: read
    parameters: {properties: {status: {type: string}, debug: {type: boolean}, region: {type: string}}, required: [region]}
    example: {region: private-value}
    routes: [{method: GET, path: /orders, api: {params: [{arg: status, in: query}, {arg: debug, in: query}, {arg: region, in: query}]}}]
  - name: get_order
    description: Gets an order.
    risk: read
    parameters: {properties: {id: {type: integer}, region: {type: string}}, required: [id, region]}
    routes: [{method: GET, path: "/orders/{id}", api: {params: [{arg: id, in: path}, {arg: region, in: query}]}}]
  - {name: create_order, description: Makes an order., risk: write, routes: [{method: POST, path: /orders}]}
  - {name: get_version, description: The version., risk: read, routes: [{method: GET, path: /version}]}
`

const good = `{"tools": [
 {"name": "find_orders", "description": "Use this when.", "operations": ["list_orders", "get_order"], "omit": ["debug"],
  "fixed": {"region": "eu"}, "reword": {"status": "Open or closed."}, "example": {"id": 7}},
 {"name": "place_order", "description": "Use this when.", "operations": ["create_order"], "risk": "financial"}],
 "dropped": [{"operations": ["get_version"], "reason": "no task needs it"}],
 "added": [{"name": "list_notes", "description": "Notes.", "method": "POST", "path": "/api/orders/:id/notes", "parameters": [{"name": "id", "in": "path"}]}]}`

var pages = []string{"Send a note to /api/orders/<order>/notes today.\ncurl -H 'Authorization: Bearer reader-key' /api/other\nSee /api/orders/{n}."}

func designed(t *testing.T, reply string) (*plan.Plan, []llmtest.Request, error) {
	t.Helper()
	p, err := plan.Parse([]byte(shopPlan), "shop")
	if err != nil {
		t.Fatal(err)
	}
	server := llmtest.New(t, llmtest.Turn{Text: reply})
	model, err := llm.Open("gpt-x", server.Getenv, domain.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	err = Design(t.Context(), model, p, pages)
	return p, server.Requests(), err
}

func TestAGoodProposalBecomesThePlan(t *testing.T) {
	p, requests, err := designed(t, good)
	if err != nil {
		t.Fatal(err)
	}
	text, err := p.YAML()
	if err != nil {
		t.Fatal(err)
	}
	if p, err = plan.Parse(text, "curated"); err != nil {
		t.Fatal(err)
	}
	service, _ := p.Service()
	find, notes := service.Tools[0], service.Tools[2]
	const input = `{"type":"object","properties":{"status":{"type":"string","description":"Open or closed."},"id":{"type":"integer"}}}`
	if find.Input != input || find.Fixed != `{"region":"eu"}` || find.Routes[0].Path != "/orders/{id}" || service.Tools[1].Risk != domain.Financial ||
		notes.Risk != domain.Write || notes.Routes[0].Path != "/orders/{id}/notes" || p.Dropped[0].By != plan.ByModel || p.Options.Model != "gpt-x" {
		t.Errorf("got\n%s", text)
	}
	for part, want := range map[string]bool{"Send a note": true, "private-value": false, "reader-key": false, "shop.example": false} {
		if strings.Contains(requests[0].Body, part) != want {
			t.Errorf("%q in the prompt: want %t", part, want)
		}
	}
}

func TestEachBrokenRuleIsSentBackAndChangesNothing(t *testing.T) {
	for _, c := range [][3]string{
		{`"risk": "financial"`, `"risk": "read"`, "lowers the risk"},
		{`"risk": "financial"`, `"risk": "read", "risk_override": "safe"`, "unknown field"},
		{`["create_order"]`, `["create_order", "invent"]`, "does not exist"},
		{`["get_version"]`, `[]`, "in no tool and not dropped: get_version"},
		{`"no task needs it"`, `""`, "no reason"},
		{`{"id": 7}`, `{"id": "x"}`, "fails its schema"},
		{`"fixed": {"region": "eu"}`, `"omit": ["region"]`, "required parameter"},
		{`"place_order"`, `"find_orders"`, "duplicate name"},
		{`"get_order"]`, `"get_order", "create_order"]`, "risks differ"},
		{`/:id/notes`, `/:id/secrets`, "does not occur"},
		{`"POST", "path": "/api/orders/:id/notes"`, `"GET", "path": "/orders/{id}"`, "known already"},
		{`"added": [`, `"added": [{"name": "a", "method": "PUT", "path": "/other"}, {"name": "b", "method": "GET", "path": "/other"},`, "from 1 to 4"},
	} {
		p, requests, err := designed(t, strings.Replace(good, c[0], c[1], 1))
		if text, _ := p.YAML(); err == nil || string(text) != shopPlan {
			t.Errorf("%s: got %v and\n%s", c[1], err, text)
		} else if last := requests[len(requests)-1].Body; !strings.Contains(last, c[2]) {
			t.Errorf("%s: %q was not sent back: %v", c[1], c[2], err)
		}
	}
}
