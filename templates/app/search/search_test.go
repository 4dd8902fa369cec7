package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mcpgen/templates/domain"
)

// tracker is a made-up API. The niche variants come first, so that order cannot help.
const tracker = `
POST /issues/{id}/comments/{comment}/reactions | create_issue_comment_reaction | Create a reaction for an issue comment.
POST /issue-types | create_issue_type | Create an issue type.
POST /issues/{id}/comments | create_issue_comment | Create an issue comment.
DELETE /issues/{id} | delete_issue | Delete an issue.
GET /issues/{id} | get_issue | Get an issue.
GET /issues | list_issues | List issues. For one, use get_issue; for people, list_users.
PATCH /issues/{id} | update_issue | Update an issue.
POST /issues | create_issue | Create an issue.
GET /pulls/{id}/merge | check_pull_merged | Check whether a pull request is merged.
PUT /pulls/{id}/merge | merge_pull | Merge a pull request.
GET /users/{name} | get_user | Get a user.
GET /users | list_users | List users.
GET /me | get_current_user | Get the authenticated user.
GET /v2/repos | list_repos |
PUT /issues/{id}/pin | pin_issue | Pin an issue.
DELETE /issues/{id}/pin | delete_issue_pin | Delete the pin of an issue.
PUT /issues/{id}/likes | like_issue | Like an issue.
POST /alerts/disable | disable_alerts | Disable alerts.
POST /alerts/enable | enable_alerts | Enable alerts.
POST /backups | create_backup |
POST /lists | create_list |
GET /weather | get_forecast | 查询天气预报
`

func trackerTools() []domain.Tool {
	var tools []domain.Tool
	for line := range strings.Lines(strings.TrimSpace(tracker)) {
		fields := strings.Split(line, "|")
		route := strings.Fields(fields[0])
		tools = append(tools, domain.Tool{
			Name: strings.TrimSpace(fields[1]), Description: strings.TrimSpace(fields[2]),
			Routes: []domain.Route{{Method: route[0], Path: route[1]}},
		})
	}
	return append(tools, domain.Tool{
		Name: "run_machine_action", Description: "Act on a machine.", Risk: domain.Write,
		Input: `{"properties":{"type":{"enum":["reboot","power_off"]}}}`,
	})
}

func TestFindsFirst(t *testing.T) {
	tools := trackerTools()
	index := New(tools)
	for _, c := range []struct{ rule, query, want string }{
		{"plain before niche", "create issue", "create_issue"},
		{"the niche when it is asked for", "add a reaction to a comment", "create_issue_comment_reaction"},
		{"synonym and verb", "open a bug report", "create_issue"},
		{"preamble", "could you please get rid of this ticket?", "delete_issue"},
		{"abbreviation in the request", "merge this PR", "merge_pull"},
		{"abbreviation in the tool", "which repositories are there", "list_repos"},
		{"a question reads", "is the PR merged", "check_pull_merged"},
		{"phrase", "who am I", "get_current_user"},
		{"plural", "show the issues", "list_issues"},
		{"singular", "show issue 7", "get_issue"},
		{"changing verb", "rename an issue", "update_issue"},
		{"a noun as a verb", "comment on the issue", "create_issue_comment"},
		{"an adjective, not a verb", "open issues", "list_issues"},
		{"make that changes", "make this issue urgent", "update_issue"},
		{"particle apart from its verb", "turn the alerts on", "enable_alerts"},
		{"opposite", "unpin the issue", "delete_issue_pin"},
		{"stopping undoes", "stop pinning this issue", "delete_issue_pin"},
		{"like as a verb", "I'd like to like this issue", "like_issue"},
		{"two words as one", "back up everything", "create_backup"},
		{"a generic verb as a noun", "start a user list", "create_list"},
		{"a value, not the subject", "show issues about repos", "list_issues"},
		{"typo", "list isues", "list_issues"},
		{"related word", "forecaster", "get_forecast"},
		{"choice of an argument", "restart", "run_machine_action"},
		{"name", " LIST_USERS ", "list_users"},
		{"route", "PATCH /issues/{id}", "update_issue"},
		{"script without spaces", "天气", "get_forecast"},
	} {
		var got []string
		for _, i := range index.Find(c.query, 3) {
			got = append(got, tools[i].Name)
		}
		if len(got) == 0 || got[0] != c.want {
			t.Errorf("%s: %q gave %v, want %s first", c.rule, c.query, got, c.want)
		}
	}
}

func TestFindsNothing(t *testing.T) {
	for _, query := range []string{"", "the of", "xylophone", "\xff{["} {
		if found := New(trackerTools()).Find(query, 5); len(found) != 0 {
			t.Errorf("%q gave %v", query, found)
		}
	}
}

func TestLongerListsExtendShorterOnes(t *testing.T) {
	random, pool := rand.New(rand.NewPCG(3, 4)), words(tracker+synonyms+filler)
	first, second := New(trackerTools()), New(trackerTools())
	for range 500 {
		said := make([]string, 1+random.IntN(6))
		for i := range said {
			said[i] = pool[random.IntN(len(pool))]
		}
		query, limit := strings.Join(said, " "), random.IntN(6)-1
		all, few := first.Find(query, 100), second.Find(query, limit)
		if !slices.Equal(few, all[:max(0, min(limit, len(all)))]) {
			t.Fatalf("%q: %v does not open %v", query, few, all)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("who am I", "Get the user. 日本語")
	f.Fuzz(func(t *testing.T, query, description string) {
		index := New([]domain.Tool{{Name: "get_thing", Description: description, Routes: []domain.Route{{Path: query}}}})
		if len(index.Find(query, 5)) > 1 || len(index.Find("get_thing", 5)) != 1 {
			t.Error("the one tool is not found once")
		}
	})
}

func BenchmarkFirstFind(b *testing.B) {
	var tools []domain.Tool
	for len(tools) < 1200 {
		for _, tool := range trackerTools() {
			tool.Description += fmt.Sprint(" Variant ", len(tools), ".")
			tools = append(tools, tool)
		}
	}
	for b.Loop() {
		New(tools).Find("open a bug report", 5)
	}
}
