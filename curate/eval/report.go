package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// Report is what an evaluation found. It holds no upstream's reply, so that it
// can be committed.
type Report struct {
	server, model string
	trials        []trial
	examples      []call
	findings      []finding
}

func count[T any](items []T, holds func(T) bool) int {
	n := 0
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}

// Score is 0.6 x success + 0.4 x right tool first. It is 0 without a model.
func (r *Report) Score() float64 {
	// One division of whole numbers keeps a score that is on a grade's edge exact.
	return float64(6*count(r.trials, trial.succeeded)+4*count(r.trials, trial.rightFirst)) / float64(10*max(len(r.trials), 1))
}

func grade(score float64) string {
	for i, least := range []float64{0.9, 0.75, 0.6, 0.4} {
		if score >= least {
			return "ABCD"[i : i+1]
		}
	}
	return "F"
}

// Summary gives the result in one line.
func (r *Report) Summary() string {
	if r.model == "" {
		return fmt.Sprintf("%d of %s answered, and the descriptions have %s. There is no grade without --model.",
			count(r.examples, func(c call) bool { return c.err == nil }), plan.Count(len(r.examples), "read example"), plan.Count(len(r.findings), "finding"))
	}
	return fmt.Sprintf("Grade %s, score %.2f: %d of %s succeeded, and %d called the right tool first.",
		grade(r.Score()), r.Score(), count(r.trials, trial.succeeded), plan.Count(len(r.trials), "task"), count(r.trials, trial.rightFirst))
}

// page is a Markdown document.
type page struct{ strings.Builder }

var markup = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", "&lt;", "[", `\[`, "`", "'")

// table writes a section. Its cells may hold a model's or a site's text.
func (p *page) table(title string, head []string, rows [][]string) {
	fmt.Fprintf(p, "\n## %s\n\n", title)
	if len(rows) == 0 {
		p.WriteString("None.\n")
		return
	}
	for _, row := range slices.Concat([][]string{head, slices.Repeat([]string{"---"}, len(head))}, rows) {
		for _, cell := range row {
			fmt.Fprintf(p, "| %s ", markup.Replace(plan.OneLine(cell, 300)))
		}
		p.WriteString("|\n")
	}
}

func (r *Report) markdown() string {
	var p page
	fmt.Fprintf(&p, "# Readiness of %s\n\n%s\n", r.server, r.Summary())
	var fixes []finding
	if r.model == "" {
		fixes = r.exampleSection(&p)
	} else {
		fmt.Fprintf(&p, "\nThe score is 0.6 x success + 0.4 x right tool first, on model-labelled tasks tried by %s.\n"+
			"Reads went to the live upstream, and all other calls to mocks.\n", markup.Replace(r.model))
		r.taskSection(&p)
		fixes = append(r.confusionSection(&p), r.argumentSection(&p)...)
	}
	var rows [][]string
	for _, f := range append(fixes, r.findings...) {
		rows = append(rows, []string{f.tool, f.fix})
	}
	p.table("Fixes to make in "+plan.FileName, []string{"tool", "fix"}, rows)
	return p.String()
}

// outcome names a call's error by its code alone: a message may quote a record.
func (c call) outcome() string {
	switch {
	case c.err == nil:
		return "ok"
	case c.err.Status != 0:
		return fmt.Sprintf("%s, HTTP %d", c.err.Code, c.err.Status)
	}
	return string(c.err.Code)
}

func (r *Report) exampleSection(p *page) (fixes []finding) {
	var rows [][]string
	for _, c := range r.examples {
		rows = append(rows, []string{c.tool, string(c.arguments), c.outcome()})
		if c.err != nil && c.err.Status != 0 && c.err.Code == domain.UpstreamError && c.arguments != "{}" {
			fixes = append(fixes, finding{c.tool, "give it an example that the upstream accepts; a made-up one may name no record"})
		}
	}
	p.table("Read examples", []string{"tool", "arguments", "result"}, rows)
	return fixes
}

func (r *Report) taskSection(p *page) {
	word := map[bool]string{true: "yes", false: "no"}
	var rows [][]string
	for _, t := range r.trials {
		var calls []string
		for _, c := range t.calls {
			calls = append(calls, c.tool+" ("+c.outcome()+")")
		}
		rows = append(rows, []string{t.task.Prompt, strings.Join(t.task.Tools, ", "), strings.Join(calls, ", "), word[t.succeeded()], word[t.rightFirst()]})
	}
	p.table("Tasks", []string{"task", "expected", "called", "success", "right tool first"}, rows)
}

// tallied gives a row for each pair with its count, the most frequent first.
func tallied(counts map[[2]string]int) [][]string {
	var rows [][]string
	for _, pair := range slices.SortedFunc(maps.Keys(counts), func(a, b [2]string) int { return cmp.Or(counts[b]-counts[a], slices.Compare(a[:], b[:])) }) {
		rows = append(rows, []string{pair[0], pair[1], fmt.Sprint(counts[pair])})
	}
	return rows
}

func (r *Report) confusionSection(p *page) (fixes []finding) {
	counts := map[[2]string]int{}
	for _, t := range r.trials {
		if len(t.calls) == 0 {
			fixes = append(fixes, finding{t.task.Tools[0], "the agent called no tool; add the task's words to its description, or pin it"})
		} else if !t.rightFirst() {
			counts[[2]string{t.task.Tools[0], t.calls[0].tool}]++
		}
	}
	rows := tallied(counts)
	for _, row := range rows {
		fixes = append(fixes, finding{row[1], "say in its description when to use " + row[0] + " instead, or merge the two"})
	}
	p.table("Confused pairs", []string{"expected", "called first", "times"}, rows)
	return fixes
}

func (r *Report) argumentSection(p *page) (fixes []finding) {
	counts := map[[2]string]int{}
	for _, t := range r.trials {
		for _, c := range t.calls {
			switch {
			case c.err == nil:
			case c.err.Code == domain.ValidationError:
				counts[[2]string{c.tool, c.err.Message}]++
			case c.err.Status == 400 || c.err.Status == 422:
				counts[[2]string{c.tool, "the upstream refused the arguments: " + c.outcome()}]++
			}
		}
	}
	rows := tallied(counts)
	for _, row := range rows {
		fixes = append(fixes, finding{row[0], "describe the argument, and show it in the example: " + row[1]})
	}
	p.table("Argument errors", []string{"tool", "error", "times"}, rows)
	return fixes
}
