package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// startWithPipes hands over the pipes as inherited handles, named by a flag.
func startWithPipes(command *exec.Cmd, input, output *os.File) error {
	handles := []syscall.Handle{syscall.Handle(input.Fd()), syscall.Handle(output.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	command.Args = append(command.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	command.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	return command.Start()
}
