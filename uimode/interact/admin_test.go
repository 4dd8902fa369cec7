package interact_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestAdminWidgets(t *testing.T) {
	type boat struct {
		ID   int    `json:"id"`
		Name string `json:"name"`
		Port string `json:"port"`
	}
	boats := []boat{{71, "Petrel", "Bergen"}, {72, "Skua", "Galway"}, {73, "Fulmar", "Lisbon"}, {74, "Gannet", "Riga"}}
	writes := make(chan string, 100)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch query := r.URL.Query(); {
		case r.Method != http.MethodGet:
			body, _ := io.ReadAll(r.Body)
			writes <- strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.URL.Path, body))
		case r.URL.Path == "/api/boats":
			found := slices.DeleteFunc(slices.Clone(boats), func(b boat) bool { return !strings.Contains(b.Name, query.Get("q")) })
			start, _ := strconv.Atoi(query.Get("_start"))
			end, _ := strconv.Atoi(query.Get("_end"))
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(found[min(start, len(found)):min(end, len(found))])
		case r.URL.Path == "/admin.js":
			http.ServeFile(w, r, "testdata/admin.js")
		default:
			fmt.Fprint(w, `<!doctype html><title>Fleet</title><body><script src=/admin.js></script>`)
		}
	}))
	defer web.Close()
	settings := settingsWith(t, "", "")
	p, text := generate(t, web.URL, settings)
	if len(writes) > 0 {
		t.Fatalf("exploring sent %s", <-writes)
	}

	s := serve(t, p, settings)
	s.expect("list_boats", `{"limit":3}`, `"boat_id":71`, "next_cursor")
	s.expect("list_boats", `{"page":2}`, "Gannet", "!Petrel")
	for _, c := range []struct{ tool, arguments, sent string }{
		{"create_boat", `{"name":"Tern","rig":"Ketch"}`, `POST /api/boats {"name":"Tern","rig":"k"}`},
		{"delete_boat", `{"boat_id":73}`, `DELETE /api/boats {"ids":[73]}`},
		{"archive_boat", `{"boat_id":74}`, `POST /api/boats/74/archive`},
		{"purge_boat", `{"boat_id":72}`, `POST /api/boats/72/purge`},
	} {
		if s.expect(c.tool, c.arguments, "success"); len(writes) != 1 {
			t.Fatalf("%s sent %d requests; the plan is:\n%s", c.tool, len(writes), text)
		}
		if got := <-writes; got != c.sent {
			t.Errorf("%s sent %s", c.tool, got)
		}
	}
}
