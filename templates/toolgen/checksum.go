package toolgen

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
)

var (
	checksumLine = regexp.MustCompile(`(?m)^// Checksum: ([0-9a-f]+)`)
	// preamble ends with the imports, which change when a module is renamed.
	preamble = regexp.MustCompile(`(?ms)\A.*?^import (\(.*?^\)|[^\n]*)`)
)

// Stamp puts a checksum under the Mark of a file, by which Edited knows it later.
func Stamp(text []byte) []byte {
	return bytes.Replace(text, []byte(Mark), []byte(Mark+"\n// Checksum: "+checksum(text)), 1)
}

// Edited reports whether a file is anything but what was stamped.
func Edited(text []byte) bool {
	stamp := checksumLine.FindSubmatch(text)
	return stamp == nil || string(stamp[1]) != checksum(text)
}

// checksum leaves out layout, which editors and Git change.
func checksum(text []byte) string {
	words := bytes.Fields(text[len(preamble.Find(text)):])
	sum := sha256.Sum256(bytes.Join(words, []byte(" ")))
	return fmt.Sprintf("%x", sum[:8])
}
