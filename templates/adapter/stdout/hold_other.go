//go:build !unix

package stdout

import "os"

// held is the real standard output.
var held = hold()

func hold() (kept *os.File) {
	kept, os.Stdout = os.Stdout, os.Stderr
	return kept
}

// Release gives standard output back.
func Release() { os.Stdout = held }
