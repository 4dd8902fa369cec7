package validate

import (
	"strings"
	"testing"

	"mcpgen/templates/domain"
)

func TestAFaultyKeywordLosesOnlyItsOwnCheck(t *testing.T) {
	for _, faulty := range []string{
		`"pattern":"^(?=a)\\w+$"`, `"pattern":7`, `"exclusiveMinimum":true`, `"required":true`, `"minLength":-1`, `"enum":"a"`,
		`"$ref":"#/$defs/absent"`, `"$ref":"file:///etc/hostname"`, `"items":[{"type":"string"}]`, `"multipleOf":0`,
		`"properties":{"x":"string"}`, `"anyOf":[]`, `"patternProperties":{"(?!x)":{}}`, `"$id":"#a"`, `"required":["a","a"]`,
	} {
		schema, err := Compile(domain.JSON(`{"$schema":"https://unknown.example/schema","type":"object","required":["code"],"properties":{
			"code":{"type":"string","maxLength":3,` + faulty + `},"pattern":{"$ref":"#/$defs/n"},"odd":{"type":"file"}},
			"$defs":{"n":{"type":"integer"}}}`))
		if err != nil {
			t.Errorf("%s: %v", faulty, err)
			continue
		}
		for arguments, valid := range map[domain.JSON]bool{
			`{"code":"abc","pattern":1,"odd":2}`: true, `{"code":"abcd"}`: false, `{"code":1}`: false, `{}`: false,
			`{"code":"a","pattern":"x"}`: false,
		} {
			if err := schema.Check(arguments); (err == nil) != valid {
				t.Errorf("with %s, %s gave %v", faulty, arguments, err)
			}
		}
	}
}

func TestMessagesNameTheArgument(t *testing.T) {
	schema, err := Compile(`{"type":"object","required":["id"],"properties":{"id":{"type":"integer","maximum":9007199254740992},
		"tags":{"type":"array","items":{"enum":["a","b"]}},"code":{"pattern":"^a"}}}`)
	if err != nil {
		t.Fatal(err)
	}
	for arguments, want := range map[domain.JSON]string{
		`{}`:                      "missing property 'id'",
		`{"id":"7"}`:              "id: got string, want integer",
		`{"id":9007199254740993}`: "id: maximum",
		`{"id":1,"tags":["c"]}`:   "tags.0: value must be one of 'a', 'b'",
		`{"id":1,"code":"b"}`:     "code: must match ^a",
		`{"id":1,"tag":"a"}`:      `unknown argument "tag"; the arguments are code, id, tags`,
	} {
		if err := schema.Check(arguments); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", arguments, err, want)
		}
	}
}
