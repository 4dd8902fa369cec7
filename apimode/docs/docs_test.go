package docs

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"mcpgen/crawl/document"
	"mcpgen/templates/domain"
)

var update = flag.Bool("update", false, "rewrite the want section of each fixture")

func read(t testing.TB, baseURL string, files ...txtar.File) API {
	t.Helper()
	var reference Reference
	for _, file := range files {
		doc, err := document.Parse(string(file.Data), "", &url.URL{Scheme: "https", Host: "docs.test", Path: "/" + file.Name})
		if err != nil {
			t.Skip(err) // nested too deep to be a page
		}
		reference.Read(doc)
	}
	return reference.API(baseURL)
}

func listing(api API) string {
	auth, _ := domain.Encode(api.Auth)
	lines := []string{fmt.Sprintf("base %q auth %s", api.BaseURL, auth)}
	for _, op := range api.Operations {
		head := fmt.Sprintf("%s %s %s %s %q %s", op.Method, op.Path, op.ID, op.Media, op.Summary, map[bool]string{true: "deprecated"}[op.Deprecated])
		lines = append(lines, strings.Join(strings.Fields(head), " "))
		for _, p := range op.Params {
			schema := *p.Schema
			schema.Description = ""
			text, _ := domain.Encode(&schema)
			lines = append(lines, strings.TrimRight(fmt.Sprintf("  %s %s%s %s %s", p.In, p.Name, map[bool]string{true: "!"}[p.Required], text, p.Example), " "))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func fixtures(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/*.txtar")
	archives := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		archives[path] = archive
	}
	return archives
}

// Each fixture is a style of documentation, and ends with what is read from it.
func TestStyles(t *testing.T) {
	for path, archive := range fixtures(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			last := len(archive.Files) - 1
			got := listing(read(t, "", archive.Files[:last]...))
			if *update {
				archive.Files[last].Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want := string(archive.Files[last].Data); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			for i, file := range archive.Files[:last] {
				archive.Files[i].Data = []byte(strings.ReplaceAll(string(file.Data), "\n", "\r\n"))
			}
			if windows := listing(read(t, "", archive.Files[:last]...)); windows != got {
				t.Errorf("with CRLF, got\n%s", windows)
			}
		})
	}
}

func TestPathsFitTheUsersBaseURL(t *testing.T) {
	page := txtar.File{Name: "api.md", Data: []byte("## One\n`GET /api/v1/ones`\n## Two\n`GET /api/v1/twos`\n")}
	for base, want := range map[string]string{"": "/ones", "http://host.test": "/api/v1/ones", "http://host.test/api": "/v1/ones", "http://host.test/proxy/v1": "/ones"} {
		if got := read(t, base, page).Operations[0].Path; got != want {
			t.Errorf("with %q the path is %s, want %s", base, got, want)
		}
	}
}

func TestOperationsRecordTheirHeading(t *testing.T) {
	op := read(t, "", txtar.File{Name: "api.md", Data: []byte("# API\n## List cats\nLists every cat in the house.\n### URL\n`GET /cats`\n")}).Operations[0]
	if op.From != "https://docs.test/api.md#list-cats (List cats)" || op.Description != "Lists every cat in the house." {
		t.Errorf("from %q, description %q", op.From, op.Description)
	}
}

// However an endpoint and its placeholder are written, and whatever example
// follows, the same template comes out.
func TestNotationsAgree(t *testing.T) {
	placeholders := []string{"{id}", ":id", "<id>", "[id]", "(id)", "$ID", "${ID}", "{{id}}", "<<id>>", "<int:id>", "(int:id)", "{ id }", "ID"}
	layouts := []string{
		"`%s %s`", "```\n%s %s\n```", "**%s** `%s`", "%s\n\n`%s`", "### `%s %s`", "| Method | Path |\n|-|-|\n| %s | `%s` |",
		"Method: %s\n\nURL: `%s`", "Send a `%s` request to `%s`.", "```\ncurl -X %s 'https://example.com%s'\n```", "```\n%s %s HTTP/1.1\nHost: example.com\n```",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var page []byte
		var want []string
		for _, noun := range []string{"cats", "dogs", "owls"} {
			method := []string{"GET", "POST", "PUT", "PATCH", "DELETE"}[random.IntN(5)]
			path := "/" + noun + "/" + placeholders[random.IntN(len(placeholders))] + "/toys"
			page = fmt.Appendf(page, "## About %s\n\n"+layouts[random.IntN(len(layouts))], noun, method, path)
			page = fmt.Appendf(page, "\n\n```\ncurl -X %s https://example.com/%s/%d/toys\n```\n\n", method, noun, random.IntN(999))
			want = append(want, method+" /"+noun+"/{id}/toys")
		}
		var got []string
		for _, op := range read(t, "", txtar.File{Name: "api.md", Data: page}).Operations {
			got = append(got, op.Method+" "+op.Path)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q from\n%s", got, page)
		}
	}
}

func FuzzReference(f *testing.F) {
	for _, archive := range fixtures(f) {
		f.Add(archive.Files[0].Data)
	}
	f.Fuzz(checkSound)
}

func checkSound(t *testing.T, page []byte) {
	seen := map[string]bool{}
	for _, op := range read(t, "", txtar.File{Name: "api.md", Data: page}).Operations {
		key := op.Method + " " + op.Path
		if !strings.HasPrefix(op.Path, "/") || !pathText.MatchString(op.Path) || seen[key] {
			t.Fatalf("%s is malformed or repeated, in\n%s", key, page)
		}
		seen[key] = true
		for _, p := range op.Params {
			if _, err := domain.Encode(p.Schema); err != nil {
				t.Fatalf("%s: %v, in\n%s", p.Name, err, page)
			}
		}
	}
}

func TestExpressionsCompile(t *testing.T) {
	if len(expressions) == 0 {
		t.Fatal("none is listed")
	}
	for _, e := range expressions {
		e.compiled() // panics on a faulty one
	}
}
