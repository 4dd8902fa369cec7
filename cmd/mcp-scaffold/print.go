package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"mcpgen/inspect"
	"mcpgen/plan"
	"mcpgen/scaffold"
	"mcpgen/templates/domain"
)

const riskHint = "its name does not say, so each call needs approval; pass --risk read if it changes nothing"

// printReport lists the files. A long list is only counted, unless it is all that a dry run gives.
func printReport(command *cobra.Command, report scaffold.Report, dryRun bool) {
	const longest = 12
	out := command.OutOrStdout()
	for _, change := range []struct {
		verb  string
		paths []string
	}{{"create", report.Created}, {"update", report.Updated}, {"remove", report.Removed}} {
		if !dryRun && len(change.paths) > longest {
			fmt.Fprintf(out, "%sd %s in %s\n", change.verb, plan.Count(len(change.paths), "file"), report.Dir)
			continue
		}
		for _, path := range change.paths {
			if dryRun {
				fmt.Fprintf(out, "would %s %s\n", change.verb, path)
			} else {
				fmt.Fprintf(out, "%sd %s\n", change.verb, path)
			}
		}
	}
	for _, note := range report.Notes {
		fmt.Fprintln(out, "note:", note)
	}
	if dryRun {
		fmt.Fprintln(out, "This was a dry run: nothing was written to", report.Dir)
	}
}

// printAdded reports new tools. The reasons for skipping functions matter even after a failure.
func printAdded(command *cobra.Command, added scaffold.Added, dryRun bool, err error) error {
	printSkipped(command.OutOrStdout(), added.Skipped)
	if err != nil {
		return err
	}
	for _, tool := range added.Tools {
		fmt.Fprintf(command.OutOrStdout(), "tool %s, risk %s\n", tool.Tool.Name, riskOf(tool))
	}
	printReport(command, added.Report, dryRun)
	return nil
}

func printSkipped(out io.Writer, skipped []inspect.Skipped) {
	for _, s := range skipped {
		fmt.Fprintf(out, "skipped %s: %s\n", s.Func, s.Reason)
	}
}

func riskOf(tool inspect.Tool) string {
	if tool.Guessed {
		return fmt.Sprintf("%s (%s)", tool.Tool.Risk, riskHint)
	}
	return string(tool.Tool.Risk)
}

func printFound(out io.Writer, found *inspect.Found) error {
	for i, tool := range found.Tools {
		if i > 0 {
			fmt.Fprintln(out)
		}
		for _, row := range [][2]string{
			{"tool", tool.Tool.Name},
			{"function", tool.Signature},
			{"risk", riskOf(tool)},
			{"description", tool.Tool.Description},
			{"result", cmp.Or(tool.Result, "none")},
			{"input", indented(tool.Tool.Input)},
			{"output", indented(tool.Tool.Output)},
		} {
			if _, err := fmt.Fprintf(out, "%-13s%s\n", row[0], strings.ReplaceAll(row[1], "\n", "\n"+strings.Repeat(" ", 13))); err != nil {
				return err
			}
		}
	}
	printSkipped(out, found.Skipped)
	return nil
}

func indented(value domain.JSON) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(value), "", "  ") // a schema is valid JSON
	return out.String()
}

// toolJSON has the keys of a plan's tool, and those of a function.
type toolJSON struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Risk        domain.Risk `json:"risk"`
	RiskReason  string      `json:"risk_reason,omitempty"`
	Package     string      `json:"package"`
	Function    string      `json:"function"`
	Signature   string      `json:"signature"`
	ResultType  string      `json:"result_type"`
	Input       domain.JSON `json:"input_schema"`
	Output      domain.JSON `json:"output_schema"`
}

func printFoundJSON(out io.Writer, found *inspect.Found) error {
	tools := []toolJSON{}
	for _, t := range found.Tools {
		tool := toolJSON{
			Name: t.Tool.Name, Description: t.Tool.Description, Risk: t.Tool.Risk,
			Package: found.Package.ImportPath, Function: t.Entry.Func, Signature: t.Signature,
			ResultType: t.Result, Input: t.Tool.Input, Output: t.Tool.Output,
		}
		if t.Guessed {
			tool.RiskReason = riskHint
		}
		tools = append(tools, tool)
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if !found.Several {
		return encoder.Encode(tools[0])
	}
	return encoder.Encode(struct {
		Tools   []toolJSON        `json:"tools"`
		Skipped []inspect.Skipped `json:"skipped"`
	}{tools, append([]inspect.Skipped{}, found.Skipped...)})
}
