package uimode_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// plantings each put a record where no list explains it. NAME and SLUG stand for
// its two spellings, and every record starts with "zq".
var plantings = []struct{ menu, content, page string }{
	{content: `<p>You last worked on <a href="/notes/SLUG-plan">NAME plan</a>, some days ago.</p>`, page: `<a href="/notes/SLUG-plan/delete">Delete NAME plan</a>`},
	{content: `<p>You have a new message in <a href="/mail/SLUG@port.test">this thread</a> today.</p>`},
	{content: `<p>The team has pinned <a href="/cards/71-SLUG">a card</a> for you to see.</p>`},
	{content: `<p>Carry on with <a href="/wiki.php?do=show&title=NAME">your draft</a> from last week.</p>`},
	{content: `<table><tr><th>Boat<th>Length<tr><td><a href="/b/SLUG">NAME</a><td>9 m</table>`},
	{menu: `<a href="/projects/SLUG">NAME</a>`},
	{menu: `<a href="/users/SLUG">NAME Moss</a>`, page: `<form method=post><label>Note for NAME <input name=note></label><button>Add note</button></form>`},
	{menu: `<a href="/mine?assignee=SLUG">My cards</a>`},
	{content: `<form method=post action=/hand><label>Hand over <select name=w><option value=SLUG>NAME Reed<option value=zqx>Zqx Lund</select></label><button>Send it</button></form>`},
	{content: `<form method=post action=/file><label>Folder <select name=f><option>SLUG<option>zqtaxes</select></label><button>Move it</button></form>`},
}

func TestAPlanHoldsNoRecord(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		var menu, content string
		pages := map[string]string{}
		for _, i := range random.Perm(len(plantings))[:4] {
			letters := []rune("zq")
			for range 3 + random.IntN(4) {
				letters = append(letters, 'g'+random.Int32N(12))
			}
			slug := string(letters)
			fill := strings.NewReplacer("SLUG", slug, "NAME", "Z"+slug[1:]).Replace
			menu, content = menu+fill(plantings[i].menu), content+fill(plantings[i].content)
			heading := fill("NAME")
			if strings.Contains(plantings[i].content, "-plan") {
				heading += " plan"
			}
			pages[slug] = "<h1>" + heading + "</h1><dl><dt>Made<dd>2024-03-01<dt>State<dd>open</dl>" + crewTable("") + fill(plantings[i].page)
		}
		address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body := "<h1>Harbour</h1>" + content
			if strings.HasPrefix(r.URL.Path, "/crew/") {
				body = "<h1>A sailor</h1><p>Signed on in March.</p>"
			}
			for slug, own := range pages {
				if strings.Contains(strings.ToLower(r.URL.RequestURI()), slug) {
					body = own
				}
			}
			fmt.Fprint(w, "<!doctype html><title>Harbour</title><nav><a href=/>Home</a>", menu, "</nav><main>", body, "</main>")
		}))
		text, err := draft(t, address, withoutBrowser(t, visitor())).YAML()
		leaks := slices.DeleteFunc(strings.Split(strings.ToLower(string(text)), "\n"), func(line string) bool { return !strings.Contains(line, "zq") })
		if err != nil || len(leaks) > 0 {
			t.Errorf("seed %d: %v\n%s", seed, err, strings.Join(leaks, "\n"))
		}
	}
}
