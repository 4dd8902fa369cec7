package toolgen

import (
	"strings"
	"testing"
)

func TestManifestAsPeopleSaveIt(t *testing.T) {
	const clean = `{"format":1,"tools":[{"name":"cut","package":"strings","func":"Cut","risk":"read"}]}`
	want, err := ParseManifest([]byte(clean), "m")
	if err != nil {
		t.Fatal(err)
	}
	got, err := ParseManifest([]byte("\uFEFF"+strings.NewReplacer("\n", " \r\n", "read", " Read").Replace(string(want.Text()))), "m")
	if err != nil || string(got.Text()) != string(want.Text()) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, c := range [][3]string{
		{`:1`, `:2`, "upgrade"},
		{`"cut"`, `"../cut"`, "a-z"},
		{`"read"`, `"low"`, "risk"},
		{`"risk"`, `"rsik"`, "rsik"},
		{`"Cut"`, `"Builder.Len"`, "receiver"},
		{`"Cut"`, `"A;B.Len","receiver":"A"`, "Type.Method"},
		{`}]}`, `}]}{}`, "follows"},
		{`}]}`, "},\n]}", "m:2: "},
		{clean, ``, "empty"},
	} {
		if _, err := ParseManifest([]byte(strings.Replace(clean, c[0], c[1], 1)), "m"); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestIdentifiersFollowGoStyle(t *testing.T) {
	for name, want := range map[string][2]string{
		"get_url": {"GetURL", "getURL"}, "id_lookup": {"IDLookup", "idLookup"}, "3d_view": {"X3dView", "x3dView"}, "func": {"Func", "func"},
	} {
		if got := [2]string{Exported(name), unexported(name)}; got != want {
			t.Errorf("%s gave %v, want %v", name, got, want)
		}
	}
}

func TestOnlyChangedCodeCountsAsAnEdit(t *testing.T) {
	text := string(Stamp([]byte("// " + Mark + "\n\npackage tools\n\nimport (\n\t\"shop/a\"\n)\n\nvar n = a.F(\n1,\n)\n")))
	for _, c := range []struct {
		old, replacement string
		edited           bool
	}{
		{"\n", " \r\n", false},
		{"shop/", "example.com/shop/", false},
		{"1,", "2,", true},
		{"var n", "// mine\nvar n", true},
		{"Checksum", "", true},
	} {
		if got := Edited([]byte("\uFEFF" + strings.ReplaceAll(text, c.old, c.replacement))); got != c.edited {
			t.Errorf("with %q for %q: Edited = %t", c.replacement, c.old, got)
		}
	}
}
