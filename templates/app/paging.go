package app

import (
	"cmp"
	"context"
	"fmt"

	"mcpgen/templates/app/compact"
	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

const (
	// maxPages bounds the requests that one call makes to reach its limit.
	maxPages = 10
	// fullPage is how many items a filter gets to see, where the upstream lets us choose.
	fullPage = 100
	// plainWrapper is the size up to which the object around a list holds only
	// counts and links, so that the items of several pages can share one.
	plainWrapper = 1024
)

const (
	noteFiltered   = "jq saw only one page of the upstream's results."
	noteContinued  = "This continues the values that were cut in the result before."
	noteUnlisted   = "For more, repeat the call with next_cursor as cursor."
	noteUnfinished = "The list is longer than can be read in one go; search or filter to reach the rest."
	noteWrapper    = "Fields around the list are cut where marked; jq reaches them."
)

// sheet is one upstream page, after any filter.
type sheet struct {
	domain.Reply
	isList bool
	items  []domain.JSON
	// wrapper is the object around the list, with the list emptied, if there is one.
	wrapper domain.JSON
	// partial is set if a filter saw only some of the pages.
	partial bool
}

// pageSize is how many items to ask the upstream for, or 0 for its own choice.
func (c *call) pageSize(at position, wanted int) int {
	switch {
	case c.filter != nil && (at.Skip > 0 || len(at.Within) > 0):
		return at.Size // a place in a filter's output holds only for the same input
	case !c.limitGiven:
		return 0
	case c.filter != nil:
		return max(c.limit, fullPage)
	}
	return at.Skip + wanted
}

// load gets the page at a position. The caller has room for so many more items.
func (a *App) load(ctx context.Context, c *call, at position, wanted int) (sheet, error) {
	reply, err := a.fetch(ctx, c, at.Page, c.pageSize(at, wanted))
	if err != nil {
		return sheet{}, err
	}
	if reply.Next == at.Page {
		reply.Next = "" // a last page may link to itself
	}
	s := sheet{Reply: reply}
	if c.filter != nil {
		outputs, err := c.filter.Run(ctx, reply.Data)
		if err != nil {
			return s, domain.Errorf(domain.ValidationError, "jq: %.300s; its input is what data holds without jq, here %.200s", err.Error(), reply.Data)
		}
		if s.Data = rawjson.List(outputs); len(outputs) == 1 {
			s.Data = outputs[0]
		}
		s.partial = reply.Next != "" || at.Page != ""
		s.Items, s.Total = "", 0
	}
	list := s.Data
	if s.Items != "" && s.Data.IsObject() {
		if list = rawjson.Field(s.Data, s.Items); list.IsList() {
			s.wrapper = rawjson.WithField(s.Data, s.Items, "[]")
		}
	}
	if s.isList = list.IsList(); s.isList {
		s.items = rawjson.Items(list)
	}
	return s, nil
}

func (a *App) runRead(ctx context.Context, c *call) (domain.Result, error) {
	first, err := a.load(ctx, c, c.at, c.limit)
	if err != nil {
		return domain.Result{}, err
	}
	envelope := domain.Envelope{URL: first.URL}
	var next *position
	if first.isList {
		next = a.fillList(ctx, c, first, &envelope)
	} else {
		next = fillRecord(c, first, &envelope)
	}
	if next != nil {
		if c.filter != nil {
			next.Size = c.pageSize(c.at, c.limit)
		}
		envelope.NextCursor = a.sealCursor(c, *next)
		if !c.tool.Paged {
			addNote(&envelope, noteUnlisted)
		}
	}
	if len(c.at.Within) > 0 {
		addNote(&envelope, noteContinued)
	}
	if first.partial {
		addNote(&envelope, noteFiltered)
	}
	if first.Unfinished {
		addNote(&envelope, noteUnfinished)
	}
	return success(envelope, first.Media), nil
}

func addNote(envelope *domain.Envelope, note string) {
	if envelope.Note != "" {
		note = " " + note
	}
	envelope.Note += note
}

// room is the size that data may have, given all that a cursor will carry.
func (c *call) room(s sheet) int {
	carried := max(len(c.at.Page), len(s.Next)) + len(c.args[domain.ArgCursor])
	return max(dataRoom(s.Reply)-wholeSteps(carried*4/3), maxResultBytes/4)
}

// wholeSteps rounds a size up, so that a link that grows by a digit between
// two calls does not move the places where a record is cut.
func wholeSteps(size int) int {
	const step = 128
	return (size + step - 1) / step * step
}

func fillRecord(c *call, s sheet, envelope *domain.Envelope) *position {
	room := c.room(s)
	if s.Next == "" && len(s.Data)+len(s.URL)+bareEnvelope <= maxResultBytes {
		room = len(s.Data)
	}
	var within []int
	envelope.Data, within = compact.Page(s.Data, c.at.Within, room)
	switch {
	case within != nil:
		return &position{Page: c.at.Page, Within: within}
	case s.Next != "":
		return &position{Page: s.Next}
	}
	return nil
}

// fillList takes items up to the limit, from further pages if need be, and
// gives the position of the first that it left.
func (a *App) fillList(ctx context.Context, c *call, s sheet, envelope *domain.Envelope) *position {
	b := batch{limit: cmp.Or(c.limit, maxResultBytes), shorten: c.tool.Paged, at: c.at, room: c.room(s)}
	wrapper := s.wrapper
	if len(wrapper) > b.room/2 {
		wrapper, _ = compact.Page(wrapper, nil, b.room/2)
		addNote(envelope, noteWrapper)
	}
	b.room -= wholeSteps(len(wrapper) + len(s.Items) + len(`,"":[]`))
	joins := c.filter == nil && len(wrapper) <= plainWrapper
	for pages := 1; b.take(s) && s.Next != ""; pages++ {
		b.turn(s)
		// A caller who named no limit is content with one page, and is spared the wait for more.
		if b.full() || !joins || !c.limitGiven && len(b.items) > 0 || pages == maxPages {
			break
		}
		following, err := a.load(ctx, c, b.at, b.limit-len(b.items))
		if err != nil {
			addNote(envelope, fmt.Sprintf("The next page failed (%s); next_cursor tries it again.", domain.AsError(err, domain.UpstreamError).Code))
			break
		}
		if !following.isList || following.Items != s.Items || len(following.wrapper) > plainWrapper {
			break
		}
		// The new page's link and wrapper take the place of the old one's.
		growth := c.room(s) - c.room(following) + len(following.wrapper) - len(wrapper)
		if growth > b.room {
			break
		}
		b.room -= max(growth, 0)
		following.Total = cmp.Or(following.Total, s.Total)
		s, wrapper, b.turned = following, following.wrapper, false
	}
	if envelope.Data = rawjson.List(b.items); wrapper != "" {
		envelope.Data = rawjson.WithField(wrapper, s.Items, envelope.Data)
	}
	given := b.at.Skip
	if len(b.at.Within) > 0 {
		given++
	}
	if s.Next == "" {
		envelope.Omitted = max(len(s.items)-given, 0)
	} else {
		envelope.Omitted = max(s.Total-b.at.Before-given, 0)
	}
	if !b.turned && b.at.Skip >= len(s.items) {
		return nil
	}
	return &b.at
}
