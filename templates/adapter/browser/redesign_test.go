package browser

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"mcpgen/templates/domain"
)

// design draws one page in the style that a seed chooses. Seed 0 is the original.
func design(seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 7))
	changes := func(oneIn int) bool { return seed != 0 && random.IntN(oneIn) == 0 }
	either := func(oneIn int, before, after string) string {
		return map[bool]string{false: before, true: after}[changes(oneIn)]
	}
	shuffled := func(parts ...string) []string {
		if changes(2) {
			random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		}
		return parts
	}
	wrapped := func(inner string) string {
		return either(2, inner, fmt.Sprintf(`<div class="w%d"><span>%s</span></div>`, random.Int(), inner))
	}
	button := func(text, does string) string {
		tags := either(3, "button", either(2, `a href="#"`, "div role=button"))
		return wrapped(fmt.Sprintf(`<%s class="b%d" onclick="%s; return false">%s</%s>`, tags, seed, does, text, strings.Fields(tags)[0]))
	}
	field := func(label, name string) string {
		name = either(4, name, fmt.Sprint("f", random.Int()))
		return wrapped(fmt.Sprintf(either(3, `<label>%s <input name=%s data-is=%s></label>`, `<input placeholder="%s" name=%s data-is=%s>`), label, name, label))
	}

	row := either(3, "<tr><td>%s<td>%s<td>%s", "<li><b>%s</b> <i>%s</i> %s")
	order := shuffled("%[1]s", "%[2]s", "%[3]s")
	actions := strings.Join(shuffled(button("Archive", "send('archive NAME')"), button("Remove", "send('remove NAME')")), " ")
	var rows strings.Builder
	for _, name := range shuffled("Anchor", "Kettle", "Lantern") {
		fmt.Fprintf(&rows, fmt.Sprintf(row, order[0], order[1], order[2]), name, "In stock", strings.ReplaceAll(actions, "NAME", name))
	}
	list := map[bool]string{true: "<table>" + rows.String() + "</table>", false: "<ul>" + rows.String() + "</ul>"}[strings.HasPrefix(row, "<tr")]
	form := strings.Join(shuffled(field("Title", "title"), field("Shelf", "shelf"),
		button(either(40, "Save", "Keep"), "send('save ' + typed('Title') + ' ' + typed('Shelf'))"), button("Discard", "send('discard')")), "")
	decoy := either(3, "", "<header>"+button("Save", "send('save layout')")+"<input type=search placeholder=Search></header>")
	return fmt.Sprintf(`<!doctype html>%s<main>%s</main><script>const send = (body) => fetch("/did/%d", {method: "POST", body});
		const typed = (is) => document.querySelector("[data-is=" + is + "]").value</script>`, decoy, strings.Join(shuffled(wrapped(list), wrapped(form)), ""), seed)
}

func TestStepsSurviveRedesigns(t *testing.T) {
	s := newStage(t, nil)
	s.mux.HandleFunc("GET /design/{seed}", func(w http.ResponseWriter, r *http.Request) {
		seed, _ := strconv.Atoi(r.PathValue("seed"))
		fmt.Fprint(w, design(seed))
	})
	page, err := shared.Open(t.Context(), domain.Visit{URL: s.URL + "/design/0"})
	if err != nil {
		t.Fatal(err)
	}
	controls, err := page.Controls(t.Context())
	if page.Close(); err != nil {
		t.Fatal(err)
	}
	recorded := func(name string, gesture domain.Gesture, arg, row string) domain.Step {
		step := controls[slices.IndexFunc(controls, func(c Control) bool { return c.Name == name })].Step(gesture)
		step.Arg, step.Row = arg, row
		return step
	}
	steps := []domain.Step{recorded("Remove", domain.Click, "", "item"),
		recorded("Title", domain.Fill, "title", ""), recorded("Shelf", domain.Fill, "shelf", ""), recorded("Save", domain.Click, "", "")}

	const designs = 100
	failures := make([]error, designs+1)
	var visits sync.WaitGroup
	for seed := 1; seed <= designs; seed++ {
		visits.Go(func() {
			_, failures[seed] = shared.Visit(t.Context(), domain.Visit{URL: fmt.Sprint(s.URL, "/design/", seed), Write: true, Steps: steps,
				Args: domain.Args{"item": `"Kettle"`, "title": `"Oar"`, "shelf": `"B2"`}})
		})
	}
	visits.Wait()
	right := 0
	for seed := 1; seed <= designs; seed++ {
		prefix := fmt.Sprint("/did/", seed, " ")
		sent := slices.DeleteFunc(s.written(), func(write string) bool { return !strings.HasPrefix(write, prefix) })
		want := []string{prefix + "remove Kettle", prefix + "save Oar B2"}
		switch {
		case failures[seed] == nil && slices.Equal(sent, want):
			right++
		case codeOf(failures[seed]) != domain.SiteChanged || len(sent) > 1 || !slices.Equal(sent, want[:len(sent)]):
			t.Errorf("design %d sent %q: %v", seed, sent, failures[seed])
		default:
			t.Logf("design %d: %.90s", seed, failures[seed])
		}
	}
	if t.Logf("%d of %d right", right, designs); right < 95 {
		t.Fail()
	}
}
