package httpapi

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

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
