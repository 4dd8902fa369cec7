package plan

import (
	"testing"

	"mcpgen/templates/domain"
)

func TestRiskOfAnOperation(t *testing.T) {
	const r, w, d, f = domain.Read, domain.Write, domain.Destructive, domain.Financial
	for _, c := range []struct {
		key, name, summary, scope string
		want                      domain.Risk
	}{
		{"GET /orders", "", "", "", r},
		{"HEAD /orders", "", "", "", r},
		{"POST /orders", "", "", "", w},
		{"PATCH /orders/{id}", "getOrder", "", "", w},
		{"DELETE /orders/{id}", "listOrders", "", "", d},

		{"POST /cache/purge", "", "", "", d},
		{"POST /accounts/{id}", "resetAccount", "", "", d},
		{"PUT /keys/{id}/state", "keyState", "Revokes a key", "", d},
		{"POST /shipments", "createDropShipment", "", "", w},
		{"POST /orders/{id}/refund", "", "", "", f},
		{"POST /charges", "create", "", "", f},
		{"POST /invoices/{id}", "payInvoice", "", "", f},
		{"POST /payloads", "sendPayload", "", "", w},
		{"GET /payments", "", "", "", r},
		{"GET /transfers/{id}", "getTransfer", "", "", r},
		{"GET /transfer/{id}", "", "", "", r},

		{"POST /books/search", "", "", "", r},
		{"POST /books/_search", "postBooksSearch", "", "", r},
		{"POST /payments/search", "searchPayments", "", "", r},
		{"POST /rpc", "ListMergeRequests", "", "", r},
		{"POST /query_range", "", "Run a range query", "", r},
		{"POST /users.list", "", "Lists users", "", r},
		{"POST /books/search", "search_and_delete_books", "", "", d},
		{"POST /tags", "findOrCreateTag", "", "", w},
		{"POST /jobs/{id}/cancel", "getJob", "", "", d},
		{"POST /books/search", "searchBooks", "Deletes the matches", "", d},
		{"POST /search", "", "Save a search", "", w},
		{"POST /search", "createSearch", "", "", w},
		{"POST /messages/{id}/read", "", "", "", w},
		{"POST /messages/{id}/read", "readMessage", "", "", w},
		{"POST /list", "", "", "", w},
		{"POST /lists/{id}/members", "listMemberAdd", "", "", w},
		{"POST /lists", "listCreate", "", "", w},

		{"GET /logout", "", "", "", w},
		{"GET /session", "logOut", "", "", w},
		{"GET /users/{id}/delete", "getUsersIdDelete", "", "", d},
		{"GET /delete/{id}", "", "", "", d},
		{"GET /api.php?action=delete", "", "", "", d},
		{"GET /#Action=CompleteStep", "GET_CompleteStep", "", "", w},
		{"GET /#Action=DescribeSteps", "GET_DescribeSteps", "", "", r},
		{"GET /sets/{id}/channel", "DataSet_GetChannel", "", "", r},
		{"GET /query", "", "Execute a query", "", r},
		{"GET /deleteuser", "", "", "", d},
		{"GET /createdat", "", "", "", r},
		{"GET /mail.send", "", "", "", w},
		{"GET /decks/{id}/draw", "", "Draw a card", "", w},
		{"GET /x", "sendSms", "", "", w},
		{"GET /x", "x", "Sends a message", "", w},
		{"GET /pulls/{id}/merge", "checkIfMerged", "Check if it is merged", "", r},
		{"GET /merge_requests", "", "", "", r},
		{"GET /sync_status", "syncStatus", "", "", r},
		{"GET /deleted", "listDeletedItems", "", "", r},
		{"GET /colours", "", "Set of colours", "", r},

		{"GET /admin/users", "", "", "", w},
		{"POST /_internal/jobs", "", "", "", d},
		{"GET /users", "", "", "admin:org", w},
		{"GET /administrators/{admin}", "", "", "", r},
	} {
		tool := op(c.name, c.key)
		tool.Description, tool.Scopes = c.summary, []string{c.scope}
		got := classify(&tool, OpenAPI)
		if got.risk != c.want || got.risk != r && got.reason == "" {
			t.Errorf("%s %q %q: got %v, want %s", c.key, c.name, c.summary, got, c.want)
		}
	}
}

func TestRiskOfAPage(t *testing.T) {
	for _, c := range []struct {
		key, name   string
		floor, want domain.Risk
	}{
		{"GET /admin/books/{id}/change/", "get_book", domain.Read, domain.Read},
		{"POST /graphql", "list_refunds", domain.Read, domain.Read},
		{"GET /admin/books/add/", "create_book", domain.Write, domain.Write},
		{"POST /books/{id}", "delete_book", domain.Write, domain.Destructive},
		{"POST /cart", "pay_order", domain.Write, domain.Financial},
		{"POST /x", "act", domain.Destructive, domain.Destructive},
		{"GET /x", "remove_item", "", domain.Destructive},
	} {
		tool := op(c.name, c.key)
		tool.Risk = c.floor
		if got := classify(&tool, UI); got.risk != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestRiskOfName(t *testing.T) {
	for name, want := range map[string]domain.Risk{
		"GetUser": domain.Read, "ReadFile": domain.Read, "HasPrefix": domain.Read, "find_or_create": domain.Write,
		"RemoveAll": domain.Destructive, "RefundOrder": domain.Financial, "WriteFile": domain.Write, "Repeat": "",
		"GetOrInit": "", "QueryExec": "", "GetSet": "", "GetStore": domain.Read, "FindByNameOrID": domain.Read,
	} {
		if got, says := RiskOfName(name); says != (want != "") || says && got != want || !says && got != domain.Write {
			t.Errorf("%s: got %s, %t", name, got, says)
		}
	}
}

func TestActs(t *testing.T) {
	for text, want := range map[string]bool{
		"Log out": true, "/cart/add": true, "markAsRead": true, "search and replace": true,
		"getMergeRequest": false, "Recently deleted": false, "Addresses": false, "": false,
	} {
		if Acts(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}
