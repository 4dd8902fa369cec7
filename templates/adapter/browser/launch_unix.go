//go:build !windows

package browser

import (
	"os"
	"os/exec"
)

// startWithPipes hands over the pipes as descriptors 3 and 4.
func startWithPipes(command *exec.Cmd, input, output *os.File) error {
	command.ExtraFiles = []*os.File{input, output}
	return command.Start()
}
