package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcpgen/plan"
)

// Needs accepts one argument for each description, and names the first that is missing.
func Needs(what ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) < len(what):
			return errors.New("give " + what[len(args)])
		case len(args) > len(what):
			return fmt.Errorf("%q is one argument too many; put quotes around one that has a space", args[len(what)])
		}
		return nil
	}
}

// suggestFlag adds the flag that an unknown one is near to.
func suggestFlag(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if near := plan.Nearest(unknown.GetSpecifiedName(), names); near != "" {
		return fmt.Errorf("%w; did you mean --%s", err, near)
	}
	return err
}

// oneLine folds the suggestions that cobra puts on lines of their own.
func oneLine(err error) string {
	cause, suggested, found := strings.Cut(err.Error(), "\n\nDid you mean this?")
	if !found {
		return cause
	}
	return cause + "; did you mean " + strings.Join(strings.Fields(suggested), " or ")
}
