package openapi_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mcpgen/apimode/openapi"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

func read(t *testing.T, text, location string, o openapi.Options) *plan.Plan {
	t.Helper()
	p, err := openapi.Read(t.Context(), []byte(text), location, o)
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return p
}

func TestASpecInSeveralFiles(t *testing.T) {
	data, err := os.ReadFile("testdata/library.yaml")
	if err != nil {
		t.Fatal(err)
	}
	p := read(t, string(data), "testdata/library.yaml", openapi.Options{Fetch: readFile})
	got := []string{p.BaseURL, p.Auth.Name}
	for _, tool := range p.Tools {
		got = append(got, tool.Description, string(tool.Input.JSON()), string(tool.Example))
	}
	for _, dropped := range p.Dropped {
		got = append(got, dropped.Reason)
	}
	want := []string{
		"https://north.library.example/v1", "X-Library-Key",
		"List books. Returns a list of {id, title, sequel}.", `{"type":"object","properties":{"title":{"type":"string"}}}`, "",
		"Add book.", `{"type":"object","properties":{"title":{"type":"string","description":"What the cover says.","maxLength":80},` +
			`"sequel":{"type":"object","description":"It has the same fields as the enclosing object of its kind."}},"required":["title"]}`, `{"title":"Typee"}`,
		`faulty in the spec at paths["/books/{id}"].get: parameters[0]: $ref "#/components/parameters/Lost" leads nowhere`, "deprecated",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestReferencesByIdentity(t *testing.T) {
	const rest = `
$self: https://published.example/api/main
components: {schemas: {
  Flag: {type: boolean},
  Count: {$id: schemas/count, $dynamicAnchor: count, type: integer},
  Own: {$id: schemas/own, $defs: {n: {type: number}}, allOf: [{$ref: '#/$defs/n'}]},
  Near: {$id: schemas/near, allOf: [{$ref: count}]},
  Loose: {$id: schemas/loose, allOf: [{$ref: '#/components/schemas/Flag'}]}}}`
	beside := func(_ context.Context, location string) ([]byte, error) {
		if location != "http://mirror.example/v1/shared" {
			return nil, errors.New("no such document")
		}
		return []byte("List: {type: array}"), nil
	}
	for ref, want := range map[string]string{
		"https://published.example/api/main#/components/schemas/Flag": "boolean",
		"https://published.example/api/shared#/List":                  "array",
		"https://published.example/api/schemas/count":                 "integer",
		"schemas/own#/$defs/n":                                        "number",
		"#count":                                                      "integer",
		"#/components/schemas/Own":                                    "number",
		"#/components/schemas/Near":                                   "integer",
		"#/components/schemas/Loose":                                  "boolean",
	} {
		text := spec(v3, "get /a", "parameters: [{name: p, in: query, schema: {$ref: '"+ref+"'}}]") + rest
		p := read(t, text, "http://mirror.example/v1/spec.yaml", openapi.Options{Fetch: beside})
		if len(p.Tools) != 1 || !slices.Contains(p.Tools[0].Input.Properties[0].Schema.Type, want) {
			t.Errorf("%s is no %s: %v", ref, want, p.Dropped)
		}
	}
}

func TestIs(t *testing.T) {
	for text, want := range map[string]bool{
		`{"paths":{}, "openapi" : "3.0.0"`: true, "\ufeff# note\r\nswagger: 2.0\r\n": true, `"openapi": '3.1.0'`: true,
		`{"name":"openapi"}`: false, "<pre>\nopenapi: 3.0.0": false, "Say\n  openapi: 3.0.0": false, "": false,
		`{"log":{"text":"{\"openapi\":\"3.0.0\"}"}}`: false,
	} {
		if openapi.Is([]byte(text)) != want {
			t.Errorf("Is(%q) is not %v", text, want)
		}
	}
}

func TestWhatIsNoSpecIsRefused(t *testing.T) {
	var huge strings.Builder
	for i := range openapi.MaxOperations {
		fmt.Fprintf(&huge, `"/%d":{"get":{}},`, i)
	}
	for text, want := range map[string]string{
		"": `no "openapi"`, "[1]": `no "openapi"`, "swagger: 1.2": `version is "1.2"`, `{"openapi":`: "line 1", v3: "no operations",
		`{"openapi":"3.0.0","paths":{` + huge.String() + `"/":{"get":{}}}}`: "limit of 50000",
	} {
		_, err := openapi.Read(t.Context(), []byte(text), "a.json", openapi.Options{})
		if plan.ExitOf(err) != plan.ExitInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gives %v, want %q", text, err, want)
		}
	}
}

func TestASpecFromAURLStaysOnItsOrigin(t *testing.T) {
	for ref, want := range map[string]string{
		"p.yaml": "https://api.example/docs/p.yaml", "/etc/p.yaml": "https://api.example/etc/p.yaml",
		"file:///p.yaml": "", "https://other.example/p.yaml": "", "//api.example:8443/p.yaml": "", "http://api.example/p.yaml": "",
	} {
		var asked string
		fetch := func(_ context.Context, location string) ([]byte, error) {
			asked = location
			return []byte("name: p\nin: query"), nil
		}
		p := read(t, spec(v3, "get /a", fmt.Sprintf("parameters: [{$ref: %q}]", ref)), "https://api.example/docs/spec.yaml", openapi.Options{Fetch: fetch})
		if asked != want || (len(p.Dropped) == 1) != (want == "") {
			t.Errorf("%s fetched %q and dropped %v", ref, asked, p.Dropped)
		}
	}
}

func TestBaseURL(t *testing.T) {
	const home = "http://docs.example:81/d/spec.yaml"
	for _, c := range []struct{ version, location, servers, want string }{
		{v3, home, "", "http://docs.example:81"},
		{v3, home, "servers: [{url: ../v2/}]", "http://docs.example:81/v2"},
		{v3, home, "servers: [{url: v1.0}]", "http://docs.example:81/d/v1.0"},
		{v3, home, "servers: [{url: 'https://a.example'}, {url: 'http://docs.example:81/api'}]", "http://docs.example:81/api"},
		{v3, "a.yaml", "", ""},
		{v3, "a.yaml", "servers: [{url: /v2}]", "/v2"},
		{v3, "a.yaml", "servers: [{url: a.example/v2}]", "https://a.example/v2"},
		{v3, "a.yaml", "servers: [{url: 'https://u:p@a.example/v2?k=1'}]", "https://a.example/v2"},
		{v3, "a.yaml", "servers: [{url: 'http://a.example'}, {url: 'https://a.example'}]", "https://a.example"},
		{v3, home, "servers: [{url: 'https://{tenant}.example/v2'}]", "/v2"},
		{v2, home, "basePath: /api\nschemes: [https, http]", "http://docs.example:81/api"},
		{v2, "a.yaml", "host: a.example\nschemes: [http, https]", "https://a.example"},
		{v2, "a.yaml", "host: a.example\nschemes: [http]\nbasePath: v1/", "http://a.example/v1"},
	} {
		if got := read(t, spec(c.version+"\n"+c.servers, "get /a", ""), c.location, openapi.Options{}).BaseURL; got != c.want {
			t.Errorf("%s from %s gives %q, want %q", c.servers, c.location, got, c.want)
		}
	}
	two := v3 + "\nservers: [{url: 'https://a.example'}]\npaths: {/a: {get: {servers: [{url: 'https://up.example'}]}}}"
	if p := read(t, two, "a.yaml", openapi.Options{}); p.Tools[0].Routes[0].API.Server != "https://up.example" || len(p.Origins) != 1 {
		t.Errorf("an operation's own server is lost: %+v", p)
	}
	if p := read(t, two, "a.yaml", openapi.Options{BaseURL: "https://mine.example"}); p.Tools[0].Routes[0].API.Server != "" || len(p.Origins) != 0 {
		t.Errorf("the chosen base URL does not win: %+v", p)
	}
}

func TestSecurity(t *testing.T) {
	for _, c := range []struct {
		schemes, security string
		want              domain.Auth
	}{
		{"a: {type: http, scheme: basic}, b: {type: http, scheme: Bearer}", "[{a: []}, {b: []}]", domain.Auth{Scheme: "bearer"}},
		{"a: {type: http, scheme: basic}, b: {type: http, scheme: bearer}", "[{a: []}]", domain.Auth{Scheme: "basic"}},
		{"a: {type: apiKey, in: cookie, name: sid}", "[]", domain.Auth{Scheme: "cookie", Name: "sid"}},
		{"Bearer: {type: apiKey, in: header, name: Authorization}", "[]", domain.Auth{Scheme: "bearer"}},
		{
			`a: {type: apiKey, in: header, name: Authorization, description: 'Use the prefix "Token".'}`, "[]",
			domain.Auth{Scheme: "header", Name: "Authorization", Prefix: "Token "},
		},
		{"a: {type: oauth2, flows: {password: {tokenUrl: /token}}}", "[]", domain.Auth{Scheme: "bearer", TokenURL: "https://a.example/token"}},
		{
			"a: {type: apiKey, in: header, name: X-App-Id}, b: {type: apiKey, in: header, name: X-Key}", "[{a: [], b: []}]",
			domain.Auth{Scheme: "header", Name: "X-Key", Extra: []domain.Credential{{Scheme: "header", Name: "X-App-Id", Variable: "MCPGEN_UPSTREAM_APP_ID"}}},
		},
	} {
		text := spec(v3+"\ncomponents: {securitySchemes: {"+c.schemes+"}}", "get /a", "security: "+c.security)
		p := read(t, text, "https://a.example/spec", openapi.Options{})
		if !reflect.DeepEqual(p.Auth, c.want) || p.Tools[0].Routes[0].API.Public != (c.security == "[]") {
			t.Errorf("%s gives %+v", c.schemes, p.Auth)
		}
	}
}

func argument(t *testing.T, schema, components string) *plan.Schema {
	t.Helper()
	text := spec(v3+"\ns: {"+components+"}", "get /a", "parameters: [{name: p, in: query, schema: "+schema+"}]")
	return read(t, text, "a.yaml", openapi.Options{}).Tools[0].Input.Properties.Get("p")
}

func TestSchemasAreCleaned(t *testing.T) {
	const components = `Loop: {$ref: "#/s/Loop"}, Named: {$anchor: named, type: boolean}`
	for schema, want := range map[string]string{
		`{type: number, minimum: 1, exclusiveMinimum: true, format: float}`:               `{"type":"number","exclusiveMinimum":1}`,
		`{type: Integer, enum: ["1", 2, x, 2], default: "2"}`:                             `{"type":"integer","enum":[1,2],"default":2}`,
		`{type: string, enum: [1, a], nullable: true, default: b}`:                        `{"anyOf":[{"type":"string","enum":["1","a"]},{"type":"null"}]}`,
		`{anyOf: [{type: string, maxLength: 3}, {type: "null"}]}`:                         `{"anyOf":[{"type":"string","maxLength":3},{"type":"null"}]}`,
		`{oneOf: [{const: a}, {const: b}]}`:                                               `{"type":"string","enum":["a","b"]}`,
		`{oneOf: [{type: string}, {type: integer}], nullable: true}`:                      `{"anyOf":[{"type":"string"},{"type":"integer"},{"type":"null"}]}`,
		`{items: {type: [array, "null"]}}`:                                                `{"type":"array","items":{"anyOf":[{"type":"array","items":{}},{"type":"null"}]}}`,
		`{type: array}`:                                                                   `{"type":"array","items":{}}`,
		`{type: string, pattern: "/^a$/", required: true, maxLength: -1}`:                 `{"type":"string"}`,
		`{type: string, format: byte}`:                                                    `{"type":"string","contentEncoding":"base64"}`,
		`{properties: {a: {}}, oneOf: [{required: [a]}, {required: [b]}]}`:                `{"type":"object","properties":{"a":{}}}`,
		`{properties: {a: {$ref: "#/nowhere"}}, required: [b]}`:                           `{"type":"object","properties":{"a":{},"b":{}},"required":["b"]}`,
		`{allOf: [{properties: {a: {type: string}}}, {properties: {a: {maxLength: 2}}}]}`: `{"type":"object","properties":{"a":{"type":"string","maxLength":2}}}`,
		`{$ref: "#/s/Loop"}`:                                                              `{}`,
		`{$ref: "#named"}`:                                                                `{"type":"boolean"}`,
	} {
		if got := string(argument(t, schema, components).JSON()); got != want {
			t.Errorf("%s\n gives %s\n  want %s", schema, got, want)
		}
	}
}

func TestASchemaThatExplodesIsBounded(t *testing.T) {
	var levels strings.Builder
	for level := range 60 {
		fmt.Fprintf(&levels, "L%d: {properties: {", level)
		for field := range 12 {
			fmt.Fprintf(&levels, `f%d: {$ref: "#/s/L%d"}, `, field, level+1)
		}
		levels.WriteString("}}, ")
	}
	schema := argument(t, `{$ref: "#/s/L0"}`, levels.String())
	if size := len(schema.JSON()); size > 40<<10 || len(schema.Properties.Get("f11").Properties) != 12 {
		t.Errorf("the schema takes %d bytes, or lacks its second level", size)
	}
}

func FuzzRead(f *testing.F) {
	data, err := os.ReadFile("testdata/library.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data)
	f.Add([]byte(spec(v2, "post /{a}", `parameters: [{name: b, in: body, schema: {allOf: [{$ref: "#"}, {oneOf: [{enum: [1]}, {items: {}}]}]}}]`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := openapi.Read(t.Context(), data, "a.yaml", openapi.Options{})
		if err != nil || plan.Finish(p, plan.Options{Profile: plan.Full}) != nil {
			return
		}
		service, err := p.Service()
		if err == nil {
			err = checkTools(p, service)
		}
		if err != nil {
			t.Error(err)
		}
	})
}
