package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

// Interactive reports whether a person is there to read and answer.
func Interactive() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

// Ask puts a question on standard error and reads one line, unless ctx ends
// first. The end of input is an empty answer.
func Ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(os.Stderr, question, " ")
	return within(ctx, 0, func() (string, error) {
		// A byte at a time, so that the next reader loses nothing to a buffer.
		var line []byte
		for next := make([]byte, 1); ; line = append(line, next[0]) {
			if n, _ := os.Stdin.Read(next); n == 0 || next[0] == '\n' {
				return strings.TrimSpace(string(line)), nil
			}
		}
	})
}
