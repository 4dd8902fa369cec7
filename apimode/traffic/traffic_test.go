package traffic

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

const (
	site  = "https://app.example"
	tasks = `{"total":3,"items":[{"id":41,"title":"Mend nets","labels":["boat"],"note":"unseen words","api_key":"k-one"},{"id":42,"title":"Tar hull","labels":[],"note":"more unseen","api_key":"k-two"}]}`
	task  = `{"id":41,"title":"Mend nets","labels":["boat"],"owner":"Wenna Quill"}`
	shown = "Mend nets boat Tar hull Wenna Quill"
)

func get(path, reply string) domain.Exchange {
	return domain.Exchange{Method: "GET", URL: site + path, Header: http.Header{}, Status: 200, Reply: reply}
}

func post(path, body, reply string) domain.Exchange {
	exchange := get(path, reply)
	exchange.Method, exchange.Body = "POST", body
	return exchange
}

func blocked(method, path, body string) domain.Exchange {
	return domain.Exchange{Method: method, URL: site + path, Header: http.Header{}, Body: body, Blocked: true}
}

func scene(label string, exchange domain.Exchange, inputs ...Input) *Scene {
	return &Scene{Text: shown, Label: label, Inputs: inputs, Exchanges: []domain.Exchange{exchange}}
}

func with(s *Scene, change func(*Scene)) *Scene {
	change(s)
	return s
}

func paged(s *Scene)   { s.Pager = true }
func clicked(s *Scene) { s.Clicked = true }
func onTask(s *Scene)  { s.Record = []string{"Mend nets"} }

func learnFrom(scenes ...*Scene) API {
	base, _ := url.Parse(site)
	return Learn(base, append([]*Scene{scene("", get("/api/tasks?limit=2", tasks))}, scenes...))
}

func TestRules(t *testing.T) {
	detail := with(scene("Mend nets", get("/api/tasks/41", task)), onTask)
	noon := time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		scenes []*Scene
		tool   string
		want   []string
	}{
		"unshown fields are left out": {nil, "list_tasks", []string{`"root":"items"`, `"omit":["note"]`, `${max_results|2}`}},
		"a clicked record's id":       {[]*Scene{detail}, "get_task", []string{`/api/tasks/{task_id}`, `"rename":{"id":"task_id"}`}},
		"items carry that id":         {[]*Scene{detail}, "list_tasks", []string{`"rename":{"id":"task_id"}`, "use get_task"}},
		"typed text": {[]*Scene{scene("Search", get("/api/tasks?limit=2&q=*nets*", tasks), Input{Value: "nets", Search: true})},
			"list_tasks", []string{`"query:q":"*${query}*"`}},
		"a clicked filter": {[]*Scene{with(scene("Rigging", get("/api/find?q=label:Rigging", tasks)), clicked)},
			"list_items_by_label", []string{`label:${label}`}},
		"a select": {[]*Scene{scene("State", get("/api/tasks?limit=2&s=2", tasks), Input{Label: "State", Type: "select", Value: "Done", Choices: []string{"Open", "Done"}, Values: []string{"1", "2"}})},
			"list_tasks", []string{`"enum":["Open","Done"]`, `"choices":{"state":{"Open":"1","Done":"2"}}`}},
		"offsets": {[]*Scene{with(scene("Next", get("/api/tasks?limit=2&von=50", tasks)), paged)},
			"list_tasks", []string{`"by":"offset"`, `"query:von":"${#page}"`, `"total":"total"`}},
		"page numbers": {[]*Scene{with(scene("Next", get("/api/tasks?limit=2&page=2", tasks)), paged)}, "list_tasks", []string{`"by":"page","first":1`}},
		"a GraphQL cursor": {[]*Scene{
			scene("", post("/graphql", `{"query":"query($after:String){boats(after:$after){edges}}","variables":{"after":null}}`, `{"data":{"boats":{"edges":[{"node":{"id":"b1","name":"Tar hull"}},{"node":{"id":"b2","name":"Mend nets"}}],"pageInfo":{"endCursor":"Y3Vy"}}}}`)),
			with(scene("More", post("/graphql", `{"query":"query($after:String){boats(after:$after){edges}}","variables":{"after":"Y3Vy"}}`, `{"data":{"boats":{"edges":[]}}}`)), paged)},
			"list_boats", []string{`"next":"data.boats.pageInfo.endCursor"`, `"variables":{"after":"${#page}"}`, `"root":"data.boats.edges"`}},
		"the clock": {[]*Scene{with(scene("", get(fmt.Sprint("/api/runs?since=", noon.Unix()-3600, "&_=", noon.UnixMilli()), tasks)), func(s *Scene) { s.At = noon })},
			"list_runs", []string{`"values":{"query:since":"${#s-3600}"}`}},
		"a form": {[]*Scene{scene("Save", blocked("POST", "/api/tasks", `{"task":{"title":"probeax","urgent":true,"kind":"plain"}}`),
			Input{Label: "Title", Value: "probeax"}, Input{Label: "Urgent", Type: "checkbox", Value: "true"})},
			"create_task", []string{`{"task":{"title":"${title}","urgent":"${urgent}","kind":"plain"}}`}},
		"a whole object": {[]*Scene{detail, with(scene("Save", blocked("PUT", "/api/tasks/41", strings.Replace(task, "Mend nets", "probeax", 1)), Input{Label: "Title", Value: "probeax"}), onTask)},
			"update_task", []string{`"...":"${@}"`, `"title":"${title|@title}"`, `"owner":"${@owner}"`, `"current":{"path":"/api/tasks/{task_id}"}`}},
		"adding to a list": {[]*Scene{detail, with(scene("Label", blocked("PUT", "/api/labels", `{"ids":[41],"labels":["boat","probeax"]}`), Input{Label: "Labels", Value: "probeax"}), onTask)},
			"add_task_label", []string{`"ids":["${task_id}"]`, `"labels":["${@labels...}","${labels}"]`, `"integer"`}},
		"an id in the query": {[]*Scene{with(scene("Mend nets", get("/api/status?task=41", task)), onTask)}, "get_task_status", []string{`"query:task":"${task_id}"`}},
		"a record's document": {[]*Scene{with(scene("Mend nets", get("/api/readme/41", "# Tar hull")), func(s *Scene) { onTask(s); s.Exchanges[0].Media = "text/markdown" })},
			"get_task_readme", []string{`"text":true`}},
		"a name that no list gave": {[]*Scene{
			with(scene("", get("/api/info/nets", task)), func(s *Scene) { s.Page, s.Record = "/view/nets", []string{"nets"} }),
			with(scene("", get("/api/info/hull", task)), func(s *Scene) { s.Page, s.Record = "/view/hull", []string{"hull"} })},
			"get_info", []string{`/api/info/{name}`}},
		"a range of rows": {[]*Scene{scene("", get("/api/boats?_start=0&_end=25", tasks))}, "list_boats", []string{`"query:_end":"${#page+25}"`, `"default_size":25`}},
		"JSON in a query": {[]*Scene{scene("Search", get(`/api/boats?range=[0,9]&filter={"q":"nets"}`, tasks), Input{Value: "nets", Search: true})},
			"search_boats", []string{`"query:filter":{"q":"${query}"}`, `["${#page|0}","${#page+9}"]`, `"media":"application/json"`}},
		"a nameless cache buster":      {[]*Scene{scene("", get("/api/boats?k3j2h1g0f", tasks))}, "list_boats", []string{`"api":{"seen":{"root"`}},
		"an ordering of the app's own": {[]*Scene{scene("", get("/api/boats?order=created+DESC", tasks))}, "list_boats", []string{`${order|\"created DESC\"}`}},
		"records under their keys":     {[]*Scene{scene("", get("/api/boats", `{"0a1b2c3d4e5f6a":{"name":"Tar hull","size":2}}`))}, "list_boats", []string{`"keyed":"id"`}},
		"what is shown beside a list": {[]*Scene{scene("", get("/api/state", `{"skipper":"Wenna Quill","boats":[{"id":7,"name":"Tar hull"},{"id":8,"name":"Mend nets"}]}`))},
			"get_state", []string{`"omit":["boats"]`}},
		"a nested identifier and its scope": {[]*Scene{scene("", get("/api/pods", `[{"meta":{"name":"hull","namespace":"dock"},"note":"Tar hull"}]`)),
			with(scene("", get("/api/dock/pods/hull", task)), func(s *Scene) { s.Page, s.Record = "/view/hull", []string{"hull"} })},
			"list_pods", []string{`"meta.name":"pod_name"`, `"meta.namespace":"namespace"`}},
		"selects that send the same value": {[]*Scene{scene("Save", blocked("POST", "/api/tasks", `{"urgent":true,"shared":true}`),
			Input{Label: "Shared", Type: "select", Value: "Yes", Initial: "false", Choices: []string{"No", "Yes"}, Values: []string{"false", "true"}},
			Input{Label: "Urgent", Type: "select", Value: "Yes", Choices: []string{"No", "Yes"}, Values: []string{"false", "true"}})},
			"create_task", []string{`{"urgent":"${urgent}","shared":"${shared|false}"}`, `"Yes":true`}},
		"a multipart form": {[]*Scene{with(scene("Save", blocked("POST", "/api/tasks", "--b\r\nContent-Disposition: form-data; name=\"title\"\r\n\r\nprobeax\r\n--b--\r\n"), Input{Label: "Title", Value: "probeax"}),
			func(s *Scene) { s.Exchanges[0].Header.Set("Content-Type", "multipart/form-data; boundary=b") })},
			"create_task", []string{`"media":"multipart/form-data"`, `{"title":"${title}"}`}},
		"a query that was not let out": {[]*Scene{scene("", blocked("POST", "/api/runs/search", `{"view":"active"}`))}, "list_runs", []string{`"unanswered":true`, `"risk":"read"`}},
		"a reference that equals the id by chance": {[]*Scene{with(scene("", get("/api/tasks/41", `{"id":41,"title":"Mend nets","boatId":41}`)), onTask),
			with(scene("Save", blocked("PUT", "/api/tasks/41", `{"id":41,"title":"probeax","boatId":41}`), Input{Label: "Title", Value: "probeax"}), onTask)},
			"update_task", []string{`"id":"${task_id}"`, `"boatId":"${@boatId}"`}},
		"a parent's name": {[]*Scene{scene("", get("/_all_fleets", `["north","south"]`)), with(scene("", get("/north/boats", tasks)), func(s *Scene) { s.Page, s.Record = "/fleet/north", []string{"north"} })},
			"list_fleet_boats", []string{`/{fleet}/boats`}},
		"the record's revision": {[]*Scene{with(scene("", get("/api/tasks/41", `{"id":41,"title":"Mend nets","_rev":"3-a1b2c3d4e5"}`)), onTask),
			with(scene("Delete", blocked("DELETE", "/api/tasks/41?rev=3-a1b2c3d4e5", "")), onTask)}, "delete_task", []string{`"query:rev":"${@_rev}"`}},
		"one field sent twice": {[]*Scene{scene("Save", blocked("POST", "/api/tasks", `{"slug":"probeax","title":"probeax"}`), Input{Label: "What is it called", Value: "probeax"})},
			"create_task", []string{`{"slug":"${slug}","title":"${slug}"}`}},
		"the longest page seen": {[]*Scene{scene("All", get("/api/tasks?limit=25", tasks))}, "list_tasks", []string{`${max_results|25}`}},
		"a cursor that is sent empty": {[]*Scene{scene("", get("/api/boats?nextPageToken=", `{"boats":[{"id":7,"name":"Tar hull"},{"id":8,"name":"Mend nets"}],"nextPageToken":"Y3Vy"}`))},
			"list_boats", []string{`"next":"nextPageToken"`}},
		"a link in a cell": {[]*Scene{scene("", get("/api/boats", `[{"id":7,"berth":"east"},{"id":8,"berth":"west"}]`)),
			with(scene("", get("/api/berths/east", task)), func(s *Scene) { s.Page, s.Record = "/berths/east", []string{"east"} })}, "get_berth", []string{`/api/berths/{berth}`}},
		"deleting everything": {[]*Scene{scene("Delete", blocked("DELETE", "/api/tasks", ""))}, "delete_all_tasks", []string{"many at once"}},
	} {
		t.Run(name, func(t *testing.T) {
			api := learnFrom(c.scenes...)
			i := slices.IndexFunc(api.Findings, func(f Finding) bool { return f.Tool.Name == c.tool })
			if i < 0 {
				t.Fatalf("no %s in %+v", c.tool, api)
			}
			text, _ := domain.Encode(api.Findings[i].Tool)
			for _, want := range c.want {
				if !strings.Contains(string(text), want) {
					t.Errorf("no %s in %s", want, text)
				}
			}
			for _, private := range []string{"Mend", "Wenna", "k-one", "41", "Rigging"} {
				if strings.Contains(string(text), private) {
					t.Errorf("%s is in %s", private, text)
				}
			}
		})
	}
}

func TestDropsWhatItCannotStandBehind(t *testing.T) {
	tracker := blocked("POST", "", "{}")
	tracker.URL = "https://tracker.test/hit"
	for reason, s := range map[string]*Scene{
		"shows nothing": scene("", get("/api/config", `{"theme":"dark","build":"abc"}`)),
		"third party":   scene("Save", tracker),
		"app itself":    scene("", get("/locales/en.json", `{"a":"Mend nets","b":"Tar hull"}`)),
		"secret":        scene("Save", blocked("POST", "/api/tasks", `{"csrf_token":"abc"}`)),
		"structure":     scene("Pause", blocked("PUT", "/api/config", `{"tasks":[{"id":41,"title":"Mend nets"}]}`)),
		"time inside":   scene("Search", get("/api/logs?q=nets+after:1893585600", tasks), Input{Value: "nets", Search: true}),
		"left of a":     with(scene("Remove", blocked("PUT", "/api/tasks/41", `{"labels":[]}`)), onTask),
	} {
		api := learnFrom(with(scene("Mend nets", get("/api/tasks/41", task)), onTask), s)
		if len(api.Dropped) != 1 || !strings.Contains(api.Dropped[0].Reason, reason) {
			t.Errorf("%s: dropped %+v", reason, api.Dropped)
		}
	}
}

func TestLayoutSavesAreNoTools(t *testing.T) {
	api := learnFrom(scene("Files", blocked("PUT", "/api/layout", `{"tab":1}`)), scene("Help", blocked("PUT", "/api/layout", `{"tab":2}`)))
	if len(api.Findings) != 1 || len(api.Unsendable) > 0 {
		t.Errorf("got %+v", api)
	}
}

func TestARecordReachedAnotherWayIsTheSameTool(t *testing.T) {
	api := learnFrom(scene("", get("/api/boats", `[{"name":"nets","kind":"Tar hull"},{"name":"boat"}]`)),
		with(scene("", get("/api/info/nets", task)), func(s *Scene) { s.Record = []string{"nets"} }), scene("", get("/api/info/boat", task)),
		scene("Add", blocked("GET", "/views/removeDialog.html", "")))
	if len(api.Findings) != 3 || len(api.Dropped) > 0 {
		t.Errorf("got %+v", api)
	}
}

func TestFindsWhereTokensAreKept(t *testing.T) {
	s := scene("", get("/api/boats", tasks))
	s.Exchanges[0].Header = http.Header{"Authorization": {"Bearer t1"}, "X-Xsrf-Token": {"t=2"}, "X-Csrf": {"t3"}, "X-Nonce": {"t4"}, "X-Api-Key": {"t5"}}
	s.Login = domain.Login{Storage: map[string]string{"local:auth": `{"user":{"jwt":"t1"}}`}, Cookies: []*http.Cookie{{Name: "XSRF", Value: "t%3D2"}}}
	s.Tokens, s.Before = map[string]string{"csrf": "t3"}, []domain.Exchange{get("/nonce", `{"value":"t4"}`)}
	want := []domain.Carried{
		{Header: "Authorization", Prefix: "Bearer ", From: domain.InStorage, Key: "local:auth", Field: "user.jwt"},
		{Header: "X-Api-Key", From: domain.InScript},
		{Header: "X-Csrf", From: domain.InPage, Key: "csrf"},
		{Header: "X-Nonce", From: domain.InReply, Key: "/nonce", Field: "value"},
		{Header: "X-Xsrf-Token", From: domain.InCookies, Key: "XSRF"},
	}
	if got := learnFrom(s).Carried; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func archive(exchanges ...domain.Exchange) []byte {
	var entries []string
	for _, e := range exchanges {
		entries = append(entries, fmt.Sprintf(`{"request":{"method":%q,"url":%q,"headers":[{"name":"authorization","value":"Bearer hush-hush"}],
			"postData":{"text":%s}},"response":{"status":200,"content":{"mimeType":"application/json","text":%s}}}`, e.Method, e.URL, domain.Quote(e.Body), domain.Quote(e.Reply)))
	}
	return []byte(`{"log": {"version":"1.2","entries":[` + strings.Join(entries, ",\n") + `]}}`)
}

func recording() []byte {
	return archive(get("/api/tasks?page=1", tasks), get("/api/tasks?page=2&q=wenna", tasks), get("/api/tasks/41", task),
		post("/api/tasks/search", `{"text":"wenna"}`, tasks), post("/api/tasks", `{"title":"Wenna's nets"}`, task),
		blocked("PUT", "/api/tasks/41", strings.Replace(task, "Mend", "Wenna", 1)), blocked("DELETE", "/api/tasks/42", ""))
}

func planText(t testing.TB, har []byte) (*plan.Plan, string) {
	p, err := ReadHAR(har, "traffic.har")
	if err == nil {
		err = plan.Finish(p, plan.Options{Profile: plan.Full})
	}
	if err != nil {
		t.Fatal(err)
	}
	text, err := p.YAML()
	if err == nil {
		_, err = plan.Parse(text, "plan")
	}
	if err != nil {
		t.Fatal(err)
	}
	return p, string(text)
}

func TestReadHAR(t *testing.T) {
	p, text := planText(t, recording())
	var got []string
	for _, tool := range p.Tools {
		got = append(got, tool.Name+" "+string(tool.Risk))
	}
	slices.Sort(got)
	want := []string{"create_task write", "delete_task destructive", "get_task read", "list_tasks read", "search_tasks read", "update_task write"}
	if !slices.Equal(got, want) || p.BaseURL != site || p.Auth.Scheme != domain.SchemeBearer {
		t.Errorf("got %q at %s with %+v", got, p.BaseURL, p.Auth)
	}
	for _, private := range []string{"hush", "wenna", "mend", "k-one"} {
		if strings.Contains(strings.ToLower(text), private) {
			t.Errorf("the plan holds %q:\n%s", private, text)
		}
	}
	saved := []byte("\uFEFF \r\n" + strings.ReplaceAll(string(recording()), "\n", "\r\n"))
	if _, again := planText(t, saved); !IsHAR(saved) || again != text {
		t.Error("a BOM and CRLF change the plan")
	}
	if _, again := planText(t, []byte(strings.ReplaceAll(string(recording()), `"status":200`, `"status":200.0`))); again != text {
		t.Error("a status of 200.0 changes the plan")
	}
	for good, garbled := range map[string]string{`"PUT"`: `"P UT"`, `"status":200`: `"status":"2OO"`, `"` + site: `"`} {
		_, err := ReadHAR([]byte(strings.Replace(string(recording()), good, garbled, 1)), "bad.har")
		if plan.ExitOf(err) != plan.ExitInvalid || !strings.Contains(err.Error(), "bad.har: entry ") {
			t.Errorf("%s: %v", garbled, err)
		}
	}
	for _, bad := range []string{`{"log":{"entries":[]}}`, `{"log":{"entries":[`} {
		if _, err := ReadHAR([]byte(bad), "bad.har"); plan.ExitOf(err) != plan.ExitInvalid || !strings.Contains(err.Error(), "again") {
			t.Errorf("%s: %v", bad, err)
		}
	}
}

func TestGeneratedIdentifiersNeverReachAPlan(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 200 {
		id := fmt.Sprintf([]string{"%d", "%024x", "ORD-%d", "%08x-1111-4222-8333-444455556666"}[random.IntN(4)], random.Uint32()|1<<30)
		if _, text := planText(t, archive(get("/api/orders/"+id+"/lines", tasks))); strings.Contains(text, id) {
			t.Fatalf("%s is in the plan", id)
		}
	}
}

func FuzzReadHAR(f *testing.F) {
	f.Add("POST", "/api/tasks/41?a=1&a=2", `{"ids":[41],"x":{"y":[{}]}}`, tasks)
	f.Add("GET", "/graphql?query={a}", "a=b", `[[1],{"node":2}]`)
	f.Fuzz(func(t *testing.T, method, path, body, reply string) {
		exchange := post(path, body, reply)
		exchange.Method = method
		if p, err := ReadHAR(archive(get("/api/tasks", tasks), get("/api/tasks/41", task), exchange), "f.har"); err == nil {
			if _, err := domain.Encode(p.Tools); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func FuzzParseBody(f *testing.F) {
	f.Add("multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=a\r\n\r\n1\r\n--b--")
	f.Add("application/json", `{"0a1b2c3d4e5f6a":{"id":1,"b":2}}`)
	f.Fuzz(func(t *testing.T, media, body string) {
		node := parseBody(domain.Exchange{Header: http.Header{"Content-Type": {media}}, Body: body})
		if unkey(node, "", nil); node != nil && parseJSON(string(node.JSON())) == nil && utf8.Valid(node.JSON()) {
			t.Errorf("it gave %s", node.JSON())
		}
	})
}
