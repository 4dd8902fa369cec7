package compact

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

func clean(value domain.JSON, scrubber Scrubber) domain.JSON {
	value, _ = rawjson.Tidy(value)
	return scrubber.JSON(value)
}

func TestScrubbing(t *testing.T) {
	scrubber := NewScrubber([]string{"tok/en+123", `pa"ss\word`, "secret", "ab", ""})
	for input, want := range map[domain.JSON]string{
		`"xtok/en+123x"`:                `"x#x"`,
		`"tok\/en\u002b123"`:            `"#"`,
		`"?key=tok%2Fen%2B123"`:         `"?key=#"`,
		`{"tok/en+123":"pa\"ss\\word"}`: `{"#":"#"}`,
		`"secret secretary, ab"`:        `"# secretary, ab"`,
	} {
		if got := clean(input, scrubber); string(got) != strings.ReplaceAll(want, "#", Redacted) {
			t.Errorf("%s gave %s", input, got)
		}
	}
}

func TestShortenSparesIdentifiersAndURLs(t *testing.T) {
	long := strings.Repeat("é", 400)
	kept := domain.JSON(fmt.Sprintf(`{"id":%[1]q,"nodeId":%[1]q,"page_token":%[1]q,"see":%[2]q,"note":%[3]q}`, long, "https://a.example/"+long, long[:600]))
	if got := Shorten(kept); got != kept {
		t.Errorf("cut to %s", got)
	}
	got := Shorten(domain.JSON(fmt.Sprintf(`{"paid":[%q]}`, long)))
	if want := `{"paid":["` + long[:600] + `…[cut: 100 more characters]"]}`; string(got) != want {
		t.Errorf("got %s", got)
	}
	if FindMark(got) == "" || FindMark(`"\u2026[cut: 1 more items]"`) == "" || FindMark(kept) != "" {
		t.Error("FindMark does not find exactly the marks")
	}
}

// generator makes values whose every word and number is different.
type generator struct {
	*rand.Rand
	words int
}

func (g *generator) word() string {
	g.words++
	return fmt.Sprintf("w%dw", g.words)
}

func (g *generator) value(size int) string {
	var parts []string
	switch kind := g.IntN(3); {
	case size < 2:
		return `"` + g.word() + `"`
	case kind == 0:
		for range size {
			parts = append(parts, g.word())
		}
		return `"` + strings.Join(parts, []string{` `, ` é\"\u0001 `, `\n`}[g.IntN(3)]) + `"`
	default:
		for most := 1 + g.IntN(size); size > 0; {
			part := 1 + g.IntN(min(most, size))
			size -= part
			parts = append(parts, []string{"", fmt.Sprintf(`"k%d":`, len(parts))}[kind-1]+g.value(part))
		}
		return []string{"[", "{"}[kind-1] + strings.Join(parts, ",") + []string{"]", "}"}[kind-1]
	}
}

func pages(t *testing.T, value domain.JSON, budget int) (all []string) {
	t.Helper()
	for at := []int(nil); len(all) == 0 || at != nil; {
		var page domain.JSON
		page, at = Page(value, at, budget)
		if !json.Valid([]byte(page)) || !utf8.ValidString(string(page)) || len(all) > len(value) {
			t.Fatalf("page %d is %.300s", len(all), page)
		}
		all = append(all, string(page))
	}
	return all
}

func TestPagesHoldEverythingOnce(t *testing.T) {
	word := regexp.MustCompile(`w\d+w`)
	for seed := range uint64(150) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		value := domain.JSON(g.value(1500))
		seen := map[string]int{}
		for i, page := range pages(t, value, 2000) {
			if len(page) > 2000 || i == 0 && FindMark(domain.JSON(page)) == "" {
				t.Fatalf("seed %d: page %d has %d bytes, or no mark", seed, i, len(page))
			}
			// A word is split only where its share is too small to end at a space.
			for _, found := range word.FindAllString(page, -1) {
				seen[found]++
			}
		}
		for found, times := range seen {
			if times != 1 {
				t.Fatalf("seed %d: %s came %d times", seed, found, times)
			}
		}
		if len(seen) != g.words {
			t.Fatalf("seed %d: %d of %d words came", seed, len(seen), g.words)
		}
	}
}

func TestTextIsCutBetweenCharactersAndCounted(t *testing.T) {
	pieces := []string{"a", "n", "u", " ", "é", "語", "😀", `\`, `"`, "\n", "\x01"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var whole, joined string
		for range 400 {
			whole += pieces[random.IntN(len(pieces))]
		}
		for _, page := range pages(t, rawjson.Quote(whole), 60+random.IntN(200)) {
			part, said, cut := strings.Cut(domain.JSON(page).Text(), "…")
			joined += part
			if left := utf8.RuneCountInString(whole) - utf8.RuneCountInString(joined); cut && "…"+said != mark(left, "characters") {
				t.Fatalf("%d characters follow %s", left, page)
			}
		}
		if joined != whole {
			t.Fatalf("%q came as %q", whole, joined)
		}
		want := string([]rune(whole)[:itemChars]) + mark(100, "characters")
		if got := Shorten(rawjson.Quote(whole)).Text(); got != want {
			t.Fatalf("%q was shortened to %q", whole, got)
		}
	}
}

func TestTheFirstPageHasEveryField(t *testing.T) {
	link := "https://a.example/" + strings.Repeat("p", 900)
	value := fmt.Sprintf(`{"text":%q,"rows":[%s1],"inner":{"text":%[1]q,"id":7},"link":%[3]q,"last":true}`,
		strings.Repeat("word ", 9000), strings.Repeat("1,", 9000), link)
	first := pages(t, domain.JSON(value), 2000)[0]
	for _, want := range []string{`{"text":"word `, `"rows":[1,1,`, ` more items]"]`, `"id":7}`, link, `"last":true}`} {
		if !strings.Contains(first, want) {
			t.Errorf("no %s in %s", want, first)
		}
	}
}

func FuzzPage(f *testing.F) {
	f.Add(`{"a":["x\u00e9\n",1,{"b":null}]}`, 90)
	f.Add(strings.Repeat("[", 300)+`"`+strings.Repeat("a", 3000)+`"`+strings.Repeat("]", 300), 3)
	f.Fuzz(func(t *testing.T, text string, times int) {
		if json.Valid([]byte(text)) && len(text) < 5000 {
			item := Shorten(clean(domain.JSON(text), NewScrubber([]string{"abcd"})))
			pages(t, domain.JSON("["+strings.Repeat(string(item)+",", times&127)+"0]"), 1000)
		}
	})
}
