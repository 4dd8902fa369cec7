//go:build !unix

package mcp

import "os"

// claimStdout keeps standard output for the protocol. Whatever else writes to
// os.Stdout writes to standard error until restore.
func claimStdout() (protocol *os.File, restore func(), err error) {
	protocol, os.Stdout = os.Stdout, os.Stderr
	return protocol, func() { os.Stdout = protocol }, nil
}
