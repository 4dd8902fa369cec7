package tree

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestParse(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(`{"a":"é"}`)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for input, want := range map[string]string{
		`{"z": 1, "a": [true, null, 1.50, 12345678901234567890123]}`: `{"z":1,"a":[true,null,1.50,12345678901234567890123]}`,
		`{"k\u0041": "x\n\u00e9", "k\u0042": "\ud83d\ude00"}`:        `{"kA":"x\né","kB":"😀"}`,
		"\ufeff {\"a\": {}}\r\n":                                     `{"a":{}}`,
		string(wide):                                                 `{"a":"é"}`,
		"\ufeffz: 1.10\r\na: [no, True, ~]\r\n":                      `{"z":1.10,"a":["no",true,null]}`,
		"200: 2024-01-31\ncode: 007\nhex: 0x1F\nnan: .nan":           `{"200":"2024-01-31","code":"007","hex":31,"nan":".nan"}`,
		"big: 12345678901234567890123":                               `{"big":12345678901234567890123}`,
		"a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}\nc: *x":               `{"a":{"p":1,"q":2},"b":{"p":1,"q":3},"c":{"p":1,"q":2}}`,
	} {
		root, err := Parse([]byte(input))
		if err != nil || string(root.JSON()) != want {
			t.Errorf("Parse(%q) = %s, %v; want %s", input, root.JSON(), err, want)
		}
	}
}

func TestFaultsSayWhere(t *testing.T) {
	var bomb, tower strings.Builder
	bomb.WriteString("a0: &a0 [x]\n")
	tower.WriteString("a0: &a0 [x]\n")
	for i := 1; i <= MaxDepth; i++ {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i, i-1)
		fmt.Fprintf(&tower, "a%d: &a%[1]d [*a%d]\n", i, i-1)
	}
	for input, want := range map[string]string{
		"{\n\"a\": 1,\n}":                "line 3, column 1",
		`{"a": 1} more`:                  "line 1, column 10",
		`{"a": 1} {}`:                    "line 1, column 10",
		`{"a": [1`:                       "unexpected end",
		"a: 1\n b: [":                    "line 2",
		"// note\n{\n\"a\": 1}":          "starts with a comment",
		"a:\n\tb: 1":                     "line 2: it is indented with a tab",
		"```yaml\na: 1\n```":             "line 1: it is a Markdown code fence",
		strings.Repeat(`{"a":`, 100_000): "nested more than 200",
		"a: " + nest(MaxDepth):           "nested more than 200",
		tower.String():                   "nested more than 200",
		bomb.String():                    "aliases",
		"a: &self {b: *self}":            "aliases",
	} {
		if _, err := Parse([]byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.30q) = %v, want %q", input, err, want)
		}
	}
	if _, err := Parse([]byte(`{"a":` + nest(MaxDepth-1) + `}`)); err != nil {
		t.Errorf("a document at the limit is refused: %v", err)
	}
	if _, err := Parse(make([]byte, MaxBytes+1)); err == nil || !strings.Contains(err.Error(), "128 MiB") {
		t.Errorf("a document past the limit gives %v", err)
	}
}

func nest(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestPointer(t *testing.T) {
	var many strings.Builder
	for i := range 2 * indexFrom {
		fmt.Fprintf(&many, `"k%d":%[1]d,`, i)
	}
	root, err := Parse([]byte(`{` + many.String() + `"/a~/{b}":["x","y"],"50%":"half","k1":"last"}`))
	if err != nil {
		t.Fatal(err)
	}
	index := NewIndex(root)
	for pointer, want := range map[string]string{
		"#/k7": "7", "/k1": `"last"`, "#/~1a~0~1%7Bb%7D/1": `"y"`, "#/50%": `"half"`, "#/k7/x": "", "#/~1a~0~1{b}/2": "",
	} {
		if got := string(index.Pointer(pointer).JSON()); got != want {
			t.Errorf("Pointer(%q) = %s, want %s", pointer, got, want)
		}
	}
}

func randomNode(r *rand.Rand, kind Kind, depth int) Node {
	texts := []string{"", "a b", `"\`, "\n\t", "é😀", "null", "1", "<<", "#: -"}
	node := Node{Kind: kind, Text: map[Kind]string{
		Bool: "true", Number: fmt.Sprint(r.Int64(), ".", r.IntN(99)), String: texts[r.IntN(len(texts))],
	}[kind]}
	for i := 0; kind >= Array && depth > 0 && i < r.IntN(9); i++ {
		child := randomNode(r, Kind(r.IntN(int(Object)+1)), depth-1)
		child.Key = fmt.Sprint(texts[r.IntN(len(texts))], i)
		node.Children = append(node.Children, child)
	}
	return node
}

func TestJSONAndYAMLGiveTheSameTree(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		node := randomNode(r, Object, 4)
		want := string(node.JSON())
		for _, input := range []string{want, "---\n" + want} {
			if root, err := Parse([]byte(input)); err != nil || string(root.JSON()) != want {
				t.Fatalf("Parse(%s) = %s, %v", input, root.JSON(), err)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"a":[1e5,"\u00e9",null]}`))
	f.Add([]byte("a: &x [1, !!int x]\nb: {<<: *x}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if root, err := Parse(data); err == nil && !json.Valid(root.JSON()) {
			t.Errorf("the tree writes %s", root.JSON())
		}
	})
}
