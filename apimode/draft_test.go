package apimode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

func schema(t *testing.T, text string) *plan.Schema {
	t.Helper()
	if text == "" {
		return nil
	}
	var s plan.Schema
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	return &s
}

func encoded[T any](value T) string {
	text, _ := domain.Encode(value)
	return strings.ReplaceAll(string(text), `"`, "")
}

func args(tool plan.Tool) string {
	var names []string
	for _, property := range tool.Input.Properties {
		names = append(names, property.Name)
	}
	return strings.Join(names, " ")
}

func TestPagingFoldsOnlyWhereItIsCertain(t *testing.T) {
	const list, count, text = `{"type":"array"}`, `{"type":"integer"}`, `{"type":"string"}`
	for name, c := range map[string]struct {
		path, reply string
		linked      bool
		params      []string
		paging      string
		args        string
	}{
		"page": {
			params: []string{"page", `{"default":1}`, "perPage", `{"type":"integer","maximum":50,"default":20}`, "q", text},
			paging: "{by:page,param:page,first:1,size:perPage,max_size:50,default_size:20}", args: "q",
		},
		"page from zero":  {reply: list, params: []string{"page", `{"description":"Zero-based."}`}, paging: "{by:page,param:page,first:0}"},
		"offset":          {params: []string{"$skip", count, "$top", count}, paging: "{by:offset,param:$skip,size:$top}"},
		"offset in time":  {reply: list, params: []string{"offset", `{"description":"Hours from UTC."}`}, paging: "null", args: "offset"},
		"page of a book":  {reply: `{"properties":{"text":` + text + `}}`, params: []string{"page", count}, paging: "null", args: "page"},
		"a name alone":    {params: []string{"page", count}, paging: "{by:page,param:page}", args: "page"},
		"lone limit":      {reply: list, params: []string{"limit", count}, paging: "{size:limit}"},
		"limit of a kind": {reply: list, params: []string{"limit", text}, paging: "null", args: "limit"},
		"cursor": {
			reply:  `{"properties":{"rows":` + list + `,"meta":{"properties":{"next_cursor":` + text + `}}}}`,
			params: []string{"cursor", text, "size", count}, paging: "{by:cursor,param:cursor,next:meta.next_cursor,size:size}",
		},
		"unseen cursor": {params: []string{"cursor", text}, paging: "{by:cursor,param:cursor}", args: "query_cursor"},
		"linked cursor": {linked: true, params: []string{"after", `{"description":"A cursor."}`}, paging: "{by:cursor,param:after}"},
		"last id": {
			reply:  `{"properties":{"data":` + list + `,"has_more":{"type":"boolean"}}}`,
			params: []string{"starting_after", text}, paging: "{by:last-id,param:starting_after}",
		},
		"not a read": {path: "/admin/users", params: []string{"page", count, "limit", count}, paging: "null", args: "page limit"},
	} {
		op := Operation{Method: "GET", Path: cmp.Or(c.path, "/things"), Reply: schema(t, c.reply), Linked: c.linked}
		for i := 0; i < len(c.params); i += 2 {
			op.Params = append(op.Params, Param{Name: c.params[i], In: domain.InQuery, Schema: schema(t, c.params[i+1])})
		}
		var p plan.Plan
		Draft(&p, []Operation{op})
		if paging := encoded(p.Tools[0].Routes[0].API.Paging); paging != c.paging || args(p.Tools[0]) != c.args {
			t.Errorf("%s: pages by %s with arguments %q, want %s with %q", name, paging, args(p.Tools[0]), c.paging, c.args)
		}
	}
}

func TestCredentialsAreNeverArguments(t *testing.T) {
	need := func(in domain.Place, name, description string) Param {
		return Param{Name: name, In: in, Required: true, Schema: &plan.Schema{Description: description}}
	}
	for name, c := range map[string]struct {
		declared   domain.Auth
		param      Param
		uses       int
		auth, sent string
	}{
		"by name":        {param: need("header", "X-Shop-Api-Key", ""), uses: 1, auth: "{scheme:header,name:X-Shop-Api-Key}"},
		"authorization":  {param: need("header", "Authorization", ""), uses: 1, auth: "{scheme:bearer}"},
		"by description": {param: need("query", "key", "Your API key."), uses: 1, auth: "{scheme:query,name:key}"},
		"everywhere":     {param: need("query", "token", ""), uses: 6, auth: "{scheme:query,name:token}"},
		"declared":       {declared: domain.Auth{Scheme: "query", Name: "u"}, param: need("query", "u", ""), uses: 1, auth: "{scheme:query,name:u}"},
		"alternative":    {declared: domain.Auth{Scheme: "bearer"}, param: Param{Name: "access_token", In: "query"}, uses: 6, auth: "{scheme:bearer}"},
		"in each body":   {param: need("field", "api_key", ""), uses: 6, auth: "{}", sent: "MCPGEN_UPSTREAM_TOKEN"},
		"a second": {
			declared: domain.Auth{Scheme: "bearer"}, param: need("header", "X-App-Key", ""), uses: 1,
			auth: "{scheme:bearer,extra:[{name:X-App-Key,variable:MCPGEN_UPSTREAM_APP_KEY}]}", sent: "MCPGEN_UPSTREAM_APP_KEY",
		},
		"a record's key": {param: need("query", "key", "The setting."), uses: 1, auth: "{}", sent: "key"},
		"data in a body": {param: need("field", "api_key", ""), uses: 1, auth: "{}", sent: "api_key"},
	} {
		ops := make([]Operation, 6)
		for i := range ops {
			if ops[i] = (Operation{Method: "POST", Path: "/a"}); i < c.uses {
				ops[i].Params = []Param{c.param}
			}
		}
		p := plan.Plan{Auth: c.declared}
		Draft(&p, ops)
		sent := args(p.Tools[0])
		if params := p.Tools[0].Routes[0].API.Params; len(params) > 0 {
			sent += params[0].Variable
		}
		if encoded(p.Auth) != c.auth || sent != c.sent {
			t.Errorf("%s: auth is %s and the route sends %q, want %s and %q", name, encoded(p.Auth), sent, c.auth, c.sent)
		}
	}
}

func TestEveryParameterGetsAValidNameOfItsOwn(t *testing.T) {
	valid := regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
	names := []string{"id", "$id", "id[]", "query_id", "body", "jq", "名", "", strings.Repeat("long", 20), strings.Repeat("x", 64)}
	places := []domain.Place{domain.InQuery, domain.InHeader, domain.InField, domain.InBody}
	r := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		params := make([]Param, r.IntN(12))
		for i := range params {
			params[i] = Param{Name: names[r.IntN(len(names))], In: places[r.IntN(len(places))]}
		}
		taken := map[string]bool{"jq": true}
		for _, name := range argNames(params, true) {
			if !valid.MatchString(name) || taken[name] {
				t.Fatalf("%v get the names %q", params, argNames(params, true))
			}
			taken[name] = true
		}
	}
}

func TestDescribe(t *testing.T) {
	var wide strings.Builder
	for i := range 8 {
		fmt.Fprintf(&wide, `"f%d":{},`, i)
	}
	for want, op := range map[string]Operation{
		"Get a pet. It is quick.":                   {Summary: "Get a pet", Description: "Gets the pet. It is quick."},
		"Get a pet by name.":                        {Summary: "Get a pet", Description: "Get a pet by name"},
		"Find pets.":                                {ID: "findPets"},
		"GET /pets. Returns {total, rows: [{id}]}.": {Method: "GET", Path: "/pets", Reply: schema(t, `{"properties":{"total":{},"rows":{"items":{"properties":{"id":{}}}}}}`)},
		"Do. Returns {name, f0, f1, f2, f3, f4, f5, f6, 2 more}.": {Summary: "Do", Reply: schema(t, `{"properties":{"url":{},`+wide.String()+`"name":{}}}`)},
	} {
		if got := describe(&op); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestProse(t *testing.T) {
	for text, want := range map[string]string{
		"<p>One</p><p>t<b>w</b>o &amp; <id></p>":          "One two & <id>",
		"See [the guide](https://a.example/x).":           "See the guide.",
		"[a-z](x|y)":                                      "[a-z](x|y)",
		" a\r\n\n> [!NOTE]\n> b\x00\u202ec":               "a b c",
		"A first sentence. A second that runs on too far": "A first sentence.",
		strings.Repeat("é", 30):                           strings.Repeat("é", 18) + "…",
	} {
		if got := Prose(text, 40); got != want {
			t.Errorf("Prose(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzProse(f *testing.F) {
	f.Add("<a href='x'>é</a> [b](/c)\n## d &lt; [!TIP]")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Prose(text, 24); len(got) > 24 || !utf8.ValidString(got) || strings.ContainsAny(got, "\r\n") {
			t.Errorf("Prose(%q) = %q", text, got)
		}
	})
}
