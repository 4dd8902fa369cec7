package page

import (
	"fmt"
	"strings"
	"testing"

	"mcpgen/templates/domain"
)

// BenchmarkLargePages shows that the time to read a page grows in step with its size.
func BenchmarkLargePages(b *testing.B) {
	for name, layout := range map[string][2]string{
		"table":  {`<form method=post><table><tr><th><th>Name<th>Bin`, `<tr><td><input type=checkbox name=pick%[1]d><td><a href=/items/%[1]d>Item %[1]d</a><td>B`},
		"cards":  {``, `<div class=card><h3><a href=/items/%[1]d>Item %[1]d</a></h3><ul><li><a href=/t/1>a</a><li><a href=/t/2>b</a></ul><p>Some words on it</p></div>`},
		"groups": {``, `<h2>Group %[1]d</h2><ul><li><a href=/items/%[1]d>a</a><li><a href=/items/1%[1]d>b</a></ul>`},
		"pairs":  {`<dl>`, `<dt>Label %[1]d<dd>Value`},
		"prose":  {``, `<span>Word</span><p>Sentence %[1]d with <a href="?n=%[1]d">a link</a>.</p>`},
		"fields": {`<form method=post>`, `<div><label>Field %[1]d</label><input name=f%[1]d value=x></div>`},
		"tables": {``, `<p>Text</p><table><tr><th>A%[1]d<th>B<tr><td>x<td>y</table>`},
	} {
		for _, count := range []int{1000, 8000} {
			var source strings.Builder
			source.WriteString("<main><h1>All</h1>" + layout[0])
			for i := range count {
				fmt.Fprintf(&source, layout[1], i)
			}
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				for b.Loop() {
					p := read(b, "/items", source.String())
					p.View(shop)
					p.List(&domain.List{Fields: []string{"name", "bin"}, Link: shop.Pages[0]}, shop, "")
					p.Filters(func(string) bool { return false })
					p.Notices()
				}
			})
		}
	}
}
