// Command task holds the logic behind the scripts in the folder above, once for
// every operating system. It runs from the root of the repository.
package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

var tasks = map[string]func(args []string) error{
	"setup":             setup,
	"demo":              demo,
	"lint":              lint,
	"validate-template": validateTemplate,
	"release":           release,
}

func main() {
	if len(os.Args) < 2 || tasks[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: task", strings.Join(slices.Sorted(maps.Keys(tasks)), "|"))
		os.Exit(2)
	}
	if err := tasks[os.Args[1]](os.Args[2:]); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", os.Args[1], err)
		os.Exit(1)
	}
}

// step is one program to run, with its output shown.
type step struct {
	dir  string
	env  []string
	argv []string
}

func command(argv ...string) step { return step{argv: argv} }

func (s step) in(dir string) step {
	s.dir = dir
	return s
}

func (s step) with(env ...string) step {
	s.env = env
	return s
}

// run does the steps in order, and stops at the first that fails.
func run(steps ...step) error {
	for _, s := range steps {
		fmt.Println("$", strings.Join(s.argv, " "))
		cmd := exec.Command(s.argv[0], s.argv[1:]...)
		cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s failed: %w", s.argv[0], err)
		}
	}
	return nil
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
