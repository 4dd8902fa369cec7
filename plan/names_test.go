package plan

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestNameOfAnOperation(t *testing.T) {
	for _, c := range [][3]string{
		{"listBooks", "GET /books", "list_books"},
		{"getHTTPServerIDs", "GET /servers", "get_http_server_ids"},
		{"search_books_search_post", "POST /search", "search_books"},
		{"read_item_api_v1_items__item_id__get", "GET /items/{item_id}", "read_item"},
		{"3dsChallenge", "POST /checks", "create_3ds_challenge"},
		{"getUserUsingGET_1", "GET /users/{id}", "get_user"},
		{"UsersController_findAll", "GET /users", "find_users_all"},
		{"api_v1_books_partial_update", "PATCH /api/v1/books/{id}/", "patch_book"},
		{"api_keys_list", "GET /keys", "list_api_keys"},
		{"shelves/get", "GET /shelves/{id}", "get_shelf"},
		{"books/list-for-author", "GET /authors/{id}/books", "list_books_for_author"},
		{"books/list-notes", "GET /books/{id}/notes", "list_book_notes"},
		{"Books_CreateOrUpdate", "PUT /books/{id}", "create_or_update_book"},
		{"GET_LendBook", "GET /#Action=LendBook", "lend_book"},
		{"PostShelvesShelf", "POST /v1/shelves/{shelf}", "update_shelf"},
		{"PostShelves", "POST /v1/shelves", "create_shelf"},
		{"postMessage", "POST /message", "post_message"},
		{"LISTBOOKS", "GET /books", "list_books"},
		{"listings", "GET /listings", "list_listings"},
		{"bookCreateBook", "POST /books", "create_book"},
		{"bookSearch", "GET /books/search", "search_books"},
		{"merge_requests_list", "GET /merge_requests", "list_merge_requests"},
		{"create_list", "POST /lists", "create_list"},
		{"users.sendAs.patch", "PATCH /users/{id}/sendAs/{address}", "patch_users_send_as"},
		{"POST_mail-send", "POST /v3/mail/send", "send_mail"},
		{"listGetMembers", "GET /lists/{id}/members", "get_list_members"},
		{"listAddMember", "POST /lists/{id}/members", "add_list_member"},
		{"lendCopy", "POST /loans", "lend_copy"},
		{"list", "GET /books", "list_books"},
		{"books", "GET /books", "list_books"},
		{"créerÉlève", "POST /x", "creer_eleve"},
		{"一覧", "GET /books", "list_books"},
		{"", "GET /api/v2/users/{id}/orders", "list_user_orders"},
		{"", "GET /users/{id}.json", "get_user"},
		{"", "POST /categories", "create_category"},
		{"", "PUT /users/{id}", "update_user"},
		{"", "POST /orders/{id}/cancel", "cancel_order"},
		{"", "GET /status", "get_status"},
		{"", "GET /pots/{id}", "get_pot"},
		{"", "GET /posts/{id}", "get_post"},
		{"list", "GET /pot", "list_pots"},
		{"list", "GET /api/v1/vpn", "list_vpns"},
		{"", "GET /vpns/{id}", "get_vpn"},
		{"", "GET /", "get_root"},
	} {
		tool := op(c[0], c[1])
		if got := nameOf(&tool, OpenAPI); got != c[2] {
			t.Errorf("%q %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestNamesAreUniqueWhateverTheOrderOrProfile(t *testing.T) {
	long := strings.Repeat("getVeryLong", 9)
	tools := []Tool{
		op("get", "GET /users/{id}"), op("getUser", "GET /v2/users/{id}"), op("getUser", "GET /teams/{team}/users/{id}"),
		op("", "PUT /users/{id}"), op("", "PATCH /users/{id}"), op("searchTools", "GET /tools"), op("getUser", "DELETE /u"),
		op(long+"A", "GET /a"), op(long+"B", "GET /b"),
	}
	namesBy := func(profile Profile) map[string]string {
		names, unique := map[string]string{}, set{}
		p := finished(t, draft(slices.Clone(tools)...), Options{Profile: profile})
		for _, use := range routesOf(p.Tools) {
			if name := use.tool.Name; !validTool(name) || reservedNames[name] || unique[name] {
				t.Errorf("bad name %q", name)
			}
			names[use.route.Key()], unique[use.tool.Name] = use.tool.Name, true
		}
		return names
	}
	want := namesBy(Full)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 20 {
		random.Shuffle(len(tools), func(i, j int) { tools[i], tools[j] = tools[j], tools[i] })
		for key, name := range namesBy(profiles[i%3]) {
			if name != want[key] {
				t.Fatalf("%s is %s, and was %s", key, name, want[key])
			}
		}
	}
}

func TestArgName(t *testing.T) {
	for text, want := range map[string]string{
		"X-Request-ID": "X-Request-ID", "ids[]": "ids", "$filter": "filter", "filter[first name]": "filter_first_name", "Größe": "grosse",
	} {
		if got := ArgName(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("getUser", "/users/{id}")
	f.Add("名前\xff", "/{a}{/.json?x=}#")
	f.Fuzz(func(t *testing.T, name, path string) {
		for _, method := range []string{"GET ", "POST "} {
			tool := op(name, method+path)
			classify(&tool, OpenAPI)
			if got := nameOf(&tool, OpenAPI); !validTool(got) || !validArg(ArgName(name)) {
				t.Errorf("got %q and %q", got, ArgName(name))
			}
		}
	})
}
