package uimode_test

import (
	"fmt"
	"net/http"
	"testing"

	"mcpgen/templates/domain"
)

const scriptedForm = `<!doctype html><title>Berths</title><main><h1>Berths</h1>
<table><tr><th>Name<th>Depth<tr><td>North<td>4<tr><td>South<td>6</table>
<form class=ajax method=post action=/berths><label>Name <input name=n required></label><button>Add berth</button></form></main>
<script>
document.forms[0].addEventListener("submit", (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const body = new URLSearchParams([...new FormData(document.forms[0]), ["by_script", "true"]]);
  fetch("/berths", { method: "POST", body, headers: { "X-Requested-With": "XMLHttpRequest" } });
});
</script>`

func TestFormThatAScriptSends(t *testing.T) {
	posts := make(chan string, 9)
	p := draft(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			fmt.Fprint(w, scriptedForm)
			return
		}
		posts <- r.FormValue("n") + " " + r.FormValue("by_script") + " " + r.Header.Get("X-Requested-With")
		w.Header().Set("Content-Type", "application/json")
		if r.FormValue("n") == "North" {
			fmt.Fprint(w, `{"success":false,"error":"<p>That name is taken.</p>"}`)
		} else {
			fmt.Fprint(w, `{"success":true,"message":"<p>Added.</p>"}`)
		}
	})), visitor())
	if len(posts) > 0 {
		t.Fatalf("exploring sent %q", <-posts)
	}
	s := run(t, p, visitor())
	s.expect("create_berth", `{"name":"East"}`, `{"message":"Added.","done":true}`)
	s.refuse("create_berth", `{"name":"North"}`, domain.FormRejected)
	if len(posts) != 2 || <-posts != "East true XMLHttpRequest" {
		t.Error("the form was not sent as its script sends it")
	}
}
