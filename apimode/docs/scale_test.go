package docs

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Pages pieced together from the lines of all the fixtures still give sound operations.
func TestShuffledPages(t *testing.T) {
	var lines []string
	archives := fixtures(t)
	for _, path := range slices.Sorted(maps.Keys(archives)) {
		lines = append(lines, strings.SplitAfter(strings.ReplaceAll(string(archives[path].Files[0].Data), "><", ">\n<"), "\n")...)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		var page []byte
		for range 12 {
			start := random.IntN(len(lines))
			piece := strings.Join(lines[start:min(len(lines), start+1+random.IntN(5))], "")
			page = append(page, piece[:len(piece)-random.IntN(2)*random.IntN(len(piece)+1)]...)
		}
		checkSound(t, page)
	}
}

// BenchmarkShapes reads each shape of page at two sizes, to show that time grows
// in step with size.
func BenchmarkShapes(b *testing.B) {
	for _, shape := range []struct{ name, head, each string }{
		{"sections", "", "## Thing #\nGets it.\n\n`GET /api/things#x/:id`\n### Parameters\n- `q` (string): Text.\n\n```\ncurl https://example.com/api/things#x/7?q=a\n```\n"},
		{"rows", "|Method|Path|Use|\n|-|-|-|\n", "|GET|/t#x|Gets it.|\n"},
		{"listing", "```\n", "POST /t#x\n"},
		{"parameters", "`POST /t`\n\nParameters:\n\n", "- `a.p#` (string): Text.\n"},
		{"examples", "`GET /t`\n\n", "    curl https://example.com/t?p#=1\n"},
		{"repeats", "", "`GET /t`\n\nParameters:\n\n- `p#`: Text.\n\n"},
		{"paths", "", "/t#x\n\n"},
		{"sentence", "`GET /t`\n\n", "Send GET to `/t#x` with the `p#` parameter. "},
	} {
		for _, n := range []int{1000, 8000} {
			page := []byte(shape.head)
			for i := range n {
				page = append(page, strings.NewReplacer("## ", "## ", "###", "###", "#", fmt.Sprint(i)).Replace(shape.each)...)
			}
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					read(b, "", txtar.File{Name: "api.md", Data: page})
				}
			})
		}
	}
}

func TestLongParagraphsLoseNoEndpoint(t *testing.T) {
	var page []byte
	for i := range 300 {
		page = fmt.Appendf(page, "GET /api/t%dx?q%d=1\n", i, i)
	}
	ops := read(t, "", txtar.File{Name: "api.md", Data: page}).Operations
	if len(ops) != 300 || len(ops[299].Params) != 1 {
		t.Errorf("got %d endpoints, want 300 with a parameter each", len(ops))
	}
}
