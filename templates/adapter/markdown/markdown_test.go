package markdown

import "testing"

func TestFromHTML(t *testing.T) {
	for document, want := range map[string]string{
		`<h1>Parts</h1><script>x()</script><p>part_no *7*`: "# Parts\n\npart_no *7*",
		`<a href="b">next</a>`:                             "[next](https://shop.example/a/b)",
		`<table><tr><th>A<th>B<tr><td>1<td>22</table>`:     "|A|B|\n|---|---|\n|1|22|",
	} {
		if got, err := FromHTML(document, "https://shop.example/a/"); got != want {
			t.Errorf("%s: got %q, %v", document, got, err)
		}
	}
}
