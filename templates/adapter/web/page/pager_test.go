package page

import (
	"net/url"
	"testing"
)

func TestAStepOfAWriteIsNoPager(t *testing.T) {
	for fields, pages := range map[string]bool{
		`<input type=hidden name=state value=x>`:        true,
		`<input type=checkbox name=id value=1>`:         true,
		`<input type=checkbox name=id value=1 checked>`: false,
		`<input type=radio name=plan value=a checked>`:  false,
		`<input name=reason>`:                           false,
	} {
		p, err := Parse(`<form method=post>`+fields+`<button>Next</button></form>`, &url.URL{Scheme: "http", Host: "shop.test", Path: "/items"}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if form, _ := p.NextForm(); (form != nil) != pages {
			t.Errorf("with %s, taken for a pager: %t", fields, form != nil)
		}
	}
}
