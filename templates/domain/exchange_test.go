package domain

import "testing"

func TestExchangeReads(t *testing.T) {
	for body, want := range map[string]bool{
		`{"query":"{ me }"}`: true,
		`{"query":"query Q($a: ID) { issue(title: \"} mutation {\") { id } }"}`: true,
		`[{"query":"# mutation\nquery { a }"},{"query":"{ b }"}]`:               true,
		`{"query":"mutation { drop }"}`:                                         false,
		`{"query":"query A { a } mutation B { drop }","operationName":"B"}`:     false,
		`[{"query":"{ a }"},{"query":"mutation{drop}"}]`:                        false,
		`{"query":"boats"}`: false,
		`{"extensions":{"persistedQuery":{"sha256Hash":"ab"}}}`: false,
		`[]`: false, ``: false, `a=b`: false,
	} {
		if got := (Exchange{Method: "POST", URL: "https://a.example/graphql", Body: body}).Reads(); got != want {
			t.Errorf("%s reads: %v", body, got)
		}
	}
	if (Exchange{Method: "GET", URL: "/graphql?query=mutation%7Bdrop%7D"}).Reads() || (Exchange{Method: "PUT", Body: `{"query":"{ me }"}`}).Reads() {
		t.Error("a mutation by GET, or a PUT, reads")
	}
}
