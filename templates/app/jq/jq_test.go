package jq

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

func run(t *testing.T, source string, input domain.JSON) (string, error) {
	t.Helper()
	filter, err := Compile(source)
	if err != nil {
		return "", err
	}
	outputs, err := filter.Run(t.Context(), input)
	var texts []string
	for _, output := range outputs {
		texts = append(texts, string(output))
	}
	return strings.Join(texts, " "), err
}

func TestFilters(t *testing.T) {
	t.Setenv("PLANTED", "secret")
	const input = `[{"z":9007199254740993,"m":1.10,"a":"<x>"},{"z":2,"m":0,"a":"y"}]`
	for source, want := range map[string]string{
		`.`:                                 input,
		`.[].z`:                             `9007199254740993 2`,
		`.[0].z + 1`:                        `9007199254740994`,
		`map(select(.z == 2) | {z, b: .a})`: `[{"z":2,"b":"y"}]`,
		`.[1] | {m, a}`:                     `{"m":0,"a":"y"}`,
		`.[1] | del(.m)`:                    `{"z":2,"a":"y"}`,
		`.[1] | .z *= 3 | .m -= 1`:          `{"z":6,"m":-1,"a":"y"}`,
		`.[1:] | .[0].a = "n" | .[].z += 1`: `[{"z":3,"m":0,"a":"n"}]`,
		`(.[] | select(.z == 2) | .a) |= ascii_upcase | .[1].a`: `"Y"`,
		`del(.[] | select(.z > 2)) | length`:                    `1`,
		`[1,2,3] | .[1:] = [9]`:                                 `[1,9]`,
		`[1,2,3] | (.[] | select(. > 1)) |= empty`:              `[1]`,
		`map(.a) | join(", ")`:                                  `"<x>, y"`,
		`[(1,2) * (10,100)], [1,2] - [1], "ab" * 2, 5 - 2 - 1`:  `[10,20,100,200] [2] "abab" 2`,
		`def twice(f): f * 2; twice(.[1].z)`:                    `4`,
		`.[1] | pick(.a), setpath(["k"]; 1).k, "\(.z)!"`:        `{"a":"y"} 1 "2!"`,
		`.[1] | fromstream(tostream), [paths]`:                  `{"z":2,"m":0,"a":"y"} [["a"],["m"],["z"]]`,
		`reduce .[] as {$a} ({}; .[$a] += 1) | length`:          `2`,
		`env, $ENV.PLANTED`:                                     `{} null`,
		`empty`:                                                 ``,
	} {
		if got, err := run(t, source, input); err != nil || got != want {
			t.Errorf("%s gave %s, %v; want %s", source, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, source := range []string{
		`.[`, `nosuch`, `input`, `import "a" as a; .`, `include "a"; .`, `_multiply("x"; 9)`, `def _bounded: .; .`, `error("no")`,
		strings.Repeat(".|", maxFilterBytes) + ".",
	} {
		if got, err := run(t, source, `1`); err == nil {
			t.Errorf("%.40s gave %s", source, got)
		}
	}
}

func TestBounds(t *testing.T) {
	for _, source := range []string{
		`"x" * 1e9`, `1e9 * "x"`, `{a:"x"} | .a *= 1e9`, `[] | .[2e8] = 1`, `null | setpath([2e8]; 1)`, `null | pick(.[2e8])`,
		`fromstream([[2e8],1])`, `def f: . + . | f; "x" | f`, `reduce range(60) as $i (1; [., .]) | tojson`,
		`reduce range(60) as $i ({}; .a = . | .b = .) | tojson`, `[range(1e5) | "a"] | join("x" * 1e6)`,
		`def f: . * . | f; 3 | f`, `[range(1e5)] | . - .`, `repeat("x" * 1000)`, `def f: tojson | f; "\"" | f`, `last(repeat(1))`,
	} {
		if _, err := run(t, source, `1`); !errors.Is(err, errTooLarge) && !errors.Is(err, errTooSlow) {
			t.Errorf("%s ended with %v", source, err)
		}
	}
}

func FuzzIdentityKeepsTheValue(f *testing.F) {
	f.Add(`{"z":[1.50,true,false,null,{}],"a":{"q\"":"\u0001é","":[]}}`)
	filter, _ := Compile(".")
	f.Fuzz(func(t *testing.T, text string) {
		input, valid := rawjson.Tidy(domain.JSON(text))
		outputs, err := filter.Run(t.Context(), input)
		var want, got any
		if !valid || json.Unmarshal([]byte(input), &want) != nil {
			return
		}
		if err != nil || len(outputs) != 1 || json.Unmarshal([]byte(outputs[0]), &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s gave %s, %v", input, outputs, err)
		}
	})
}
