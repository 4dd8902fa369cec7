package httpapi

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// position says where a page starts. It travels in the cursor, so it is terse.
type position struct {
	// Link is the path and query, or the query alone, that the API gave.
	Link string `json:"l,omitempty"`
	// Value goes into the paging parameter.
	Value domain.JSON `json:"v,omitempty"`
	// Size is fixed by the first request, because page numbers depend on it.
	Size int `json:"s,omitempty"`
	// Seen counts the items on earlier pages.
	Seen int `json:"n,omitempty"`
	// Count and Print describe the page before. They expose a short last page,
	// and an API that answers every number past the end with the same page.
	Count int    `json:"c,omitempty"`
	Print uint32 `json:"p,omitempty"`
	// Trial marks page 1 of an API that may count from 0 or from 1.
	Trial bool `json:"t,omitempty"`
}

// pager asks for one page, and works out where the next one is. Where the end of
// a list is in doubt it offers another page, which costs less than a lost item.
type pager struct {
	domain.Paging
	at    position
	first bool
}

func newPager(paging *domain.Paging, call domain.Call) (*pager, error) {
	p := &pager{first: call.Page == ""}
	if paging != nil {
		p.Paging = *paging
	}
	if !p.first {
		if json.Unmarshal([]byte(call.Page), &p.at) != nil {
			return nil, invalid("the cursor is not from this tool; call again without it")
		}
		return p, nil
	}
	if p.Size != "" && call.Limit > 0 {
		p.at.Size = call.Limit
	} else if p.Size != "" && p.Required {
		p.at.Size = cmp.Or(p.DefaultSize, requiredSize)
	}
	if p.at.Size > 0 {
		p.at.Size = max(min(p.at.Size, cmp.Or(p.MaxSize, p.safeSize(p.at.Size))), p.MinSize)
	}
	if p.Required && p.By == domain.ByOffset {
		p.at.Value = "0"
	} else if p.Required && p.By == domain.ByPage {
		p.at.Value = p.First
	}
	return p, nil
}

const (
	// requiredSize is asked for where the API insists on a size and suggests none.
	requiredSize = 10
	// usualMaxSize is the largest page that nearly every API accepts.
	usualMaxSize = 100
)

// safeSize bounds the size for an API that states no maximum, as long as the
// rest can be had from further pages.
func (p *pager) safeSize(wanted int) int {
	if p.By == "" {
		return wanted
	}
	return max(usualMaxSize, p.DefaultSize)
}

// apply adds the paging parameters to a call's own.
func (p *pager) apply(inputs []input) []input {
	set := func(name string, value domain.JSON) {
		param := domain.Param{Arg: name, In: cmp.Or(p.In, domain.InQuery)}
		inputs = slices.DeleteFunc(inputs, func(in input) bool { return in.In == param.In && in.WireName() == name })
		inputs = append(inputs, input{param, value})
	}
	own := slices.IndexFunc(inputs, func(in input) bool { return in.In == cmp.Or(p.In, domain.InQuery) && in.WireName() == p.Param })
	if own >= 0 && p.first {
		p.at.Value = inputs[own].value // the caller chose where to start
		if p.By == domain.ByOffset {
			p.at.Seen, _ = strconv.Atoi(p.at.Value.Text())
		}
	} else if p.at.Value != "" {
		set(p.Param, p.at.Value)
	}
	if p.at.Size > 0 {
		set(p.Size, number(p.at.Size))
	}
	return inputs
}

// follow gives the page's URL, which stays on the origin of the call's own.
func (p *pager) follow(own *url.URL) *url.URL {
	link, err := url.Parse(p.at.Link)
	if p.at.Link == "" || err != nil {
		return own
	}
	target := *own
	target.RawQuery = link.RawQuery
	if link.Path != "" {
		target.Path, target.RawPath = link.Path, link.RawPath
	}
	return &target
}

// locate fills in where a reply's list is, its total and the next page.
func (p *pager) locate(reply *domain.Reply, request *request, header http.Header) {
	page := newListing(reply.Data, header, p.Paging != domain.Paging{})
	reply.Items = page.key
	link, linked := page.nextLink()
	if page.list != "" && (link != "" || p.By != "") {
		reply.Total = page.total()
	}
	if next := shorten(link, request.url); next != "" && request.method == http.MethodGet {
		reply.Next = position{Link: next}.String()
		return
	}
	more, known := page.more()
	ended := known && !more || p.at.Link != "" || linked && link == "" && p.By != domain.ByCursor && !more
	switch {
	case p.By == "" && p.at.Size > 0 && page.list != "":
		p.afterLimit(reply, page, ended)
	case ended:
	case p.By == domain.ByCursor:
		reply.Next = p.afterCursor(page)
	case p.By != "" && page.list != "":
		p.afterItems(reply, page, more || link != "")
	}
}

// afterLimit pages an API that takes a limit and no position, by asking for twice
// as many and leaving out those already seen.
func (p *pager) afterLimit(reply *domain.Reply, page *listing, ended bool) {
	items := page.items()
	if p.at.Seen > 0 {
		reply.Data = page.with(reply.Data, items[min(p.at.Seen, len(items)):])
	}
	size := min(2*p.at.Size, cmp.Or(p.MaxSize, 2*p.at.Size))
	if !ended && len(items) == p.at.Size && size > p.at.Size {
		reply.Next = position{Size: size, Seen: len(items)}.String()
	}
}

func (p *pager) afterCursor(page *listing) string {
	cursor := page.fact(domain.NextCursorNames(p.Param)...)
	if p.Next != "" {
		cursor = page.factAt(p.Next)
	}
	if link, err := url.Parse(cursor.Text()); err == nil && link.Query().Has(p.Param) {
		cursor = domain.Quote(link.Query().Get(p.Param))
	}
	if cursor.Text() == "" || cursor == "false" || cursor == "true" || cursor == "0" || cursor == p.at.Value {
		return ""
	}
	return position{Value: cursor, Size: p.at.Size}.String()
}

// afterItems finds the next page from the items on this one. More is set if the
// reply says that there is one.
func (p *pager) afterItems(reply *domain.Reply, page *listing, more bool) {
	items := page.items()
	if len(items) == 0 && (!more || p.By != domain.ByPage) {
		return
	}
	next := position{Size: p.at.Size, Seen: p.at.Seen + len(items), Count: len(items), Print: fingerprint(items)}
	if next.Print == p.at.Print && len(items) > 0 && (p.at.Trial || reply.Total <= p.at.Seen) {
		reply.Data = page.with(reply.Data, nil)
		if p.at.Trial {
			p.at.Value, p.at.Trial = "2", false
			reply.Next = p.at.String()
		}
		return
	}
	if !more && p.ends(page, next, reply.Total) {
		return
	}
	switch p.By {
	case domain.ByOffset:
		next.Value = number(next.Seen)
	case domain.ByLastID:
		if next.Value = identifier(items[len(items)-1]); isAbsent(next.Value) {
			return
		}
	default:
		current, known := p.current(page)
		next.Value, next.Trial = number(current+1), !known
	}
	reply.Next = next.String()
}

// current gives this page's number, and whether that is certain.
func (p *pager) current(page *listing) (int, bool) {
	if current, err := strconv.Atoi(p.at.Value.Text()); err == nil {
		return current, true
	}
	if current, ok := page.number(pageNames, "X-Page"); ok && current <= 1 {
		return current, true
	}
	first, err := strconv.Atoi(string(p.First))
	return first, err == nil
}

// ends reports whether a page is certainly the last.
func (p *pager) ends(page *listing, next position, total int) bool {
	if total > 0 {
		return next.Seen >= total
	}
	if pages, ok := page.number(pagesNames, "X-Total-Pages"); ok && p.By == domain.ByPage {
		if current, known := p.current(page); known && current >= pages && current > 0 {
			return true
		}
	}
	// Asking for more than the API allows gives a short page that is not the last.
	full := p.at.Count
	switch {
	case full > 0:
	case p.at.Size == 0:
		full = p.DefaultSize
	case p.at.Size <= max(p.MaxSize, p.DefaultSize):
		full = p.at.Size
	}
	return next.Count < full
}

// shorten gives a next-page link without what the current URL already says. It
// gives nothing for a link that leads elsewhere. A link with the same path on
// another origin is what an API behind a proxy sends, so its query is used.
func shorten(link string, current *url.URL) string {
	next, err := current.Parse(link)
	switch {
	case link == "" || err != nil:
		return ""
	case next.Path == current.Path || upstream.Origin(next) != upstream.Origin(current) && next.Path != "/" && strings.HasSuffix(current.Path, next.Path):
		if next.RawQuery == current.RawQuery {
			return ""
		}
		return "?" + next.RawQuery
	case upstream.Origin(next) == upstream.Origin(current):
		return next.RequestURI()
	default:
		return ""
	}
}

func number(n int) domain.JSON { return domain.JSON(strconv.Itoa(n)) }

func (p position) String() string {
	encoded, _ := domain.Encode(p) // Value came from valid JSON
	return string(encoded)
}
