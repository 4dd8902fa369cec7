package source

import (
	"bytes"
	"fmt"
	"regexp"

	"mcpgen/apimode/openapi/tree"
)

var versionMark = regexp.MustCompile(`(?:openapi|swagger)["'”]?[\s\x{a0}]*:[\s\x{a0}]*["'“]?\d`)

// flaws are what copying from a page or a chat leaves in a spec.
var flaws = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("(?m)^[ \t]*(```|~~~)"), "is a Markdown code fence; keep only what is between the fences"},
	{regexp.MustCompile(`(?m)^[ \t]*(//|/\*)`), "is a comment, which JSON does not allow; remove it"},
	{regexp.MustCompile(`\x{a0}`), "has a no-break space (U+00A0); replace each with a plain space"},
	{regexp.MustCompile(`[“”]`), `has curly quotation marks; replace each with "`},
}

// specFlaw says where a text that states a spec's version is kept from being a
// spec. It says nothing of any other text.
func specFlaw(data []byte) string {
	data = tree.UTF8(data)
	version := versionMark.FindIndex(data)
	if version == nil || bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		return ""
	}
	line := func(at int) int { return 1 + bytes.Count(data[:at], []byte("\n")) }
	for _, flaw := range flaws {
		if at := flaw.pattern.FindIndex(data[:version[1]]); at != nil {
			return fmt.Sprintf("line %d %s", line(at[0]), flaw.advice)
		}
	}
	return fmt.Sprintf("line %d states a version, but not at the top level; remove what is around the spec, and any indentation before it", line(version[0]))
}
