package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mcpgen/templates/adapter/mcp/mcptest"
	"mcpgen/templates/domain"
)

// asCommand makes the test program behave as mcp-scaffold.
const asCommand = "MCP_SCAFFOLD_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(run())
	}
	// Without paths in it, the build cache serves the projects of every test.
	os.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -trimpath")
	os.Exit(m.Run())
}

// shell runs commands in one folder.
type shell struct {
	*testing.T
	dir string
}

// expect runs mcp-scaffold or a Go tool, and checks the exit code and that each part is printed.
func (s shell) expect(line string, exit int, parts ...string) {
	s.Helper()
	args := strings.Fields(line)
	command := exec.CommandContext(s.Context(), args[0], args[1:]...)
	own := !strings.HasPrefix(args[0], "go")
	if own {
		self, _ := os.Executable()
		command = exec.CommandContext(s.Context(), self, args...)
		command.Env = append(os.Environ(), asCommand+"=1", "PWD="+s.dir)
	}
	command.Dir = s.dir
	printed, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != exit || own && strings.Contains(string(printed), "goroutine ") {
		s.Fatalf("%s: exit %d, want %d:\n%s", line, got, exit, printed)
	}
	for _, part := range parts {
		if !strings.Contains(string(printed), part) {
			s.Errorf("%s did not print %q:\n%s", line, part, printed)
		}
	}
}

// edit replaces text that a file must hold.
func (s shell) edit(name, old, replacement string) {
	s.Helper()
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil || !strings.Contains(string(text), old) {
		s.Fatalf("%s does not hold %q (%v)", name, old, err)
	}
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(strings.Replace(string(text), old, replacement, 1)), 0o600); err != nil {
		s.Fatal(err)
	}
}

func newShop(t *testing.T) shell {
	parent := shell{t, t.TempDir()}
	parent.expect("new-project shop", 0)
	return shell{t, filepath.Join(parent.dir, "shop")}
}

func TestFromNothingToCalls(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	if err := os.CopyFS(filepath.Join(s.dir, "../fixture"), os.DirFS("../../inspect/testdata/fixture")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"list-orders", "func", "smoke_test", "BuildLinux", "service", "main", "3d-view", "items"} {
		s.expect("new-tool "+name, 0)
	}
	s.expect("generate strings.Repeat", 0, "--risk read")
	s.expect("generate os.RemoveAll", 0, "destructive")
	s.expect("generate ../fixture/kinds.* --unions", 0, "tool get_order", "skipped TakesChannel")
	s.expect("generate example.com/fixture/kinds:Counter.Bump", 0, "kinds.NewCounter()")
	s.expect("generate bytes.Buffer.Len --name buffer-length", 0, "supply the receiver")
	s.expect("validate", 0, "26 tools")
	s.expect("go mod tidy -diff", 0)
	s.expect("go vet ./...", 0)
	s.expect("go test ./...", 0)
	s.expect("go build -o server.exe .", 0)

	server := filepath.Join(s.dir, "server.exe")
	const key = "MCPGEN_SEAL_KEY=a key that is long enough for tests"
	client := mcptest.Run(t, server, mcptest.Accept, key)
	const order = `{"author":"Al","note":"n","lines":[{"sku":"a","count":2}],"status":"open","within":"1m30s","serial":"9007199254740993"}`
	const group = `{"type":"Group","shapes":[{"type":"Circle","radius":2},{"type":"Group","shapes":[]}]}`
	for _, c := range []struct {
		tool      string
		arguments domain.JSON
		fails     bool
		want      string
	}{
		{"health", `{}`, false, `{"status":"ok"}`},
		{"search_items", `{"query":"lamp","limit":1}`, false, `"next_cursor"`},
		{"search_items", `{"limit":51}`, true, "VALIDATION_ERROR"},
		{"get_item", `{"id":"item-3"}`, false, "Notebook"},
		{"smoke_test", `{"text":"hi"}`, false, `{"result":"hi"}`},
		{"repeat", `{"s":"ab","count":3}`, false, `ababab`},
		{"get_order", order, false, order},
		{"get_order", `{"author":"Al","lines":[],"status":"open"}`, false, `{}`},
		{"get_order", `{"author":"Al","lines":[],"status":"lost"}`, true, "VALIDATION_ERROR"},
		{"get_order", `{"author":"Al","lines":[{"sku":"a","count":1,"cuont":2}],"status":"open"}`, true, "cuont"},
		{"count_leaves", `{"label":"a","children":[{"label":"b"},{"label":"c","children":[{"label":"d"},{"label":"e"}]}]}`, false, `3`},
		{"sum", `{"terms":[9007199254740992,1]}`, false, `"total":9007199254740993`},
		{"sum", `{"scale":null,"terms":[2.0,1e3]}`, false, `"total":1002`},
		{"sum", `{"scale":200}`, true, "VALIDATION_ERROR"},
		{
			"list_mixed",
			`{"at":"2030-01-02T00:00:00Z","data":"aGk=","raw":[1],"addr":"::1","pair":[1,2],"byID":{"4":{"sku":"a","count":1}},"extra":{"k":true},"p":3}`,
			false, `["2030-01-02","hi","[1]","::1","[1 2] map[4:{a 1}] map[k:true] 3"]`,
		},
		{"list_none", `{"arg1":{"items":[]},"arg2":0}`, false, `[]`},
		{"get_shape", `{"shape":` + group + `}`, false, group},
		{"get_event", `{"event":{"_type":"Ping","type":"x"}}`, false, `{"_type":"Ping","type":"x"}`},
		{"bump", `{"by":2}`, false, `42`},
		{"buffer_length", `{}`, true, "main.go"},
		{"check_fault", `{"fail":false}`, false, "success"},
		{"check_fault", `{"fail":true}`, true, "a fault"},
		{"delete_all", `{}`, true, "the disk is full"},
		{"crash", `{}`, true, "out of cheese"},
		{"chatter", `{}`, false, "success"},
	} {
		if reply := client.Call(c.tool, c.arguments); reply.IsError != c.fails || !strings.Contains(reply.Text, c.want) {
			t.Errorf("%s %s gave %s, want %s", c.tool, c.arguments, reply.Text, c.want)
		}
	}
	if reply := mcptest.Run(t, server, mcptest.Decline, key).Call("repeat", `{"s":"ab","count":3}`); !strings.Contains(reply.Text, "APPROVAL_DENIED") {
		t.Errorf("a write ran without approval: %s", reply.Text)
	}
}

func TestChangedFunctionFailsTestsUntilGenerated(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.edit("internal/tools/health_tool.go", "is running", "is awake")
	s.expect("go test ./internal/tools", 1, "health_tool_gen.go", "go generate")
	s.edit("internal/tools/health_tool.go", "Health()", "Health(deep bool)")
	s.expect("validate", 5, "does not compile", "stale")
	s.expect("go generate ./...", 0)
	s.expect("go test ./internal/tools", 0)
	s.edit("internal/tools/health_tool_gen.go", "is awake", "is awake")
	s.edit("internal/tools/health_tool_gen.go", `"deep":{"type":"boolean"}`, `"deep":{"type":"truth"}`)
	s.edit("internal/domain/catalog/catalog.go", `"errors"`, `"errors"; _ "github.com/mark3labs/mcp-go/mcp"`)
	s.expect("validate .", 5, "catalog.go: imports", `tool "health": its input schema`, "stale")
}

func TestEditedWrapperIsKeptAsACopy(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	const wrapper = "internal/tools/get_item_tool_gen.go"
	s.edit(wrapper, "(ctx, in.ID)", `(ctx, "item-"+in.ID)`)
	s.expect("go generate ./...", 0, "get_item_tool_gen.go.orig")
	s.edit(wrapper, "(ctx, in.ID)", `(ctx, "second-"+in.ID)`)
	s.expect("generate ./internal/tools.Items.GetItem --force", 0, "get_item_tool_gen.go.2.orig")
	s.edit(wrapper+".orig", `"item-"`, "")
	s.edit(wrapper+".2.orig", `"second-"`, "")

	// A change to the manifest is no edit of what was generated from it.
	s.edit("internal/tools/functions.json", `"health"`, `"ping"`)
	s.expect("new-tool greet", 0)
	s.expect("go generate ./...", 0)
	s.expect("go vet ./internal/tools", 0)
	if copies, _ := filepath.Glob(filepath.Join(s.dir, "internal/tools/*.orig")); len(copies) != 2 {
		t.Errorf("the copies are %v, want only the two edits", copies)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.expect("new-tool greet", 0)
	s.edit("internal/tools/greet_tool.go", "in.Text}", `"mine"}`)
	s.expect("new-project shop -o ..", 3, "--force")
	s.expect("new-project", 2, "NAME")
	s.expect("new-project ../up", 2, "--output-dir")
	s.expect("new-project other --module a..b/", 2, "module")
	s.expect("new-project other --dry-run", 0, "would create main.go")
	s.expect("new-tool Greet", 3, "--force")
	s.expect("new-tool ---", 2)
	s.expect("new-tool other -p ..", 1, "new-project")
	s.expect("new-tool other --dry-run", 0, "would create internal/tools/other_tool.go")
	s.expect("generate strings.Map", 4, "parameter mapping", "strings.go:")
	s.expect("genrate", 2, "; did you mean generate;")
	s.expect("generate strings.Repeat --risk low", 2, "--risk")
	s.expect("generate strings.Repeat --name search_tools", 3, "already")
	s.expect("inspect strings.Cut --json", 0, `"name": "cut"`, `"result_type": "string, string, bool"`)
	s.expect("validate ..", 5, "go.mod: missing")
	if made, _ := filepath.Glob(filepath.Join(s.dir, "*", "*", "other*")); len(made) > 0 {
		t.Errorf("a dry run wrote %v", made)
	}
	if _, err := os.Stat(filepath.Join(s.dir, "other")); err == nil {
		t.Error("a refusal or a dry run made a folder")
	}
	s.edit("internal/tools/functions_gen.go", "healthTool(),", "// healthTool(),")
	s.expect("new-tool other", 3, "functions_gen.go")
	s.expect("new-tool greet --force", 0, "greet_tool.go.orig")
	s.edit("internal/tools/greet_tool.go.orig", `"mine"`, "")
}
