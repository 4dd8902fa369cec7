package openapi_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"mcpgen/host"
	"mcpgen/templates/domain"
)

const (
	v2 = `swagger: "2.0"`
	v3 = `openapi: 3.2.0`
)

// spec makes a spec of one operation, such as "get /a", with the given members.
func spec(version, operation, members string) string {
	method, path, _ := strings.Cut(operation, " ")
	return fmt.Sprintf("%s\npaths: {%q: {%s: {operationId: doIt, %s}}}", version, path, method, members)
}

var boundary = regexp.MustCompile(`[0-9a-f]{60}`)

// sent calls a spec's first tool and gives the request that the API got: its
// line, the named headers and its body. A refused call gives its error instead.
func sent(t *testing.T, spec, arguments string, headers ...string) string {
	t.Helper()
	got := make(chan string, 10)
	api := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		parts := []string{r.Method + " " + r.RequestURI}
		for _, name := range headers {
			parts = append(parts, r.Header.Get(name))
		}
		if body, _ := io.ReadAll(r.Body); len(body) > 0 {
			parts = append(parts, r.Header.Get("Content-Type"), strings.ReplaceAll(string(body), "\r\n", "~"))
		}
		got <- boundary.ReplaceAllString(strings.Join(parts, " | "), "B")
	}))
	defer api.Close()
	_, service, err := finished([]byte(spec), api.URL+"/spec.yaml")
	if err != nil || len(service.Tools) == 0 {
		t.Fatalf("no tool from %s: %v", spec, err)
	}
	settings := domain.DefaultSettings()
	settings.Approval, settings.SealKey = domain.ApprovalClient, strings.Repeat("k", 32)
	if service.Auth.Mode != domain.AuthNone || strings.Contains(spec, "api_key") {
		settings.UpstreamToken, settings.Variable = "main-secret", strings.ToLower
	}
	server, err := host.New(service, settings)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	if result := server.Call(t.Context(), domain.Caller{}, service.Tools[0].Name, json.RawMessage(arguments)); result.Err != nil {
		return fmt.Sprintf("%s after %d requests", result.Err.Code, len(got))
	}
	return <-got
}

const refused = "VALIDATION_ERROR after 0 requests"

func TestStyles(t *testing.T) {
	values := []string{`"x y"`, `["a","b,c"]`, `{"R":1,"G":2}`}
	for _, c := range []struct{ in, style, want string }{
		{"path", "", "/x%20y /a,b%2Cc /R,1,G,2"},
		{"path", "explode: true", "/x%20y /a,b%2Cc /R=1,G=2"},
		{"path", "style: label", "/.x%20y /.a,b%2Cc /.R,1,G,2"},
		{"path", "style: label, explode: true", "/.x%20y /.a.b%2Cc /.R=1.G=2"},
		{"path", "style: matrix", "/;p=x%20y /;p=a,b%2Cc /;p=R,1,G,2"},
		{"path", "style: matrix, explode: true", "/;p=x%20y /;p=a;p=b%2Cc /;R=1;G=2"},
		{"query", "", "/?p=x%20y /?p=a&p=b%2Cc /?R=1&G=2"},
		{"query", "explode: false", "/?p=x%20y /?p=a,b%2Cc /?p=R,1,G,2"},
		{"query", "style: spaceDelimited", "/?p=x%20y /?p=a%20b%2Cc /?p=R%201%20G%202"},
		{"query", "style: pipeDelimited", "/?p=x%20y /?p=a%7Cb%2Cc /?p=R%7C1%7CG%7C2"},
		{"query", "style: pipeDelimited, explode: true", "/?p=x%20y /?p=a&p=b%2Cc /?R=1&G=2"},
		{"query", "style: deepObject", "/?p=x%20y /?p%5B%5D=a&p%5B%5D=b%2Cc /?p%5BR%5D=1&p%5BG%5D=2"},
		{"query", "allowReserved: true", "/?p=x%20y /?p=a&p=b,c /?R=1&G=2"},
		{"header", "", "/x y /a,b,c /R,1,G,2"},
		{"header", "explode: true", "/x y /a,b,c /R=1,G=2"},
		{"cookie", "", "/p=x%20y /p=a; p=b%2Cc /R=1; G=2"},
		{"cookie", "explode: false", "/p=x%20y /p=a,b%2Cc /p=R,1,G,2"},
	} {
		operation := "get /"
		if c.in == "path" {
			operation += "{p}"
		}
		var got []string
		for _, value := range values {
			request := sent(t, spec(v3, operation, "parameters: [{name: p, schema: {}, in: "+c.in+", "+c.style+"}]"), `{"p":`+value+`}`, "P", "Cookie")
			got = append(got, strings.NewReplacer("GET ", "", " | ", "").Replace(request))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s {%s} sends %s, want %s", c.in, c.style, got, c.want)
		}
	}
}

func TestRequests(t *testing.T) {
	body := func(media, entry string) string {
		return spec(v3, "post /a", fmt.Sprintf("requestBody: {required: true, content: {%q: {%s}}}", media, entry))
	}
	query := func(version, param string) string {
		return spec(version, "get /a", "parameters: [{name: p, in: query, "+param+"}]")
	}
	optional := spec(v3, "post /a", "requestBody: {content: {application/json: {schema: {required: [a], properties: {a: {}, b: {}}}}}}")
	const form, multipart = "application/x-www-form-urlencoded", "multipart/form-data"
	for name, c := range map[string]struct{ spec, arguments, want string }{
		"csv by default":     {query(v2, "type: array, items: {type: string}"), `{"p":["a","b"]}`, "GET /a?p=a,b"},
		"tsv":                {query(v2, "type: array, collectionFormat: tsv"), `{"p":[1,2]}`, "GET /a?p=1%092"},
		"multi":              {query(v2, "type: array, collectionFormat: multi"), `{"p":[1,2]}`, "GET /a?p=1&p=2"},
		"content":            {query(v3, "content: {application/json: {schema: {type: object}}}"), `{"p":{"a":1}}`, "GET /a?p=%7B%22a%22%3A1%7D"},
		"no default":         {query(v3, "schema: {type: integer, default: 3}"), `{}`, "GET /a"},
		"empty text":         {query(v3, "schema: {type: string}"), `{"p":""}`, "GET /a?p="},
		"null in a query":    {query(v3, "schema: {type: string, nullable: true}"), `{"p":null}`, "GET /a"},
		"exponent":           {query(v3, "schema: {type: array}"), `{"p":[1e21,15e-8,0.10]}`, "GET /a?p=1000000000000000000000&p=0.00000015&p=0.10"},
		"reserved stays put": {query(v3, "allowReserved: true"), `{"p":"a/b&c=d#e%2F%"}`, "GET /a?p=a/b%26c%3Dd%23e%2F%25"},
		"querystring": {
			spec(v3, "query /a", "parameters: [{name: q, in: querystring, content: {"+form+": {}}}]"), `{"q":{"a":"b c"}}`, "QUERY /a?a=b%20c",
		},
		"encoded querystring": {
			spec(v3, "get /a", "parameters: [{name: q, in: querystring, content: {"+form+": {encoding: {a: {explode: false}}}}}]"),
			`{"q":{"a":[1,2],"b":[1,2]}}`, "GET /a?a=1,2&b=1&b=2",
		},
		"content by reference": {
			query(v3, "content: {application/json: {$ref: '#/components/mediaTypes/N'}}") + "\ncomponents: {mediaTypes: {N: {schema: {type: integer}}}}",
			`{"p":[]}`, refused,
		},
		"path item beside a reference": {
			v3 + "\npaths: {/a: {$ref: '#/x', servers: [{url: /own}]}}\nx: {get: {}, parameters: [{name: p, in: query}]}", `{"p":1}`, "GET /own/a?p=1",
		},
		"lines by item": {body("application/jsonl", "itemSchema: {type: integer}"), `{"body":[1,2]}`, "POST /a | application/jsonl | 1\n2\n"},
		"odd names": {
			spec(v3, "get /a", `parameters: [{name: $top, in: query}, {name: "f[x]", in: query}, {name: jq, in: query}]`),
			`{"top":1,"f_x":2,"query_jq":3}`, "GET /a?%24top=1&f%5Bx%5D=2&jq=3",
		},
		"clash": {
			spec(v3, "put /{id}", "parameters: [{name: id, in: query}], requestBody: {content: {application/json: {schema: {properties: {id: {}}}}}}"),
			`{"id":"a","query_id":"b","body_id":"c"}`, `PUT /a?id=b | application/json | {"id":"c"}`,
		},
		"fixed query":       {spec(v3, "get /a/{x}.json?m=1#note", ""), `{"x":"é"}`, "GET /a/%C3%A9.json?m=1"},
		"many segments":     {spec(v3, "get /a/{x+}", ""), `{"x":"b/c d"}`, "GET /a/b/c%20d"},
		"dots":              {spec(v3, "get /a/{x}", ""), `{"x":".."}`, refused},
		"dots after slash":  {spec(v3, "get /a/{x+}", ""), `{"x":"b/../.."}`, refused},
		"empty segment":     {spec(v3, "get /a/{x}", ""), `{"x":""}`, refused},
		"broken header":     {spec(v3, "get /a", "parameters: [{name: h, in: header}]"), `{"h":"a\r\nb: c"}`, refused},
		"own server":        {spec(v3, "get /a", "servers: [{url: /other}]"), `{}`, "GET /other/a"},
		"scalar":            {body("application/json", "schema: {type: string}"), `{"body":"x"}`, `POST /a | application/json | "x"`},
		"map":               {body("*/*", "schema: {additionalProperties: {type: number}}"), `{"body":{"z":1.0,"a":2}}`, `POST /a | application/json | {"z":1.0,"a":2}`},
		"empty object":      {body("application/json", "schema: {properties: {a: {default: 1}}}"), `{}`, "POST /a | application/json | {}"},
		"null field":        {body("application/x+json", `schema: {properties: {a: {enum: [x], nullable: true}}}`), `{"a":null}`, `POST /a | application/x+json | {"a":null}`},
		"no optional body":  {optional, `{}`, "POST /a"},
		"half of a body":    {optional, `{"b":1}`, refused},
		"text":              {body("text/csv", ""), `{"body":"a,b"}`, "POST /a | text/csv | a,b"},
		"xml":               {body("application/xml", "schema: {properties: {a: {}}}"), `{"body":"<a/>"}`, "POST /a | application/xml | <a/>"},
		"lines":             {body("application/jsonl", "schema: {type: array}"), `{"body":[{"a":1},2]}`, "POST /a | application/jsonl | {\"a\":1}\n2\n"},
		"binary":            {body("image/png", ""), `{"body":{"base64":"AP8="}}`, "POST /a | image/png | \x00\xff"},
		"not base64":        {body("image/png", ""), `{"body":{"base64":"?"}}`, refused},
		"object in a form":  {body(form, "schema: {properties: {a: {}, b: {}}}"), `{"a":{"k":1},"b":[1,2]}`, "POST /a | " + form + " | a=%7B%22k%22%3A1%7D&b=1&b=2"},
		"swagger form":      {spec(v2, "post /a", "parameters: [{name: p, in: formData, type: array}]"), `{"p":[1,2]}`, "POST /a | " + form + " | p=1,2"},
		"swagger body":      {spec(v2, "post /a", "parameters: [{name: b, in: body, schema: {type: array}}]"), `{"body":[1]}`, "POST /a | application/json | [1]"},
		"keys in the query": {spec(v3, "get /a", "parameters: [{name: api_key, in: query, required: true}, {name: app_secret, in: query, required: true}]"), `{}`, "GET /a?app_secret=mcpgen_upstream_app_secret&api_key=main-secret"},
		"nested form": {
			body(form, "schema: {properties: {a: {}}, additionalProperties: true}, encoding: {a: {style: deepObject}}"),
			`{"body":{"a":{"k":[{"n":1}]},"z":true}}`, "POST /a | " + form + " | a%5Bk%5D%5B0%5D%5Bn%5D=1&z=true",
		},
		"parts": {
			body(multipart, "schema: {properties: {m: {}, f: {type: array, items: {format: binary}}}}, encoding: {f: {contentType: text/csv}}"),
			`{"m":{"k":1},"f":[{"filename":"a\"b","text":"x"},"y"]}`,
			"POST /a | " + multipart + `; boundary=B | --B~Content-Disposition: form-data; name="m"~Content-Type: application/json~~{"k":1}~` +
				`--B~Content-Disposition: form-data; name="f"; filename="a%22b"~Content-Type: text/csv~~x~` +
				`--B~Content-Disposition: form-data; name="f"; filename="f"~Content-Type: text/csv~~y~--B--~`,
		},
		"swagger file": {
			spec(v2, "post /a", "parameters: [{name: f, in: formData, type: file}]"), `{"f":{"filename":"a.png","base64":"eA=="}}`,
			"POST /a | " + multipart + `; boundary=B | --B~Content-Disposition: form-data; name="f"; filename="a.png"~Content-Type: image/png~~x~--B--~`,
		},
	} {
		if got := sent(t, c.spec, c.arguments); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestHeadersFromTheSpec(t *testing.T) {
	s := spec(v3, "post /a", `parameters: [{name: Idempotency-Key, in: header, required: true}, {name: Accept, in: header, required: true}],
    responses: {200: {content: {text/csv: {}}}}`)
	got := sent(t, s, `{}`, "Accept", "Idempotency-Key")
	if !regexp.MustCompile(`^POST /a \| text/csv, \S+ \| [0-9a-f-]{36}$`).MatchString(got) {
		t.Errorf("sent %s", got)
	}
	if got := sent(t, s, `{"Idempotency-Key":"mine"}`, "Idempotency-Key"); got != "POST /a | mine" {
		t.Errorf("sent %s", got)
	}
}
