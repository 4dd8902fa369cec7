package page

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"mcpgen/templates/domain"
)

var shop = &domain.Site{Pages: []string{"/items/{item_id}"}, Numbers: []string{"item_id"}}

func read(t testing.TB, address, body string, styles ...string) *Page {
	t.Helper()
	location, err := url.Parse("http://shop.test" + address)
	if err != nil {
		t.Fatal(err)
	}
	p, err := Parse("<!doctype html><title>Shop</title>"+body, location, NewStyles(styles))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestCollections(t *testing.T) {
	for name, c := range map[string]struct{ html, want string }{
		"table with icons and sorting links": {
			`<table><tr><th><input type=checkbox><th><a href="?o=1">Name</a> 1<th>In stock<th>Actions
			<tr><td><input type=checkbox name=pick><td><a href=/items/1>Oar</a><td><img src=/i/icon-yes.svg><td><a href=/items/1/delete>Delete</a>
			<tr><td><input type=checkbox name=pick><td><a href=/items/2>Pin</a><td>✗<td><a href=/items/2/delete>Delete</a></table>`,
			`[{"item_id":1,"name":"Oar","in_stock":true},{"item_id":2,"name":"Pin","in_stock":false}]`,
		},
		"cells that span rows": {
			`<table><tr><th>Bay<th>Part<tr><td rowspan=2>North<td>Oar<tr><td>Pin</table>`,
			`[{"bay":"North","part":"Oar"},{"bay":"North","part":"Pin"}]`,
		},
		"headers in bold": {
			`<table><tr><td><b>A</b><td><b>B</b><td><b>C</b><tr><td>x<td>y<td>z</table>`, `[{"a":"x","b":"y","c":"z"}]`,
		},
		"grid by roles": {
			`<div role=grid><div role=row><div role=columnheader>Größe</div></div><div role=row><div role=gridcell>XL</div></div></div>`, `[{"größe":"XL"}]`,
		},
		"cards in rows": {
			`<div class=row><div class=card><h3><a href=/items/1>Oar</a></h3><span class=price>4</span></div><div class=card><h3><a href=/items/2>Pin</a></h3><span class=price>5</span></div></div>
			<div class=row><div class=card><h3><a href=/items/3>Net</a></h3><span class=price>6</span></div><div class=card><h3><a href=/items/4>Tar</a></h3><span class=price>7</span></div></div>`,
			`[{"item_id":1,"title":"Oar","price":"4"},{"item_id":2,"title":"Pin","price":"5"},{"item_id":3,"title":"Net","price":"6"},{"item_id":4,"title":"Tar","price":"7"}]`,
		},
		"labels, dates and the rest": {
			`<ul><li><a href=/items/1>Oar</a> <time datetime=2024-01-02>then</time><p>Colour: red</p><p>Long and light</p>
			<li><a href=/other>Pin</a> <time datetime=2024-01-03>now</time><p>Colour: blue</p><p>Short</p></ul>`,
			`[{"item_id":1,"title":"Oar","date":"2024-01-02","colour":"red","text":"Long and light"},{"title":"Pin","date":"2024-01-03","colour":"blue","text":"Short","url":"/other"}]`,
		},
		"terms with links": {
			`<dl><dt><a href=/items/1>Oar</a><dd>of ash<dt><a href=/items/2>Pin</a><dd>of oak</dl>`,
			`[{"item_id":1,"title":"Oar","text":"of ash"},{"item_id":2,"title":"Pin","text":"of oak"}]`,
		},
		"headers by class, under a title": {
			`<table><tr><td colspan=2>Stock<tr><td class=colHead>Name<td class=colHead>Sold<tr><td>Oar of ash<td><i title="sold: true"></i></table>`, `[{"name":"Oar of ash","sold":true}]`,
		},
		"rows that a script opens": {
			`<table><tr><th>Name<th>Bin<tr onclick="location.href='/items/1'"><td>Oar<td>A<tr data-href=/items/2><td>Pin<td>B</table>`,
			`[{"item_id":1,"name":"Oar","bin":"A"},{"item_id":2,"name":"Pin","bin":"B"}]`,
		},
		"bookmarks": {
			`<ul><li><a href=http://a.test/>Oars</a> <a href=/items/1>more</a><li><a href=http://b.test/>Pins</a> <a href=/items/2>more</a></ul><ul><li>x</ul>`,
			`[{"item_id":1,"title":"Oars","text":"more","url":"http://a.test/"},{"item_id":2,"title":"Pins","text":"more","url":"http://b.test/"}]`,
		},
		"a table in one of several panels": {
			`<div class=panel><b>Note</b><p>Counted in May, by hand, over three days.</p></div><div class=panel><b>Stock</b><p>All bins</p><table><tr><th>Name<th>Bin<tr><td>Oar of ash<td>A<tr><td>Pin of oak<td>B</table></div>`,
			`[{"name":"Oar of ash","bin":"A"},{"name":"Pin of oak","bin":"B"}]`,
		},
		"a secret column": {`<table><tr><th>Name<th>API key<tr><td>ci<td>abc123</table>`, `[{"name":"ci"}]`},
		"a menu":          {`<nav><ul><li><a href=/a>A</a><li><a href=/b>B</a></ul></nav>`, ``},
		"rows of a form":  {`<form><div class=f><label>A</label><input name=a></div><div class=f><label>B</label><input name=b></div></form>`, ``},
	} {
		t.Run(name, func(t *testing.T) {
			p, got := read(t, "/items", "<main>"+c.html+"</main>"), ""
			if main := p.Main(); main != nil {
				var objects []Object
				for _, item := range main.Items {
					objects = append(objects, p.Object(item, shop, nil))
				}
				got = string(Array(objects))
			}
			if got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestRecords(t *testing.T) {
	for name, c := range map[string]struct{ html, want string }{
		"definitions":     {`<h1>Oar</h1><dl><dt>Wood<dd>Ash<dt>Sold<dd>Yes</dl>`, `{"title":"Oar","wood":"Ash","sold":true}`},
		"header and cell": {`<h1>Oar</h1><table><tr><th>Wood<td>Ash<tr><td>Length:<td>2 m</table>`, `{"title":"Oar","wood":"Ash","length":"2 m"}`},
		"label then value": {
			`<h1>Oar</h1><p><b>Wood:</b> Ash<br><strong>Length</strong>: 2 m</p>`, `{"title":"Oar","wood":"Ash","length":"2 m"}`,
		},
		"edit form with rows": {
			`<h1>Change item</h1><h2>Oar</h2><form method=post><label for=n>Name:</label><input id=n name=n value=Oar>
			<label>Wood <select name=w><option value=1>Elm<option value=2 selected>Ash</select></label><input type=password name=pw value=x>
			<h2>Loans</h2><table><tr><th>Who<th>Due<th>Back<tr><td><input name=a value=Ann><td><input name=b value=May><td><input type=checkbox name=c>
			<tr><td><input name=d><td><input name=e><td><input type=checkbox name=f></table><button>Save</button></form>`,
			`{"name":"Oar","wood":"Ash","loans":[{"who":"Ann","due":"May","back":false}]}`,
		},
		"linked data": {
			`<h1>Oar</h1><script type=application/ld+json>{"@graph":[{"@type":"WebSite","name":"Shop"},{"@type":"Product","sku":"O1","offers":{"@type":"Offer","priceCurrency":"EUR"}}]}</script>`,
			`{"title":"Oar","offers":{"price_currency":"EUR"},"sku":"O1"}`,
		},
		"only what can be seen": {
			`<h1>Oar</h1><nav><a href=/>Home</a></nav><p>Made of <em>ash</em>.</p><p hidden>a</p><p style="display: none">b</p><p class=gone>c</p>
			<p class="gone back">Light.</p><div class=cookie-banner>We use cookies</div><a class=btn href=/items/1/edit>Edit</a>`,
			`{"title":"Oar","text":"Made of *ash*.\n\nLight."}`,
		},
		"comments": {
			`<h1>Oar</h1><h2>Comments (2)</h2><div class=c><b class=author>Ann</b><p>Good.</p></div><div class=c><b class=author>Bob</b><p>Fair.</p></div>`,
			`{"title":"Oar","comments":[{"author":"Ann","text":"Good."},{"author":"Bob","text":"Fair."}]}`,
		},
		"numbered lines": {
			"<h1>a.c</h1><table><tr><td>1<td><code>int a;\n</code><tr><td>2<td><code>  b();\n</code></table>", "{\"title\":\"a.c\",\"text\":\"```\\nint a;\\n  b();\\n```\"}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := read(t, "/items/1", "<main>"+c.html+"</main>", ".gone", "!.gone.back").Record(shop).Object().JSON(); string(got) != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestListTellsEmptyFromChanged(t *testing.T) {
	want := &domain.List{Fields: []string{"name", "price"}, Link: "/items/{item_id}"}
	for html, finding := range map[string]Finding{
		`<p>No items found.</p>`: Found,
		`<table><tr><th>Name<th>Price<tr><td colspan=2>Keine Einträge</table>`: Found,
		`<div><a href=/items/4>Oar</a> 4.50</div>`:                             Found,
		`<div id=app></div>`:                   Absent,
		`<table><tr><th>Name<th>Price</table>`: Absent,
		`<table><tr><th>Port<th>Tide<tr><td>Skerry<td>4.8<tr><td>Wrack<td>3</table>`: Changed,
	} {
		if _, got := read(t, "/items", "<main><h1>Items</h1>"+html).List(want, shop, ""); got != finding {
			t.Errorf("%s: got %d, want %d", html, got, finding)
		}
	}
}

func TestNext(t *testing.T) {
	for _, c := range []struct{ at, html, want string }{
		{"/items", `<a rel=next href="?after=9">more of them</a>`, "/items?after=9"},
		{"/items", `<a href="?x=2">Weiter »</a>`, "/items?x=2"},
		{"/items", `<li class=next><a href="/items/page/2/"><i></i></a>`, "/items/page/2/"},
		{"/items?p=2", `<a href="?p=1">1</a> 2 <a href="?p=3">3</a> <a href="?p=4">4</a>`, "/items?p=3"},
		{"/items?p=1", `<a href="?p=0">1</a> 2 <a href="?p=2">3</a>`, "/items?p=2"},
		{"/items?start=20", `<a href="?start=0">1</a> 2 <a href="?start=40">3</a>`, "/items?start=40"},
		{"/items", `<form><button name=first value=20>less recent >></button></form>`, "/items?first=20"},
		{"/items?p=3", `<a href="?p=1">1</a> <a href="?p=2">2</a> 3`, ""},
		{"/items/1", `<a rel=next href=/items/2>Next</a>`, ""},
	} {
		got := ""
		if next := read(t, c.at, c.html).Next(); next != nil {
			got = next.RequestURI()
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.html, got, c.want)
		}
	}
}

func TestLinksThatAct(t *testing.T) {
	for html, acts := range map[string]bool{
		`<a href=/logout>Bye</a>`: true, `<a href="/x.php?do=logout">Bye</a>`: true, `<a href=/u>Abmelden</a>`: true,
		`<a href=/items/3/delete/>x</a>`: true, `<a href="/x.php?action=revert&id=3">x</a>`: true, `<a href=/items/3/toggle>x</a>`: true,
		`<a href=/cart/add/3>x</a>`: true, `<a href="/?add-to-cart=3">x</a>`: true, `<a href="/x?_wpnonce=ab">x</a>`: true,
		`<a href=/items/3 data-method=delete>x</a>`: true, `<a href=/x onclick="return confirm('?')">x</a>`: true,
		`<a href=/items/3/archive>x</a>`: true, `<a href="/x?n=3">Mark as read</a>`: true, `<a href="/x?n=3">Löschen</a>`: true,
		`<a href="/x?n=3">Thema sperren</a>`: true, `<a href="/x?n=3">Alle als gelesen markieren</a>`: true, `<a href="/x?seite=merken&id=3">x</a>`: true,
		`<a href="/x?n=3">In den Warenkorb</a>`: true, `<a href="/x?n=3">♡ Save for later</a>`: true, `<a href=/wishlist/3>x</a>`: true,
		`<a href="/consent?choice=all">x</a>`: true, `<div class=cookie-banner><a href=/c/1>Fine by me</a></div>`: true,
		`<a href=/cart>Cart</a>`: false, `<a href=/recipes/cookies/oat>Oat</a>`: false, `<a href="/x?page=Restore">x</a>`: false,
		`<div class=has-cookie-banner><h1>Shop</h1><a href=/items>Items</a></div>`: false,
		`<a href=/items/3/edit>Edit</a>`:                                           false, `<a href=/items/add/>Add</a>`: false, `<a href="/x.php?id=start">Welcome</a>`: false,
		`<a href=/archive/2020>2020</a>`: false, `<a href="/items?state=closed">Closed</a>`: false, `<a href=/people/3>Mark Twain</a>`: false,
		`<a href="/items?page_token=ab">Next</a>`: false, `<a href=/issues/3>Drop the old barometer widget</a>`: false,
	} {
		if got := read(t, "/", html).Links()[0].Acts; got != acts {
			t.Errorf("%s: acts is %v", html, got)
		}
	}
}

func TestAMarkedLabelIsNoMessage(t *testing.T) {
	notices := read(t, "/items", `<form method=post><div class=errors>Name is too short</div><div><div class=with_errors><label for=n>Name</label></div>
		<div class=with_errors><input id=n name=name></div></div><input name=other></form>`).Notices()
	if got := notices.Fields["name"]; got != "Name is too short" {
		t.Errorf("the field's message is %q", got)
	}
}

func TestFormSendsWhatABrowserWould(t *testing.T) {
	form := read(t, "/items/1", `<form method=post><input type=hidden name=token value=t><table><tr><th>Name<td><input name=n value=Oar></table>
		<input type=checkbox name=on checked> Sold<input type=checkbox name=off><input name=no disabled value=x>
		<fieldset><legend>Size</legend><label><input type=radio name=s value=1 checked>Small</label><label><input type=radio name=s value=2>Large</label></fieldset>
		<select name=w aria-label=Wood><option value=p>Ash pale<option value=a>Ash</select><textarea name=t placeholder=Notes>a`+"\n"+`b</textarea>
		<button name=go value=1>Save</button><button name=other>Other</button></form>`).Forms()[0].Clone()
	for label, value := range map[string]domain.JSON{"Size": `"large"`, "Wood": `"Ash"`, "Sold": "true", "Name": `"A & B"`} {
		if err := form.Find(domain.Input{Label: label}).Set(value); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	for _, entry := range form.Entries(form.Buttons[0]) {
		got = append(got, entry.Name+"="+entry.Value)
	}
	if want := "token=t n=A & B on=on s=2 w=a t=a\r\nb go=1"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if err := form.Find(domain.Input{Name: "w"}).Set(`"Elm"`); err == nil || !strings.Contains(err.Error(), `"Ash pale", "Ash"`) {
		t.Errorf("an unknown choice gave %v", err)
	}
}

func TestFormsAreSentInThePagesCharset(t *testing.T) {
	for head, want := range map[string]string{
		`<meta http-equiv=Content-Type content="text/html; charset=iso-8859-1"><form>`: "\xe9&#937;",
		`<meta charset=iso-8859-1><form accept-charset=utf-8>`:                         "éΩ",
		`<form>`: "éΩ",
	} {
		p := read(t, "/", head)
		if got := p.Encoder(p.Forms()[0])("éΩ"); got != want {
			t.Errorf("%s: got %q", head, got)
		}
	}
}

func TestAddressKeepsValuesInTheirPlace(t *testing.T) {
	address := Address("/{owner}/files/{path}?id={id}")
	args := domain.Args{"owner": `"a/b?c"`, "path": `"src/x y.c"`, "id": `"p&do=delete"`}
	filled, err := address.Fill(args)
	if want := "/a%2Fb%3Fc/files/src/x%20y.c?id=p%26do%3Ddelete"; err != nil || filled != want {
		t.Fatalf("got %q, %v", filled, err)
	}
	target, _ := url.Parse(filled)
	if keys, _ := address.Match(target); keys.JSON() != `{"owner":"a/b?c","path":"src/x y.c","id":"p&do=delete"}` {
		t.Errorf("matched %s", keys.JSON())
	}
	for name, value := range map[string]domain.JSON{"owner": `"logout"`, "path": `"../../logout"`} {
		if _, err := address.Fill(domain.Args{"owner": `"a"`, "path": `"b"`, name: value}); err == nil {
			t.Errorf("%s took %s", name, value)
		}
	}
}

func TestSignInPagesAndWalls(t *testing.T) {
	const form = `<form method=post><input name=user><input type=password name=pw><button>Go</button></form>`
	if !read(t, "/x", "<main>"+form).AsksToSignIn() {
		t.Error("a bare sign-in form was taken for content")
	}
	if read(t, "/x", "<header>"+form+"</header><main><h1>Oar</h1>").AsksToSignIn() || read(t, "/x", `<a href=/logout>Out</a><main>`+form).AsksToSignIn() {
		t.Error("content was taken for a sign-in page")
	}
	if !read(t, "/", `<h1>Just a moment</h1><div class=cf-turnstile></div>`).Walled() || read(t, "/", `<h1>What is a captcha?</h1>`).Walled() {
		t.Error("a wall was misjudged")
	}
}

func TestAMenuInJSON(t *testing.T) {
	p := read(t, "/", `<script type=application/json id=sidebar-props>{"items":[{"label":"Users","url":"/users"},
{"label":"Log out","url":"/logout"},{"label":"Sync","url":"/go","method":"POST"}]}</script>`)
	var got []string
	for _, link := range p.Links() {
		got = append(got, fmt.Sprint(link.URL.Path, " ", link.Acts))
	}
	if want := "/users false, /logout true"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
