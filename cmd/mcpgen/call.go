package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mcpgen/cmd/cli"
	"mcpgen/plan"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// calling is one run of `mcpgen call`.
type calling struct {
	planning
	yes bool
}

func newCall() *cobra.Command {
	var c calling
	cmd := &cobra.Command{
		Use:   "call SOURCE TOOL [name=value ...]",
		Short: "Run one tool and print its result",
		Long: `Run one tool and print its result.

A value is read as the type that the tool asks for. Give a list or an object as
JSON, or repeat a name to make a list.`,
		Example: `  mcpgen call shop-mcp list_products limit=3
  mcpgen call shop-mcp update_product id=7 price=12.50 --yes`,
		Args: func(cmd *cobra.Command, args []string) error {
			return cli.Needs(aSource, "the name of a TOOL")(cmd, args[:min(len(args), 2)])
		},
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd, args[0], args[1], args[2:]) },
	}
	c.register(cmd)
	cmd.Flags().BoolVar(&c.yes, "yes", false, "approve the call if it is a write")
	return cmd
}

func (c *calling) run(cmd *cobra.Command, src, tool string, pairs []string) error {
	server, err := ownServer(cmd, src)
	if err != nil {
		return err
	}
	var result domain.Result
	if server != "" {
		result, err = c.callBuilt(cmd.Context(), server, tool, pairs)
	} else {
		result, err = c.callHosted(cmd, src, tool, pairs)
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), result.JSON)
	if result.Err != nil {
		return result.Err
	}
	return nil
}

func (c *calling) callHosted(cmd *cobra.Command, src, name string, pairs []string) (domain.Result, error) {
	settings, err := settingsFor(cmd, src)
	if err != nil {
		return domain.Result{}, err
	}
	p, err := c.plan(cmd, src, settings)
	if err != nil {
		return domain.Result{}, err
	}
	server, err := c.start(p, settings)
	if err != nil {
		return domain.Result{}, err
	}
	defer server.Close()
	tool := server.Tool(name)
	if tool == nil {
		return domain.Result{}, noSuchTool(p, name)
	}
	arguments, err := parseArguments(tool.Schema(), pairs)
	if err != nil {
		return domain.Result{}, err
	}
	ctx := app.WithPrompt(cmd.Context(), domain.ApproverFunc(func(ctx context.Context, request domain.ApprovalRequest) error {
		return c.approve(ctx, request.Question)
	}))
	return server.Call(ctx, domain.Caller{}, name, []byte(arguments)), nil
}

// noSuchTool says why a tool was left out, or which one may have been meant.
func noSuchTool(p *plan.Plan, name string) error {
	for _, dropped := range p.NotExposed() {
		if dropped.Name == name {
			return plan.ExitUsage.Errorf("%s is not exposed: %s", name, dropped.Reason)
		}
	}
	names := make([]string, len(p.Tools))
	for i := range p.Tools {
		names[i] = p.Tools[i].Name
	}
	return unknownTool(name, names)
}

func unknownTool(name string, names []string) error {
	return plan.ExitUsage.Errorf("there is no tool %q; %s", name, plan.Suggest(name, names))
}

// approve asks the person at the terminal, unless --yes has answered.
func (c *calling) approve(ctx context.Context, question string) error {
	if c.yes {
		return nil
	}
	if !cli.Interactive() {
		return errors.New("this call changes something and there is no terminal to ask on; add --yes to approve it")
	}
	answer, err := cli.Ask(ctx, question+" [y/N]")
	if err == nil && !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
		return errors.New("the call was declined")
	}
	return err
}
