package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// Choice registers a flag that takes one of a few words, which the shell can complete.
func Choice[T ~string](cmd *cobra.Command, target *T, name, help string, values ...T) {
	flag := choiceFlag[T]{target: target}
	for _, value := range values {
		flag.words = append(flag.words, string(value))
	}
	cmd.Flags().Var(flag, name, help+": "+strings.Join(flag.words, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.words, cobra.ShellCompDirectiveNoFileComp)))
}

type choiceFlag[T ~string] struct {
	target *T
	words  []string
}

func (c choiceFlag[T]) String() string { return string(*c.target) }

func (c choiceFlag[T]) Type() string { return "word" }

func (c choiceFlag[T]) Set(word string) error {
	word = strings.ToLower(strings.TrimSpace(word))
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	*c.target = T(word)
	return nil
}
