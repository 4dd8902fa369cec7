package domain

import (
	"slices"
	"strings"
)

// Squash gives a name in lower case with letters and digits only, so that
// per_page, perPage and Per-Page compare equal.
func Squash(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
			return r
		case 'A' <= r && r <= 'Z':
			return r + 'a' - 'A'
		}
		return -1
	}, name)
}

// HoldsPaging reports whether a reply's field of this name is an object that
// says where the page lies in its list.
func HoldsPaging(name string) bool {
	return slices.Contains([]string{
		"meta", "metadata", "pagination", "paging", "pageinfo", "page", "pages", "pager", "links", "cursor", "cursors",
		"responsemetadata", "info", "resultinfo", "next", "nextpage",
	}, Squash(name))
}

// NextCursorNames lists, best first and squashed, what a reply may call the
// value that goes into the cursor parameter param to get the next page.
func NextCursorNames(param string) []string {
	param = Squash(param)
	names := []string{"next" + param, "nextcursor", "nextpagetoken", "nexttoken", "nextpagecursor", "nextmarker", "endcursor"}
	// Under any other name, the parameter's own would be an echo of the request.
	if strings.HasPrefix(param, "next") || strings.HasPrefix(param, "continu") || param == "after" || param == "cursor" {
		return append(names, "next", param)
	}
	return append(names, "next")
}
