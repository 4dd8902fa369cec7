package page

import (
	"net/url"
	"testing"

	"mcpgen/templates/domain"
)

func FuzzPage(f *testing.F) {
	f.Add(`<main><h1>a</h1><table><tr><th>A<th>B<tr><td rowspan=3><a href=/items/1>x</a><td colspan=2>y<tr><td>z</table><a href="?p=2">2</a></main>`)
	f.Add(`<form method=post><label>a<input name=a value=1 class=error></label><p class=error>no<select name=s><option>x</select><button>Go</button></form>`)
	f.Add(`<ul><li><a href="?k=1">x</a><b>y:</b> z<li><a href="?k=2">w</a></ul><dl><dt>a<dd>b</dl><frameset><script type=application/ld+json>{"a":{"":1}}</script>`)
	f.Add(`<form method=post><table><tr><th>A<th>B<th>C<tr><td><input name=a0 value=x><td><td><tr hidden><td><input name=a__index__><td><td></table><button>Next</button></form>`)
	f.Add(`<form class=error>no`)
	f.Fuzz(func(t *testing.T, source string) {
		p, err := Parse(source, &url.URL{Scheme: "http", Host: "shop.test", Path: "/items"}, nil)
		if err != nil {
			return
		}
		var view domain.JSON
		if err := view.UnmarshalJSON([]byte(p.View(shop).JSON())); err != nil {
			t.Fatalf("the view is not JSON: %v", err)
		}
		p.List(&domain.List{Fields: []string{"a"}, Link: shop.Pages[0], Item: "li.x"}, shop, "x")
		p.Filters(func(string) bool { return false })
		p.Notices()
		p.AsksToSignIn()
		p.AwaitsScript()
		p.Total()
		p.Build()
		p.NextForm()
		for _, form := range p.Forms() {
			for _, grid := range p.Grids(form.Clone()) {
				_ = grid.Set(`[{"a":"1"},{"row":1,"a":"2"}]`) // it may refuse, but not panic
			}
		}
	})
}
