package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"mcpgen/plan"
)

// nameFrom gives a command's one argument. On a terminal, it asks for a missing one.
func nameFrom(command *cobra.Command, args []string, question string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return "", plan.ExitUsage.Errorf("a name is missing; run %s NAME", command.CommandPath())
	}
	return ask(command, question)
}

var typed = bufio.NewReader(os.Stdin)

// ask reads one line, unless the command is interrupted first.
func ask(command *cobra.Command, question string) (string, error) {
	fmt.Fprintf(command.ErrOrStderr(), "%s: ", question)
	answer := make(chan string, 1)
	go func() {
		line, _ := typed.ReadString('\n') // the end of input is an empty answer
		answer <- strings.TrimSpace(line)
	}()
	select {
	case line := <-answer:
		return line, nil
	case <-command.Context().Done():
		return "", command.Context().Err()
	}
}
