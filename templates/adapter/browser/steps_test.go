package browser

import (
	"net/http"
	"strings"
	"testing"

	"mcpgen/templates/domain"
)

func TestGestures(t *testing.T) {
	s := newStage(t, map[string]string{
		"/{$}": `<form action=/done><label>Title <input name=t value=old></label><label>Day <input name=d type=date></label>
			<label>Fruit <select name=f><option>Apple pie<option>Apple</select></label>
			<label><input name=c type=checkbox> Ripe</label><input name=kept value=yes aria-label=Kept><x-b></x-b></form>
			<script>const root = document.querySelector("x-b").attachShadow({mode: "open"});
			root.innerHTML = '<button title=Send><i class="bi bi-send"></i></button>'; root.firstChild.onclick = () => document.forms[0].submit()</script>`,
		"/done": `<p>done`,
	})
	snapshot := show(t, shared, domain.Visit{URL: s.URL, Args: domain.Args{"title": `"né w"`, "ripe": "true"}, Steps: []domain.Step{
		{Do: domain.Fill, Name: "Title", Arg: "title"}, {Do: domain.Fill, Name: "Day", Value: "2024-02-03"},
		{Do: domain.Choose, Name: "Fruit", Value: "apple"}, {Do: domain.Fill, Name: "Ripe", Arg: "ripe"},
		{Do: domain.Fill, Name: "Kept", Arg: "absent"}, {Do: domain.Click, Icon: "send"},
	}})
	holds(t, snapshot.URL, "/done?t=n%E9+w&d=2024-02-03&f=Apple&c=on&kept=yes")
}

func TestUnsureStepsFail(t *testing.T) {
	s := newStage(t, map[string]string{"/{$}": `<script>const hit = (n) => fetch("/" + n, {method: "POST"})</script>
		<button>Dead</button><button disabled>Off</button><button data-testid=save onclick="hit('wipe')">Wipe all</button>
		<div style="position:relative"><button onclick="hit('under')">Under</button><div style="position:absolute;inset:0"></div></div>
		<ul><li>Ann <button onclick="hit('ann')">Remove</button><li>Bo <button onclick="hit('bo')">Remove</button></ul>`})
	for reason, step := range map[string]domain.Step{
		"did nothing": click("Dead"), "disabled": click("Off"), "covered": click("Under"), "more than once": click("Remove"),
		"not on the page": {Do: domain.Click, Role: "button", Name: "Save", TestID: "save"},
	} {
		_, err := shared.Visit(t.Context(), domain.Visit{URL: s.URL, Write: true, Steps: []domain.Step{step}})
		if codeOf(err) != domain.SiteChanged || !strings.Contains(err.Error(), reason) || !strings.Contains(err.Error(), "mcpgen refresh") {
			t.Errorf("%s: %v", reason, err)
		}
	}
	remove := click("Remove")
	remove.Row = "who"
	show(t, shared, domain.Visit{URL: s.URL, Write: true, Steps: []domain.Step{remove}, Args: domain.Args{"who": `"Bo"`}})
	if got := s.written(); len(got) != 1 || got[0] != "/bo" {
		t.Errorf("sent %q", got)
	}
}

func TestScrollGathersLongLists(t *testing.T) {
	s := newStage(t, map[string]string{
		"/virtual": `<div id=box style="height:200px;overflow:auto"><div style="height:1200px"><div id=rows></div></div></div><script>
			const draw = () => { const first = Math.floor(box.scrollTop / 20); rows.style.transform = "translateY(" + first * 20 + "px)";
				rows.innerHTML = Array.from({length: Math.min(11, 60 - first)}, (_, i) => "<div style=height:20px>row " + (first + i) + "</div>").join("") };
			box.onscroll = draw; draw()</script>`,
		"/more": `<ul id=rows></ul><button id=more>Load more</button><script>let n = 0;
			more.onclick = () => { for (let i = 0; i < 20; i++) rows.insertAdjacentHTML("beforeend", "<li>row " + n++); if (n == 60) more.remove() }; more.onclick()</script>`,
	})
	for _, path := range []string{"/virtual", "/more"} {
		snapshot := show(t, shared, domain.Visit{URL: s.URL + path, Steps: []domain.Step{{Do: domain.Scroll, Name: "Load more"}}})
		if rows := strings.Count(snapshot.HTML, ">row "); rows != 60 || snapshot.Partial {
			t.Errorf("%s gave %d rows", path, rows)
		}
	}
}

func TestSignInOverTwoPages(t *testing.T) {
	s := newStage(t, map[string]string{
		"/login":    `<form method=post action=/password><input name=email placeholder=Email><button>Next</button></form>`,
		"/password": `<form method=post action=/check?><input name=p type=password></form>`,
	})
	s.mux.HandleFunc("/check", func(w http.ResponseWriter, r *http.Request) {
		if sent := s.written(); sent[len(sent)-1] != "/check p=right" {
			http.Redirect(w, r, "/password", http.StatusFound)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "signed", Value: "in"})
		_, _ = w.Write([]byte("<p>Welcome"))
	})
	visit := domain.Visit{Tenant: "sign-in", URL: s.URL + "/login", Write: true, Steps: []domain.Step{{Do: domain.SignIn}},
		Args: domain.Args{"username": `"ann"`, "password": `"wrong"`}}
	if _, err := shared.Visit(t.Context(), visit); codeOf(err) != domain.LoginRequired {
		t.Errorf("wrong password: %v", err)
	}
	visit.Args["password"] = `"right"`
	if cookies := show(t, shared, visit).Login.Cookies; len(cookies) != 1 || cookies[0].Value != "in" {
		t.Errorf("cookies %v", cookies)
	}
}

func TestWritesAreCheckedAndCallersStepsAreFollowed(t *testing.T) {
	other := newStage(t, map[string]string{"/": "<p>elsewhere"})
	s := newStage(t, map[string]string{"/{$}": `<input aria-label=Note id=n><a href=` + other.URL + `>Away</a>
		<button onclick="fetch('/save', {method: 'POST', body: n.value})">Save</button>
		<button onclick="fetch('/refused', {method: 'POST'})">Fail</button><button onclick="this.after('!')">Pretend</button>`})
	pretend := click("Pretend")
	pretend.Writes = true
	for want, step := range map[domain.Code]domain.Step{domain.UpstreamError: click("Fail"), domain.SiteChanged: pretend} {
		if _, err := shared.Visit(t.Context(), domain.Visit{URL: s.URL, Write: true, Steps: []domain.Step{step}}); codeOf(err) != want {
			t.Errorf("%s: %v", step.Name, err)
		}
	}
	visit := domain.Visit{URL: s.URL, Write: true, Steps: []domain.Step{{Do: domain.Follow, Arg: "steps"}},
		Args: domain.Args{"steps": `[{"do":"fill","name":"note","value":"hi"},{"do":"click","name":"Save"},{"do":"click","name":"Away"}]`}}
	if snapshot := show(t, shared, visit); s.written()[1] != "/save hi" || !strings.HasPrefix(snapshot.URL, s.URL) {
		t.Errorf("sent %q, and ended at %s", s.written(), snapshot.URL)
	}
	visit.Args["steps"] = `[{"do":"click","role":"button","name":"Sav"}]`
	if _, err := shared.Visit(t.Context(), visit); codeOf(err) != domain.ValidationError || !strings.Contains(err.Error(), `button "Save"`) {
		t.Errorf("a wrong name: %v", err)
	}
}

func TestAReadLeavesNothingForTheNext(t *testing.T) {
	s := newStage(t, map[string]string{"/{$}": `<meta charset=utf-8><p id=p></p><button id=b>Filter</button><script>
		const draw = () => p.textContent = "has " + [localStorage.getItem("a"), localStorage.b, sessionStorage.c, localStorage.token].join("/") + ".";
		b.onclick = () => { localStorage.setItem("a", 1); localStorage.b = 2; sessionStorage.c = 3; localStorage.token = 4; draw() }; draw()</script>`})
	holds(t, show(t, shared, domain.Visit{URL: s.URL, Steps: []domain.Step{click("Filter")}}).HTML, "has 1/2/3/4.")
	holds(t, show(t, shared, domain.Visit{URL: s.URL}).HTML, "has ///4.")
}

func TestAWriteHeldBackForUndoIsSent(t *testing.T) {
	s := newStage(t, map[string]string{"/{$}": `<div id=menu></div><table id=rows><tr><td>Ann<td>7<tr><td>Bo<td>9</table><script>
		rows.addEventListener("click", () => {});
		rows.oncontextmenu = ({target}) => {
			menu.innerHTML = "<button>Remove</button>";
			menu.firstChild.onclick = () => { menu.innerHTML = "<button>Undo</button>"; setTimeout(() => fetch("/" + target.parentNode.cells[0].textContent, {method: "POST"}), 9000) };
		}</script>`})
	remove := click("Remove")
	remove.Writes = true
	show(t, shared, domain.Visit{URL: s.URL, Write: true, Args: domain.Args{"who": `"Bo"`}, Steps: []domain.Step{{Do: domain.RightClick, Row: "who"}, remove}})
	if got := s.written(); len(got) != 1 || got[0] != "/Bo" {
		t.Errorf("sent %q", got)
	}
}

func TestARecordIsNotTakenForAConsentBanner(t *testing.T) {
	s := newStage(t, map[string]string{"/{$}": `<button onclick="this.after('opened')">Open</button>
		<div role=region>Parcel 7 awaits tracking and consent <button onclick="this.after(' was ' + 'rejected')">Reject</button></div>
		<div role=region><table><tr><td>Oat cookies<td><button onclick="this.after(' was ' + 'rejected')">Reject</button></table></div>`})
	html := show(t, shared, domain.Visit{URL: s.URL, Steps: []domain.Step{click("Open")}}).HTML
	holds(t, html, "</button>opened")
	if strings.Contains(html, "was rejected") {
		t.Errorf("a record was rejected: %s", html)
	}
}

func TestConsentIsDeclined(t *testing.T) {
	s := newStage(t, map[string]string{"/{$}": `<button onclick="this.after('opened')">Open</button>
		<dialog id=d>We use cookies <button onclick="d.close(); d.after('all')">Accept all</button><button onclick="d.close(); d.after('said no')">Reject all</button></dialog>
		<script>d.showModal()</script>`})
	html := show(t, shared, domain.Visit{URL: s.URL, Steps: []domain.Step{click("Open")}}).HTML
	holds(t, html, "</button>opened")
	holds(t, html, "</dialog>said no")
}
