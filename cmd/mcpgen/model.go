package main

import (
	"fmt"
	"strings"

	"charm.land/huh/v2"
	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
	"mcpgen/curate"
	"mcpgen/curate/llm"
	"mcpgen/plan"
	"mcpgen/source"
	"mcpgen/templates/domain"
)

const modelHelp = "`PROVIDER/NAME` (anthropic, openai, gemini, ollama, or an OpenAI-compatible URL)"

func (f *planning) registerModel(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.options.Model, "model", "m", "", "have this model design the tools: "+modelHelp)
	flags.BoolVar(&f.curate, "curate", false, "have a model design the tools: the plan's own, or one from a menu")
	flags.IntVar(&f.options.MaxTools, "max-tools", 0, fmt.Sprintf("let a model design at most `N` tools (default %d)", curate.DefaultMaxTools))
}

// model opens the model that this command line asks for, or gives nil. A model
// saved in a plan is only the default for --curate, so none is called unasked.
func (f *planning) model(cmd *cobra.Command, src string, settings domain.Settings) (*llm.Model, error) {
	if f.options.Model == "" && f.curate {
		if path, ok := source.PlanPath(src); ok {
			p, err := loadPlan(cmd, path)
			if err != nil {
				return nil, err
			}
			f.options.Model = p.Options.Model
		}
	}
	if f.options.Model == "" && f.curate {
		if err := chooseModel(cmd, settings, &f.options.Model); err != nil {
			return nil, err
		}
	}
	if f.options.Model == "" {
		if f.options.MaxTools > 0 {
			printNotes(cmd, []string{"--max-tools limits what a model designs, and has no effect without --model or --curate"})
		}
		return nil, nil
	}
	model, err := openModel(cmd, f.options.Model, settings)
	if err == nil {
		model.NoCache, model.CacheOnly = f.noCache, f.cacheOnly
	}
	return model, err
}

func openModel(cmd *cobra.Command, choice string, settings domain.Settings) (*llm.Model, error) {
	model, err := llm.Open(choice, settings.Variable, settings)
	if err == nil {
		model.Progress = func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), line) }
	}
	return model, err
}

func chooseModel(cmd *cobra.Command, settings domain.Settings, choice *string) error {
	models := llm.Available(settings.Variable)
	switch {
	case len(models) == 0:
		return plan.ExitUsage.Errorf("--curate needs a model; set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, or give a local one, as in --model ollama/NAME")
	case !cli.Interactive():
		return plan.ExitUsage.Errorf("--curate has no terminal to offer a menu on; add --model %s", strings.Join(models, " or --model "))
	}
	return prompt(cmd, huh.NewSelect[string]().Title("Which model should design the tools?").Options(huh.NewOptions(models...)...).Value(choice))
}

// design has the model, if there is one, design the plan's tools.
func (f *planning) design(cmd *cobra.Command, model *llm.Model, p *plan.Plan) error {
	if model == nil {
		return nil
	}
	model.Progress(fmt.Sprintf("asking %s to design tools from %s", model.Name, plan.Count(len(p.Tools), "operation")))
	before := len(p.Notes)
	if err := curate.Design(cmd.Context(), model, p, f.pages); err != nil {
		return err
	}
	printNotes(cmd, p.Notes[before:])
	return nil
}
