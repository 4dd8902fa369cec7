package uimode_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html/atom"

	"mcpgen/templates/domain"
	"mcpgen/testdata/site"
)

type redesign func(*goquery.Document, *rand.Rand)

func each(selector string, change func(*goquery.Selection, *rand.Rand)) redesign {
	return func(d *goquery.Document, r *rand.Rand) {
		for _, s := range d.Find(selector).EachIter() {
			change(s, r)
		}
	}
}

func rename(selector, tag string) redesign {
	return each(selector, func(s *goquery.Selection, _ *rand.Rand) {
		s.Nodes[0].Data, s.Nodes[0].DataAtom = tag, atom.Lookup([]byte(tag))
	})
}

func inner(s *goquery.Selection) string {
	text, _ := s.Html()
	return text
}

// restyles keep all that a person needs, so tools should keep working.
var restyles = []redesign{
	each("body *", func(s *goquery.Selection, r *rand.Rand) { s.SetAttr("class", fmt.Sprintf("c%x", r.Uint32())) }),
	each("table, dl, form, h1, input:not([type=checkbox]), select", func(s *goquery.Selection, r *rand.Rand) {
		for range r.IntN(3) {
			s.WrapHtml(`<div class="wrap"></div>`)
		}
	}),
	each("td, th, dd, dt, button", func(s *goquery.Selection, _ *rand.Rand) { s.WrapInnerHtml("<span></span>") }),
	each("table:has(thead)", func(s *goquery.Selection, r *rand.Rand) { // reorder the columns
		order := r.Perm(s.Find("tr").First().Children().Length())
		for _, row := range s.Find("tr").EachIter() {
			cells := row.Children()
			for _, i := range order {
				row.AppendSelection(cells.Eq(i))
			}
		}
	}),
	each("table:has(thead) tr", func(s *goquery.Selection, _ *rand.Rand) { // a column more
		if s.Find("th").Length() > 0 {
			s.PrependHtml("<th>Depot</th>")
		} else {
			s.PrependHtml("<td>East</td>")
		}
	}),
	each("table:has(thead)", func(s *goquery.Selection, _ *rand.Rand) { // cards in place of rows
		var cards []string
		for _, row := range s.Find("tbody tr").EachIter() {
			cards = append(cards, "<article>")
			for i, cell := range row.Children().EachIter() {
				if cell.Find("a").Length() > 0 {
					cards = append(cards, "<h3>"+inner(cell)+"</h3>")
				} else {
					cards = append(cards, "<p><b>"+s.Find("th").Eq(i).Text()+":</b> "+inner(cell)+"</p>")
				}
			}
			cards = append(cards, "</article>")
		}
		s.ReplaceWithHtml("<section>" + strings.Join(cards, "") + "</section>")
	}),
	each("dl", func(s *goquery.Selection, _ *rand.Rand) { // a table in place of definitions
		var rows []string
		for _, term := range s.Find("dt").EachIter() {
			rows = append(rows, "<tr><th>"+inner(term)+"</th><td>"+inner(term.Next())+"</td></tr>")
		}
		s.ReplaceWithHtml("<table>" + strings.Join(rows, "") + "</table>")
	}),
	each("dt, th, label[for]", func(s *goquery.Selection, _ *rand.Rand) { s.SetText(strings.ToUpper(s.Text())) }),
	each("[id]", func(s *goquery.Selection, _ *rand.Rand) {
		s.Closest("form").Find("label[for="+s.AttrOr("id", "")+"]").SetAttr("for", "f-"+s.AttrOr("id", ""))
		s.SetAttr("id", "f-"+s.AttrOr("id", ""))
	}),
	rename("main", "div"),
	rename("h1", "h2"),
	each("a[rel=next]", func(s *goquery.Selection, _ *rand.Rand) { s.RemoveAttr("rel").SetText("›") }),
	each("button", func(s *goquery.Selection, _ *rand.Rand) {
		s.SetText(strings.Replace(s.Text(), "Save", "Store changes", 1))
	}),
	each("body", func(s *goquery.Selection, _ *rand.Rand) {
		s.PrependHtml(`<div class="cookie-banner">We use cookies. <button>Accept</button></div>`)
		s.AppendHtml(`<aside><h2>Popular</h2><ul><li><a href="/products/140">Oak Compass</a><li><a href="/products/141">Steel Compass</a></ul></aside>`)
	}),
	each("main", func(s *goquery.Selection, _ *rand.Rand) {
		s.AppendHtml(`<h2>Opening hours</h2><table><tr><th>Day</th><th>Hours</th></tr><tr><td>Mon</td><td>9-5</td></tr><tr><td>Sat</td><td>9-1</td></tr></table>`)
	}),
}

// breakages take away what a tool needs, so it must say so.
var breakages = []redesign{
	each("table, dl, form[method=post]", func(s *goquery.Selection, _ *rand.Rand) { s.ReplaceWithHtml(`<div id="app"></div>`) }),
	each("input[name=q]", func(s *goquery.Selection, _ *rand.Rand) { s.SetAttr("name", "words") }),
	each("tbody", func(s *goquery.Selection, _ *rand.Rand) { s.Empty() }),
}

func TestRedesigns(t *testing.T) {
	shop, settings := site.New(), withoutBrowser(t, keeper(t))
	var seed atomic.Uint64
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		recorder := httptest.NewRecorder()
		shop.ServeHTTP(recorder, r)
		maps.Copy(w.Header(), recorder.Header())
		w.WriteHeader(recorder.Code)
		body := recorder.Body.String()
		if n := seed.Load(); n > 0 && recorder.Code == http.StatusOK && r.URL.Path != "/login" {
			document, _ := goquery.NewDocumentFromReader(recorder.Body)
			random := rand.New(rand.NewPCG(n, 1))
			order := random.Perm(len(restyles))[:4]
			if n%20 == 0 {
				breakages[n/20%uint64(len(breakages))](document, random)
			}
			for _, i := range order {
				restyles[i](document, random)
			}
			body, _ = document.Html()
		}
		fmt.Fprint(w, body)
	}))
	s := run(t, draft(t, address, settings), settings)
	const view = `map([.product_id, .name // .title, .category, .price, .in_stock])`
	right, calls := 0, 0
	for n := uint64(1); n <= 100; n++ {
		seed.Store(n)
		shelf := fmt.Sprint("Z-", n)
		for _, c := range [][3]string{
			{"list_products", `{"query":"tin anchor","jq":"` + view + `"}`, `[[106,"Tin Anchor","Deck",43.85,true]]`},
			{"list_products", `{"query":"walrus"}`, `[]`},
			{"list_products", `{"limit":99}`, "42"},
			{"get_product", `{"product_id":103,"jq":"[.title, .price, .shelf, .in_stock]"}`, `["Iron Anchor",22.74,"C-336",true]`},
			{"update_product", `{"product_id":101,"shelf":"` + shelf + `"}`, ""},
		} {
			r := s.call(c[0], c[1])
			if c[2] == "42" && r.Error.Code == "" {
				r.Data = domain.JSON(fmt.Sprint(strings.Count(string(r.Data), `"product_id"`)))
			}
			stored := shop.Products()[0].Shelf == shelf
			switch calls++; {
			case r.Error.Code == domain.SiteChanged && (c[2] != "" || !stored):
			case r.Error.Code == "" && (string(r.Data) == c[2] || c[2] == "" && stored):
				right++
			default:
				t.Errorf("redesign %d: %s %s gave %s %s", n, c[0], c[1], r.Data, r.Error.Message)
			}
		}
	}
	if t.Logf("%d of %d calls gave the right answer", right, calls); right*100 < calls*95 {
		t.Error("fewer than 95% of calls survived")
	}
}
