package style

import (
	"net/url"
	"slices"
	"testing"

	"mcpgen/templates/adapter/web/page"
)

func TestWhatADesktopShows(t *testing.T) {
	var sheet Sheet
	imports := sheet.Add(`@import url("more.css");
		.a, .b:not(.x, .y) { color: red; display: none }
		.b.open { display: block } .unused { display: none } .a.lit { display: flex }
		#c { display: block } .c { display: none !important }
		.d { position: absolute; left: -9999px }
		@media (max-width: 600px) { .e { display: none } }
		@media screen and (min-width: 48em) { .f { display: none } }
		@media print { .g { display: none } }
		.h:hover, .h::after, [v-cloak] { display: none }
		.broken { ; : } .i { display: none }`)
	if !slices.Equal(imports, []string{"more.css"}) {
		t.Errorf("imports are %q", imports)
	}
	p, err := page.Parse(`<p class=a>a<p class="b open">b<p class=c id=c>c<p class=d>d<p class=e>e<p class=f>f<p class=g>g<p class=h v-cloak>h<p class=i>i`,
		&url.URL{}, page.NewStyles(sheet.Selectors()))
	if err != nil {
		t.Fatal(err)
	}
	needed := Needed(sheet.Selectors(), []*page.Page{p})
	if all, few := p.Text(), p.Restyled(page.NewStyles(needed)).Text(); all != "b e g h" || few != all {
		t.Errorf("all the rules show %q, and the needed ones %q", all, few)
	}
	if slices.Contains(needed, ".unused") || !slices.Contains(needed, "!.a.lit") {
		t.Errorf("kept %q", needed)
	}
}

func FuzzAdd(f *testing.F) {
	f.Add(`@media (min-width:1px){.a>b[c="d,"]{display:none!important}} .e{.f{left:-9999em}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var sheet Sheet
		sheet.Add(text)
		if slices.Contains(sheet.Selectors(), "") {
			t.Error("an empty selector was kept")
		}
	})
}
