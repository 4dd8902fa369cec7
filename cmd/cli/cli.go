// Package cli is what all three commands share: signals, --version, questions,
// flags with a few values, one-line errors and exit codes.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"mcpgen/plan"
)

// version is set by the linker in a release.
var version string

// Run executes a command until it ends or is interrupted, and returns its exit code.
func Run(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once

	root.Version = version
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = cmp.Or(version, info.Main.Version)
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(suggestFlag)
	// Cobra calls this hook once flags and arguments are accepted, so an error
	// that comes before it is one of usage.
	accepted := false
	root.PersistentPreRun = func(*cobra.Command, []string) { accepted = true }

	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case !accepted:
		err = plan.ExitUsage.Errorf("%s; see %s --help", oneLine(err), command.CommandPath())
	case ctx.Err() != nil:
		err = plan.ExitFailure.Errorf("interrupted")
	}
	fmt.Fprintf(root.ErrOrStderr(), "%s: %v\n", root.Name(), err)
	return int(plan.ExitOf(err))
}
