package stdout

import "syscall"

// redirect uses Dup3, since some processors have no Dup2. If it fails, nothing changes.
func redirect(from, to int) { _ = syscall.Dup3(to, from, 0) }
