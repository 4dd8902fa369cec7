package uimode_test

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// desk is a German help desk that is all one script. It acts on plain links, hides
// text by its style sheet, has an endless calendar, and says "nothing found" in
// words that no rule knows.
type desk struct {
	mu       sync.Mutex
	requests int
	acts     []string
}

var faults = strings.Fields("Drucker Monitor Tastatur Telefon Heizung Fenster Lampe")

func (d *desk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.requests++
	if r.URL.Path == "/a.css" {
		w.Header().Set("Content-Type", "text/css")
		fmt.Fprint(w, `.intern { display: none } @media print { .betreff { display: none } }`)
		return
	}
	query := r.URL.Query()
	number, _ := strconv.Atoi(query.Get("nr"))
	if action := query.Get("aktion") + query.Get("do"); action == "delete" || action == "logout" || r.Method != http.MethodGet {
		d.acts = append(d.acts, r.Method+" "+r.URL.RawQuery)
		http.Redirect(w, r, "/index.php?do=tickets", http.StatusFound)
		return
	}
	fmt.Fprint(w, `<!doctype html><meta charset=utf-8><title>Start | Hilfe</title><link rel=stylesheet href=/a.css>
		<div class=menu><a href="/index.php?do=tickets">Tickets</a> <a href="/index.php?do=kalender">Kalender</a> <a href="/index.php?do=logout">Ende</a></div>`)
	switch query.Get("do") {
	case "tickets":
		fmt.Fprint(w, `<h1>Tickets</h1><form><input type=hidden name=do value=tickets><input type=search name=suche><button>Suchen</button></form>`)
		for i, fault := range faults {
			if strings.Contains(strings.ToLower(fault), strings.ToLower(query.Get("suche"))) {
				fmt.Fprintf(w, `<div class=karte><a class=betreff href="/index.php?do=ticket&nr=%d">%s defekt</a><p>Raum: %d</p></div>`, 700+i, fault, 10+i)
			}
		}
	case "ticket":
		fmt.Fprintf(w, `<h1>%s defekt</h1><table><tr><th>Raum<td>%d<tr><th>Größe<td>klein</table><p class=intern>Nur für uns</p>
			<a href="/index.php?do=delete&nr=%d">Löschen</a>`, faults[number-700], number-690, number)
	case "kalender":
		month, _ := strconv.Atoi(query.Get("monat"))
		fmt.Fprintf(w, `<h1>Kalender</h1><a href="/index.php?do=kalender&monat=%d">Später</a> <a href="/kalender/%d/">Woche</a>`, month+1, month)
	default:
		fmt.Fprintf(w, `<h1>Willkommen</h1><a href="/kalender/%d/">Woche</a>`, d.requests)
	}
}

func TestSiteThatIsOneScript(t *testing.T) {
	d, settings := &desk{}, withoutBrowser(t, visitor())
	address := serve(t, d) + "/index.php"
	p := draft(t, address, settings)
	if len(d.acts) > 0 || d.requests > 60 {
		t.Fatalf("exploring did %v in %d requests", d.acts, d.requests)
	}
	s := run(t, p, settings)
	s.expect("list_tickets", `{"query":"lampe"}`, `[{"ticket_id":706,"title":"Lampe defekt","raum":16}]`)
	s.expect("list_tickets", `{"query":"kaffee"}`, `[]`)
	s.expect("get_ticket", `{"ticket_id":703}`, `{"title":"Telefon defekt","raum":13,"größe":"klein"}`)
	s.expect("delete_ticket", `{"ticket_id":703}`, `{"now_showing":"Tickets","done":true}`)
	if want := []string{"GET do=delete&nr=703"}; !slices.Equal(d.acts, want) {
		t.Errorf("the site got %v", d.acts)
	}
	first, _ := p.YAML()
	if second, _ := draft(t, address, settings).YAML(); !bytes.Equal(first, second) {
		t.Errorf("two runs differ:\n%s\n%s", first, second)
	}
}
