package plan

import (
	"regexp"
	"runtime"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./:=,+-]+$`)

// ShellWord spells text as one word of a command for this system's terminal.
func ShellWord(text string) string {
	if runtime.GOOS != "windows" || plainWord.MatchString(text) {
		return POSIXWord(text)
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}

// POSIXWord is ShellWord for a POSIX shell.
func POSIXWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
