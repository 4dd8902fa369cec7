package trim

import (
	"errors"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

var location = &url.URL{Scheme: "https", Host: "library.example", Path: "/specs/main.yaml"}

func offline(*url.URL) ([]byte, error) { return nil, errors.ErrUnsupported }

func read(t testing.TB, text string) *Spec {
	t.Helper()
	spec, err := Read([]byte(text), location, offline)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func library(t testing.TB) string {
	text, err := os.ReadFile("testdata/library.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func choose(keys ...string) map[string]bool {
	chosen := map[string]bool{}
	for _, key := range keys {
		chosen[key] = true
	}
	return chosen
}

func TestEveryChoiceIsValidAndExact(t *testing.T) {
	spec := read(t, library(t))
	if len(spec.Operations) != 6 {
		t.Fatalf("operations: %+v", spec.Operations)
	}
	for subset := 1; subset < 1<<len(spec.Operations); subset++ {
		var want, got []string
		for i, op := range spec.Operations {
			if subset>>i&1 == 1 {
				want = append(want, op.Key())
			}
		}
		trimmed := spec.Keep(choose(want...))
		judged, err := openapi3.NewLoader().LoadFromData(trimmed)
		if err == nil {
			err = judged.Validate(t.Context())
		}
		if err != nil {
			t.Fatalf("%v: %v\n%s", want, err, trimmed)
		}
		for _, op := range read(t, string(trimmed)).Operations {
			got = append(got, op.Key())
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestKeepsOnlyWhatIsReferredTo(t *testing.T) {
	const swagger = `{"swagger": "2.0", "paths": {"/a": {"get": {"security": [{"key": []}],
		"responses": {"200": {"schema": {"$ref": "#/definitions/A"}}, "400": {"$ref": "../errors.json#/Bad"}}}}},
		"definitions": {"A": {}, "B": {}}, "securityDefinitions": {"key": {}, "other": {}}}`
	const extra = `{"openapi": "3.2.0", "paths": {"/a": {"get": {}, "additionalOperations": 
		{"COPY": {"example": {"servers": [{"url": "data"}]}}, "LINK": {}}}}}`
	for _, c := range []struct{ spec, key, has, lacks string }{
		{library(t), "GET /books", `9007199254740993 "Book": "token": https://library.example/api/{version}`, `Unused Member "staff" loans "ID"`},
		{library(t), "POST /books", `"staff": requestBodies`, `listLoans Show`},
		{library(t), "GET /books/{id}", `"ID": "Book": Book/properties/title`, `requestBodies`},
		{library(t), "GET /loans", `9007199254740993 #/components/responses/shared- "Book":`, `#/paths`},
		{library(t), "GET /people", `"Member": "Guest": "Child":`, `/members Book`},
		{swagger, "GET /a", `"A": "key":{} "host":"library.example" https://library.example/errors.json#/Bad`, `"B" other`},
		{extra, "COPY /a", `"url":"data" "url":"https://library.example/"`, `LINK get`},
	} {
		trimmed := string(read(t, c.spec).Keep(choose(c.key)))
		for part := range strings.FieldsSeq(c.has) {
			if !strings.Contains(trimmed, part) {
				t.Errorf("%s lacks %s:\n%s", c.key, part, trimmed)
			}
		}
		for part := range strings.FieldsSeq(c.lacks) {
			if strings.Contains(trimmed, part) {
				t.Errorf("%s has %s:\n%s", c.key, part, trimmed)
			}
		}
	}
	if got := read(t, swagger).External; !slices.Equal(got, []string{"../errors.json"}) {
		t.Errorf("external: %v", got)
	}
}

func TestRelated(t *testing.T) {
	spec := read(t, library(t))
	for key, want := range map[string][]string{
		"GET /books/{id}": {"GET /books", "GET /books/{id}", "POST /books"},
		"POST /books":     {"GET /books", "GET /books/{id}", "GET /loans", "POST /books"},
		"GET /loans":      {"GET /loans"},
	} {
		if got := slices.Sorted(maps.Keys(spec.Related(choose(key)))); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", key, got, want)
		}
	}
}

func FuzzKeep(f *testing.F) {
	f.Add(library(f))
	f.Add(`{"swagger": "2.0", "paths": {"/a": {"$ref": "#/paths/~1a"}, "/b": {"get": {"$ref": "#"}, "put": {"$ref": "#/paths"}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := Read([]byte(text), location, offline)
		if err != nil {
			return
		}
		chosen := choose()
		for _, op := range spec.Operations {
			chosen[op.Key()] = true
		}
		if trimmed := spec.Keep(spec.Related(chosen)); len(read(t, string(trimmed)).Operations) != len(spec.Operations) {
			t.Errorf("operations were lost:\n%s", trimmed)
		}
	})
}

func TestValuesThatLookLikeTheSpecAreLeftAlone(t *testing.T) {
	const value = `{"links":{"next":{"operationId":"gone"}},"servers":[{"url":"near"}]}`
	const schema = `{"default":` + value + `,"const":` + value + `,"enum":[` + value + `],"examples":[` + value + `]}`
	const spec = `{"openapi":"3.1.0","paths":{"/a":{"get":{"responses":{"default":{
		"links":{"other":{"operationId":"gone"}},"content":{"application/json":{"schema":` + schema + `}}}}}}}}`
	if trimmed := string(read(t, spec).Keep(choose("GET /a"))); !strings.Contains(trimmed, schema) || strings.Contains(trimmed, "other") {
		t.Errorf("want the schema whole and the link gone: %s", trimmed)
	}
}
