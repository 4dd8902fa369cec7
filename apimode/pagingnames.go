package apimode

import (
	"slices"

	"mcpgen/templates/domain"
)

// The names, squashed, of paging parameters.
var (
	sizeNames = []string{
		"perpage", "pagesize", "limit", "maxresults", "pagelimit", "pagelen", "itemsperpage", "resultsperpage", "maxitems", "maxrecords",
	}
	// looseSizeNames mean a page's size only beside a parameter that locates it.
	looseSizeNames = []string{"size", "count", "top", "take", "rows", "first", "max"}
	pageNames      = []string{"page", "pagenumber", "pagenum", "pageno", "pageindex"}
	offsetNames    = []string{"offset", "skip", "pageoffset"}
	cursorNames    = []string{
		"cursor", "pagetoken", "nexttoken", "nextpagetoken", "pagecursor", "startcursor", "nextcursor", "continuationtoken",
		"continuation", "continue", "paginationtoken", "marker", "after", "pageafter", "page", "offset",
	}
)

// NamesPageSize reports whether a parameter's name may mean the length of a page.
func NamesPageSize(name string) bool {
	name = domain.Squash(name)
	return slices.Contains(sizeNames, name) || slices.Contains(looseSizeNames, name)
}

// LocatorNamed says how a parameter of this name usually locates a page, or gives nothing.
func LocatorNamed(name string) domain.PageBy {
	switch name = domain.Squash(name); {
	case slices.Contains(pageNames, name):
		return domain.ByPage
	case slices.Contains(offsetNames, name):
		return domain.ByOffset
	case slices.Contains(cursorNames, name):
		return domain.ByCursor
	}
	return ""
}
