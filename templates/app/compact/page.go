package compact

import (
	"sort"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

const (
	// markRoom is the most that brackets and a mark add to a value that is cut.
	markRoom = 48
	// leastShare is the least room that a value gets when it is cut.
	leastShare = markRoom + 16
	// longestReference bounds the identifiers and URLs that are kept whole.
	longestReference = 4096
	// textRoom is the room that a later page keeps for content, however deep that is.
	textRoom = 512
	// deepest is how far into a value the first page looks for things to keep.
	deepest = 16
)

// Page gives one page of a tidy value that may be larger than the budget, and
// the position of the next page, or nil. The first page, at nil, has every
// field, with lists and long text giving way. The later pages have the same
// shape, and hold in turn all that the first left out.
func Page(value domain.JSON, at []int, budget int) (page domain.JSON, next []int) {
	head, rest := split(value, budget, deepest)
	switch {
	case rest == nil:
		return head, nil // at a later position, the value has shrunk since that was taken
	case len(at) == 0:
		return head, []int{0}
	}
	return window(rest(), at, budget)
}

// remainder puts together what a head leaves out. Most callers never ask for it.
type remainder func() domain.JSON

// split divides a value into a head that fits the budget, and the rest, if any.
func split(value domain.JSON, budget, depth int) (head domain.JSON, rest remainder) {
	switch {
	case len(value) <= budget:
		return value, nil
	case value.IsString():
		head, next := cutText(value, 0, budget)
		if next == 0 {
			return head, nil
		}
		return head, func() domain.JSON { return `"` + value[1+next:] }
	case value.IsList() || value.IsObject():
		return open(value).split(budget, depth)
	}
	return value, nil
}

func (c container) split(budget, depth int) (head domain.JSON, rest remainder) {
	var shares []int
	switch {
	case depth == 0:
	case c.list:
		shares = c.firstItems(budget - markRoom)
	default:
		shares = c.fairShares(budget - markRoom)
	}
	type cut struct {
		name string
		rest remainder
	}
	var cuts []cut
	shown, hidden := c.members[:len(shares)], c.members[len(shares):]
	for i, share := range shares {
		if shown[i].Value, rest = split(shown[i].Value, share, depth-1); rest != nil {
			cuts = append(cuts, cut{shown[i].Name, rest})
		}
	}
	if head = c.join(shown, len(hidden)); len(cuts)+len(hidden) == 0 {
		return head, nil
	}
	return head, func() domain.JSON {
		var left []rawjson.Member
		for _, part := range cuts {
			left = append(left, rawjson.Member{Name: part.name, Value: part.rest()})
		}
		return c.join(append(left, hidden...), 0)
	}
}

// firstItems gives room to the leading items that fit whole. If none does, the
// first gets all the room, unless that is too little to be of use.
func (c container) firstItems(room int) (shares []int) {
	for _, item := range c.members {
		if c.size(item) > room {
			break
		}
		room -= c.size(item)
		shares = append(shares, len(item.Value))
	}
	if len(shares) == 0 && room > 4*leastShare {
		return []int{room - 1}
	}
	return shares
}

// fairShares keeps small fields whole, and divides what room is left evenly
// among the large ones. Fields for which there is no room at all get no share.
func (c container) fairShares(room int) []int {
	shares := make([]int, 0, len(c.members))
	spare := room
	for _, field := range c.members {
		least, overhead := leastRoom(field), c.overhead(field)
		if spare -= overhead + least; spare < 0 {
			break
		}
		room -= overhead
		shares = append(shares, least)
	}
	share := func(i, level int) int { return max(shares[i], min(len(c.members[i].Value), level)) }
	level := sort.Search(room+1, func(level int) bool {
		total := 0
		for i := range shares {
			total += share(i, level)
		}
		return total > room
	}) - 1
	for i := range shares {
		shares[i] = share(i, level)
	}
	return shares
}

func leastRoom(field rawjson.Member) int {
	value := field.Value
	whole := len(value) <= leastShare || !value.IsList() && !value.IsObject() && !value.IsString() ||
		value.IsString() && len(value) <= longestReference && reference(field.Name, string(value[1:len(value)-1]))
	if whole {
		return len(value)
	}
	return leastShare
}

// window gives as much of a value as fits, from a position on. A position is
// the index of a member at each level, and lastly an offset in a string.
func window(value domain.JSON, at []int, budget int) (page domain.JSON, next []int) {
	from := 0
	if len(at) > 0 {
		from, at = at[0], at[1:]
	}
	if value.IsString() {
		page, offset := cutText(value, from, budget)
		if offset == 0 {
			return page, nil
		}
		return page, []int{offset}
	}
	if !value.IsList() && !value.IsObject() {
		return value, nil
	}
	if budget < textRoom && len(value) > budget {
		// Deep nesting has used up the room, so what is below it goes as text.
		return window(rawjson.Quote(string(value)), append([]int{from}, at...), budget)
	}
	c := open(value)
	room := budget - markRoom
	var shown []rawjson.Member
	for i := from; i < len(c.members); i, at = i+1, nil {
		m, left := c.members[i], len(c.members)-i
		if len(at) > 0 || c.size(m) > room {
			if len(shown) > 0 {
				return c.join(shown, left), []int{i}
			}
			var within []int
			if m.Value, within = window(m.Value, at, room-c.overhead(m)); within != nil {
				return c.join([]rawjson.Member{m}, left-1), append([]int{i}, within...)
			}
		}
		room -= c.size(m)
		shown = append(shown, m)
	}
	return c.join(shown, 0), nil
}
