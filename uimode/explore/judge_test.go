package explore

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// Each fixture has one link with "zz" in its address, in a row, under the list or on a record's page.
func TestLinksAreFollowedOnlyOnASignOfNavigation(t *testing.T) {
	for _, c := range []struct {
		name, row, list, record string
		follow                  bool
	}{
		{name: "a confirmation", row: `<a href="/zz/#" data-confirm=Sure>View</a>`},
		{name: "a word in every row", row: `<a href="/zz/#">Holuj</a>`},
		{name: "the same with the row's name", row: `<a href="/zz/#">Holuj NAME</a>`},
		{name: "the same with a tally", row: `<a href="/zz/#">Lubię #</a>`},
		{name: "an icon named after its row", row: `<a href="/zz/#" aria-label="Tow NAME"><svg></svg></a>`},
		{name: "marks out of three", record: `<div><a href="/zz/#?v=1">1</a> <a href="/zz/#?v=2">2</a> <a href="/zz/#?v=3">3</a></div>`},
		{name: "an icon in every row", row: `<a href="/zz/#"><i class="fa fa-anchor"></i></a>`},
		{name: "a command to a list's script", row: `<a href="/boats.php?zz=#">Tow</a>`},
		{name: "a flag beside a viewing word", row: `<a href="/view.php?id=#&zz=1">Tow</a>`},
		{name: "a viewing word", row: `<a href="/zz/#">Pokaż</a>`, follow: true},
		{name: "a viewing icon", row: `<a href="/zz/#"><i class="fa fa-eye"></i></a>`, follow: true},
		{name: "a viewing address", row: `<a href="/zz/#/edit">Breyta</a>`, follow: true},
		{name: "a place", row: `<a href="/zz/#">Moorings</a>`, follow: true},
		{name: "a count", row: `<a href="/zz/#">3 Fahrten</a>`, follow: true},
		{name: "a value", row: `<a href="/zz/9#">Skipper of #</a>`, follow: true},
		{name: "a button under a list", list: `<a class=btn href="/zz">Holuj wszystkie</a>`},
		{name: "a lone link under a list", list: `<p><a href="/zz">Tidy up</a>`},
		{name: "the same in many words", list: `<p><a href="/zz">I have seen them all now</a>`},
		{name: "nofollow", list: `<p>All of the boats here can be <a rel=nofollow href="/zz">towed</a> at once.`},
		{name: "a sentence", list: `<p>All of the boats here follow the <a href="/zz">byelaw</a> of the port.`, follow: true},
		{name: "a one-time value", list: `<nav><a href="/">Boats</a> <a href="/a">A</a> <a href="/zz?h=9f86d081884c">Alle</a></nav>`},
		{name: "a menu", list: `<nav><a href="/zz">Hafnir</a></nav>`, follow: true},
		{name: "a row of ways on", list: `<div><a href="/zz">Hafnir</a> | <a href="/b">Vitar</a> | <a href="/c">Sker</a></div>`, follow: true},
		{name: "an icon that signs out", list: `<nav><a href="/zz"><i class="fa fa-sign-out"></i></a></nav>`},
		{name: "done to the record", record: `<a href="/boat/#/zz">Holuj</a>`},
		{name: "a list of such", record: `<ul><li><a href="/boat/#/zz">Holuj</a><li><a href="/boat/#/b">Cumuj</a><li><a href="/boat/#/c">Maluj</a></ul>`},
		{name: "a verb before a place", record: `<a href="/boat/#/zz">Wash decks</a>`},
		{name: "an action in a menu", record: `<nav><a href="/boat/#?action=zz">Last Contact</a></nav>`},
		{name: "a tab", record: `<div><a href="/boat/#">Dane</a> <a href="/boat/#/zz">Rejsy</a></div>`, follow: true},
		{name: "a labelled value", record: `<p><b>Armator:</b> <a href="/zz/77">Kowalski</a>`, follow: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			site, asked := walk(t, func(w http.ResponseWriter, r *http.Request) {
				if key, isBoat := strings.CutPrefix(r.URL.Path, "/boat/"); isBoat {
					fmt.Fprint(w, "<h1>A boat</h1><dl><dt>Length<dd>9 m<dt>Hull<dd>Oak</dl>", strings.ReplaceAll(c.record, "#", key[:1]))
				} else if r.URL.RequestURI() == "/" {
					fmt.Fprint(w, boats(c.row), c.list)
				}
			})
			if followed := strings.Contains(strings.Join(asked, " "), "zz"); followed != c.follow {
				t.Errorf("followed is %v: %v", followed, asked)
			}
			href := regexp.MustCompile(`"([^"]*zz[^"]*)"`).FindStringSubmatch(c.row + c.list + c.record)[1]
			// The plan refuses the link for a record that was never seen, too.
			unseen, _ := url.Parse(strings.ReplaceAll(href, "#", "58"))
			if refused := page.Refused(&domain.Site{Acting: site.Acting}, unseen); refused == c.follow {
				t.Errorf("refused is %v for %s, by %v", refused, unseen, site.Acting)
			}
			if page.Refused(&domain.Site{Acting: site.Acting}, &url.URL{Path: "/boat/58"}) {
				t.Errorf("%v refuses a record's page", site.Acting)
			}
		})
	}
}

func TestAKindThatComesBackIsFollowedOnce(t *testing.T) {
	site, asked := walk(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/zz/") {
			http.Redirect(w, r, "/", http.StatusFound)
			return
		}
		fmt.Fprint(w, boats(`<a href="/zz/#">Moorings</a>`))
	})
	if asked = slices.DeleteFunc(asked, func(address string) bool { return !strings.Contains(address, "zz") }); len(asked) != 1 {
		t.Errorf("it asked for %v", asked)
	}
	if slices.ContainsFunc(site.Leads, func(lead *Lead) bool { return strings.Contains(lead.URL.Path, "zz") }) {
		t.Error("the kind is still a lead, which a read tool could be made from")
	}
	if !slices.Equal(site.Acting, []string{"/zz/{}"}) || len(site.Notes) != 1 || !strings.Contains(site.Notes[0], "/zz/{} led back") {
		t.Errorf("it refuses %v, and notes %q", site.Acting, site.Notes)
	}
}

func TestOneMissingRecordDoesNotBarItsKind(t *testing.T) {
	site, _ := walk(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, boats(`<a href="/zz/#/edit">Edit</a>`))
		case "/zz/1/edit":
			http.Redirect(w, r, "/", http.StatusFound)
		default:
			fmt.Fprint(w, "<h1>A boat</h1>")
		}
	})
	if len(site.Acting) > 0 || !slices.ContainsFunc(site.Samples, func(s *Sample) bool { return strings.HasSuffix(s.Page.URL.Path, "/edit") }) {
		t.Errorf("it refuses %v", site.Acting)
	}
}

func TestRefusalsCoverOtherSpellings(t *testing.T) {
	site := &domain.Site{Acting: []string{"/boat/{}/tow", "/x.php?id={}&op=2"}}
	for address, want := range map[string]bool{
		"/boat/3/tow/": true, "/Boat/3/TOW?x=1": true, "/a/../boat//3/%74ow": true, "/x.php?op=2&do=list&id=7": true,
		"/boat/3": false, "/x.php?id=7&op=1": false,
	} {
		if target, _ := url.Parse(address); page.Refused(site, target) != want {
			t.Errorf("%s: refused is not %v", address, want)
		}
	}
}

func TestAStateThatIsALinkIsASwitch(t *testing.T) {
	_, asked := walk(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Replace(boats(`<a href="/zz/#">Unread</a>`), "Unread", "Read", 2))
	})
	if strings.Contains(strings.Join(asked, " "), "zz") {
		t.Errorf("it asked for %v", asked)
	}
}
