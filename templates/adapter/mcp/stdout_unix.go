//go:build unix

package mcp

import (
	"os"

	"golang.org/x/sys/unix"
)

// claimStdout keeps standard output for the protocol. Whatever else writes to
// it, a child process included, writes to standard error until restore.
func claimStdout() (protocol *os.File, restore func(), err error) {
	kept, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return nil, nil, err
	}
	protocol = os.NewFile(uintptr(kept), "stdout")
	restore = func() {
		_ = unix.Dup2(kept, unix.Stdout) // both are open
		protocol.Close()
	}
	return protocol, restore, unix.Dup2(unix.Stderr, unix.Stdout)
}
