package document

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"
)

var home = &url.URL{Scheme: "https", Host: "docs.test", Path: "/api/"}

func outline(t *testing.T, text, media string) string {
	doc, err := Parse(text, media, home)
	if err != nil {
		t.Fatal(err)
	}
	var parts []string
	for _, b := range doc.Blocks {
		part := fmt.Sprintf("%c%d %s", "PHITCX"[b.Kind], b.Level+b.Depth, b.Text)
		if b.Kind == Table {
			part += fmt.Sprint(b.Header, b.Rows)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " | ")
}

func TestLowering(t *testing.T) {
	for _, c := range []struct{ media, text, want string }{
		{"text/html", `<nav>menu</nav><h2>A <a class="headerlink">#</a></h2><p>b  <code>c</code></p>`, "H2 A | P0 b `c`"},
		{"text/html", `<ul><li><p>a</p><p>b</p><ul><li>c</ul></ul><dl><dt>d<dd>e</dl>`, "I1 a | P1 b | I2 c | T0 d | P1 e"},
		{"text/html", `<p><span>size</span><span>integer</span> /a/<em>id</em> /long<wbr>name</p>`, "P0 size integer /a/{id} /longname"},
		{"text/html", `<pre><div>a</div><div>b<br>c</div><button>copy</button></pre>`, "C0 a\nb\nc"},
		{"text/html", `<table><tr><td class="linenos"><pre>1</pre><td><pre>a</pre></table>`, "C0 a"},
		{"text/html", `<table><tr><th>a<th>b<tr><td rowspan=2>c<td>d<tr><td>e</table>`, "X0 [a b] [[c d] [c e]]"},
		{"text/plain", "---\ntitle: A\n---\n<Tab label=\"x\">\n```\nb\n```\n</Tab>\n\nGET /c/<id>\n", "H1 A | C0 b | P0 GET /c/<id>"},
		{"text/plain", "--- \ntitle: A \n--- \nb\n", "H1 A | P0 b"},
		{"text/markdown", "|a|b|\r\n|-|-|\r\n|`c`|d|\r\n", "X0 [a b] [[`c` d]]"},
	} {
		if got := outline(t, c.text, c.media); got != c.want {
			t.Errorf("%q\n got %q\nwant %q", c.text, got, c.want)
		}
	}
}

func TestLinksAreAbsoluteAndIncludeNavigation(t *testing.T) {
	doc, _ := Parse(`<nav><a href="../a">A</a></nav><p id="x"><b>name</b> <a href="b#c">B</a>`, "text/html", home)
	if got := fmt.Sprintln(doc.Links, doc.Blocks[0].Links, doc.Blocks[0].Anchors, doc.Blocks[0].Lead); got != "[{A https://docs.test/a} {B https://docs.test/api/b#c}] [{B https://docs.test/api/b#c}] [x] name\n" {
		t.Error(got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("<html><ul><li><b>a<p>b</b><table><tr><td rowspan=3>c</table>")
	f.Add("# a\n- `b`\n\n|c|\n|-|\n|d|")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := Parse(text, "", home)
		if err != nil {
			return
		}
		for _, block := range doc.Blocks {
			if block.Kind != Table && block.Text == "" {
				t.Errorf("an empty block: %+v", block)
			}
		}
	})
}

func TestOtherMarkupsAreRefused(t *testing.T) {
	for file, want := range map[string]string{"/api.rst": "reStructuredText", "/api.rst.txt": "reStructuredText", "/API.ADOC": "AsciiDoc"} {
		address := &url.URL{Scheme: "https", Host: "docs.test", Path: file}
		if _, err := Parse("Title\n=====\n", "text/plain", address); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want a word on %s", file, err, want)
		}
		if _, err := Parse("<p>As a code host shows it", "text/html", address); err != nil {
			t.Errorf("%s as HTML: %v", file, err)
		}
	}
}

func TestDensePagesAreRefused(t *testing.T) {
	for media, unit := range map[string]string{"text/html": "<p>", "text/markdown": "a\n"} {
		if _, err := Parse(strings.Repeat(unit, maxTags+1), media, home); !errors.Is(err, errDense) {
			t.Errorf("%s gives %v", media, err)
		}
	}
}
