package plan

import (
	"cmp"
	"regexp"
	"strings"

	"mcpgen/templates/domain"
)

// guideMark starts the line of a description that points to a sibling tool.
const guideMark = "\nUse this "

// addGuides tells each tool of a collection when its sibling is the better
// choice. It runs last, so that it names only tools that are exposed.
func addGuides(tools []Tool) {
	lists, records := map[string]*Tool{}, map[string]*Tool{}
	for i := range tools {
		t := &tools[i]
		if route := t.Routes[0]; route.Method == "GET" && t.Risk == domain.Read {
			if aboutOne(route) {
				records[collectionOf(route)] = t
			} else {
				lists[collectionOf(route)] = t
			}
		}
	}
	for i := range tools {
		t := &tools[i]
		route := t.Routes[0]
		list, record := lists[collectionOf(route)], records[collectionOf(route)]
		key := strings.Trim(withoutQuery(lastSegment(route.Path)), "{}")
		switch {
		case t == list && record != nil:
			t.Description += guideMark + "to browse; for one whole record, use " + record.Name + "."
		case t == record && list != nil && validArg(key):
			t.Description += guideMark + "when you know the " + key + "; to find it, use " + list.Name + "."
		case t.Risk != domain.Read && aboutOne(route) && record != nil:
			t.Description += guideMark + "only to make that change; to look, use " + record.Name + "."
		case t.Risk != domain.Read && list != nil:
			t.Description += guideMark + "only to make that change; to look, use " + list.Name + "."
		}
	}
}

// collectionOf gives the same path for /orders and /orders/{id}.
func collectionOf(route domain.Route) string {
	path := strings.TrimRight(route.Path, "/")
	if cut := strings.LastIndexByte(path, '/'); cut >= 0 && aboutOne(route) {
		return path[:cut]
	}
	return path
}

// withoutGuide is the part of a generated description that the source wrote.
func withoutGuide(description string) string {
	if cut := strings.LastIndex(description, guideMark); cut >= 0 {
		return description[:cut]
	}
	return description
}

var mentionedName = regexp.MustCompile(`\b[a-z0-9]+(_[a-z0-9]+)+\b`)

// followRenames gives a function that keeps a description true after the tools
// that it mentions were renamed, merged or dropped.
func (p *Plan) followRenames() func(description string) string {
	// became maps a name that the source gave to today's, or to "".
	became := map[string]string{}
	for _, s := range p.Seen {
		became[s.name] = ""
	}
	uses := routesOf(p.Tools)
	for i, j := range origins(uses, p.Seen) {
		if j >= 0 {
			became[p.Seen[j].name] = uses[i].tool.Name
		}
	}
	for i := range p.Tools {
		delete(became, p.Tools[i].Name)
	}
	return func(description string) string {
		if len(became) == 0 {
			return description
		}
		own := withoutGuide(description)
		for _, name := range mentionedName.FindAllString(description[len(own):], -1) {
			if now, changed := became[name]; changed && now == "" && strings.HasSuffix(description, ", use "+name+".") {
				description = own
			}
		}
		return mentionedName.ReplaceAllStringFunc(description, func(name string) string { return cmp.Or(became[name], name) })
	}
}
