package plan

import (
	"errors"
	"fmt"
)

// Exit is the class of a failure, and the exit code of the command that met it.
type Exit int

// The exit codes.
const (
	ExitFailure     Exit = 1
	ExitUsage       Exit = 2
	ExitExists      Exit = 3
	ExitUnsupported Exit = 4
	ExitInvalid     Exit = 5
)

type exitError struct {
	error
	exit Exit
}

func (e exitError) Unwrap() error { return e.error }

// Errorf makes an error of this class.
func (e Exit) Errorf(format string, args ...any) error {
	return exitError{fmt.Errorf(format, args...), e}
}

// ExitOf gives an error's class, which is ExitFailure unless it was given one.
func ExitOf(err error) Exit {
	if classed, ok := errors.AsType[exitError](err); ok {
		return classed.exit
	}
	return ExitFailure
}
