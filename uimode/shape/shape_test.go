package shape

import (
	"net/url"
	"strings"
	"testing"

	"mcpgen/templates/adapter/web/page"
)

func TestLearn(t *testing.T) {
	row := func(links ...string) string {
		var items []string
		for i := 0; i < len(links); i += 2 {
			items = append(items, `<li><a href="`+links[i]+`">`+links[i+1]+`</a> some words <time datetime=2024>then</time>`)
		}
		return "<ul>" + strings.Join(items, "") + "</ul>"
	}
	const index = `<ul><li><a href=/w/oar>Oars</a><li><a href=/w/pin>Pins</a><li><a href=/w/net>Nets</a></ul>`
	for name, c := range map[string]struct {
		pages [][2]string
		want  map[string]string
	}{
		"numbers, and what only narrows": {nil, map[string]string{
			"/books/12/edit?sort=name&page=2": "/books/{}/edit", "/books/new": "/books/new", "/x.php?action=list&q=a": "/x.php?action=list",
		}},
		"a number in the entry that never varies": {
			[][2]string{{"/10/crates/", row("/10/crates/1", "One", "/10/crates/2", "Two")}},
			map[string]string{"/10/crates/7": "/10/crates/{}"},
		},
		"the items of a list": {
			[][2]string{{"/", row("/p/oar", "An oar", "/p/pin", "A pin")}},
			map[string]string{"/p/pin/reviews": "/p/{}/reviews", "/p/new": "/p/new"},
		},
		"an owner that all items share": {
			[][2]string{{"/all", `<ul><li><a href=/ann>ann</a> <a href=/ann/oar>oar</a> one<li><a href=/ann>ann</a> <a href=/ann/pin>pin</a> two</ul>`}},
			map[string]string{"/ann/oar/issues": "/{}/{}/issues", "/all": "/all"},
		},
		"files, and a page that repeats its file": {
			[][2]string{{"/r/tree", row("/r/tree/a.c", "a.c", "/r/tree/b.c", "b.c")}, {"/r/tree/a.c", `<a href=/r/blame/a.c>Blame</a>`}},
			map[string]string{"/r/tree/src/deep/c.c": "/r/tree/{}", "/r/blame/b.c": "/r/blame/{}"},
		},
		"a name with the same pages under it as a record": {
			[][2]string{{"/", row("/p/oar", "An oar", "/p/pin", "A pin")}, {"/p/oar", `<nav><a href=/p/oar/a>A</a><a href=/p/oar/b>B</a><a href=/p/oar/c>C</a><a href=/p/oar/d>D</a>
				<a href=/p/net/a>A</a><a href=/p/net/b>B</a><a href=/p/net/c>C</a><a href=/p/net/d>D</a><a href=/p/tools/a>A</a></nav>`}},
			map[string]string{"/p/net/a": "/p/{}/a", "/p/tools/a": "/p/tools/a"},
		},
		"a key in the query": {
			[][2]string{{"/x.php", row("/x.php?topic=oar", "Oar", "/x.php?topic=pin", "Pin")}},
			map[string]string{"/x.php?topic=net&do=edit&lang=de": "/x.php?do=edit&topic={}"},
		},
		"a key after those that it is under, and a parameter with no value": {
			[][2]string{
				{"/x.cgi", row("/x.cgi?p=oar;a=log", "oar", "/x.cgi?p=pin;a=log", "pin") + `<a href="/x.cgi?p=oar&owners">Owners</a>`},
				{"/x.cgi?p=oar&a=log", row("/x.cgi?p=oar;a=rev;h=12", "One", "/x.cgi?p=oar;a=rev;h=13", "Two")},
			},
			map[string]string{"/x.cgi?h=9&p=net&a=rev": "/x.cgi?a=rev&p={}&h={}", "/x.cgi?p=net&owners=": "/x.cgi?owners=&p={}"},
		},
		"a parameter that gives orders": {
			[][2]string{{"/x.php", `<a href="/y.php?go=edit">edit</a> <a href="/y.php?go=new">new</a>`}},
			map[string]string{"/y.php?go=new": "/y.php?go=new", "/z.php?Create=1": "/z.php?Create=1"},
		},
		"items that lead off the site": {
			[][2]string{{"/", `<ul><li><a href=//a.test/>Oars</a> of ash <a href=/b/qX>2 May</a><li><a href=//b.test/>Pins</a> of oak <a href=/b/Zr>3 May</a></ul>`}},
			map[string]string{"/b/Zr": "/b/{}"},
		},
		"the tiles of a dashboard": {
			[][2]string{{"/app/", row("/app/orders", "3 Orders", "/app/buyers", "5 Buyers")}},
			map[string]string{"/app/orders": "/app/orders"},
		},
		"a menu of settings": {
			[][2]string{
				{"/set", row("/set/mail", "Post", "/set/look", "Colours")},
				{"/set/mail", `<form method=post><input name=relay></form>`}, {"/set/look", `<form method=post><input name=shade></form>`},
			},
			map[string]string{"/set/mail": "/set/mail"},
		},
		"an index of pages that are built alike": {
			[][2]string{{"/", index}, {"/w/oar", `<h1>Oar</h1><p>x`}, {"/w/pin", `<h1>Pin</h1><p>y`}},
			map[string]string{"/w/net": "/w/{}"},
		},
		"an index of sections": {
			[][2]string{{"/", index}, {"/w/oar", `<form><input name=length></form>`}, {"/w/pin", `<form><input name=gauge></form>`}},
			map[string]string{"/w/net": "/w/net"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			base := &url.URL{Scheme: "http", Host: "site.test"}
			var pages []*page.Page
			for _, given := range c.pages {
				location, _ := base.Parse(given[0])
				p, err := page.Parse("<main>"+given[1], location, nil)
				if err != nil {
					t.Fatal(err)
				}
				pages = append(pages, p)
			}
			model := Learn(pages)
			for address, want := range c.want {
				target, _ := base.Parse(address)
				if got := model.Of(target).Pattern; got != want {
					t.Errorf("%s has the shape %s, want %s", address, got, want)
				}
			}
		})
	}
}
