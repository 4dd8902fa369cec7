package plan

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"mcpgen/templates/domain"
)

// Summary says what the plan exposes, what it leaves out, and which flag brings
// that in to the project in dir. Each line ends with a newline.
func (p *Plan) Summary(dir string) string {
	exposed, held, others := map[domain.Risk]int{}, map[domain.Risk]int{}, map[Dropper]int{}
	for i := range p.Tools {
		exposed[p.Tools[i].Risk]++
	}
	for _, d := range p.NotExposed() {
		if d.By == ByProfile {
			held[d.Risk]++
		} else {
			others[d.By]++
		}
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s", p.Name, Count(len(p.Tools), "tool"))
	if len(p.Tools) > 0 {
		fmt.Fprintf(&out, " (%s)", tally(exposed, domain.Risks...))
	}
	out.WriteString(".\n")
	if writes := tally(held, domain.Write); writes != "" {
		fmt.Fprintf(&out, "Left out by the profile: %s. Bring them in with: %s\n", writes, widening(dir, Standard))
	}
	if rest := tally(held, domain.Destructive, domain.Financial); rest != "" {
		fmt.Fprintf(&out, "Left out by the profile: %s. Bring them in with: %s\n", rest, widening(dir, Full))
	}
	if n := others[ByFilter]; n > 0 {
		fmt.Fprintf(&out, "Left out by the --include and --exclude flags: %s.\n", Count(n, "operation"))
	}
	if n := others[BySource] + others[ByRule] + others[ByModel] + others[""]; n > 0 {
		fmt.Fprintf(&out, "Dropped for other reasons, which --dry-run shows: %s.\n", Count(n, "operation"))
	}
	for _, line := range p.Overrides() {
		out.WriteString(line + "\n")
	}
	return out.String()
}

// widening gives the command that brings a wider profile into a saved plan.
func widening(dir string, profile Profile) string {
	return fmt.Sprintf("mcpgen refresh %s --profile %s", ShellWord(dir), profile)
}

// Overrides has a line for each tool whose risk the user set below the rules'.
func (p *Plan) Overrides() []string {
	var lines []string
	for i := range p.Tools {
		if t := &p.Tools[i]; t.RiskOverride != "" {
			lines = append(lines, fmt.Sprintf("Risk override: %s is %s, because: %s", t.Name, t.Risk, OneLine(t.RiskOverride, 300)))
		}
	}
	return lines
}

// Count gives "1 tool" or "2 tools".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func tally(counts map[domain.Risk]int, classes ...domain.Risk) string {
	var parts []string
	for _, risk := range classes {
		if counts[risk] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[risk], risk))
		}
	}
	return strings.Join(parts, ", ")
}

// Table writes the tools, and then what is not exposed, for a person to review.
func (p *Plan) Table(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TOOL\tRISK\tROUTE\tDESCRIPTION")
	for i := range p.Tools {
		t := &p.Tools[i]
		risk, about := string(t.Risk), OneLine(withoutGuide(t.Description), 60)
		if t.RiskOverride != "" {
			risk, about = risk+" (override)", "override: "+OneLine(t.RiskOverride, 300)
		}
		for j, route := range t.Routes {
			if j == 0 {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", t.Name, risk, OneLine(route.Key(), 100), about)
			} else {
				fmt.Fprintf(table, "\t\t%s\t\n", OneLine(route.Key(), 100))
			}
		}
	}
	if left := p.NotExposed(); len(left) > 0 {
		fmt.Fprintln(table, "\nNOT EXPOSED\tREASON")
		for _, d := range left {
			fmt.Fprintf(table, "%s\t%s\n", OneLine(d.Key(), 100), OneLine(d.Reason, 200))
		}
	}
	return table.Flush()
}

// OneLine makes foreign text safe for a terminal: one line, with no control
// characters, of at most width characters.
func OneLine(text string, width int) string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r)
	})
	line := []rune(strings.Join(words, " "))
	if len(line) > width {
		return string(line[:width-1]) + "…"
	}
	return string(line)
}
