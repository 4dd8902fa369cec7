package httpapi

import (
	"cmp"
	"hash/fnv"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mcpgen/templates/app/rawjson"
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
	// items are those of the list, split when first needed.
	items func() []domain.JSON
	facts []fact
}

// fact is a scalar around the list.
type fact struct {
	rawjson.Member
	// within is the dotted path of its object, and squashed is the name that it is looked up by.
	within, squashed string
}

func newListing(data domain.JSON, header http.Header, paged bool) *listing {
	l := &listing{header: header}
	l.items = sync.OnceValue(func() []domain.JSON { return rawjson.Items(l.list) })
	if !data.IsObject() {
		if data.IsList() {
			l.list = data
		}
		return l
	}
	fields := rawjson.Members(data)
	l.note("", fields)
	list := findList(fields)
	framed := !slices.ContainsFunc(fields, func(m rawjson.Member) bool {
		return m.Name != list.Name && !domain.HoldsPaging(m.Name) && !slices.Contains(frameNames, domain.Squash(m.Name))
	})
	link, _ := l.nextLink()
	switch {
	case !paged && list.Value == "":
		l.facts = nil // a record's "next" is another record
	case !paged && !framed && link == "": // a record that merely has a list in it
	case list.Value.IsList():
		l.key, l.list = list.Name, list.Value
	case list.Value.IsObject() && (paged || link != ""):
		inner := rawjson.Members(list.Value)
		l.note(list.Name+".", inner)
		if nested := findList(inner); nested.Value.IsList() {
			l.list = nested.Value
		}
	}
	return l
}

func (l *listing) note(prefix string, fields []rawjson.Member) {
	l.facts = slices.Grow(l.facts, len(fields))
	for _, m := range fields {
		if name := domain.Squash(m.Name); !m.Value.IsList() && !m.Value.IsObject() {
			if strings.HasSuffix(prefix, "next.") && (name == "href" || name == "url" || name == "link") {
				name = "next"
			}
			l.facts = append(l.facts, fact{m, prefix, name})
		}
	}
	for _, m := range fields {
		if m.Value.IsObject() && domain.HoldsPaging(m.Name) && strings.Count(prefix, ".") < 3 {
			l.note(prefix+m.Name+".", rawjson.Members(m.Value))
		}
	}
}

// findList picks the field that is the list, or failing that the object around it.
func findList(fields []rawjson.Member) rawjson.Member {
	var longest, wrapper rawjson.Member
	for _, m := range fields {
		if !m.Value.IsList() && !m.Value.IsObject() {
			continue
		}
		name := domain.Squash(m.Name)
		switch usual := slices.Contains(listNames, name); {
		case m.Value.IsList() && usual:
			return m
		case m.Value.IsList() && len(m.Value) > len(longest.Value) && !slices.Contains(asideNames, name):
			longest = m
		case m.Value.IsObject() && usual:
			wrapper = m
		}
	}
	return cmp.Or(longest, wrapper)
}

// fact gives the first of the named facts that the reply has.
func (l *listing) fact(names ...string) domain.JSON {
	for _, name := range names {
		for i := range l.facts {
			if l.facts[i].squashed == name {
				return l.facts[i].Value
			}
		}
	}
	return ""
}

// factAt gives the fact at a dotted path.
func (l *listing) factAt(path string) domain.JSON {
	if i := slices.IndexFunc(l.facts, func(f fact) bool { return f.within+f.Name == path }); i >= 0 {
		return l.facts[i].Value
	}
	return ""
}

// number gives a count from the body or from one of the headers.
func (l *listing) number(names []string, headers ...string) (int, bool) {
	value := l.fact(names...).Text()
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
	if total, _ := l.number([]string{"total", "count"}); total > len(l.items()) {
		return total
	}
	return 0
}

// with gives the reply with other items in its list.
func (l *listing) with(data domain.JSON, items []domain.JSON) domain.JSON {
	return domain.JSON(strings.Replace(string(data), string(l.list), string(rawjson.List(items)), 1))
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
		value := l.fact(name)
		linked = linked || value == "null" || value == `""`
		if link := value.Text(); strings.Contains(link, "://") || strings.HasPrefix(link, "/") || strings.HasPrefix(link, "?") {
			return link, true
		}
	}
	return "", linked
}

// more reports whether further pages follow, if the reply says.
func (l *listing) more() (more, known bool) {
	if flag := l.fact(moreNames...); flag == "true" || flag == "false" {
		return flag == "true", true
	}
	flag := l.fact(lastNames...)
	return flag == "false", flag == "true" || flag == "false"
}

func identifier(item domain.JSON) domain.JSON { return rawjson.Field(item, "id") }

// fingerprint tells pages apart, by identifiers where items have them, since
// other fields may change between two requests.
func fingerprint(items []domain.JSON) uint32 {
	hash := fnv.New32a()
	for _, item := range items {
		_, _ = hash.Write([]byte(cmp.Or(identifier(item), item)))
	}
	return hash.Sum32()
}
