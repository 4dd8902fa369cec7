package httpapi

import (
	"cmp"
	"hash/fnv"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mcpgen/templates/domain"
)

// The names, squashed, under which replies keep a list and the facts about it.
var (
	listNames  = []string{"data", "items", "results", "records", "value", "values", "entries", "content", "hits", "rows", "list", "result", "objects", "elements", "embedded"}
	asideNames = []string{"errors", "warnings", "links", "included", "includes", "facets", "sort", "schemas"}
	linkNames  = []string{"next", "nexturl", "nextlink", "odatanextlink", "nextpageurl", "nextpageuri", "nextpagelink", "nextpage", "nexthref", "nextrecordsurl"}
	moreNames  = []string{"hasmore", "hasnext", "hasnextpage", "more", "moreresults", "istruncated"}
	lastNames  = []string{"islast", "islastpage", "last"}
	totalNames = []string{"totalcount", "totalresults", "totalitems", "totalelements", "totalrecords", "totalentries", "odatacount"}
	pagesNames = []string{"totalpages", "pagecount", "lastpage", "pages"}
	pageNames  = []string{"page", "currentpage", "pagenumber"}
	frameNames = slices.Concat(asideNames, linkNames, moreNames, totalNames, pagesNames, pageNames, []string{
		"ok", "success", "status", "code", "message", "error", "total", "count", "size", "limit", "offset", "perpage", "pagesize",
		"previous", "prev", "object", "kind", "etag", "url", "requestid", "odatacontext", "incompleteresults",
		"nextcursor", "nextpagetoken", "nexttoken",
	})
)

var linkPattern = regexp.MustCompile(`<([^>]*)>[^<]*?;\s*(?i:rel)\s*=\s*(?:"([^"]*)"|([\w-]+))`)

// listing is a reply seen as one page of a list.
type listing struct {
	header http.Header
	// key is the top-level field that holds the list, if one does.
	key  string
	list domain.JSON
	// facts are the scalars around the list, by squashed name and by dotted path.
	facts map[string]domain.JSON
}

func newListing(data domain.JSON, header http.Header, paged bool) *listing {
	l := &listing{header: header}
	if !isObject(data) {
		if isList(data) {
			l.list = data
		}
		return l
	}
	l.facts = map[string]domain.JSON{}
	fields := members(data)
	l.note("", fields)
	list := findList(fields)
	framed := !slices.ContainsFunc(fields, func(m member) bool {
		return m.name != list.name && !domain.HoldsPaging(m.name) && !slices.Contains(frameNames, domain.Squash(m.name))
	})
	link, _ := l.nextLink()
	switch {
	case !paged && list.value == "":
		clear(l.facts) // a record's "next" is another record
	case !paged && !framed && link == "": // a record that merely has a list in it
	case isList(list.value):
		l.key, l.list = list.name, list.value
	case isObject(list.value) && (paged || link != ""):
		inner := members(list.value)
		l.note(list.name+".", inner)
		if nested := findList(inner); isList(nested.value) {
			l.list = nested.value
		}
	}
	return l
}

func (l *listing) note(prefix string, fields []member) {
	for _, m := range fields {
		if name := domain.Squash(m.name); !isList(m.value) && !isObject(m.value) {
			l.facts["."+prefix+m.name] = m.value
			if strings.HasSuffix(prefix, "next.") && (name == "href" || name == "url" || name == "link") {
				name = "next"
			}
			l.facts[name] = cmp.Or(l.facts[name], m.value)
		}
	}
	for _, m := range fields {
		if isObject(m.value) && domain.HoldsPaging(m.name) && strings.Count(prefix, ".") < 3 {
			l.note(prefix+m.name+".", members(m.value))
		}
	}
}

// findList picks the field that is the list, or failing that the object around it.
func findList(fields []member) member {
	var longest, wrapper member
	for _, m := range fields {
		name := domain.Squash(m.name)
		switch usual := slices.Contains(listNames, name); {
		case isList(m.value) && usual:
			return m
		case isList(m.value) && len(m.value) > len(longest.value) && !slices.Contains(asideNames, name):
			longest = m
		case isObject(m.value) && usual:
			wrapper = m
		}
	}
	return cmp.Or(longest, wrapper)
}

// fact gives the first of the named facts that the reply has.
func (l *listing) fact(names []string) domain.JSON {
	for _, name := range names {
		if value := l.facts[name]; value != "" {
			return value
		}
	}
	return ""
}

// number gives a count from the body or from one of the headers.
func (l *listing) number(names []string, headers ...string) (int, bool) {
	value := l.fact(names).Text()
	for _, name := range headers {
		value = cmp.Or(value, l.header.Get(name))
	}
	number, err := strconv.Atoi(value)
	return number, err == nil && number >= 0
}

// total counts the items on all pages, or is 0. A bare "count" or "total" is
// believed only above this page's length, since it may count this page alone.
func (l *listing) total() int {
	if total, ok := l.number(totalNames, "X-Total-Count", "X-Total"); ok {
		return total
	}
	if total, _ := l.number([]string{"total", "count"}); total > len(members(l.list)) {
		return total
	}
	return 0
}

// with gives the reply with other items in its list.
func (l *listing) with(data domain.JSON, items []member) domain.JSON {
	values := make([]string, len(items))
	for i, item := range items {
		values[i] = string(item.value)
	}
	return domain.JSON(strings.Replace(string(data), string(l.list), "["+strings.Join(values, ",")+"]", 1))
}

// nextLink gives the link to the next page. It also reports whether the reply
// pages by links at all, in which case having none marks the last page.
func (l *listing) nextLink() (link string, linked bool) {
	for _, match := range linkPattern.FindAllStringSubmatch(strings.Join(l.header.Values("Link"), ","), -1) {
		for relation := range strings.FieldsSeq(strings.ToLower(match[2] + match[3])) {
			if relation == "next" {
				return match[1], true
			}
			linked = linked || relation == "prev" || relation == "previous" || relation == "first" || relation == "last"
		}
	}
	for _, name := range linkNames {
		value := l.facts[name]
		linked = linked || value == "null" || value == `""`
		if link := value.Text(); strings.Contains(link, "://") || strings.HasPrefix(link, "/") || strings.HasPrefix(link, "?") {
			return link, true
		}
	}
	return "", linked
}

// more reports whether further pages follow, if the reply says.
func (l *listing) more() (more, known bool) {
	if flag := l.fact(moreNames); flag == "true" || flag == "false" {
		return flag == "true", true
	}
	flag := l.fact(lastNames)
	return flag == "false", flag == "true" || flag == "false"
}

func identifier(item domain.JSON) domain.JSON {
	return domain.JSON(gjson.Get(string(item), "id").Raw)
}

// fingerprint tells pages apart, by identifiers where items have them, since
// other fields may change between two requests.
func fingerprint(items []member) uint32 {
	hash := fnv.New32a()
	for _, item := range items {
		_, _ = hash.Write([]byte(cmp.Or(identifier(item.value), item.value)))
	}
	return hash.Sum32()
}
