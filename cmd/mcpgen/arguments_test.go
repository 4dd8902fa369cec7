package main

import (
	"strings"
	"testing"

	"mcpgen/plan"
)

func TestParseArguments(t *testing.T) {
	const schema = `{"properties":{"zip":{"type":"string"},"n":{"type":"integer"},"where":{"type":"object"},
		"tags":{"type":"array","items":{"type":"string"}}}}`
	for line, want := range map[string]string{
		"zip=12345 n=9007199254740993": `{"n":9007199254740993,"zip":"12345"}`,
		"tags=1 tags=a=b":              `{"tags":["1","a=b"]}`,
		`tags=["a","b"] where={"x":1}`: `{"tags":["a","b"],"where":{"x":1}}`,
		"n=many other=true":            `{"n":"many","other":true}`,
	} {
		if got, err := parseArguments(schema, strings.Fields(line)); string(got) != want {
			t.Errorf("%s: got %s, %v", line, got, err)
		}
	}
	for _, line := range []string{"zip", "=1", "n=1 n=2"} {
		if _, err := parseArguments(schema, strings.Fields(line)); plan.ExitOf(err) != plan.ExitUsage {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
