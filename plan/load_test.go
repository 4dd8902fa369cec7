package plan

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"mcpgen/templates/domain"
)

func shopText(t testing.TB) string { return saved(t, finished(t, shop(), Options{Profile: Standard})) }

func TestABadPlanGetsItsPlaceAndItsFix(t *testing.T) {
	const getID = "    example: {id: 1}\n"
	for _, c := range []struct{ old, now, at, want string }{
		{"    risk: read", "    rsik: read", "rsik", `did you mean "risk"`},
		{"    risk: read", "    risk: raed", "raed", "use one of read, write"},
		{"    paged: true", "    paged: maybe", "maybe", "true or false"},
		{"{type: integer}", "{type: int}", "int}", "use one of string, integer"},
		{"name: get_order", "name: list_orders #2", "name: list_orders #2", "duplicate name"},
		{"name: get_order", "name: Get Order", "name: Get", "use get_order"},
		{"name: get_order", "name: search_tools", "name: search_tools", "choose another"},
		{"{id: 1}", "{id: one}", "id: one", "must be of type integer"},
		{"{id: 1}", "{id: 1, ib: 2}", "ib: 2", "unknown argument"},
		{"{id: 1}", "{}", "example: {}", `required argument "id"`},
		{getID, "    fixed: {id: }\n", "id: }", "with no value"},
		{getID, "    fixed: {id: x}\n", "id: x", "fails its schema"},
		{getID, "    fixed: {idd: 1}\n", "idd", `did you mean "id"`},
		{getID, "    drop:\n", "drop:\n", "needs a reason"},
		{"        region: {type", "        area: {type: string}\n        region: {type", "area:", "no route sends"},
		{getID, "    drop: true\n", "drop: true", "needs a reason"},
		{"        region: {type: string, description: The region.}\n", "", "required: [region]", "fixed: {region: <value>}"},
		{"path: /orders/{id}\n        api", "path: /orders/{no}\n        api", "method: GET\n        path: /orders/{no}", "nothing to fill {no}"},
		{"risk: write", "risk: read #low", "risk: read #low", "risk_override"},
		{"- method: GET", "- method: DELETE", "risk: read", "the rules give destructive"},
		{"format: 1", "format: 2\nfuture: 1", "2\nfuture", "upgrade mcpgen"},
		{"name: shop", "name: ' '", "name: ' '", "name: shop"},
		{"https://shop", "https://me:pw@shop", "base_url", "credentials"},
		{"    risk: write", "    risk: write\n    risk: read #2", "risk: read #2", "also on line"},
		{"description: About /customers.", "description: Customers: all", ": all", "put quotes"},
		{"\ndropped:\n", "\ndropped:\n  - {method: get, path: /orders, reason: no}\n", "name: list_orders", "also under dropped"},
	} {
		text := edit(t, shopText(t), c.old, c.now)
		before, _, _ := strings.Cut(text, c.at)
		place := fmt.Sprintf("plan.yaml:%d:%d: ", strings.Count(before, "\n")+1, len(before)-strings.LastIndexByte(before, '\n'))
		_, err := Parse([]byte(text), "plan.yaml")
		if ExitOf(err) != ExitInvalid || !strings.HasPrefix(err.Error(), place) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: want %s...%s, got %v", c.now, place, c.want, err)
		}
	}
}

func TestARequiredParameterCannotVanish(t *testing.T) {
	text := edit(t, shopText(t), "        region: {type: string, description: The region.}\n      required: [region]\n    example: {region: example}\n", "")
	if _, err := Parse([]byte(text), "p"); err == nil || !strings.Contains(err.Error(), `required parameter "region" with no value`) {
		t.Errorf("got %v", err)
	}
	parsed(t, edit(t, text, "    routes:", "    fixed: {region: eu}\n    routes:"))
}

func TestInputPastTheLimitsIsRefused(t *testing.T) {
	bomb := []string{"&a0 [1, 1]"}
	for i := range 40 {
		bomb = append(bomb, fmt.Sprintf("&a%d [*a%d, *a%[2]d]", i+1, i))
	}
	for _, value := range []string{"[" + strings.Join(bomb, ", ") + "]", strings.Repeat("[", 300) + strings.Repeat("]", 300), "&a [*a]"} {
		if _, err := Parse([]byte("format: 1\ntools: [{example: "+value+"}]"), "p"); ExitOf(err) != ExitInvalid {
			t.Errorf("got %v", err)
		}
	}
}

func TestAServersNameMayBeAnyText(t *testing.T) {
	for name, want := range map[string]string{"My Café": "my-cafe", "../$(x)": "x", "商店": "shop"} {
		if got := service(t, parsed(t, edit(t, shopText(t), "name: shop", "name: "+name))).Name; got != want {
			t.Errorf("%s is served as %s", name, got)
		}
	}
}

func TestNoToolPointsToOneThatAReviewDropped(t *testing.T) {
	p := finished(t, shop(), Options{})
	p.Drop("not wanted", "get_order")
	if got := service(t, p).Tools[0].Description; got != "About /orders." {
		t.Errorf("got %q", got)
	}
}

func TestARenameCannotLowerARisk(t *testing.T) {
	text := edit(t, shopText(t), "name: create_order", "name: search_orders", "risk: write", "risk: read")
	if _, err := Parse([]byte(text), "p"); ExitOf(err) != ExitInvalid {
		t.Fatalf("got %v", err)
	}
	p := parsed(t, edit(t, text, "    risk_reason:", "    risk_override: it only prices the order\n    risk_reason:"))
	var table strings.Builder
	if err := p.Table(&table); err != nil {
		t.Fatal(err)
	}
	wantIn(t, table.String(), "read (override)", "it only prices the order")
	wantIn(t, p.Summary("."), "search_orders is read, because: it only prices the order")
}

func service(t testing.TB, p *Plan) *domain.Service {
	t.Helper()
	s, err := p.Service()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEditsReachTheService(t *testing.T) {
	text := edit(t, shopText(t),
		"name: get_order", "name: fetch_order\n    pinned: true",
		"    example: {region", "    fixed: {region: eu}\n    example: {region",
		"name: list_customers", "name: list_customers\n    drop: private",
		"risk: write", "risk: financial")
	p := parsed(t, text)
	tools := service(t, p).Tools
	if len(tools) != 3 || tools[0].Fixed != `{"region":"eu"}` || strings.Contains(string(tools[0].Input+tools[0].Example), "region") ||
		!strings.HasSuffix(tools[0].Description, "use fetch_order.") || !tools[1].Pinned || tools[2].Risk != domain.Financial {
		t.Errorf("got %+v", tools)
	}
	wantIn(t, reported(t, p), `"reason": "private"`)
	if got := saved(t, p); got != text {
		t.Errorf("an unchanged plan was rewritten:\n%s", got)
	}
}

const mergedPlan = `format: 1
name: shop
tools:
  - name: find_orders
    description: Finds orders.
    risk: read
    parameters:
      properties: {id: {type: integer}}
    routes:
      - {method: get, path: /orders}
      - {method: GET, path: "/orders/{id}", api: {params: [{arg: id, in: path}]}}
`

func TestMergedRoutesAreChosenByTheirArguments(t *testing.T) {
	routes := service(t, parsed(t, mergedPlan)).Tools[0].Routes
	if routes[0].Key() != "GET /orders/{id}" || !slices.Equal(routes[0].When, []string{"id"}) || routes[1].Key() != "GET /orders" {
		t.Errorf("got %+v", routes)
	}
	for want, text := range map[string]string{
		"cannot choose between": mergedPlan + "      - {method: GET, path: /carts}\n",
		"never reaches":         edit(t, mergedPlan, "    routes:", "      required: [id]\n    routes:"),
	} {
		if _, err := Parse([]byte(text), "p"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestFlagsNarrowASavedPlanAndCannotWidenIt(t *testing.T) {
	text := edit(t, shopText(t), "base_url: https://shop.example/api", "base_url: https://mine.example")
	if p := finished(t, parsed(t, text), Options{Profile: Standard}); saved(t, p) != text {
		t.Error("repeating a saved flag changed the plan")
	}
	narrow := finished(t, parsed(t, text), Options{Profile: ReadOnly})
	for _, p := range []*Plan{narrow, parsed(t, saved(t, narrow))} {
		if got := names(p); got != "list_orders get_order list_customers" {
			t.Errorf("got %s", got)
		}
	}
	if err := Finish(parsed(t, text), Options{Profile: Full}); err == nil || !strings.Contains(err.Error(), "mcpgen refresh") {
		t.Errorf("got %v", err)
	}
}

func TestAPlanAsPeopleSaveIt(t *testing.T) {
	text := shopText(t)
	want := reported(t, parsed(t, text))
	for _, variant := range []string{
		"\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), "---\n" + text + "...\n",
		edit(t, text, "risk: write", "Risk:   WRITE  ", "method: GET", "method: get", "paged: true", "paged: Yes", "required: [id]", "required: id"),
	} {
		if got := reported(t, parsed(t, variant)); got != want {
			t.Errorf("got %s", got)
		}
	}
}

// testdata/format1.plan.yaml is never regenerated: later releases must open it.
func TestFormat1StillOpens(t *testing.T) {
	p, err := Load("testdata/format1.plan.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if tools := service(t, p).Tools; names(p) != "list_orders fetch_order create_order" || tools[0].Fixed != `{"region":"eu"}` {
		t.Errorf("got %+v", tools)
	}
}

var awkwardTexts = []string{
	"yes", "No", "null", "~", "1e999", "007", "2024-01-31", "0x1F", "1:30", "- x", "a: b", "a #b", "#", "'", `"`, `\`, "*/", "{", "[", "]", ",", "? ", "|", ">", "&a", "*a", "!t", "%", "@", "`",
	" ", "\n", "\n\n", "\t", "\r\n", "\x00", "\x1b", "\u0085", "\u2028", "\uFEFF", "\u00a0", "é", "😀", "<<", "---", "\n  - x", "\ntools:", "\n# x", " | ", "word", strings.Repeat("long ", 40),
}

func randomPlan(random *rand.Rand) *Plan {
	text := func() string {
		var out strings.Builder
		for range random.IntN(4) {
			out.WriteString(awkwardTexts[random.IntN(len(awkwardTexts))])
		}
		return out.String()
	}
	p := draft()
	p.Name, p.Description = text(), text()
	for i := range random.IntN(5) {
		tool := op(text(), fmt.Sprintf("%s /r%d/{id}/%s", []string{"GET", "POST", "DELETE"}[random.IntN(3)], i, strings.ReplaceAll(text(), "{", "")), "q", "Q")
		tool.Description, tool.Tags = text(), []string{text()}
		value := domain.JSON(fmt.Sprintf(`{%s:[%s,123456789012345678901234567890,1.10,-0,1e400,null,true,{},[]]}`, domain.Quote(text()), domain.Quote(text())))
		tool.Input.Properties[1].Schema = &Schema{Description: text(), Default: value, Enum: []domain.JSON{value, domain.Quote(text()), "null"}, Maximum: "9007199254740993"}
		tool.Example = `{"q":` + value + `}`
		p.Tools = append(p.Tools, tool)
	}
	return p
}

func TestSavingAndLoadingChangesNothing(t *testing.T) {
	for seed := range uint64(400) {
		generate := func() *Plan {
			return finished(t, randomPlan(rand.New(rand.NewPCG(seed, 1))), Options{Profile: profiles[seed%3]})
		}
		p := generate()
		text := saved(t, p)
		if again := saved(t, generate()); again != text {
			t.Fatalf("seed %d: generating twice differs:\n%s\n%s", seed, text, again)
		}
		loaded := parsed(t, text)
		if got, want := reported(t, loaded), reported(t, p); got != want {
			t.Fatalf("seed %d: loaded\n%s\nwant\n%s\nfrom\n%s", seed, got, want, text)
		}
		changes, err := loaded.Refresh(randomPlan(rand.New(rand.NewPCG(seed, 1))), Options{}, nil)
		if err != nil || len(changes) > 0 || saved(t, loaded) != text {
			t.Fatalf("seed %d: an unchanged source gave %v, %v", seed, changes, err)
		}
		if loaded.text = nil; saved(t, loaded) != text {
			t.Fatalf("seed %d: saving again differs:\n%s\n%s", seed, text, saved(t, loaded))
		}
	}
}

func TestEditorSchemaAcceptsAPlanAndRefusesAnUnknownKey(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(EditorSchema()))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("plan.json", document) != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("plan.json")
	canonical, _ := parsed(t, shopText(t)).canonical()
	for text, valid := range map[string]bool{
		string(canonical): true,
		edit(t, string(canonical), `"paged"`, `"pagde"`): false,
		edit(t, string(canonical), `"read"`, `"safe"`):   false,
	} {
		value, _ := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err := schema.Validate(value); (err == nil) != valid {
			t.Errorf("got %v for %s", err, text)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(shopText(f)))
	f.Add([]byte(mergedPlan))
	placedFault := regexp.MustCompile(`^p:\d+:\d+: `)
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Parse(data, "p")
		if err != nil {
			if ExitOf(err) != ExitInvalid || !placedFault.MatchString(err.Error()) {
				t.Errorf("got %v", err)
			}
			return
		}
		p.Name = "renamed"
		if got := parsed(t, saved(t, p)); reported(t, got) != reported(t, p) {
			t.Errorf("saved as\n%s", saved(t, p))
		}
	})
}

func TestALargePlanReadsTheSameInPieces(t *testing.T) {
	text := saved(t, finished(t, large(300), Options{Profile: Standard}))
	_, whole, err := decodeFile([]byte(text))
	if pieces := decodeInPieces([]byte(text)); err != nil || !reflect.DeepEqual(pieces, whole) {
		t.Errorf("the two readers differ (%v)", err)
	}
	at := strings.LastIndex(text, "risk: write\n    risk_reason")
	_, err = Parse([]byte(text[:at]+"x"+text[at:]), "p")
	if want := fmt.Sprintf("p:%d:5: unknown key", strings.Count(text[:at], "\n")+1); err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("want %s, got %v", want, err)
	}
}
