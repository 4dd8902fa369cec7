package app_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

func TestNoItemIsSkippedOrRepeated(t *testing.T) {
	id := regexp.MustCompile(`"id":(\d+)`)
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 2))
		items := numbered(random.IntN(60))
		for i := range items {
			width := []int{0, 0, 1, 10, 90}[random.IntN(2+int(seed%4))]
			items[i] = strings.Replace(items[i], "}", `,"pad":[`+strings.Repeat(`"`+strings.Repeat("x", 200)+`",`, width)+"1]}", 1)
		}
		filter := []string{"", "", `"jq":"[..|objects|select(.id)]",`}[seed%3]
		a := start(t, shop(), domain.Settings{}, paged(items, 1+random.IntN(40), seed%2 == 0).attach)
		given := 0
		for _, result := range follow(t, a, "list_orders", func() string { return fmt.Sprintf(`%s"limit":%d,`, filter, 1+random.IntN(50)) }) {
			for _, found := range id.FindAllStringSubmatch(string(result.Data), -1) {
				if found[1] != strconv.Itoa(given) {
					t.Fatalf("seed %d: item %s came in place %d", seed, found[1], given)
				}
				given++
			}
			if filter == "" && result.Omitted != len(items)-given {
				t.Fatalf("seed %d: omitted is %d after %d of %d", seed, result.Omitted, given, len(items))
			}
		}
		if given != len(items) {
			t.Fatalf("seed %d: %d of %d items came", seed, given, len(items))
		}
	}
}

func TestAListStopsAtItsLimitWhateverThePageSize(t *testing.T) {
	for _, size := range []int{3, 10, 128} {
		got := call(t, start(t, shop(), domain.Settings{}, paged(numbered(128), size, false).attach), "list_orders", `{"limit":10}`)
		if string(got.Data) != "["+strings.Join(numbered(10), ",")+"]" || got.Omitted != 118 || len(got.NextCursor) > 40 {
			t.Errorf("pages of %d gave %+v", size, got)
		}
	}
}

func TestWithNoLimitACallReadsOnePage(t *testing.T) {
	for size, want := range map[int]int{3: 3, 50: 10} {
		got := call(t, start(t, shop(), domain.Settings{}, paged(numbered(128), size, false).attach), "list_orders", "")
		if strings.Count(string(got.Data), "id") != want || got.Omitted != 128-want || got.NextCursor == "" {
			t.Errorf("pages of %d gave %+v", size, got)
		}
	}
}

func TestCursorsAreBoundAndOutliveTheServer(t *testing.T) {
	for name, settings := range map[string]domain.Settings{"kept key": {StateDir: t.TempDir()}, "given key": {SealKey: "k"}, "no home": {UpstreamToken: strings.Repeat("t", 20)}} {
		restart := func(s domain.Settings, caller domain.Caller, tool, arguments string) domain.Envelope {
			return callAs(t.Context(), start(t, shop(), s, paged(numbered(30), 12, false).attach), caller, tool, arguments)
		}
		cursor := fmt.Sprintf(`"cursor":%q}`, restart(settings, domain.Caller{}, "list_orders", `{"q":"a","n":1}`).NextCursor)
		if got := restart(settings, domain.Caller{}, "list_orders", `{"limit":1,"n":1,"q":"a",`+cursor); got.Data != `[{"id":10}]` {
			t.Errorf("%s: after a restart, %+v", name, got)
		}
		for _, got := range []domain.Envelope{
			restart(settings, domain.Caller{}, "list_orders", `{"q":"b","n":1,`+cursor),
			restart(settings, domain.Caller{}, "get_order", `{"q":"a","n":1,`+cursor),
			restart(settings, domain.Caller{Tenant: "other"}, "list_orders", `{"q":"a","n":1,`+cursor),
			restart(domain.Settings{SealKey: "other"}, domain.Caller{}, "list_orders", `{"q":"a","n":1,`+cursor),
		} {
			wantError(t, got, domain.ValidationError, "cursor")
		}
	}
}

func TestACursorsKeyIsNeverOneThatCanBeGuessed(t *testing.T) {
	for _, settings := range []domain.Settings{{}, {Password: "a long but human password"}, {UpstreamToken: "someone:a long password"}} {
		server := func() *app.App { return start(t, shop(), settings, paged(numbered(30), 12, false).attach) }
		a := server()
		arguments := fmt.Sprintf(`{"q":7,"cursor":%q}`, call(t, a, "list_orders", `{"q":7}`).NextCursor)
		call(t, a, "list_orders", arguments)
		wantError(t, callAs(t.Context(), server(), domain.Caller{}, "list_orders", arguments), domain.ValidationError, "cursor")
	}
}

func TestAnAPIsOwnPagingArgumentsReachIt(t *testing.T) {
	service := shop()
	service.Tools[0].Input = `{"type":"object","properties":{"cursor":{"type":"integer"},"limit":{"type":"string"}}}`
	var last domain.Args
	a := start(t, service, domain.Settings{}, runner(func(ctx context.Context, c domain.Call) (domain.Reply, error) {
		last = c.Args
		return paged(numbered(15), 15, false)(ctx, c)
	}).attach)
	first := call(t, a, "list_orders", `{"cursor":77}`)
	if second := call(t, a, "list_orders", fmt.Sprintf(`{"cursor":%q}`, first.NextCursor)); !strings.HasPrefix(string(second.Data), `[{"id":10}`) || last["cursor"] != "77" {
		t.Errorf("got %s with %v", second.Data, last)
	}
	if all := call(t, a, "list_orders", `{"limit":"all"}`); all.NextCursor != "" || last["limit"] != `"all"` {
		t.Errorf("got %+v with %v", all, last)
	}
}

func TestRecords(t *testing.T) {
	whole := fmt.Sprintf(`{"text":%q,"lines":[%s]}`, strings.Repeat("x", 15000), strings.Join(numbered(50), ","))
	if got := call(t, start(t, shop(), domain.Settings{}, answering(whole).attach), "get_order", "{}"); string(got.Data) != whole {
		t.Errorf("a record that fits was cut to %d bytes", len(got.Data))
	}
	large := fmt.Sprintf(`{"lines":[%s],"text":"%sEND","total":1.50}`, strings.Join(numbered(4000), ","), strings.Repeat("word ", 9000))
	results := follow(t, start(t, shop(), domain.Settings{}, answering(large).attach), "get_order", always(""))
	all := fmt.Sprint(results)
	if !strings.HasSuffix(string(results[0].Data), `more characters]","total":1.50}`) ||
		strings.Count(all, `"id"`) != 4000 || strings.Count(all, "word") != 9000 || !strings.Contains(all, "END") {
		t.Errorf("%d results hold %d lines and %d words", len(results), strings.Count(all, `"id"`), strings.Count(all, "word"))
	}
}

func TestJQRunsBeforeAnyCut(t *testing.T) {
	long := strings.Repeat("x", 500)
	items := append(numbered(40), fmt.Sprintf(`{"text":%q}`, long))
	a := start(t, shop(), domain.Settings{}, paged(items, 100, false).attach)
	if got := call(t, a, "list_orders", `{"jq":".[40].text"}`); got.Data.Text() != long || got.Note != "" {
		t.Errorf("got %+v", got)
	}
	if got := call(t, a, "list_orders", `{"jq":".[40:]"}`); !strings.Contains(string(got.Data), "…[cut: 200 more characters]") {
		t.Errorf("got %+v", got)
	}
	wantError(t, callAs(t.Context(), a, domain.Caller{}, "list_orders", `{"jq":".data"}`), domain.ValidationError, `here [{"id":0}`)

	a = start(t, shop(), domain.Settings{}, paged(items, 30, false).attach)
	counts := follow(t, a, "list_orders", always(`"jq":"length",`))
	if len(counts) != 2 || counts[0].Data != "30" || counts[1].Data != "11" || !strings.Contains(counts[0].Note, "only one page") {
		t.Errorf("got %+v", counts)
	}
}
