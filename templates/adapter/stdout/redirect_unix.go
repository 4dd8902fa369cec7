//go:build unix && !linux

package stdout

import "syscall"

// redirect makes one descriptor lead where another does. If it fails, nothing changes.
func redirect(from, to int) { _ = syscall.Dup2(to, from) }
