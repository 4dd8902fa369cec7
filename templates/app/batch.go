package app

import (
	"mcpgen/templates/app/compact"
	"mcpgen/templates/domain"
)

// batch gathers the items of one result.
type batch struct {
	items       []domain.JSON
	limit, room int
	shorten     bool
	// at is the position of the next item, and turned is set while its page is not loaded.
	at     position
	turned bool
}

func (b *batch) full() bool { return len(b.items) >= b.limit || b.room <= 0 }

// take adds items from a page, and reports whether it reached the page's end.
func (b *batch) take(s sheet) bool {
	for ; b.at.Skip < len(s.items); b.at.Skip++ {
		if b.full() {
			return false
		}
		item := s.items[b.at.Skip]
		if b.shorten {
			item = compact.Shorten(item)
		}
		if len(item) >= b.room || len(b.at.Within) > 0 {
			// An item that is too large for any result gets results of its own.
			if len(b.items) > 0 {
				return false
			}
			item, b.at.Within = compact.Page(item, b.at.Within, b.room-len(","))
			b.room = 0
		}
		b.items = append(b.items, item)
		b.room -= len(item) + len(",")
		if len(b.at.Within) > 0 {
			return false
		}
	}
	return true
}

// turn moves to the page after s. Items still to skip are on that page.
func (b *batch) turn(s sheet) {
	b.at = position{Page: s.Next, Skip: b.at.Skip - len(s.items), Before: b.at.Before + len(s.items), Within: b.at.Within}
	b.turned = true
}
