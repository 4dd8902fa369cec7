package uimode

import (
	"context"
	"path"
	"slices"
	"strings"

	"mcpgen/uimode/infer"
)

// isTab reports whether an address is another's with more fixed parameters.
func isTab(c, other *infer.Candidate) bool {
	path, query, _ := strings.Cut(c.Route.Path, "?")
	theirPath, theirQuery, _ := strings.Cut(other.Route.Path, "?")
	split := func(query string) []string { return strings.FieldsFunc(query, func(r rune) bool { return r == '&' }) }
	own, theirs := split(query), split(theirQuery)
	extra := slices.DeleteFunc(slices.Clone(own), func(pair string) bool { return slices.Contains(theirs, pair) })
	return path == theirPath && len(extra) > 0 && len(own)-len(extra) == len(theirs) && !strings.Contains(strings.Join(extra, ""), "{")
}

// isVariant reports whether two lists that show the same now are likely to go on doing so.
// Lists of records side by side, such as the open ones and all, are not.
func isVariant(c, other *infer.Candidate) bool {
	return strings.HasPrefix(c.Route.Path+"/", other.Route.Path) || isTab(c, other) ||
		c.Route.Web.List.Link == "" && path.Dir(c.Route.Path) == path.Dir(other.Route.Path) && strings.Contains(path.Dir(c.Route.Path), "{")
}

// repeats reports whether another candidate gives the same for the same arguments.
func (t trial) repeats(ctx context.Context, other *infer.Candidate) bool {
	own, err := t.run(ctx, t.Own)
	theirs, _ := trial{other, t.runner, t.timeout, nil}.run(ctx, t.Own)
	return err == nil && own.Data == theirs.Data
}
