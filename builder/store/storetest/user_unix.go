//go:build unix

package storetest

import (
	"os"
	"os/exec"
	"syscall"
)

const nobody = 65534

// dropRoot hands a command and its folder to an ordinary user, because
// PostgreSQL refuses to run as root.
func dropRoot(cmd *exec.Cmd) error {
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(cmd.Dir, nobody, nobody)
}
