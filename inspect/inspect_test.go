package inspect

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcpgen/plan"
	"mcpgen/templates/domain"
	"mcpgen/templates/toolgen"
)

const fixture = "testdata/fixture"

func TestMain(m *testing.M) {
	// Without paths in it, the build cache serves the projects of every test.
	os.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -trimpath")
	os.Exit(m.Run())
}

func kinds(t *testing.T) *toolgen.Package {
	t.Helper()
	program, err := toolgen.Load(t.Context(), fixture, "./kinds")
	if err != nil {
		t.Fatal(err)
	}
	return program.Roots[0]
}

func TestTypesBecomeSchemas(t *testing.T) {
	pkg := kinds(t)
	for _, c := range []struct{ function, path, want string }{
		{"GetOrder", "description", `"GetOrder returns the order that it was given.\n\nIt holds */ and ` + "`ticks`" + `."`},
		{"GetOrder", "in.properties.@keys", `["motto","page","author","note","lines","status","priority","within","serial"]`},
		{"GetOrder", "in.required", `["author","lines","status"]`},
		{"GetOrder", "in.properties.author", `{"type":"string","description":"Who made the order."}`},
		{"GetOrder", "in.properties.note", `{"type":["string","null"]}`},
		{"GetOrder", "in.properties.lines.items.properties.sku.description", `"The product's code."`},
		{"GetOrder", "in.properties.lines.items.properties.count", `{"type":"integer","minimum":1,"maximum":255}`},
		{"GetOrder", "in.properties.status", `{"type":"string","enum":["open","closed"]}`},
		{"GetOrder", "in.properties.priority", `{"type":"integer","description":"Named values: 1 (Low), 2 (High).","enum":[1,2]}`},
		{"GetOrder", "in.properties.page.[enum,maximum]", `[255]`},
		{"GetOrder", "in.properties.motto.description", `"The text as JSON, so with quotes of its own."`},
		{"GetOrder", "in.properties.within.type", `"string"`},
		{"GetOrder", "in.properties.serial.type", `"string"`},
		{"GetOrder", "out.type", `"object"`},
		{"GetOrder", "out.properties.note.type", `["string","null"]`},
		{"GetOrder", "out.properties.status.enum", ``},
		{"CountLeaves", "in.type", `"object"`},
		{"CountLeaves", "in.properties.children.items", `{"anyOf":[{"$ref":"#/$defs/Tree"},{"type":"null"}]}`},
		{"CountLeaves", "in.$defs.Tree.required", `["label"]`},
		{"CountLeaves", "out", `{"type":"integer"}`},
		{"Sum", "in.required", ``},
		{"Sum", "in.properties.scale", `{"type":["integer","null"],"minimum":-128,"maximum":127}`},
		{"Sum", "in.properties.terms.items.maximum", `9223372036854775807`},
		{"Sum", "out.required", `["total","terms2"]`},
		{"ListMixed", "in.properties.at.format", `"date-time"`},
		{"ListMixed", "in.properties.data.contentEncoding", `"base64"`},
		{"ListMixed", "in.properties.raw.type", ``},
		{"ListMixed", "in.properties.addr.type", `"string"`},
		{"ListMixed", "in.properties.pair.[minItems,maxItems]", `[2,2]`},
		{"ListMixed", "in.properties.byID.additionalProperties.required", `["sku","count"]`},
		{"ListMixed", "in.properties.extra", `{"type":"object"}`},
		{"ListMixed", "in.properties.p.[enum,maximum]", `[255]`},
		{"ListMixed", "out.properties.items", `{"type":"array","items":{"type":"string"}}`},
		{"ListNone", "in.required", `["arg1","arg2"]`},
		{"GetEvent", "in.properties.event.anyOf.0.required", `["_type","type"]`},
		{"CheckFault", "out.required", `["status"]`},
		{"Counter.Bump", "name", `"bump"`},
	} {
		found, err := Request{}.In(pkg, c.function)
		if err != nil {
			t.Errorf("%s: %v", c.function, err)
			continue
		}
		tool := found.Tools[0].Tool
		whole, err := domain.Encode(map[string]domain.JSON{
			"name": domain.Quote(tool.Name), "description": domain.Quote(tool.Description), "in": tool.Input, "out": tool.Output,
		})
		if got := gjson.Get(string(whole), c.path).Raw; err != nil || got != c.want {
			t.Errorf("%s %s = %s (%v), want %s", c.function, c.path, got, err, c.want)
		}
	}
}

func TestUnsupportedNamesTheParameterAndItsLine(t *testing.T) {
	pkg := kinds(t)
	for function, want := range map[string][]string{
		"TakesChannel": {"unsupported.go:14:", "parameter c ", "a channel"},
		"TakesFunc":    {"unsupported.go:15:", "parameter f ", "a function"},
		"TakesReader":  {"unsupported.go:16:", "parameter r ", "io.Reader is an interface"},
		"TakesAny":     {"unsupported.go:17:", "parameter v ", "json.RawMessage"},
		"TakesComplex": {"unsupported.go:18:", "parameter z ", "complex"},
		"TakesParam":   {"unsupported.go:19:", "parameter item ", "type parameter"},
		"TakesJob":     {"unsupported.go:20:", "parameter job ", "field Done"},
		"TakesOpaque":  {"unsupported.go:21:", "parameter lock ", "no exported fields"},
		"TakesPrivate": {"unsupported.go:22:", "parameter p ", "unexported"},
		"TakesKeys":    {"unsupported.go:23:", "parameter m ", "keys"},
		"GivesChannel": {"unsupported.go:24:", "result out ", "a channel"},
		"secret":       {"unsupported.go:25:", "unexported"},
		"GetShape":     {"parameter shape ", "--unions"},
		"Order":        {"not a function"},
		"getorder":     {"did you mean GetOrder?"},
		"Counter.Nope": {"has no function Counter.Nope"},
		"Page.Nope":    {"type parameters"},
	} {
		_, err := Request{}.In(pkg, function)
		for _, part := range want {
			if plan.ExitOf(err) != plan.ExitUnsupported || !strings.Contains(err.Error(), part) {
				t.Errorf("%s: got %v, want exit 4 and %q", function, err, part)
			}
		}
	}
}

func TestRiskComesFromTheName(t *testing.T) {
	pkg := kinds(t)
	for _, c := range []struct {
		function    string
		given, want domain.Risk
		guessed     bool
	}{
		{"GetOrder", "", domain.Read, false},
		{"DeleteAll", "", domain.Destructive, false},
		{"Chatter", "", domain.Write, true},
		{"Chatter", domain.Read, domain.Read, false},
	} {
		found, err := Request{Risk: c.given}.In(pkg, c.function)
		if err != nil {
			t.Fatal(err)
		}
		if tool := found.Tools[0]; tool.Tool.Risk != c.want || tool.Guessed != c.guessed {
			t.Errorf("%+v: got %s, guessed %t", c, tool.Tool.Risk, tool.Guessed)
		}
	}
}

func TestTargetsAreFound(t *testing.T) {
	for _, c := range []struct {
		target string
		exit   plan.Exit
		want   string
	}{
		{"strings.Repeat", 0, "repeat"},
		{"net/url:QueryEscape", 0, "query_escape"},
		{"./kinds.Counter.Bump", 0, "bump"},
		{"kinds:Counter.*", 0, "bump"},
		{"example.com/fixture/v1.2.Get", 0, "get"},
		{"./cmd.Get", plan.ExitUnsupported, "main package"},
		{"./internal/hidden.Get", plan.ExitUnsupported, "move it out of internal"},
		{"./nowhere.Get", plan.ExitUnsupported, "no package ./nowhere"},
		{"example.com/nowhere.Get", plan.ExitUnsupported, "go get example.com/nowhere"},
		{"Repeat", plan.ExitUsage, "pkg.Func"},
		{"./....Get", plan.ExitUsage, "pkg.Func"},
	} {
		found, err := Find(t.Context(), Request{Target: c.target, BasePath: fixture, Home: "shop/internal/tools"})
		switch {
		case c.exit == 0 && (err != nil || found.Tools[0].Tool.Name != c.want):
			t.Errorf("%s: got %v, want the tool %s", c.target, err, c.want)
		case c.exit != 0 && (err == nil || plan.ExitOf(err) != c.exit || !strings.Contains(err.Error(), c.want)):
			t.Errorf("%s: got %v, want exit %d and %q", c.target, err, c.exit, c.want)
		}
	}
}

func TestStarListsWhatDoesNotFit(t *testing.T) {
	found, err := Request{Unions: true}.In(kinds(t), "*")
	if err != nil {
		t.Fatal(err)
	}
	for _, skipped := range found.Skipped {
		if !strings.HasPrefix(skipped.Func, "Takes") && skipped.Func != "GivesChannel" && skipped.Func != "NewCounter" {
			t.Errorf("skipped %s: %s", skipped.Func, skipped.Reason)
		}
	}
	if len(found.Tools) != 11 || len(found.Skipped) != 12 {
		t.Errorf("%d fit and %d do not, want 11 and 12", len(found.Tools), len(found.Skipped))
	}
}

func FuzzReadings(f *testing.F) {
	for _, seed := range []string{"a.B", "a/b.v3.T.M", "../x:T.*", `C:\x.F`, ".", ":"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		targets, _ := readings(text)
		for _, target := range targets {
			if text != target.pkg+"."+target.name && text != target.pkg+":"+target.name {
				t.Errorf("%q was read as %+v", text, target)
			}
		}
	})
}
