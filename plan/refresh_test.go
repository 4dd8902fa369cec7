package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mcpgen/templates/domain"
)

// refreshed merges a draft into a plan's text, and checks that doing so again changes nothing.
func refreshed(t *testing.T, text string, source func() *Plan, o Options) (result, changed string) {
	t.Helper()
	p := parsed(t, text)
	changes, err := p.Refresh(source(), o, nil)
	if err != nil {
		t.Fatal(err)
	}
	result = saved(t, p)
	again := parsed(t, result)
	more, err := again.Refresh(source(), Options{}, nil)
	if more = slices.DeleteFunc(more, func(c Change) bool { return c.Kind == Held }); err != nil || len(more) > 0 || saved(t, again) != result {
		t.Errorf("a second refresh gave %v, %v\n%s\n%s", more, err, result, saved(t, again))
	}
	for _, change := range changes {
		changed += strings.Join(strings.Fields(change.String()), " ") + "\n"
	}
	return result, changed
}

func shopWith(change func(p *Plan)) func() *Plan {
	return func() *Plan {
		p := shop()
		change(p)
		return p
	}
}

func TestEditsAreNotDrift(t *testing.T) {
	text := edit(t, shopText(t),
		"name: get_order", "name: fetch_order # ours", "About /orders.", "Our words.", "The status.", "Open or closed.",
		"        note: {type: string, description: The note.}\n", "", "risk: write", "risk: destructive",
		"{id: 1}", "{id: 42}", "https://shop.example/api", "https://staging.example", "name: list_customers", "name: list_customers\n    drop: private")
	if got, changes := refreshed(t, text, shop, Options{}); got != text || changes != "" {
		t.Errorf("got %s\n%s", changes, got)
	}
}

func TestRefreshMergesTheSourceAndKeepsEdits(t *testing.T) {
	text := edit(t, shopText(t),
		"  - name: get_order", "  # Support uses this.\n  - name: fetch_order # keep the name", "About /orders.", "Our words.",
		"The status.}", "Open or closed.} # clearer", "    example: {region", "    fixed: {region: eu}\n    example: {region",
		"  - name: list_customers", "  # About customers.\n  - name: list_customers")
	got, changes := refreshed(t, text, shopWith(func(p *Plan) {
		p.Tools[0] = op("listAllOrders", "GET /orders", "status", "region!", "year!")
		p.Tools[0].Description = "Their new words."
		p.Tools[0].Input.Properties[0].Schema.Enum = []domain.JSON{`"open"`}
		p.Tools[1].Description = "One order."
		p.Tools[2] = op("createOrder", "POST /orders")
		p.Tools[5] = op("fetchOrder", "GET /invoices")
		p.Tools = append(p.Tools, op("", "DELETE /invoices/{id}"))
	}), Options{})
	wantIn(t, changes,
		"changed GET /orders (list_orders): parameter status changed; required parameter year is new; its description changed",
		"changed GET /orders/{id} (fetch_order)", "parameter note is gone", "gone GET /customers", "new GET /invoices", "new DELETE /invoices/{id}")
	wantIn(t, got, "  # Support uses this.\n  - name: fetch_order # keep the name", "Our words.", "One order.", "Open or closed.", "enum: [open]", "# clearer",
		"fixed: {region: eu}", "required: [region, year]", "# About customers.")
	if got := names(parsed(t, got)); got != "list_orders fetch_order create_order fetch_order_2" {
		t.Errorf("got %s", got)
	}
}

func TestRefreshKeepsACommentOnAnyLine(t *testing.T) {
	lines := strings.Split(shopText(t), "\n")
	source := shopWith(func(p *Plan) {
		p.Tools[0], p.Tools[1].Description = op("listOrders", "GET /orders", "region", "page"), "New."
		p.Tools = append(p.Tools[:5], op("", "GET /carts"))
	})
	for i, line := range lines {
		if strings.HasPrefix(line, "      About") || strings.HasPrefix(line, "      Use") || strings.HasPrefix(line, "#") {
			continue
		}
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		for _, commented := range []string{line + " # mine", indent + "# mine\n" + line} {
			text := strings.Join(slices.Concat(lines[:i], []string{commented}, lines[i+1:]), "\n")
			if got, _ := refreshed(t, text, source, Options{}); strings.Count(got, "# mine") != 1 || !strings.HasPrefix(got, fileHeader) {
				t.Fatalf("after %q:\n%s", commented, got)
			}
		}
	}
}

func TestRefreshWithAWiderProfileKeepsTheUsersDrops(t *testing.T) {
	text := shopText(t)
	from, to := strings.Index(text, "  - name: list_customers"), strings.Index(text, "\ndropped:")
	text = edit(t, text[:from]+text[to:], `financial, as it has a money word ("refund"); needs --profile full`, "never")
	got, changes := refreshed(t, text, shop, Options{Profile: Full})
	wantIn(t, changes, "added DELETE /orders/{id}")
	wantIn(t, got, "profile: full", "removed from the plan by hand", "reason: never")
	if got := names(parsed(t, got)); got != "list_orders get_order create_order delete_order" {
		t.Errorf("got %s", got)
	}
}

func TestARiskierOperationIsRaisedOrLeftOut(t *testing.T) {
	text := edit(t, shopText(t), "risk: write", "risk: read\n    risk_override: a quote")
	got, changes := refreshed(t, text, shopWith(func(p *Plan) { p.Tools[1].Scopes, p.Tools[2].Name = []string{"admin"}, "payOrder" }), Options{})
	wantIn(t, changes, "riskier GET /orders/{id} (get_order): it was read, and is now write", "riskier POST /orders", "lapses")
	if p := parsed(t, got); names(p) != "list_orders get_order list_customers" || p.Tools[1].Risk != domain.Write {
		t.Errorf("got\n%s", got)
	}
}

func TestAnEditedToolOutlivesItsOperation(t *testing.T) {
	text := edit(t, shopText(t), "About /customers.", "Our people.")
	without, changes := refreshed(t, text, shopWith(func(p *Plan) { p.Tools = slices.Delete(p.Tools, 5, 6) }), Options{})
	if wantIn(t, changes, "gone GET /customers"); strings.Contains(names(parsed(t, without)), "customers") {
		t.Errorf("got\n%s", without)
	}
	if back, _ := refreshed(t, without, shop, Options{}); back != text {
		t.Errorf("got\n%s", back)
	}
}

func TestEditsAndDropsFollowAnOperationThatMoves(t *testing.T) {
	text := edit(t, shopText(t), "About /customers.", "Our people.", "    by: profile\n", "")
	got, changes := refreshed(t, text, shopWith(func(p *Plan) {
		p.Tools[3], p.Tools[5] = op("deleteOrder", "DELETE /v2/orders/{id}"), op("listCustomers", "GET /people")
	}), Options{Profile: Full})
	wantIn(t, changes, "changed GET /people (list_customers): it was at GET /customers", "it was at DELETE /orders/{id}")
	if p := parsed(t, got); names(p) != "list_orders get_order create_order list_customers refund_order" || p.Tools[3].Description != "Our people." {
		t.Errorf("got\n%s", got)
	}
}

func TestVerifyingGoesToThePlansAddress(t *testing.T) {
	p := parsed(t, edit(t, shopText(t), "name: get_order", "name: get_order\n    verified: true"))
	changes, err := p.Refresh(shopWith(func(p *Plan) { p.BaseURL = "https://other.example" })(), Options{}, func(fresh *Plan) error {
		fresh.Tools[0].Verified = fresh.BaseURL == "https://shop.example/api"
		return nil
	})
	if err != nil || len(changes) != 2 || changes[1].Kind != Failing || !p.Tools[0].Verified || p.Tools[1].Verified {
		t.Errorf("got %v, %v", changes, err)
	}
}

func TestAnOperationThatBecomesUnusableIsNamedOnce(t *testing.T) {
	_, changes := refreshed(t, shopText(t), shopWith(func(p *Plan) {
		p.Tools, p.Dropped = slices.Delete(p.Tools, 5, 6), []Dropped{{Method: "GET", Path: "/customers", Reason: "deprecated"}}
	}), Options{})
	if changes != "changed GET /customers (list_customers): it is no longer usable: deprecated\n" {
		t.Errorf("got %s", changes)
	}
}

func TestRefreshOfMergedRoutes(t *testing.T) {
	p := finished(t, shop(), Options{})
	p.Remember()
	merged, err := Merge(p.Tools[:2], nil)
	if err != nil {
		t.Fatal(err)
	}
	merged.Name = "find_orders"
	p.Tools = []Tool{merged, p.Tools[2]}
	got, changes := refreshed(t, saved(t, p), shopWith(func(p *Plan) { p.Tools[1] = op("getOrder", "GET /orders/{id}", "expand") }), Options{})
	if tool := parsed(t, got).Tools[0]; changes != "changed GET /orders/{id} (find_orders): parameter expand is new\n" || len(tool.Routes) != 2 || len(tool.Input.Properties) != 4 {
		t.Errorf("got %s\n%s", changes, got)
	}
	got, _ = refreshed(t, got, shopWith(func(p *Plan) { p.Tools = p.Tools[1:] }), Options{})
	if tool := service(t, parsed(t, got)).Tools[0]; tool.Input != `{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]}` {
		t.Errorf("got %s", tool.Input)
	}
}

func TestRefreshNeverMovesCredentialsUnasked(t *testing.T) {
	moved := shopWith(func(p *Plan) {
		p.BaseURL, p.Origins, p.Auth.TokenURL = "https://other.example", []string{"https://other.example:8443"}, "https://other.example/token"
	})
	got, changes := refreshed(t, shopText(t), moved, Options{})
	if wantIn(t, changes, "held base_url", "held origins", "held auth"); got != shopText(t) {
		t.Errorf("got\n%s", got)
	}
	got, _ = refreshed(t, got, moved, Options{BaseURL: "https://other.example"})
	wantIn(t, got, "\nbase_url: https://other.example\n")
	for base, want := range map[string]string{"https://shop.example/v2": "changed base_url", "/api": "", "": ""} {
		if _, changes := refreshed(t, shopText(t), shopWith(func(p *Plan) { p.BaseURL = base }), Options{}); !strings.HasPrefix(changes, want) || want == "" && changes != "" {
			t.Errorf("%q: got %s", base, changes)
		}
	}
}

func TestRefreshOfASiteWhoseToolsShareAPage(t *testing.T) {
	site := func(names ...string) func() *Plan {
		return func() *Plan {
			p := &Plan{Name: "app", BaseURL: "https://app.example", Source: Source{UI, "https://app.example"}}
			for _, name := range names {
				route := domain.Route{Method: "GET", Path: "/", Web: &domain.Web{Steps: []domain.Step{{Do: "click", Name: name}}}}
				p.Tools = append(p.Tools, Tool{Name: "list_" + name, Risk: domain.Read, Verified: true, Routes: []domain.Route{route}})
			}
			p.Dropped = []Dropped{{Name: "list_x", Method: "GET", Path: fmt.Sprint("/", len(names)), Reason: "empty"}}
			return p
		}
	}
	text := edit(t, saved(t, finished(t, site("a", "b", "c")(), Options{})), "name: list_c", "name: show_c")
	got, changes := refreshed(t, text, site("c", "d", "a", "e"), Options{})
	wantIn(t, changes, "failing GET / (list_b)", "new GET / (list_d)")
	if got := names(parsed(t, got)); got != "list_a show_c list_d list_e" || strings.Count(changes, "\n") != 3 {
		t.Errorf("got %s\n%s", got, changes)
	}
}
