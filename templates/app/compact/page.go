package compact

import (
	"sort"

	"github.com/tidwall/gjson"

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

// Page gives one page of a clean value that may be larger than the budget, and
// the position of the next page, or nil. The first page, at nil, has every
// field, with lists and long text giving way. The later pages have the same
// shape, and hold in turn all that the first left out.
func Page(value domain.JSON, at []int, budget int) (page domain.JSON, next []int) {
	head, rest := split(value, budget, deepest)
	switch {
	case len(at) == 0 && rest == "":
		return head, nil
	case len(at) == 0:
		return head, []int{0}
	case rest == "":
		return head, nil // the value has shrunk since the position was taken
	}
	return window(rest, at, budget)
}

// split divides a value into a head that fits the budget, and the rest, if any.
func split(value domain.JSON, budget, depth int) (head, rest domain.JSON) {
	switch {
	case len(value) <= budget:
		return value, ""
	case isString(value):
		head, next := cutText(value, 0, budget)
		if next == 0 {
			return head, ""
		}
		return head, `"` + value[1+next:]
	case !IsList(value) && !IsObject(value):
		return value, ""
	}
	all := members(value)
	var shares []int
	switch {
	case depth == 0:
	case IsList(value):
		shares = firstItems(all, budget-markRoom)
	default:
		shares = fairShares(all, budget-markRoom)
	}
	shown := make([]member, 0, len(shares))
	var left []member
	for i, share := range shares {
		head, rest := split(all[i].value, share, depth-1)
		shown = append(shown, member{all[i].key, head})
		if rest != "" {
			left = append(left, member{all[i].key, rest})
		}
	}
	head = marked(value, shown, len(all)-len(shown))
	if left = append(left, all[len(shown):]...); len(left) == 0 {
		return head, ""
	}
	return head, join(value, left)
}

// firstItems gives room to the leading items that fit whole. If none does, the
// first gets all the room, unless that is too little to be of use.
func firstItems(all []member, room int) (shares []int) {
	for _, item := range all {
		if item.size() > room {
			break
		}
		room -= item.size()
		shares = append(shares, len(item.value))
	}
	if len(shares) == 0 && room > 4*leastShare {
		return []int{room - 1}
	}
	return shares
}

// fairShares keeps small fields whole, and divides what room is left evenly
// among the large ones. Fields for which there is no room at all get no share.
func fairShares(all []member, room int) []int {
	var shares []int
	spare := room
	for _, field := range all {
		least := leastRoom(field)
		if spare -= field.overhead() + least; spare < 0 {
			break
		}
		room -= field.overhead()
		shares = append(shares, least)
	}
	share := func(i, level int) int { return max(shares[i], min(len(all[i].value), level)) }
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

func leastRoom(field member) int {
	value := field.value
	whole := len(value) <= leastShare || !IsList(value) && !IsObject(value) && !isString(value) ||
		isString(value) && len(value) <= longestReference && reference(field.key, gjson.Parse(string(value)).Str)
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
	if isString(value) {
		page, offset := cutText(value, from, budget)
		if offset == 0 {
			return page, nil
		}
		return page, []int{offset}
	}
	if !IsList(value) && !IsObject(value) {
		return value, nil
	}
	if budget < textRoom && len(value) > budget {
		// Deep nesting has used up the room, so what is below it goes as text.
		return window(domain.Quote(string(value)), append([]int{from}, at...), budget)
	}
	all := members(value)
	room := budget - markRoom
	var shown []member
	for i := from; i < len(all); i, at = i+1, nil {
		m := all[i]
		if len(at) > 0 || m.size() > room {
			if len(shown) > 0 {
				return marked(value, shown, len(all)-i), []int{i}
			}
			var within []int
			if m.value, within = window(m.value, at, room-m.overhead()); within != nil {
				return marked(value, []member{m}, len(all)-i-1), append([]int{i}, within...)
			}
		}
		room -= m.size()
		shown = append(shown, m)
	}
	return join(value, shown), nil
}
