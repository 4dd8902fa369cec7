package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"mcpgen/plan"
	"mcpgen/templates/adapter/mcp"
)

// serving is one run of `mcpgen serve`.
type serving struct {
	planning
	listen      mcp.Options
	serverFlags flag.FlagSet
}

func newServe() *cobra.Command {
	var s serving
	cmd := &cobra.Command{
		Use:   "serve SOURCE",
		Short: "Serve a source's tools at once, with no build",
		Example: `  mcpgen serve shop-mcp
  mcpgen serve openapi.yaml --transport http --port 8080`,
		Args: oneSource,
		RunE: func(cmd *cobra.Command, args []string) error { return s.run(cmd, args[0]) },
	}
	s.register(cmd)
	s.listen.Flags(&s.serverFlags)
	cmd.Flags().AddGoFlagSet(&s.serverFlags)
	transports := []string{mcp.TransportStdio, mcp.TransportHTTP, mcp.TransportSSE}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("transport", cobra.FixedCompletions(transports, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func (s *serving) run(cmd *cobra.Command, src string) error {
	if err := s.listen.Check(); err != nil {
		return plan.ExitUsage.Errorf("%w", err)
	}
	server, err := ownServer(cmd, src)
	if err != nil {
		return err
	}
	if server != "" {
		return s.runBuilt(cmd, server)
	}
	settings, err := settingsFor(cmd, src)
	if err != nil {
		return err
	}
	p, err := s.plan(cmd, src, settings)
	if err != nil {
		return err
	}
	app, err := s.start(p, settings)
	if err != nil {
		return err
	}
	return errors.Join(mcp.Serve(cmd.Context(), app, s.listen), app.Close())
}

func (s *serving) runBuilt(cmd *cobra.Command, server string) error {
	child := exec.CommandContext(cmd.Context(), server)
	s.serverFlags.VisitAll(func(f *flag.Flag) {
		if cmd.Flags().Changed(f.Name) {
			child.Args = append(child.Args, "--"+f.Name+"="+f.Value.String())
		}
	})
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	child.Cancel = func() error { return child.Process.Signal(os.Interrupt) }
	child.WaitDelay = 15 * time.Second
	if err := child.Run(); cmd.Context().Err() == nil {
		return err
	}
	return nil
}
