package httpapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// window is the part of a list that a mock API hands out.
type window struct {
	at, size, from, to, total int
	list                      string
}

// when gives text if items remain, and null otherwise.
func (w window) when(format string, args ...any) string {
	if w.to >= w.total {
		return "null"
	}
	return strconv.Quote(fmt.Sprintf(format, args...))
}

func atItem(at, _, _ int) int       { return at }
func fromZero(at, size, _ int) int  { return at * size }
func fromOne(at, size, _ int) int   { return max(at-1, 0) * size }
func clamped(at, size, all int) int { return min(max(at-1, 0), max(all-1, 0)/size) * size }

func bare(w window, _ http.Header) string { return w.list }

var dialects = map[string]struct {
	paging domain.Paging
	start  func(at, size, total int) int
	write  func(window, http.Header) string
}{
	"offset":            {domain.Paging{By: domain.ByOffset}, atItem, bare},
	"page":              {domain.Paging{By: domain.ByPage, First: "1"}, fromOne, bare},
	"page from 0 or 1":  {domain.Paging{By: domain.ByPage}, fromOne, bare},
	"page from 1 or 0":  {domain.Paging{By: domain.ByPage}, fromZero, bare},
	"last page repeats": {domain.Paging{By: domain.ByPage, First: "1"}, clamped, bare},
	"total": {domain.Paging{By: domain.ByPage, First: "0"}, fromZero, func(w window, _ http.Header) string {
		return fmt.Sprintf(`{"warnings":["x"],"things":%s,"total":%d}`, w.list, w.total)
	}},
	"count of one page": {domain.Paging{By: domain.ByOffset}, atItem, func(w window, _ http.Header) string {
		return fmt.Sprintf(`{"things":%s,"total":%d}`, w.list, w.to-w.from)
	}},
	"cursor": {domain.Paging{By: domain.ByCursor}, atItem, func(w window, _ http.Header) string {
		return fmt.Sprintf(`{"things":%s,"meta":{"nextCursor":%s}}`, w.list, w.when("%d", w.to))
	}},
	"last id": {domain.Paging{By: domain.ByLastID}, atItem, func(w window, _ http.Header) string {
		return fmt.Sprintf(`{"things":%s,"has_more":%t}`, w.list, w.to < w.total)
	}},
	"link in the body": {domain.Paging{}, atItem, func(w window, _ http.Header) string {
		return fmt.Sprintf(`{"things":%s,"_links":{"next":{"href":%s}}}`, w.list, w.when("/moved?at=%d&size=%d", w.to, w.size))
	}},
	"link from behind a proxy": {domain.Paging{}, fromOne, func(w window, header http.Header) string {
		if w.to < w.total {
			header.Set("Link", fmt.Sprintf(`</things?at=1>; rel="first", <http://inner.invalid/things?at=%d&size=%d>; title="a, b"; rel=next`, max(w.at, 1)+1, w.size))
		}
		return w.list
	}},
}

// TestPagesHoldEveryItemOnce walks lists through the whole runtime, with a limit
// that changes between calls and an API that may cap its page size unannounced.
func TestPagesHoldEveryItemOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for name, dialect := range dialects {
		for range 12 {
			total, usual, most := random.IntN(40), 1+random.IntN(12), 1+random.IntN(25)
			padding := strings.Repeat(`,"pad":"`+strings.Repeat("x", 250)+`"`, random.IntN(2)*6)
			r := serve(t, func(out http.ResponseWriter, request *http.Request) {
				w := window{total: total}
				w.at, _ = strconv.Atoi(request.FormValue("at"))
				w.size, _ = strconv.Atoi(request.FormValue("size"))
				w.size = min(cmp.Or(w.size, usual), most)
				w.from = min(dialect.start(w.at, w.size, total), total)
				w.to = min(w.from+w.size, total)
				var items []string
				for i := w.from; i < w.to; i++ {
					items = append(items, fmt.Sprintf(`{"id":%d%s}`, i+1, padding))
				}
				w.list = "[" + strings.Join(items, ",") + "]"
				_, _ = io.WriteString(out, dialect.write(w, out.Header()))
			})
			paging := dialect.paging
			if paging.By != "" {
				paging.Param = "at"
				paging.Size = []string{"", "size", "size"}[random.IntN(3)]
			}
			if got := walk(t, r, paging, random); got != total {
				t.Fatalf("%s %+v: got %d of %d items, in pages of %d and at most %d", name, paging, got, total, usual, most)
			}
		}
	}
}

// walk follows cursors to the end, and counts the items as long as they are in order.
func walk(t *testing.T, r *runner, paging domain.Paging, random *rand.Rand) (seen int) {
	t.Helper()
	tool := domain.Tool{
		Name: "list", Risk: domain.Read, Paged: true, Input: `{"type":"object"}`,
		Routes: []domain.Route{*call("GET", domain.Read, &domain.API{Paging: &paging}).Route},
	}
	r.settings.SealKey = strings.Repeat("k", 32)
	server, err := app.New(&domain.Service{BaseURL: r.baseURL, Tools: []domain.Tool{tool}}, r.settings,
		func(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
			ports.Upstream = r.upstream
			return nil
		}, Attach)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	var arguments struct {
		Limit  int    `json:"limit,omitempty"`
		Cursor string `json:"cursor,omitempty"`
	}
	for range 200 {
		arguments.Limit = max(random.IntN(30)-8, 0)
		encoded, _ := json.Marshal(arguments)
		result := server.Call(t.Context(), domain.Caller{}, "list", encoded)
		if result.Err != nil {
			t.Fatal(result.Err)
		}
		for _, id := range gjson.Get(string(result.JSON), "[data.#.id,data.things.#.id].@flatten").Array() {
			if seen++; int(id.Int()) != seen {
				t.Fatalf("%+v: item %d came in place %d", paging, id.Int(), seen)
			}
		}
		if arguments.Cursor = gjson.Get(string(result.JSON), "next_cursor").Str; arguments.Cursor == "" {
			return seen
		}
	}
	t.Fatalf("%+v: the cursors never end", paging)
	return seen
}

func TestALoneLimitReachesTheWholeList(t *testing.T) {
	r := serve(t, func(w http.ResponseWriter, request *http.Request) {
		size, _ := strconv.Atoi(cmp.Or(request.FormValue("limit"), "37"))
		var items []string
		for i := range min(size, 37) {
			items = append(items, fmt.Sprintf(`{"id":%d}`, i+1))
		}
		_, _ = io.WriteString(w, "["+strings.Join(items, ",")+"]")
	})
	for seed := range uint64(10) {
		if got := walk(t, r, domain.Paging{Size: "limit"}, rand.New(rand.NewPCG(seed, 1))); got != 37 {
			t.Errorf("got %d of 37 items", got)
		}
	}
}

func TestPagingGoesOnFromTheCallersOwnOffset(t *testing.T) {
	r := serve(t, func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.WriteString(w, "["+request.FormValue("at")+",0]")
	})
	c := call("GET", domain.Read, &domain.API{
		Params: []domain.Param{{Arg: "at", In: domain.InQuery}}, Paging: &domain.Paging{By: domain.ByOffset, Param: "at"},
	})
	c.Args = domain.Args{"at": "20"}
	first, _ := r.Run(t.Context(), c)
	c.Page = first.Next
	if second, err := r.Run(t.Context(), c); second.Data != "[22,0]" {
		t.Errorf("the second page is %s, %v", second.Data, err)
	}
}

func TestARecordIsNotAPage(t *testing.T) {
	for body, items := range map[string]string{
		`{"id":1,"tags":["a"]}`: "", `{"id":1,"next":"/things/2"}`: "", `{"ok":true,"data":[1]}`: "data",
	} {
		r := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
		if reply, err := r.Run(t.Context(), call("GET", domain.Read, nil)); err != nil || reply.Items != items || reply.Next != "" {
			t.Errorf("%s gives %+v, %v", body, reply, err)
		}
	}
}
