package scaffold

import (
	"context"
	"os"
	"os/exec"
)

// Build gives the command that compiles the project in dir to the program server.
// It is quicker than a plain `go build`: with -trimpath the cache serves a project
// wherever it lies, a debugger's tables are left out (stack traces do not need
// them), and the compiler and linker collect their garbage less often.
func Build(ctx context.Context, dir, server string) *exec.Cmd {
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags=-s", "-o", server, ".")
	build.Dir, build.Env = dir, append([]string{"GOGC=400"}, os.Environ()...)
	return build
}
