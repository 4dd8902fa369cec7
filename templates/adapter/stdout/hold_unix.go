//go:build unix

package stdout

import "syscall"

// held is the real standard output, or negative if there is none to give back.
var held = hold()

func hold() int {
	kept, err := syscall.Dup(syscall.Stdout)
	if err != nil {
		return -1
	}
	syscall.CloseOnExec(kept)
	redirect(syscall.Stdout, syscall.Stderr)
	return kept
}

// Release gives standard output back.
func Release() {
	if held >= 0 {
		redirect(syscall.Stdout, held)
		_ = syscall.Close(held) // its copy stays open
		held = -1
	}
}
